#include "route/free/graded_line.h"

#include <atomic>
#include <utility>

#include "base/parallel.h"
#include "route/free/pegging.h"

namespace switchback {
namespace {

/// Sections of about 100 cells. They meet where the ground is gentlest, since no legal leg leaves a
/// sharp pit or peak.
std::vector<Polyline> split_on_gentle_ground(const Terrain& terrain, const Polyline& line) {
  constexpr std::ptrdiff_t usual_vertices = 60;
  constexpr std::ptrdiff_t leeway = 15;
  Ground ground(terrain);
  const auto roughness = [&ground](GridPoint point) {
    double most = 0;
    for_each_cell(window_of(cell_at(point)).grown(1), [&](Cell cell) {
      most = ground.blocked(cell)
                 ? infinity
                 : std::max<double>(most,
                                    std::abs(ground.height(cell) - ground.height(cell_at(point))));
    });
    return most;
  };
  std::vector<Polyline> sections;
  auto first = line.begin();
  while (line.end() - first > usual_vertices + 2 * leeway) {
    const auto last = std::ranges::min_element(first + usual_vertices - leeway,
                                               first + usual_vertices + leeway, {}, roughness);
    sections.emplace_back(std::exchange(first, last), last + 1);
  }
  sections.emplace_back(first, line.end());
  return sections;
}

}  // namespace

std::optional<Traveller> zigzagging_stand_in(const Traveller& traveller) {
  constexpr double least_limit = 0.001;
  const GradeRange allowed = traveller.grades().within({-1, 1});
  if (!allowed.contains(0) || allowed.highest - allowed.lowest < 2 * least_limit)
    return std::nullopt;
  const auto speed_at = [&model = traveller.model](double grade) {
    return std::clamp(model.pace(0) / model.pace(grade), 0.001, 100.0);
  };
  std::vector<SpeedRow> rows{{0, 1}};
  for (const double limit : {allowed.lowest, allowed.highest}) {
    if (std::abs(limit) < least_limit) continue;
    for (const double share : {0.33, 0.67})
      rows.push_back({share * limit, speed_at(share * limit)});
    // With knight's moves, 7 times the limit reaches as steep a plane as the longest moves do.
    for (const double times : {1.0, 1.4, 2.0, 3.0, 4.5, 7.0})
      rows.push_back({times * limit, speed_at(limit) / times});
  }
  return Traveller{CostModel::from_table("stand-in", std::move(rows))};
}

PricedLine peg_along(const Terrain& terrain, const Traveller& traveller, const Polyline& rough,
                     const Control& control) {
  constexpr double reversal_cells = 10;
  const std::vector<Polyline> sections = split_on_gentle_ground(terrain, rough);
  const double cell_cost =
      MetricReader(terrain.elevation()).at(rough.front()).cell_size() * traveller.model.pace(0);
  std::vector<PricedLine> pegged(sections.size());
  std::atomic<bool> failed = false;
  share_out(sections.size(), [&](std::size_t i) {
    if (!failed)
      pegged[i] = peg_line(terrain, traveller, sections[i], reversal_cells * cell_cost, control);
    if (pegged[i].points.empty()) failed = true;
  });
  if (failed) return {};
  Polyline line{rough.front()};
  for (const PricedLine& section : pegged)
    line.insert(line.end(), section.points.begin() + 1, section.points.end());
  return refine(terrain, traveller, line, 0, control);
}

}  // namespace switchback
