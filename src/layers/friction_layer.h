#pragma once

#include <set>

#include "base/block_cache.h"
#include "layers/attribute_classes.h"
#include "layers/layer_file.h"

namespace switchback {

/// The cost multipliers, speeds or costs of one file. Safe to share between threads.
class FrictionLayer {
 public:
  FrictionLayer(const FrictionFile& file, std::shared_ptr<const Georeference> dem,
                const std::string& table_crs, std::vector<std::string>& notes);

  struct Cells {
    /// Those of a Going; empty where 0 throughout. The first is infinity where a class is blocked,
    /// and NaN where a raster has no value.
    std::array<std::vector<float>, Going::parts.size()> parts;
    /// The share of each cell that shapes leave as it was. Empty for a raster.
    std::vector<float> left;
  };

  [[nodiscard]] const std::string& path() const { return file_.path; }
  [[nodiscard]] const LayerFile& file() const { return file_; }
  [[nodiscard]] bool blocks(const Feature& feature) const { return class_of(feature).is_blocked(); }
  [[nodiscard]] bool has_speeds() const {
    return classes_.table() && classes_.table()->has_speeds();
  }
  /// 0 if that would take reading a large raster.
  [[nodiscard]] double least() const { return least_; }
  [[nodiscard]] Cells read(Window window) const;

  /// As for a Layer. Null where it has no class.
  [[nodiscard]] int class_samples() const { return classes_.table() ? fineness_ : 0; }
  [[nodiscard]] const TravelClass* class_at(GridPoint point) const;

 private:
  struct ClassBlock {
    std::vector<const TravelClass*> classes;
    MemoryCharge charge;
  };

  [[nodiscard]] const TravelClass& class_of(const Feature& feature) const {
    return *by_attribute_.at(feature.attribute);
  }
  void open_raster(std::vector<std::string>& notes);
  void open_classes(const ClassTable& table);
  void open_vectors();
  void note_gaps(std::vector<std::string>& notes) const;
  /// Each class becomes `number(class)`, and one that the table lacks 0.
  [[nodiscard]] Decoding decoding_by(std::function<float(const TravelClass&)> number) const;
  void decode_numbers(std::span<float> values) const;
  [[nodiscard]] std::vector<float> read_checked(const RasterReader& raster, Window window) const;
  [[noreturn]] void refuse_value(Window window, Cell cell, float value) const;
  [[nodiscard]] Cells read_vectors(Window window) const;
  /// On the finer grid.
  [[nodiscard]] std::vector<const TravelClass*> read_classes(Window window) const;

  std::shared_ptr<const Georeference> dem_;
  std::optional<double> cost_scale_;
  AttributeClasses classes_;
  LayerFile file_;
  /// The classes that were read and that the table lacks.
  mutable std::set<float> unlisted_;
  mutable std::mutex unlisted_mutex_;
  std::map<std::string, std::shared_ptr<const TravelClass>> by_attribute_;
  /// For a raster of speeds: the classes by their number, from 1; or where it is resampled, a
  /// reader for each further part.
  std::vector<const TravelClass*> numbered_;
  std::array<std::unique_ptr<RasterReader>, Going::parts.size()> part_readers_;
  double least_ = 0;
  int fineness_ = 1;
  mutable std::once_flag opening_codes_;
  mutable std::unique_ptr<RasterReader> codes_;
  mutable BlockCache<Cell, const ClassBlock, GridHash> class_blocks_;
};

}  // namespace switchback
