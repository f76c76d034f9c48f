#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "switchback/terrain/geography.h"

class OGRSpatialReference;

namespace switchback {

/// GDAL's six numbers, from a cell's corner to map coordinates.
using GeoTransform = std::array<double, 6>;

/// Where a DEM's grid lies: in its own coordinates, and on Earth if it does. Safe to share between
/// threads.
class Georeference final : public Geography {
 public:
  /// With no CRS, map units are metres. With no transform, map coordinates are column and row.
  /// Throws InputError if the cells have no size on the ground.
  Georeference(GridSize size, std::optional<GeoTransform> transform,
               const OGRSpatialReference* crs);
  ~Georeference() override;

  [[nodiscard]] GridSize size() const { return size_; }
  [[nodiscard]] const GeoTransform& transform() const { return to_map_; }
  /// A copy for the caller alone, x or longitude first; null if there is none.
  [[nodiscard]] std::shared_ptr<const OGRSpatialReference> crs() const;
  [[nodiscard]] std::string crs_name() const;
  /// Empty if there is none.
  [[nodiscard]] std::string crs_wkt() const;

  [[nodiscard]] MapPoint to_map(GridPoint point) const;
  /// A longitude is taken in the turn of 360 degrees that is nearest the grid.
  [[nodiscard]] GridPoint to_grid(MapPoint point) const;
  /// Both need is_earth(). A place that the CRS cannot express gives coordinates that are not
  /// finite.
  [[nodiscard]] std::vector<LonLat> to_lon_lat(std::span<const GridPoint> points) const;
  [[nodiscard]] GridPoint to_grid(LonLat point) const;

  /// The coordinates that users type and read: longitude and latitude on Earth, else the DEM's own.
  [[nodiscard]] std::vector<std::array<double, 2>> to_user(std::span<const GridPoint> points) const;
  /// How many decimals of those coordinates resolve `cells` of a cell.
  [[nodiscard]] int user_decimals(double cells) const;
  /// "longitude -122 to -121, latitude 46 to 47".
  [[nodiscard]] std::string describe_extent() const;

  [[nodiscard]] Compass compass_at(GridPoint point) const;
  /// Radians clockwise from the compass's north to true north; 0 off Earth.
  [[nodiscard]] double true_north_at(GridPoint point) const;

  [[nodiscard]] Metric metric_at(GridPoint point) const override;
  [[nodiscard]] bool is_flat() const override;
  [[nodiscard]] bool is_earth() const override;
  [[nodiscard]] std::string describe(GridPoint point) const override;

 private:
  struct Projection;

  GridSize size_;
  bool rows_are_y_;
  GeoTransform to_map_;
  GeoTransform to_grid_{};
  Metric central_metric_;
  std::unique_ptr<Projection> projection_;
};

/// Points around the rim of a window, `per_side` to a side.
std::vector<GridPoint> outline_of(Window window, int per_side);

}  // namespace switchback
