#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "switchback/search/heuristic.h"

namespace switchback {

/// A* over cells: the cheapest path from any seed to any target. Of the stop condition it uses
/// only the targets. This is the reference that the tile search is tested against.
CellPath search_cells(const SearchSpace& space, const SearchRequest& request);

enum class TieRule : std::uint8_t { higher_g, lower_g, newest_first };
inline constexpr Names<TieRule, 3> tie_rules{{{TieRule::higher_g, "higher-g", "higher g"},
                                              {TieRule::lower_g, "lower-g", "lower g"},
                                              {TieRule::newest_first, "newest", "newest first"}}};

/// The values of ReplayOptions::heuristic.
inline constexpr Names<std::optional<Norm>, 4> heuristics{
    {{Norm::euclidean, "euclidean", "Euclidean"},
     {Norm::octile, "octile"},
     {Norm::manhattan, "manhattan", "Manhattan"},
     {std::nullopt, "none"}}};

/// The textbook choices, for watching A* at work.
struct ReplayOptions {
  /// h is this distance times the least pace; with none, the search is Dijkstra's.
  std::optional<Norm> heuristic = Norm::octile;
  TieRule ties = TieRule::higher_g;
};

/// True if the heuristic can exceed the true cost, so that the path may not be the cheapest.
bool can_overestimate(const ReplayOptions& options, const MoveSet& moves);

/// Every step of one search, in order.
struct SearchReplay {
  struct Event {
    Cell cell;
    float g = 0;
    float h = 0;
    /// The cell is expanded, and g and h are unset. Otherwise it is opened, or its g lowered.
    bool closes = false;
  };
  std::vector<Event> events;
  CellPath path;
};

/// Runs the same A* as search_cells and records it.
SearchReplay record_search(const SearchSpace& space, Cell start, Cell goal,
                           const ReplayOptions& options, const Control& control = {});

}  // namespace switchback
