#include "switchback/gis/georeference.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include <Eigen/Core>
#include <mutex>
#include <numbers>

#include "gis/gdal_support.h"
#include "switchback/base/error.h"

namespace switchback {
namespace {

/// Coordinates as OGR takes them. A point that fails becomes infinite.
struct Columns {
  std::vector<double> x, y;

  void transform(OGRCoordinateTransformation* transformation) {
    if (transformation == nullptr || x.empty()) return;
    const GdalErrors ignored;
    std::vector<int> succeeded(x.size());
    transformation->Transform(static_cast<int>(x.size()), x.data(), y.data(), nullptr,
                              succeeded.data());
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (succeeded[i] == 0) x[i] = y[i] = infinity;
    }
  }
};

Metric metric_of(const Eigen::Matrix<double, 3, 2>& metres_per_cell) {
  const Eigen::Matrix2d products = metres_per_cell.transpose() * metres_per_cell;
  return {products(0, 0), products(0, 1), products(1, 1)};
}

bool is_usable(const Metric& metric) {
  return std::isfinite(metric.determinant()) && metric.determinant() >= 0;
}

}  // namespace

struct Georeference::Projection {
  std::mutex mutex;  // Neither OGR's references nor its transformations may be shared.
  Crs crs;
  bool flat = true;
  bool earth = false;
  double full_turn = 0;  ///< In map units, if those are angles.
  double semi_major = 0;
  double eccentricity_squared = 0;
  double radians_per_unit = 0;
  Transformation to_geodetic;  ///< To the CRS's own longitude and latitude, with no datum shift.
  bool geodetic_is_wgs84 = false;
  // Made on first use: finding a datum shift takes PROJ longer than a short route takes us.
  std::optional<Transformation> to_wgs84, from_wgs84;

  [[nodiscard]] Eigen::Vector3d in_space(double lon, double lat) const {
    lon *= radians_per_unit;
    lat *= radians_per_unit;
    const double radius =
        semi_major / std::sqrt(1 - eccentricity_squared * std::sin(lat) * std::sin(lat));
    return radius * Eigen::Vector3d(std::cos(lat) * std::cos(lon), std::cos(lat) * std::sin(lon),
                                    (1 - eccentricity_squared) * std::sin(lat));
  }

  OGRCoordinateTransformation* wgs84_way(bool outward) {
    std::optional<Transformation>& way = outward ? to_wgs84 : from_wgs84;
    if (way) return way->get();
    if (!geodetic_is_wgs84) {
      way = outward ? transformation_between(crs, wgs84()) : transformation_between(wgs84(), crs);
    } else if (outward) {
      return to_geodetic.get();
    } else {
      way = Transformation(to_geodetic ? to_geodetic->GetInverse() : nullptr);
    }
    return way->get();
  }
};

Georeference::Georeference(GridSize size, std::optional<GeoTransform> transform,
                           const OGRSpatialReference* crs)
    : size_(size),
      rows_are_y_(!transform),
      to_map_(transform.value_or(GeoTransform{-0.5, 1, 0, -0.5, 0, 1})),
      projection_(std::make_unique<Projection>()) {
  const GdalErrors ignored;
  Projection& projection = *projection_;
  projection.crs = copy_crs(crs);
  if (projection.crs && projection.crs->IsCompound() != 0) {
    OGRSpatialReference horizontal(*projection.crs);
    horizontal.DemoteTo2D(nullptr);
    projection.crs = copy_crs(&horizontal);
  }
  crs = projection.crs.get();
  projection.flat = crs == nullptr || (crs->IsProjected() == 0 && crs->IsGeographic() == 0);
  if (projection.flat) {
    const double unit = crs == nullptr ? 1 : crs->GetLinearUnits();
    const Eigen::Matrix<double, 3, 2> steps{
        {to_map_[1], to_map_[2]}, {to_map_[4], to_map_[5]}, {0, 0}};
    central_metric_ = metric_of(steps * unit);
  } else {
    OGRSpatialReference base;
    base.CopyGeogCSFrom(crs);
    const Crs geodetic = crs->IsGeographic() != 0 ? projection.crs : copy_crs(&base);
    const char* code = geodetic->GetAuthorityCode(nullptr);
    projection.geodetic_is_wgs84 = code != nullptr && std::string_view(code) == "4326";
    projection.earth = is_earth_crs(projection.crs);
    projection.semi_major = crs->GetSemiMajor();
    projection.eccentricity_squared = crs->GetSquaredEccentricity();
    projection.radians_per_unit = geodetic->GetAngularUnits();
    if (crs->IsGeographic() != 0) {
      projection.full_turn =
          std::round(2 * std::numbers::pi / projection.radians_per_unit * 1e6) / 1e6;
      if (!(std::abs(to_map(size.centre()).y) <= projection.full_turn / 4)) {
        throw InputError(fmt::format(
            "its coordinates cannot be degrees, as '{}' says; give the right system with `dem_crs`",
            crs->GetName()));
      }
    } else {
      projection.to_geodetic = transformation_between(projection.crs, geodetic);
    }
    central_metric_ = {infinity, 0, infinity};
    central_metric_ = Georeference::metric_at(size.centre());
  }
  const double cell_metres = central_metric_.cell_size();
  if (GDALInvGeoTransform(to_map_.data(), to_grid_.data()) == FALSE ||
      !std::isfinite(to_map_[0] + to_map_[3]) || !(cell_metres >= 1e-6 && cell_metres <= 1e7)) {
    throw InputError(
        "its cells have no usable size on the ground; check its georeferencing, or give `dem_crs`");
  }
}

