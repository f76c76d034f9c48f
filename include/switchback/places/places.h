#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "switchback/analysis/surface.h"
#include "switchback/gis/georeference.h"
#include "switchback/route/recording.h"
#include "switchback/text/typed_point.h"

namespace switchback {

class PointLocator;
class Table;

/// Puts the user's points and lines on the DEM. Safe to share between threads. Every method
/// throws InputError, naming the option or the file and line, and for a place outside the DEM.
///
/// Files are CSV, or any vector format that GDAL reads; "file.gpkg:name" picks a layer.
class PlaceReader {
 public:
  using Notes = std::vector<std::string>;

  /// `crs` is the system of typed and CSV points: a CRS, "dem", or empty to tell from each point.
  explicit PlaceReader(std::shared_ptr<const Georeference> dem, const std::string& crs = {});
  ~PlaceReader();

  /// `role` names the point in errors: "`from`".
  [[nodiscard]] GridPoint point(std::string_view text, std::string_view role) const;
  /// The points of a file in order, or the vertices of its one line if it has no points. A GPX
  /// route comes before both. Each reader adds to `notes` what it left out.
  [[nodiscard]] std::vector<Stop> stops(const std::string& path, Notes* notes = nullptr) const;
  /// A start and a goal from each row of a table or .scen file, each line, or each two points.
  [[nodiscard]] std::vector<Journey> journeys(const std::string& path,
                                              Notes* notes = nullptr) const;

  /// Each line feature of a file, or one line through its points if it has none.
  [[nodiscard]] std::vector<Track> tracks(const std::string& path, Notes* notes = nullptr) const;
  /// The attribute that holds each source's cost, and that cost's unit. For a raster it is "value".
  struct StartCost {
    std::string attribute;
    std::string unit;
  };
  /// The cells under each feature, or those of each value of a raster other than 0. Features, or
  /// their parts, outside the DEM are left out.
  [[nodiscard]] std::vector<Source> sources(const std::string& path, Notes* notes = nullptr,
                                            const StartCost& cost = {}) const;
  /// True for a raster, or a file of polygons alone.
  [[nodiscard]] bool holds_regions(const std::string& path) const;

 private:
  [[nodiscard]] std::vector<Stop> stops_in(const Table& table) const;
  [[nodiscard]] std::vector<Track> tracks_in(const Table& table, const std::string& path,
                                             Notes* notes) const;
  [[nodiscard]] std::vector<Journey> journeys_in(const Table& table) const;

  std::shared_ptr<const Georeference> dem_;
  std::string crs_;
  std::unique_ptr<PointLocator> locator_;
};

}  // namespace switchback
