#pragma once

#include "layers/layer_file.h"
#include "switchback/layers/layers.h"
#include "switchback/layers/tables.h"

namespace switchback {

/// The cost multipliers of one file. Safe to share between threads.
class FrictionLayer {
 public:
  FrictionLayer(const FrictionFile& file, std::shared_ptr<const Georeference> dem,
                const std::string& table_crs, std::vector<std::string>& notes);

  [[nodiscard]] const std::string& path() const { return file_.path; }
  /// 0 if that would take reading a large raster.
  [[nodiscard]] double least() const { return least_; }
  /// Infinity where a class is blocked, and NaN where a raster has no value.
  [[nodiscard]] std::vector<float> read(Window window) const;

 private:
  void open_raster(std::vector<std::string>& notes);
  void open_vectors(const std::string& factor);
  [[nodiscard]] std::vector<float> read_classes(Window window) const;
  [[nodiscard]] std::vector<float> read_multipliers(const RasterReader& reader,
                                                    Window window) const;
  [[nodiscard]] std::vector<float> read_vectors(Window window) const;
  [[noreturn]] void refuse_unlisted(const std::vector<std::string>& classes) const;

  std::shared_ptr<const Georeference> dem_;
  std::optional<ClassTable> classes_;
  LayerFile file_;
  /// For a raster finer than the DEM, whose mean could hide a bad value.
  std::unique_ptr<RasterReader> lowest_;
  std::map<std::string, float> factor_by_attribute_;
  double least_ = 0;
};

}  // namespace switchback
