#include "analysis/sites/way_tree.h"

#include <utility>

#include "route/trails/itinerary.h"

namespace switchback {

WayTree::WayTree(const SearchSpace& space, const CostField& field, Control control)
    : space_(&space),
      field_(&field),
      control_(std::move(control)),
      costs_(field),
      seeds_(field.seeds()),
      pricer_(space.terrain(), space.traveller()),
      trails_(space) {
  for (const Move& move : space.moves().moves()) {
    std::vector<Cell>& cells = crossed_.emplace_back();
    for (const Move::Part& part : move.parts) {
      for (const Move::Share& share : part.shares) {
        if (!std::ranges::contains(cells, share.cell)) cells.push_back(share.cell);
      }
    }
  }
}

int& WayTree::slot(Place place) {
  return place.is_node() ? at_trail_nodes_[place.node] : at_centres_[place.cell];
}

int WayTree::attach(Place place, int parent, int move) {
  int& number = slot(place);
  if (number == 0) {
    nodes_.push_back({place, parent, move});
    number = static_cast<int>(nodes_.size());
  }
  return number - 1;
}

bool WayTree::is_root(Place place) {
  const double cost = seeds_.cost_at(place);
  if (cost == infinity) return false;
  const double rounding = 1e-6 * (cost + field_->page(tile_of(place.cell))->base);
  return cost <= costs_.of(place) + rounding;
}

std::optional<Place> WayTree::step_back(Place place, int& move) {
  constexpr double rounding = 3e-5;  // Of the field's floats, as a share of a step.
  const Direction back = opposite(field_->direction());
  const double here = costs_.of(place);
  const auto accounts = [here](double there, double step) {
    return there < here && there + step * (1 - rounding) <= here;
  };
  const std::vector<Move>& moves = space_->moves().moves();
  const int count = place.is_node() ? 0 : static_cast<int>(moves.size());
  for (int turn = 0; turn < count; ++turn) {
    int tried = std::max(move, 0) + (turn % 2 == 0 ? turn / 2 : count - 1 - turn / 2);
    tried -= tried >= count ? count : 0;
    const Cell next = place.cell + moves[tried].step;
    const double there = costs_(next);
    if (there < here && accounts(there, pricer_.move_cost(place.cell, moves[tried], back))) {
      move = tried;
      return Place{next};
    }
  }
  move = none;
  std::optional<Place> found;
  trails_.from(place, back, [&](Place next, double step) {
    if (!found && accounts(costs_.of(next), step)) found = next;
  });
  return found;
}

int WayTree::attach_by_search(Place place) {
  const CellPath path = trace_until(
      *space_, *field_, {place.cell, 0, place.node},
      [this](Place other) { return slot(other) != 0 || is_root(other); }, control_);
  int node = none;
  for (std::size_t i = 0; i < path.cells.size(); ++i) node = attach(path.place(i), node, none);
  return node;
}

int WayTree::node_at(Place place) {
  loose_.clear();
  int node = slot(place) - 1;
  for (int move = none; node == none;) {
    if (is_root(place)) {
      node = attach(place, none, none);
    } else if (const std::optional<Place> back = step_back(place, move)) {
      loose_.push_back({std::exchange(place, *back), none, move});
      node = slot(place) - 1;
    } else {
      node = attach_by_search(place);
      if (node == none) throw std::logic_error("a place with a cost has no way back");
    }
  }
  for (auto step = loose_.rbegin(); step != loose_.rend(); ++step)
    node = attach(step->place, node, step->move);
  return node;
}

CellPath WayTree::path_to(const Terminal& target) {
  CellPath path{{}, costs_.of(target.place()) + target.cost, field_->counters};
  for (int node = node_at(target.place()); node != none; node = nodes_[node].parent) {
    path.cells.push_back(nodes_[node].place.cell);
    path.nodes.push_back(nodes_[node].place.node);
  }
  std::ranges::reverse(path.cells);
  std::ranges::reverse(path.nodes);
  return path;
}

Polyline WayTree::line_to_parent(const Node& node) const {
  const Place parent = nodes_[node.parent].place;
  return itinerary_of(*space_,
                      {{parent.cell, node.place.cell}, 0, {}, {parent.node, node.place.node}},
                      field_->direction())
      .line();
}

// A walk through the tree, depth first. Each step adds all the routes beyond it to its cells, but
// for those that a step on the way to it has claimed.
void WayTree::count(const std::vector<Tip>& tips, const std::function<Polyline(Place)>& lead,
                    RouteCounts& counts) {
  struct Branch {
    int parent = none;
    int first_child = none;
    int sibling = none;
    std::uint32_t routes = 0;
    bool is_on_way = false;
  };
  std::vector<int> ends;
  ends.reserve(tips.size());
  for (const Tip& tip : tips) ends.push_back(node_at(tip.place));
  std::vector<Branch> branches;
  branches.reserve(nodes_.size() + tips.size());
  for (const Node& node : nodes_) branches.push_back({node.parent});
  for (const int end : ends) branches.push_back({.parent = end, .routes = 1});
  int first_root = none;
  for (int i = static_cast<int>(branches.size()); i-- > 0;) {
    Branch& branch = branches[i];
    if (branch.routes == 0) continue;
    const bool is_first = branch.parent == none;
    branch.sibling = std::exchange(is_first ? first_root : branches[branch.parent].first_child, i);
    if (!is_first) branches[branch.parent].routes += branch.routes;
  }

  CellMap<int> claims;
  for (int at = first_root; at != none;) {
    branches[at].is_on_way = true;
    const auto claim = [&](Cell cell) {
      int& owner = claims[cell];
      if (owner != 0 && branches[owner - 1].is_on_way) return;
      owner = at + 1;
      counts.add(cell, branches[at].routes);
    };
    if (at >= std::ssize(nodes_)) {
      for_each_cell_along(tips[at - nodes_.size()].tail, claim);
    } else if (const Node& node = nodes_[at]; node.move != none) {
      for (const Cell cell : crossed_[node.move]) claim(node.place.cell + cell);
    } else {
      for_each_cell_along(node.parent == none ? lead(node.place) : line_to_parent(node), claim);
    }
    int next = branches[at].first_child;
    for (; next == none && at != none; at = branches[at].parent) {
      branches[at].is_on_way = false;
      next = branches[at].sibling;
    }
    at = next;
  }
}

}  // namespace switchback
