#include "map/coordinate_grid.h"

#include <fmt/format.h>

#include <numbers>

#include "switchback/gis/survey_system.h"

namespace switchback {
namespace {

Bounds coordinates_under(const Frame& frame, const Georeference& dem, bool in_degrees) {
  constexpr int steps = 8;
  Polyline places{frame.origin()};
  for_each_cell({0, 0, steps + 1, steps + 1}, [&](Cell at) {
    places.push_back(frame.place_of(
        {frame.area().width * at.col / steps, frame.area().height * at.row / steps}));
  });
  Bounds bounds;
  if (!in_degrees) {
    for (const GridPoint place : places) bounds.add(dem.to_map(place).x, dem.to_map(place).y);
    return bounds;
  }
  const std::vector<LonLat> found = dem.to_lon_lat(places);
  for (const LonLat at : found)  // Longitudes run on past 180 degrees.
    bounds.add(found[0].lon + std::remainder(at.lon - found[0].lon, 360),
               std::clamp(at.lat, -90.0, 90.0));
  return bounds;
}

std::string grid_number(double value, double step, bool is_of_x, bool in_degrees) {
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)));
  if (!in_degrees) return fmt::format("{:.{}f}", value + 0.0, decimals);
  if (is_of_x) value = std::remainder(value, 360);
  return fmt::format("{:.{}f}°{}", std::abs(value), decimals,
                     (is_of_x ? "EW" : "NS")[value < 0 ? 1 : 0]);
}

}  // namespace

CoordinateGrid::CoordinateGrid(const Frame& frame, const Georeference& dem) {
  constexpr int pieces = 32;
  const bool in_degrees = dem.is_earth() && !measures_ground(dem, frame.origin());
  caption_ = "Grid: " + (in_degrees ? "WGS 84" : dem.is_earth() ? dem.crs_name() : "the DEM's own");
  const Bounds bounds = coordinates_under(frame, dem, in_degrees);
  const std::array low{bounds.min_x, bounds.min_y};
  const std::array span{bounds.max_x - bounds.min_x, bounds.max_y - bounds.min_y};
  if (!(span[0] > 0 && span[1] > 0)) return;
  for (const int axis : {0, 1}) {
    const double pixels = axis == 0 ? frame.area().width : frame.area().height;
    const double step = in_degrees ? round_step(span[axis] * 190 / pixels, 1)
                                   : round_step(span[0] * 190 / frame.area().width, 1);
    for (double i = std::ceil(low[axis] / step); i * step <= low[axis] + span[axis]; ++i) {
      Line& line =
          lines_.emplace_back(axis == 0, grid_number(i * step, step, axis == 0, in_degrees));
      for (int k = -1; k <= pieces + 1; ++k) {
        const double along = low[1 - axis] + span[1 - axis] * k / pieces;
        const auto [x, y] = axis == 0 ? std::pair(i * step, along) : std::pair(along, i * step);
        const Pixel at = frame.pixel_of(in_degrees ? dem.to_grid(LonLat{std::remainder(x, 360), y})
                                                   : dem.to_grid(MapPoint{x, y}));
        if (frame.area().contains(at, -frame.area().width / 4)) line.points.push_back(at);
      }
    }
  }
}

void CoordinateGrid::draw_lines(Canvas& canvas) const {
  for (const Line& line : lines_) canvas.line(line.points, {20, 50, 110, 85}, 0.8);
}

void CoordinateGrid::draw_numbers(Canvas& canvas, const Area& area) const {
  constexpr double gap = 11;
  for (const Line& line : lines_) {
    // Eastings stand above and below the map, and northings beside it.
    const auto across = [&](Pixel at) { return line.is_of_x ? at.y : at.x; };
    const auto along = [&](Pixel at) { return line.is_of_x ? at.x : at.y; };
    const Pixel size{area.width, area.height};
    for (const double edge : {0.0, across(size)}) {
      for (std::size_t i = 1; i < line.points.size(); ++i) {
        const Pixel from = line.points[i - 1];
        const double share = (edge - across(from)) / (across(line.points[i]) - across(from));
        const double at = std::lerp(along(from), along(line.points[i]), share);
        if (!(share >= 0 && share <= 1) || at < 20 || at > along(size) - 20) continue;
        const double out = edge == 0 ? -gap : edge + gap;
        canvas.text(line.is_of_x ? Pixel{area.left + at, area.top + out}
                                 : Pixel{area.left + out, area.top + at},
                    line.number, {11, 0.5, {20, 50, 110}, line.is_of_x ? 0 : std::numbers::pi / 2});
        break;
      }
    }
  }
}

}  // namespace switchback
