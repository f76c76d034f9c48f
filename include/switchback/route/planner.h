#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "switchback/route/route.h"
#include "switchback/search/cost_field.h"

namespace switchback {

class LegPlanner;

enum class SearchKind : std::uint8_t { tiles, cells };
inline constexpr Names<SearchKind, 2> search_kinds{
    {{SearchKind::tiles, "tiles"}, {SearchKind::cells, "cells"}}};

/// The values of RouteOptions::neighbors.
inline constexpr Names<std::optional<int>, 7> neighbor_choices{
    {{std::nullopt, "any", "any direction"},
     {4, "4"},
     {8, "8"},
     {16, "16"},
     {32, "32"},
     {48, "48"},
     {80, "80"}}};

struct RouteOptions {
  Traveller traveller{};
  /// 4, 8, 16, 32, 48 or 80: the exact optimum over those moves, between cell centres. Unset: free
  /// directions, between the exact points.
  std::optional<int> neighbors{};
  CornerRule corners = CornerRule::never;
  SearchKind search = SearchKind::tiles;
  /// A stop on a blocked cell moves to the nearest open one within this many metres.
  double snap_m = 0;
};

/// Why two stops could not be joined.
struct NoRoute {
  /// Says how near the search came, and which limit to relax if one is the cause.
  std::string reason;
  /// The ground that the search reached; null where it was not kept.
  std::shared_ptr<const CostField> reached;
};

/// A whole route, or the reason that there is none.
struct Plan {
  std::optional<Route> route;
  NoRoute failure{};
  /// For outputs. May be empty.
  std::string name{};
  /// In a matrix or a network: the names of its ends.
  std::string from{};
  std::string to{};
  /// Where the routes of one file were made in different ways: the text of this one's Recipe.
  std::string recipe{};
};

/// Plans routes for one traveller on one terrain. Safe to share between threads.
///
/// Every method throws StopError for a stop that is off the terrain or on a blocked cell,
/// ResourceError at the memory limit, and Cancelled when asked to stop.
class Planner {
 public:
  /// Throws InputError if the options do not go together.
  explicit Planner(const Terrain& terrain, const RouteOptions& options = {});

  /// The cheapest route through two or more stops, in order.
  [[nodiscard]] Plan plan(std::vector<Stop> stops, const Control& control = {}) const;
  /// The route to the cheapest of the cells. If none can be reached, it says why of the nearest.
  [[nodiscard]] Plan plan_to_nearest(const Stop& start, const std::vector<Cell>& goals,
                                     const Control& control = {}) const;
  /// Plans each list of stops, in parallel. A stop on a blocked cell fails only its own plan.
  [[nodiscard]] std::vector<Plan> plan_each(const std::vector<std::vector<Stop>>& journeys,
                                            const Control& control = {}) const;

  [[nodiscard]] const Terrain& terrain() const;
  [[nodiscard]] const RouteOptions& options() const;

 private:
  [[nodiscard]] Plan join(std::vector<Stop> stops, const Control& control) const;

  std::shared_ptr<const LegPlanner> legs_;
};

/// True if a limit or the model forbids a grade under 100%. Few moves are then legal on a
/// hillside, and a search needs 80 neighbours to find them.
bool needs_wide_moves(const Traveller& traveller, const TerrainRules& rules);

}  // namespace switchback
