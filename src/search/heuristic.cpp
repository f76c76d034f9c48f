#include "switchback/search/heuristic.h"

namespace switchback {
namespace {

/// The largest k for which k x `reference` is nowhere above `other`.
double largest_fit(const Metric& reference, const Metric& other) {
  const double mean = (reference.row_row * other.col_col + reference.col_col * other.row_row -
                       2 * reference.col_row * other.col_row) /
                      (2 * reference.determinant());
  const double product = other.determinant() / reference.determinant();
  return std::max(0.0, mean - std::sqrt(std::max(0.0, mean * mean - product)));
}

/// A metric that is nowhere in `box` above the true one.
Metric least_metric(const Elevation& elevation, Cell aim, Window box) {
  constexpr int steps = 8;
  constexpr double between_samples = 0.998;
  MetricReader reader(elevation);
  const Metric reference = reader.at(centre_of(aim));
  if (elevation.geography().is_flat()) return reference;
  double fit = 1;
  for_each_cell({0, 0, steps + 1, steps + 1}, [&](Cell sample) {
    const GridPoint at{box.col + (box.cols - 1.0) * sample.col / steps,
                       box.row + (box.rows - 1.0) * sample.row / steps};
    fit = std::min(fit, largest_fit(reference, reader.at(at)));
  });
  // Where the scale varies this much, its least value can hide between the samples.
  return reference * (fit * (fit > 0.9 ? between_samples : fit));
}

}  // namespace

DistanceBound::DistanceBound(const Elevation& elevation, Cell aim, Window around, Norm norm)
    : aim_(aim) {
  // The metric is bounded inside a box only, so that a pole far away does not weaken it. Any path
  // that leaves the box is at least `cap_` long.
  const int margin = 2 * std::max(around.cols, around.rows) + tile_side;
  const Window whole = elevation.size().window();
  const Window box = window_of(aim).grown(margin).clipped_to(whole);
  metric_ = least_metric(elevation, aim, box);
  if (!(metric_.determinant() > 0)) {
    metric_ = {0, 0, 0};
    return;
  }
  if (box != whole && !elevation.geography().is_flat()) {
    const Metric inverse = metric_.inverse();
    cap_ = margin / std::sqrt(std::max(inverse.col_col, inverse.row_row));
  }
  const auto add_facets = [this](std::initializer_list<GridPoint> directions) {
    for (const GridPoint* a = directions.begin(); a + 1 != directions.end(); ++a) {
      // The linear function that gives both neighbouring directions their true length.
      const GridPoint b = a[1];
      facets_.at(facet_count_++) = {metric_.length(*a) * b.row - metric_.length(b) * a->row,
                                    metric_.length(b) * a->col - metric_.length(*a) * b.col};
    }
  };
  if (norm == Norm::manhattan) add_facets({{1, 0}, {0, 1}, {-1, 0}});
  if (norm == Norm::octile) add_facets({{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}});
}

Norm norm_for(const MoveSet& moves) {
  if (moves.size() == 4) return Norm::manhattan;
  return moves.size() == 8 ? Norm::octile : Norm::euclidean;
}

CostBound::CostBound(const SearchSpace& space, const SearchRequest& request)
    : least_cost_(space.least_cost()),
      sign_(space.trails() || space.traveller().model.is_level() ? 0
                                                                 : rise_sign(request.direction)) {
  constexpr std::size_t most_targets = 1024;
  const std::vector<Terminal>& targets = request.until.targets;
  if (targets.empty() || targets.size() > most_targets || request.until.all_targets) return;
  Ground ground(space.terrain());
  const Cell aim = std::ranges::min(targets, {}, &Terminal::cost).cell;
  if (ground.blocked(aim) && !space.trails()) return;
  Window around = window_of(aim);
  for (const Terminal& seed : request.seeds) around = around.joined_with(window_of(seed.cell));
  distance_ = {space.terrain().elevation(), aim, around,
               space.trails() ? Norm::euclidean : norm_for(space.moves())};
  aim_height_ = ground.height(aim);
  aimed_ = true;
  double slack = 0;
  for (const Terminal& target : targets) {
    if (!target.place().is_node() && ground.blocked(target.cell)) continue;
    slack = std::max(
        slack, (*this)(space.point_of(target.place()), ground.height(target.cell)) - target.cost);
  }
  slack_ = slack;
}

Heuristic::Heuristic(const SearchSpace& space, const SearchRequest& request,
                     const SearchRequest& reverse)
    : ahead_(space, request), behind_(std::in_place, space, reverse) {
  Ground ground(space.terrain());
  const auto widen = [&](const CostBound& bound, const std::vector<Terminal>& starts) {
    if (!starts.empty())
      span_ =
          std::max(span_, bound(space.point_of(starts[0].place()), ground.height(starts[0].cell)));
  };
  widen(ahead_, request.seeds);
  widen(*behind_, reverse.seeds);
}

}  // namespace switchback
