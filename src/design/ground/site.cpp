#include "design/ground/site.h"

namespace switchback {

Site::Site(const Terrain& terrain, const Plane& plane)
    : ground_(terrain), plane_(plane), has_layers_(terrain.has_layers()) {
  const GridPoint east = plane.cells_in({1, 0});
  const GridPoint north = plane.cells_in({0, 1});
  cells_per_metre_ = {std::hypot(east.col, north.col), std::hypot(east.row, north.row)};
  cell_m_ = 1 / std::max(cells_per_metre_.col, cells_per_metre_.row);
}

template <class ValueOf>
Sloped Site::interpolated(PlanePoint point, const ValueOf& value_of) {
  const GridPoint at = plane_.to_grid(point);
  const Cell corner{floor_to_int(at.col), floor_to_int(at.row)};
  const auto [across, down] = at - centre_of(corner);
  const double first = value_of(corner);
  const double by_col = value_of(corner + Cell{1, 0}) - first;
  const double by_row = value_of(corner + Cell{0, 1}) - first;
  const double twist = value_of(corner + Cell{1, 1}) - first - by_col - by_row;
  if (std::isnan(twist)) return {bilinear(at, value_of)};
  const auto change = [&, across = across, down = down](PlanePoint way) {
    const GridPoint cells = plane_.cells_in(way);
    return (by_col + twist * down) * cells.col + (by_row + twist * across) * cells.row;
  };
  return {first + by_col * across + (by_row + twist * across) * down,
          {change({1, 0}), change({0, 1})}};
}

Sloped Site::sloped_height(PlanePoint point) {
  return interpolated(point, [this](Cell cell) { return ground_.height(cell); });
}

Sloped Site::sloped_friction(PlanePoint point) {
  if (!has_layers_) return {1};
  const Sloped friction = interpolated(point, [this](Cell cell) {
    return ground_.blocked(cell) ? std::numeric_limits<float>::quiet_NaN() : ground_.friction(cell);
  });
  return std::isnan(friction.value) ? Sloped{1} : friction;
}

double Site::metres_to_corner(PlanePoint point, PlanePoint way) const {
  const GridPoint at = plane_.to_grid(point);
  const GridPoint per_metre = plane_.cells_in(way);
  const auto metres = [](double place, double rate) {
    const double onward = rate < 0 ? -place : place;
    return (floor_to_int(onward + 1e-4) + 1 - onward) / std::abs(rate);
  };
  return std::min(metres(at.col, per_metre.col), metres(at.row, per_metre.row));
}

double Site::side_slope(PlanePoint point, PlanePoint left, double metres) {
  const double slope =
      (height(point + left * metres) - height(point - left * metres)) / (2 * metres);
  return std::isnan(slope) ? dot(sloped_height(point).gradient, left) : slope;
}

Sloped Site::hillside(PlanePoint point, double metres) {
  Sloped sum;
  for (const PlanePoint way : {PlanePoint{metres, 0}, PlanePoint{0, metres}}) {
    const Sloped ahead = sloped_height(point + way);
    const Sloped behind = sloped_height(point - way);
    const double rise = ahead.value - behind.value;
    if (std::isnan(rise)) continue;
    sum = {sum.value + rise * rise, sum.gradient + (ahead.gradient - behind.gradient) * rise};
  }
  const double rise = std::sqrt(sum.value);
  return {rise / (2 * metres), sum.gradient * (1 / (2 * metres * std::max(rise, 1e-9)))};
}

Sloped Site::clearance(PlanePoint point, double up_to) {
  const GridPoint at = plane_.to_grid(point);
  const bool is_inside = ground_.blocked(cell_at(at));
  if (is_inside) up_to += 2 * cell_m_;
  const Cell first = cell_at(at - cells_per_metre_ * up_to);
  const Cell last = cell_at(at + cells_per_metre_ * up_to);
  const Window near = window_of(first).joined_with(window_of(last));
  double least = up_to * up_to;
  PlanePoint away;
  for_each_tile(near, [&](TileIndex tile) {
    if (!is_inside && !ground_.tile(tile).any_blocked) return;
    for_each_cell(near.clipped_to(tile.window()), [&](Cell cell) {
      if (ground_.blocked(cell) == is_inside) return;
      const GridPoint off = at - centre_of(cell);
      const PlanePoint gap = plane_.metres_in(
          off - GridPoint{std::clamp(off.col, -0.5, 0.5), std::clamp(off.row, -0.5, 0.5)});
      if (dot(gap, gap) < least) std::tie(least, away) = std::pair(dot(gap, gap), gap);
    });
  });
  const double metres = is_inside ? -std::sqrt(least) : std::sqrt(least);
  return {metres, metres == 0 ? PlanePoint{} : away * (1 / metres)};
}

bool Site::is_clear(PlanePoint from, PlanePoint to, double metres) {
  const double run = length(to - from);
  const double least = std::max(metres, cell_m_ / 100);
  for (double done = 0;;) {
    const double wanted = std::min(run - done, 4 * cell_m_) + least;
    const double room = clearance(from + (to - from) * (run > 0 ? done / run : 0), wanted).value;
    if (room < least * 0.999) return false;
    if (room >= (run - done + least) * 0.999) return true;
    done = std::min(run, done + std::max(room - least, least));
  }
}

}  // namespace switchback
