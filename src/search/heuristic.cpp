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

Norm norm_for(const SearchSpace& space) {
  return space.trails() ? Norm::euclidean : switchback::norm_for(space.moves());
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

GridPoint DistanceBound::gradient(GridPoint offset) const {
  const double length = metric_.length(offset);
  if (!(length > 0)) return {};
  GridPoint best =
      GridPoint{metric_.dot(offset, {1, 0}), metric_.dot(offset, {0, 1})} * (1 / length);
  // Along a move, the facets on both sides of it are no better than the straight line.
  double most = length * (1 + 1e-9);
  for (const GridPoint facet : std::span(facets_).first(facet_count_)) {
    const double value = Metric{}.dot(facet, offset);
    if (std::abs(value) > most)
      std::tie(most, best) = std::pair(std::abs(value), value < 0 ? facet * -1 : facet);
  }
  return best;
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
  distance_ = {space.terrain().elevation(), aim, around, norm_for(space)};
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

Incline::Incline(const SearchSpace& space, const SearchRequest& request) {
  const std::vector<Terminal>& targets = request.until.targets;
  if (request.seeds.empty() || targets.empty()) return;
  const Cell start = request.seeds.front().cell;
  const Cell aim = std::ranges::min(targets, {}, [&](const Terminal& target) {
                     return grid_length(centre_of(target.cell - start));
                   }).cell;
  const Cell middle = cell_at((centre_of(start) + centre_of(aim)) * 0.5);
  middle_ = centre_of(middle);
  distance_ = {space.terrain().elevation(), middle, window_of(start).joined_with(window_of(aim)),
               norm_for(space)};
  backward_ = distance_.gradient(centre_of(start - aim));

  // A trail lies a little above or below the ground, and the step between the two is free. With the
  // climb counted, the searches could miss a way that is cheaper by those heights, where they meet.
  // So the stand-in for free directions counts it, and an exact search does not.
  const bool counts_climb = space.trails() == nullptr || space.free_traveller().has_value();
  Ground ground(space.terrain());
  const double sign = rise_sign(request.direction);
  line_ = counts_climb
              ? space.least_cost().best_line(Metric{}.dot(backward_, centre_of(start - aim)),
                                             sign * (ground.height(aim) - ground.height(start)))
              : PaceLine{space.least_cost().per_metre(), 0};
  line_.per_rise *= sign;

  const auto at = [&](const Terminal& end) {
    return unlevelled(space.point_of(end.place()), ground.height(end.cell));
  };
  double top = infinity;
  double bottom = -infinity;
  for (const Terminal& seed : request.seeds) top = std::min(top, at(seed));
  for (const Terminal& target : targets) bottom = std::max(bottom, at(target));
  const double fall = top - bottom;
  if (!(fall > 0 && fall < infinity)) return;
  // It goes on behind the ends, unless some of those lie far from the others.
  const double beyond = 2 * fall > at({start}) - at({aim}) ? 2 * fall : 0;
  level_ = beyond - bottom;
  span_ = fall + 2 * beyond;
}

Incline Incline::reversed() const {
  Incline other = *this;
  other.line_ = {-line_.per_metre, -line_.per_rise};
  other.level_ = span_ - level_;
  return other;
}

}  // namespace switchback
