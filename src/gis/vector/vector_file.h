#pragma once

#include <ogr_geometry.h>

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "gis/placement.h"
#include "switchback/base/memory.h"

class OGRFeature;
class OGRLayer;

namespace switchback {

/// A feature whose x and y are the DEM's column and row.
struct Feature {
  std::string name;
  std::string attribute;  ///< The value of the field that was asked for.
  std::unique_ptr<OGRGeometry> geometry;
  MemoryCharge charge{};
};
using Features = std::vector<std::shared_ptr<const Feature>>;

std::unique_ptr<OGRPolygon> rectangle(const Bounds& bounds);

/// Calls `visit` for each point, line or polygon in a geometry.
void for_each_part(const OGRGeometry& geometry,
                   const std::function<void(const OGRGeometry&)>& visit);

/// A vector file, placed on the DEM's grid. Safe to share between threads.
class VectorFile {
 public:
  /// Throws InputError if it has no features, several layers and none named, no such attribute, or
  /// misses the DEM. `table_crs` is for a file that is a table.
  VectorFile(const std::string& path, std::shared_ptr<const Georeference> dem,
             const std::string& attribute = {}, const std::string& table_crs = {});
  ~VectorFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Every feature in order, vertex for vertex.
  [[nodiscard]] Features read_all() const;
  /// The features near a window, in order. Long edges keep the course that they have in the file's
  /// CRS, and parts far outside the DEM are cut off.
  [[nodiscard]] Features near(Window window) const;
  /// True if any feature, or any of that dimension (1 for lines, 2 for polygons) is near the
  /// window.
  [[nodiscard]] bool meets(Window window, std::optional<int> dimension = {}) const;
  /// Each different value of the attribute.
  [[nodiscard]] std::vector<std::string> attribute_values() const;

 private:
  struct Index;

  void choose_layers(const std::string& name);
  [[nodiscard]] Bounds extent() const;
  void scan(const Bounds* within, const std::function<void(OGRFeature&)>& visit) const;
  [[nodiscard]] std::shared_ptr<Feature> take(OGRFeature& feature) const;
  void place(Feature& feature, bool as_shape) const;

  std::string path_;
  std::shared_ptr<const Georeference> dem_;
  std::string attribute_;
  Dataset dataset_;
  std::vector<OGRLayer*> layers_;
  std::optional<Placement> placement_;
  mutable std::mutex mutex_;
  std::unique_ptr<Index> index_;
};

}  // namespace switchback
