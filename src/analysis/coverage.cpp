#include "switchback/analysis/coverage.h"

#include <map>

#include "base/parallel.h"

namespace switchback {
namespace {

constexpr float no_zone = std::numeric_limits<float>::infinity();

struct Group {
  float zone = no_zone;
  Access access = Access::outside;
  int source = 0;
  std::size_t band = 0;

  friend bool operator==(const Group&, const Group&) = default;
  friend bool operator<(const Group& a, const Group& b) {
    return std::tie(a.zone, a.access, a.source, a.band) <
           std::tie(b.zone, b.access, b.source, b.band);
  }
};

struct Sums {
  double people = 0;
  double area_m2 = 0;
};
using Tally = std::map<Group, Sums>;

Tally tally_block(Window window, const Terrain& terrain, const CellValues& costs,
                  const std::vector<double>& levels, const CellValues& nearest,
                  const Census& census) {
  std::vector<float> cost(window.cells());
  std::vector<float> source(window.cells());
  costs.read(window, cost);
  nearest.read(window, source);
  const std::vector<double> people = census.people ? census.people(window) : std::vector<double>{};
  const std::vector<float> zones = census.zones ? census.zones(window) : std::vector<float>{};
  Ground ground(terrain);
  Tally tally;
  auto last = tally.end();
  for_each_cell(window, [&](Cell cell) {
    const std::size_t i = window.index_of(cell);
    Group group{zones.empty() || std::isnan(zones[i]) ? no_zone : zones[i]};
    if (!std::isnan(cost[i] + source[i])) {
      group.band =
          std::ranges::lower_bound(levels, cost[i], {},
                                   [](double level) { return static_cast<float>(level); }) -
          levels.begin();
      group.access =
          group.band < levels.size() || levels.empty() ? Access::in_band : Access::beyond_bands;
      group.source = static_cast<int>(source[i]);
    } else if (!std::isnan(ground.height(cell))) {
      group.access = ground.blocked(cell) ? Access::blocked : Access::unreached;
    }
    if (last == tally.end() || last->first != group) last = tally.try_emplace(group).first;
    if (!people.empty()) last->second.people += people[i];
    if (group.access != Access::outside)
      last->second.area_m2 += std::sqrt(ground.metric().at(centre_of(cell)).determinant());
  });
  return tally;
}

}  // namespace

CoverageTable tally_coverage(const Terrain& terrain, const CellValues& costs,
                             const std::vector<double>& levels, const CellValues& nearest,
                             const std::vector<Source>& sources, const Census& census,
                             const Control& control) {
  const Window whole = terrain.size().window();
  std::vector<Window> blocks;
  for_each_block(whole, {256, 256},
                 [&](Window block) { blocks.push_back(block.clipped_to(whole)); });
  std::vector<Tally> parts(blocks.size());
  share_out(blocks.size(), control, [&](std::size_t i) {
    parts[i] = tally_block(blocks[i], terrain, costs, levels, nearest, census);
  });
  Tally tally;
  double counted = 0;
  for (const Tally& part : parts) {
    for (const auto& [group, sums] : part) {
      tally[group].people += sums.people;
      tally[group].area_m2 += sums.area_m2;
      counted += sums.people;
    }
  }
  if (const double rest = census.all_people - counted; rest > 1e-9 * counted)
    tally[{}].people += rest;

  CoverageTable table{{}, census.zones != nullptr, census.people != nullptr};
  for (const auto& [group, sums] : tally) {
    if (sums.area_m2 == 0 && sums.people < 1e-9) continue;
    table.rows.push_back({group.zone == no_zone ? "" : census.zone_name(group.zone), group.access,
                          group.source, group.source == 0 ? "" : sources.at(group.source - 1).name,
                          group.band == 0 ? 0 : levels[group.band - 1],
                          group.band < levels.size() ? levels[group.band] : infinity, sums.people,
                          sums.area_m2});
  }
  return table;
}

}  // namespace switchback
