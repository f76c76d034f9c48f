#pragma once

#include <set>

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
  [[nodiscard]] const LayerFile& file() const { return file_; }
  [[nodiscard]] bool blocks(const Feature& feature) const {
    return std::isinf(factor_by_attribute_.at(feature.attribute));
  }
  /// 0 if that would take reading a large raster.
  [[nodiscard]] double least() const { return least_; }
  /// Infinity where a class is blocked, and NaN where a raster has no value.
  [[nodiscard]] std::vector<float> read(Window window) const;

 private:
  void open_raster(std::vector<std::string>& notes);
  void open_vectors(const std::string& factor);
  void decode_classes(std::span<float> values) const;
  void decode_multipliers(std::span<float> values) const;
  [[noreturn]] void refuse_value(Window window, Cell cell, float value) const;
  [[nodiscard]] std::vector<float> read_vectors(Window window) const;
  [[noreturn]] void refuse_unlisted(const std::vector<std::string>& classes) const;

  std::shared_ptr<const Georeference> dem_;
  std::optional<ClassTable> classes_;
  LayerFile file_;
  /// The classes that were read and that the table lacks.
  mutable std::set<float> unlisted_;
  mutable std::mutex unlisted_mutex_;
  std::map<std::string, float> factor_by_attribute_;
  double least_ = 0;
};

}  // namespace switchback
