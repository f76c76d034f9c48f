// What is known of a surface's cells beside their costs: their source, and their time.

#include "analysis/cheapest_ways.h"
#include "search/terminal_map.h"
#include "trails/trail_graph.h"

namespace switchback {
namespace {

/// Gives the centre of each cell whose cost is that of a trail through it that trail's number.
void take_from_trails(const SearchSpace& space, const CostField& costs, const CostField& numbers) {
  for (const auto& [tile, page] : costs.pages()) {
    std::unordered_map<Cell, double, GridHash> least;
    const CostPage& numbered = *numbers.page(tile);
    for (int i = 0; i < std::ssize(page.nodes); ++i) {
      const TrailNetwork::Node& node = space.trails()->network().node(page.first_node + i);
      const Cell cell = cell_at(node.place);
      if (page.at(cell) < infinity || node.passage == Passage::tunnel) continue;
      double& known = least.try_emplace(cell, infinity).first->second;
      if (!(page.nodes[i] < known)) continue;
      known = page.nodes[i];
      numbered.costs[index_in_tile(cell)] = static_cast<float>(numbered.nodes[i]);
    }
  }
}

}  // namespace

std::unique_ptr<CellValues> nearest_source(const SearchSpace& space,
                                           const std::vector<Source>& sources,
                                           const CostValues& surface, const Control& control) {
  const CostField& field = surface.field();
  std::vector<std::pair<Terminal, double>> starts;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    for (const Terminal& seed : sources[i].seeds(space, field.direction()))
      starts.emplace_back(seed, i + 1);
  }
  const auto numbers = std::make_shared<const CostField>(
      CheapestWays(space, field, surface.limit(), nullptr, starts, control).take());
  take_from_trails(space, field, *numbers);
  return std::make_unique<CostValues>(std::vector{numbers}, space.terrain().size(), infinity);
}

CostValues without_penalties(const SearchSpace& space, const CostValues& costs,
                             const std::vector<std::vector<Source>>& sources,
                             const Control& control) {
  const SearchSpace plain = space.on(space.terrain().without_penalties());
  std::vector<std::shared_ptr<const CostField>> fields;
  for (const auto& field : costs.fields()) {
    std::vector<std::pair<Terminal, double>> starts;
    for (const Source& source : sources.at(fields.size())) {
      const TerminalMap plain_seeds(source.seeds(plain, field->direction()));
      for (const Terminal& seed : source.seeds(space, field->direction()))
        starts.emplace_back(seed, plain_seeds.cost_or(seed));
    }
    fields.push_back(std::make_shared<const CostField>(
        CheapestWays(space, *field, costs.limit(), &plain, starts, control).take()));
    take_from_trails(space, *field, *fields.back());
  }
  return {std::move(fields), space.terrain().size(), infinity};
}

}  // namespace switchback
