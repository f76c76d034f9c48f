#pragma once

#include <ogr_geometry.h>

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "gis/placement.h"
#include "gis/vector/tags.h"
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
  /// Its place in the file, from 1; 0 in a file that is read by its own index.
  int number = 0;
  /// Of a point that came from a GPX file: the numbers of its track and of its part of that.
  std::pair<int, int> track{};
  /// The values of VectorOptions::tags.
  std::vector<std::string> tags{};
};
using Features = std::vector<std::shared_ptr<const Feature>>;

std::unique_ptr<OGRPolygon> rectangle(const Bounds& bounds);

/// Calls `visit` for each point, line or polygon in a geometry.
void for_each_part(const OGRGeometry& geometry,
                   const std::function<void(const OGRGeometry&)>& visit);

struct VectorOptions {
  /// The field that each Feature carries.
  std::string attribute{};
  /// For a file that is a table: see open_table_layer().
  std::string table_crs{};
  bool joins_rows = false;
  std::vector<std::string> tags{};
  /// The layer to take from an OpenStreetMap extract, unless the path names one.
  std::string osm_layer{};
  /// Keeps heights, as z, and the seconds of a recording, as m.
  bool keeps_readings = false;
};

/// A vector file, placed on the DEM's grid. Safe to share between threads.
class VectorFile {
 public:
  /// Throws InputError if it has no features, several layers and none named, no such attribute, or
  /// misses the DEM.
  VectorFile(const std::string& path, std::shared_ptr<const Georeference> dem,
             VectorOptions options = {});
  ~VectorFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// What the user should know about how it was read.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// The numbers of the features that have no geometry. It takes no time once all have been read.
  [[nodiscard]] std::vector<int> shapeless() const;
  /// How many features have one.
  [[nodiscard]] std::size_t size() const;
  /// As size(), but at once: it may count those too.
  [[nodiscard]] std::size_t most_features() const;
  /// Every feature in order, vertex for vertex.
  [[nodiscard]] Features read_all() const;
  /// The features near a window, in order. Long edges keep the course that they have in the file's
  /// CRS, and parts far outside the DEM are cut off.
  [[nodiscard]] Features near(Window window) const;
  /// True if any feature, or any of that dimension (1 for lines, 2 for polygons) is near the
  /// window.
  [[nodiscard]] bool meets(Window window, std::optional<int> dimension = {}) const;
  /// Visits each line near the DEM, vertex for vertex, in order but on any thread, and keeps none.
  /// Returns how many other shapes there are.
  using VisitLine = std::function<void(Polyline&& line, const std::vector<std::string>& tags)>;
  std::size_t for_each_line(const VisitLine& visit) const;
  [[nodiscard]] bool is_osm() const;
  /// The names of the fields that hold text.
  [[nodiscard]] std::vector<std::string> text_attributes() const;
  /// Each different value of the attribute.
  [[nodiscard]] std::vector<std::string> attribute_values() const;

 private:
  class Cursor;
  struct Entry;
  struct Index;

  void choose_layers(const std::string& name);
  void filter_layers(const std::string& where);
  /// Reads a file that has no index, or is small, and returns its bounds.
  Bounds read_into_index();
  /// Visits the features that have a geometry.
  void scan(const Bounds* within, const std::function<void(OGRFeature&, int number)>& visit) const;
  /// The features whose bounds meet these, in order and in the file's own coordinates.
  [[nodiscard]] std::vector<Entry*> entries_in(const Bounds& bounds) const;
  [[nodiscard]] std::shared_ptr<Feature> take(OGRFeature& feature) const;
  [[nodiscard]] std::shared_ptr<const Feature> placed(const Feature& stored, bool as_shape) const;

  std::string path_;
  std::shared_ptr<const Georeference> dem_;
  VectorOptions options_;
  mutable TagReader tags_{options_.tags};
  Dataset dataset_;
  std::vector<OGRLayer*> layers_;
  std::optional<Placement> placement_;
  std::vector<std::string> notes_;
  mutable std::optional<std::vector<int>> shapeless_;
  GIntBig feature_count_ = 0;
  mutable std::mutex mutex_;
  std::unique_ptr<Index> index_;
};

/// The note for points of a track that were left out.
std::string describe_lost_fixes(const std::string& path, int count);

}  // namespace switchback
