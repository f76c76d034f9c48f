#pragma once

#include "search/terminal_map.h"
#include "search/trace_path.h"
#include "search/trail_steps.h"
#include "switchback/analysis/route_counts.h"

namespace switchback {

/// The cheapest ways from the seeds of a field to the places that are asked for. Ways soon merge,
/// so each is traced only until it meets an earlier one. The space and the field must outlive it.
class WayTree {
 public:
  WayTree(const SearchSpace& space, const CostField& field, Control control);

  /// The field must have reached the target.
  [[nodiscard]] CellPath path_to(const Terminal& target);

  /// A route's last place, and the line that it takes from there.
  struct Tip {
    Place place;
    Polyline tail;
  };
  /// Counts a route to each tip. `lead` gives the line that comes before a seed.
  void count(const std::vector<Tip>& tips, const std::function<Polyline(Place)>& lead,
             RouteCounts& counts);

 private:
  static constexpr int none = -1;
  struct Node {
    Place place;
    /// It comes earlier in `nodes_`.
    int parent = none;
    /// That leads to the parent, if it is known to be one of the space's.
    int move = none;
  };

  int node_at(Place place);
  /// The number of its node plus 1, or 0.
  int& slot(Place place);
  int attach(Place place, int parent, int move);
  [[nodiscard]] bool is_root(Place place);
  /// One step back that accounts for a place's cost. It tries the moves nearest to `move` first.
  [[nodiscard]] std::optional<Place> step_back(Place place, int& move);
  int attach_by_search(Place place);
  [[nodiscard]] Polyline line_to_parent(const Node& node) const;

  const SearchSpace* space_;
  const CostField* field_;
  Control control_;
  FieldReader costs_;
  TerminalMap seeds_;
  Pricer pricer_;
  TrailSteps trails_;
  /// For each move, the cells that it runs through.
  std::vector<std::vector<Cell>> crossed_;
  std::vector<Node> nodes_;
  CellMap<int> at_centres_;
  std::unordered_map<int, int> at_trail_nodes_;
  std::vector<Node> loose_;
};

}  // namespace switchback
