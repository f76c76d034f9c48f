#pragma once

#include "switchback/route/planner.h"
#include "switchback/search/space.h"

namespace switchback {

/// A grid path with the search that found it, or failed to.
struct GridRoute {
  SearchRequest request;
  CellPath path;
  /// Null unless the search left one from the seeds.
  std::shared_ptr<const CostField> field;

  /// In the order of travel.
  [[nodiscard]] Polyline centres() const;
  /// The field from the seeds, which may take another search.
  [[nodiscard]] std::shared_ptr<const CostField> reached(const SearchSpace& space) const;
};

struct PocketCheck {
  std::int64_t after_tiles;
  /// The largest pocket that is then looked for.
  std::int64_t tiles;
};
inline constexpr std::array<PocketCheck, 3> pocket_checks{{{256, 8}, {2048, 64}, {8192, 1024}}};

/// As search_tiles(). Finding no way to a fenced-in goal means covering all other ground, so a
/// search that grows long takes a look from the goal.
CostField search_unless_hopeless(const SearchSpace& space, SearchRequest request);

GridRoute search_grid(const SearchSpace& space, SearchRequest request,
                      SearchKind kind = SearchKind::tiles);

/// A band around a path, by default for a search with more moves.
TileSet tiles_near(const CellPath& path, int half_width = 6);

SearchRequest request_between(std::vector<Terminal> seeds, std::vector<Terminal> targets,
                              Control control);
std::vector<Terminal> terminals_at(const std::vector<Cell>& cells);

/// The nearby centres that a legal leg joins to a point, with the cost of that leg. `direction` is
/// from_seeds for travel from the point.
std::vector<Terminal> joins(const SearchSpace& space, GridPoint point, Direction direction);
/// Those, in a space with free directions; else the point's own cell. With trails, their nodes too.
std::vector<Terminal> terminals_for(const SearchSpace& space, GridPoint point, Direction direction);

/// The route along a path that was found, from one stop to another.
Plan plan_along(const SearchSpace& space, const CellPath& path, Direction direction,
                const Stop& from, const Stop& to);

/// All the ground that `ends` are joined to, if that lies within so many tiles.
std::optional<CostField> pocket_around(const SearchSpace& space, const std::vector<Terminal>& ends,
                                       Direction direction, std::int64_t most_tiles,
                                       const Control& control);

}  // namespace switchback