Georeference::~Georeference() = default;

bool Georeference::is_flat() const { return projection_->flat; }
bool Georeference::is_earth() const { return projection_->earth; }

std::shared_ptr<const OGRSpatialReference> Georeference::crs() const {
  const std::lock_guard lock(projection_->mutex);
  return copy_crs(projection_->crs.get());
}

std::string Georeference::crs_wkt() const {
  const Crs own = crs();
  char* text = nullptr;
  const std::array<const char*, 2> options{"FORMAT=WKT2_2019", nullptr};
  if (own) own->exportToWkt(&text, options.data());
  const std::unique_ptr<char, void (*)(void*)> owner(text, VSIFree);
  return text == nullptr ? "" : text;
}

std::string Georeference::crs_name() const {
  const Crs held = crs();
  if (!held) return "none";
  const char* code = held->GetAuthorityCode(nullptr);
  const std::string name = held->GetName() == nullptr ? "unnamed" : held->GetName();
  return code == nullptr ? name
                         : fmt::format("{} ({}:{})", name, held->GetAuthorityName(nullptr), code);
}

MapPoint Georeference::to_map(GridPoint point) const {
  const GridPoint corner = point + GridPoint{0.5, 0.5};
  return {to_map_[0] + corner.col * to_map_[1] + corner.row * to_map_[2],
          to_map_[3] + corner.col * to_map_[4] + corner.row * to_map_[5]};
}

GridPoint Georeference::to_grid(MapPoint point) const {
  if (const double turn = projection_->full_turn; turn > 0) {
    point.x -= turn * std::round((point.x - to_map(size_.centre()).x) / turn);
  }
  const double x = point.x - to_map_[0];
  const double y = point.y - to_map_[3];
  return {x * to_grid_[1] + y * to_grid_[2] - 0.5, x * to_grid_[4] + y * to_grid_[5] - 0.5};
}

std::vector<LonLat> Georeference::to_lon_lat(std::span<const GridPoint> points) const {
  if (!is_earth())
    throw InputError("the DEM has no place on Earth, so no longitude and latitude; give `dem_crs`");
  Columns columns;
  for (const GridPoint point : points) {
    columns.x.push_back(to_map(point).x);
    columns.y.push_back(to_map(point).y);
  }
  const std::lock_guard lock(projection_->mutex);
  columns.transform(projection_->wgs84_way(true));
  std::vector<LonLat> places(points.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = {std::abs(columns.x[i]) <= 180 ? columns.x[i] : std::remainder(columns.x[i], 360),
                 columns.y[i]};
  }
  return places;
}

GridPoint Georeference::to_grid(LonLat point) const {
  if (!is_earth())
    throw InputError("the DEM has no place on Earth, so no longitude and latitude; give `dem_crs`");
  Columns columns{{point.lon}, {point.lat}};
  const std::lock_guard lock(projection_->mutex);
  columns.transform(projection_->wgs84_way(false));
  return to_grid(MapPoint{columns.x[0], columns.y[0]});
}

std::vector<std::array<double, 2>> Georeference::to_user(std::span<const GridPoint> points) const {
  std::vector<std::array<double, 2>> coordinates;
  coordinates.reserve(points.size());
  if (is_earth()) {
    for (const LonLat place : to_lon_lat(points)) coordinates.push_back({place.lon, place.lat});
  } else {
    for (const GridPoint point : points) coordinates.push_back({to_map(point).x, to_map(point).y});
  }
  return coordinates;
}

