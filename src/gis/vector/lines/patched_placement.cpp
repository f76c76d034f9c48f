#include "gis/vector/lines/patched_placement.h"

#include <ogr_spatialref.h>

#include <ranges>

namespace switchback {
namespace {

/// Lagrange's, for nodes at 0, 1/3, 2/3 and 1.
std::array<double, 4> cubic_weights(double share) {
  const double t = 3 * share;
  const double low = t * (t - 1);
  const double high = (t - 2) * (t - 3);
  return {(1 - t) * high * (1.0 / 6), t * high * 0.5, low * (3 - t) * 0.5,
          low * (t - 2) * (1.0 / 6)};
}

}  // namespace

GridPoint PatchedPlacement::Patch::at(double across, double up) const {
  const std::array by_col = cubic_weights(across);
  GridPoint sum;
  for (const GridPoint* row = nodes.data(); const double weight : cubic_weights(up)) {
    sum =
        sum + (row[0] * by_col[0] + row[1] * by_col[1] + row[2] * by_col[2] + row[3] * by_col[3]) *
                  weight;
    row += by_col.size();
  }
  return origin + sum;
}

PatchedPlacement::PatchedPlacement(const Placement& exact)
    : exact_(exact), side_(exact.crs() && exact.crs()->IsGeographic() != 0 ? 1.0 / 16 : 4096) {}

std::optional<PatchedPlacement::Patch> PatchedPlacement::fit(Cell square) const {
  constexpr double tolerance = 1e-7;
  // Where a cubic errs most, and the middle.
  constexpr std::array<std::pair<double, double>, 5> checks{
      {{0.13, 0.13}, {0.87, 0.13}, {0.13, 0.87}, {0.87, 0.87}, {0.5, 0.5}}};
  std::vector<double> x, y;
  const auto add = [&](double across, double up) {
    x.push_back((square.col + across) * side_);
    y.push_back((square.row + up) * side_);
  };
  for_each_cell({0, 0, 4, 4}, [&](Cell node) { add(node.col / 3.0, node.row / 3.0); });
  for (const auto& [across, up] : checks) add(across, up);
  const Polyline points = exact_.to_grid(std::move(x), std::move(y));
  Patch patch{points.front(), {}};
  for (std::size_t i = 0; i < patch.nodes.size(); ++i) patch.nodes.at(i) = points[i] - patch.origin;
  for (const auto [check, point] :
       std::views::zip(checks, points | std::views::drop(patch.nodes.size()))) {
    if (!(grid_length(patch.at(check.first, check.second) - point) <= tolerance))
      return std::nullopt;
  }
  return patch;
}

Polyline PatchedPlacement::to_grid(const std::vector<double>& x, const std::vector<double>& y) {
  if (!exact_.crs()) return exact_.to_grid(x, y);
  Polyline points(x.size());
  std::vector<std::size_t> unpatched;
  std::vector<double> unpatched_x, unpatched_y;
  auto known = patches_.end();
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double across = x[i] / side_;
    const double up = y[i] / side_;
    if (std::abs(across) + std::abs(up) < 1e9) {
      const Cell square{floor_to_int(across), floor_to_int(up)};
      if (known == patches_.end() || known->first != square) known = patches_.find(square);
      if (known == patches_.end()) known = patches_.emplace(square, fit(square)).first;
      if (const std::optional<Patch>& patch = known->second) {
        points[i] = patch->at(across - square.col, up - square.row);
        continue;
      }
    }
    unpatched.push_back(i);
    unpatched_x.push_back(x[i]);
    unpatched_y.push_back(y[i]);
  }
  const Polyline rest = exact_.to_grid(std::move(unpatched_x), std::move(unpatched_y));
  for (const auto [i, point] : std::views::zip(unpatched, rest)) points[i] = point;
  return points;
}

}  // namespace switchback
