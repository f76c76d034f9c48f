#include "route/free/saw_teeth.h"

#include <numbers>

#include "base/parallel.h"
#include "route/free/pegging.h"
#include "switchback/route/planner.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

/// Vertices `first` to `last` of the line.
struct Teeth {
  std::size_t first = 0;
  std::size_t last = 0;
  PricedLine pegged{};
  double extra_cost = 0;
};

double turn_at(const Polyline& line, std::size_t i, MetricReader& metric) {
  return metric.at(line[i]).angle(line[i] - line[i - 1], line[i + 1] - line[i]);
}

double turn_weights(const Polyline& line, MetricReader& metric) {
  double sum = 0;
  for (std::size_t i = 1; i + 1 < line.size(); ++i) sum += turn_weight(turn_at(line, i, metric));
  return sum;
}

/// With no limit on grades, such a turn is there to get round the barrier.
bool hugs_barrier(GridPoint point, Ground& ground) {
  bool is_beside = false;
  for_each_cell(Box{point, point}.grown(0.6).cells(),
                [&](Cell cell) { is_beside = is_beside || ground.blocked(cell); });
  return is_beside;
}

std::vector<Teeth> find_stretches(const Polyline& line, Ground& ground, bool is_limited) {
  MetricReader& metric = ground.metric();
  constexpr double sharp = 75 * std::numbers::pi / 180;
  constexpr double widest_gap = 24;  // These three are cells along the line.
  constexpr double lead = 10;
  constexpr double longest = 500;
  std::vector<double> along{0};
  std::vector<std::size_t> turns;
  for (std::size_t i = 1; i < line.size(); ++i) {
    along.push_back(along.back() + grid_length(line[i] - line[i - 1]));
    if (i + 1 < line.size() && turn_at(line, i, metric) > sharp) turns.push_back(i);
  }
  std::vector<Teeth> stretches;
  std::size_t free_from = 0;
  for (auto first = turns.begin(), end = first; first != turns.end(); first = end) {
    for (++end; end != turns.end() && along[*end] - along[end[-1]] <= widest_gap &&
                along[*end] - along[*first] <= longest;)
      ++end;
    const auto is_forced = [&](std::size_t i) {
      return !is_limited && hugs_barrier(line[i], ground);
    };
    if (end - first < 2 || std::all_of(first, end, is_forced)) continue;
    Teeth stretch{std::max(*first - 1, free_from), end[-1] + 1};
    const std::size_t free_to = end == turns.end() ? line.size() - 1 : *end;
    while (stretch.first > free_from && along[*first] - along[stretch.first] < lead)
      --stretch.first;
    while (stretch.last < free_to && along[stretch.last] - along[end[-1]] < lead) ++stretch.last;
    free_from = stretch.last;
    stretches.push_back(stretch);
  }
  return stretches;
}

Cell patch_of(GridPoint point) {
  return {floor_to_int(point.col) >> 3, floor_to_int(point.row) >> 3};
}

CellSet patches_around(const Polyline& line) {
  CellSet patches;
  for (std::size_t i = 1; i < line.size(); ++i) {
    for_each_piece(line[i - 1], line[i], [&](const Piece& piece) {
      for_each_cell(window_of(patch_of(piece.to)).grown(4),
                    [&](Cell patch) { patches.insert(patch); });
      return true;
    });
  }
  return patches;
}

/// Tries ever smaller charges for a turn, until the line that results is cheap enough.
void repeg(const Terrain& terrain, const Traveller& traveller, const Polyline& line, Teeth& stretch,
           double budget, const Control& control) {
  Pricer pricer(terrain, traveller);
  const Polyline rough(&line[stretch.first], &line[stretch.last] + 1);
  double cost = 0;
  double cells = 0;
  for (std::size_t i = 1; i < rough.size(); ++i) {
    cost += pricer.leg_cost(rough[i - 1], rough[i]);
    cells += grid_length(rough[i] - rough[i - 1]);
  }
  const double turns = turn_weights(rough, pricer.ground().metric());
  const CellSet near = patches_around(rough);
  const auto estimate = [&near](GridPoint cut, double /*height*/, double least) {
    constexpr double greed = 1.03;
    return near.contains(patch_of(cut)) ? greed * least : infinity;
  };
  for (const double reversal_cells : {10.0, 2.0}) {
    const double dearness =
        cost / cells /
        (pricer.ground().metric().at(rough.front()).cell_size() * traveller.model.pace(0));
    const auto [pegged, arrives] =
        peg_line(terrain, traveller,
                 {rough.front(), rough.back(), estimate, reversal_cells * dearness}, control);
    if (!arrives) return;
    PricedLine refined = refine(terrain, traveller, pegged.points, 0, control);
    if (refined.cost - cost > budget) continue;
    if (turn_weights(refined.points, pricer.ground().metric()) >= turns) return;
    stretch.extra_cost = refined.cost - cost;
    stretch.pegged = std::move(refined);
    return;
  }
}

}  // namespace

Polyline remove_saw_teeth(const Terrain& terrain, const Traveller& traveller, const Polyline& line,
                          double& budget, const Control& control) {
  Ground ground(terrain);
  std::vector<Teeth> stretches =
      find_stretches(line, ground, needs_wide_moves(traveller, terrain.rules()));
  share_out(stretches.size(),
            [&](std::size_t i) { repeg(terrain, traveller, line, stretches[i], budget, control); });

  std::ranges::stable_sort(stretches, {}, &Teeth::extra_cost);
  for (Teeth& stretch : stretches) {
    if (stretch.extra_cost > budget) stretch.pegged = {};
    if (!stretch.pegged.points.empty()) budget -= std::max(stretch.extra_cost, 0.0);
  }
  std::ranges::sort(stretches, {}, &Teeth::first);
  Polyline smoothed;
  std::size_t next = 0;
  for (const Teeth& stretch : stretches) {
    if (stretch.pegged.points.empty()) continue;
    smoothed.insert(smoothed.end(), &line[next], &line[stretch.first]);
    smoothed.insert(smoothed.end(), stretch.pegged.points.begin(), stretch.pegged.points.end() - 1);
    next = stretch.last;
  }
  smoothed.insert(smoothed.end(), &line[next], line.data() + line.size());
  return smoothed;
}

}  // namespace switchback