int Georeference::user_decimals(double cells) const {
  constexpr double metres_per_degree = 111'700;
  const double cell =
      is_earth() ? std::sqrt(std::min(central_metric_.col_col, central_metric_.row_row)) /
                       metres_per_degree
                 : std::min(std::hypot(to_map_[1], to_map_[4]), std::hypot(to_map_[2], to_map_[5]));
  return std::clamp(static_cast<int>(std::ceil(-std::log10(cell * cells))), 0, 14);
}

std::string Georeference::describe(GridPoint point) const {
  const auto [x, y] = to_user({&point, 1}).front();
  const double scale = std::pow(10, user_decimals(0.1));
  return fmt::format("{:.15g},{:.15g}", std::round(x * scale) / scale + 0.0,
                     std::round(y * scale) / scale + 0.0);
}

std::string Georeference::describe_extent() const {
  const GridPoint centre = size_.centre();
  const double middle = to_user({&centre, 1}).front()[0];
  Eigen::Array2d low = Eigen::Array2d::Constant(infinity);
  Eigen::Array2d high = -low;
  for (const auto& [x, y] : to_user(outline_of(size_.window(), 16))) {
    const Eigen::Array2d point(is_earth() ? middle + std::remainder(x - middle, 360) : x, y);
    if (!point.allFinite()) continue;
    low = low.min(point);
    high = high.max(point);
  }
  if (!is_earth())
    return fmt::format("x {:.10g} to {:.10g}, y {:.10g} to {:.10g}", low[0], high[0], low[1],
                       high[1]);
  return fmt::format("longitude {0:.{4}f} to {1:.{4}f}, latitude {2:.{4}f} to {3:.{4}f}",
                     std::remainder(low[0], 360), std::remainder(high[0], 360), low[1], high[1],
                     user_decimals(1));
}

// Steps are measured between points in space, so the poles and the 180th meridian are no special
// case.
Metric Georeference::metric_at(GridPoint point) const {
  if (projection_->flat) return central_metric_;
  // Over less than about 10 m, rounding in PROJ would show.
  const double known_cell = central_metric_.cell_size();
  const double reach = std::isfinite(known_cell) ? std::max(0.05, 5 / known_cell) : 0.5;
  Columns columns;
  for (const GridPoint step :
       {GridPoint{1, 0}, GridPoint{-1, 0}, GridPoint{0, 1}, GridPoint{0, -1}}) {
    const MapPoint place = to_map(point + step * reach);
    columns.x.push_back(place.x);
    columns.y.push_back(place.y);
  }
  const std::lock_guard lock(projection_->mutex);
  columns.transform(projection_->to_geodetic.get());
  const auto at = [&](int i) { return projection_->in_space(columns.x[i], columns.y[i]); };
  Eigen::Matrix<double, 3, 2> steps;
  steps << at(0) - at(1), at(2) - at(3);
  const Metric metric = metric_of(steps / (2 * reach));
  return is_usable(metric) ? metric : central_metric_;  // Beyond the edge of the projection.
}

Compass Georeference::compass_at(GridPoint point) const {
  const Metric metric = metric_at(point);
  const auto one_metre = [&metric](GridPoint way) { return way * (1 / metric.length(way)); };
  const GridPoint north = one_metre(GridPoint{to_grid_[2], to_grid_[5]} * (rows_are_y_ ? -1 : 1));
  const GridPoint x{to_grid_[1], to_grid_[4]};
  return {one_metre(x - north * metric.dot(x, north)), north};
}

double Georeference::true_north_at(GridPoint point) const {
  if (!is_earth()) return 0;
  const LonLat here = to_lon_lat({&point, 1}).front();
  const GridPoint northward = to_grid(LonLat{here.lon, std::min(here.lat + 1e-4, 90.0)}) - point;
  const Compass compass = compass_at(point);
  const Metric metric = metric_at(point);
  const double angle =
      std::atan2(metric.dot(northward, compass.east), metric.dot(northward, compass.north));
  return std::isfinite(angle) ? angle : 0;
}

std::vector<GridPoint> outline_of(Window window, int per_side) {
  const GridPoint first{window.col - 0.5, window.row - 0.5};
  std::vector<GridPoint> points;
  for (int i = 0; i < per_side; ++i) {
    const double along = static_cast<double>(i) / per_side;
    for (const GridPoint share : {GridPoint{along, 0}, GridPoint{1, along}, GridPoint{1 - along, 1},
                                  GridPoint{0, 1 - along}}) {
      points.push_back(first + GridPoint{share.col * window.cols, share.row * window.rows});
    }
  }
  return points;
}

}  // namespace switchback
