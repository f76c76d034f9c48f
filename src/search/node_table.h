#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "switchback/base/memory.h"
#include "switchback/cost/moves.h"
#include "switchback/search/request.h"

namespace switchback {

/// What A* knows about a place.
struct Node {
  static constexpr int no_move = -1;
  static constexpr int by_trail = -2;

  double g = infinity;
  std::int16_t move = no_move;  ///< The move that reached it.
  bool closed = false;
};

/// A cell's place in the open set.
struct CellPriority {
  CellPriority(double exact_f, double rank) : f(rounded(exact_f)), rank(rank) {}

  [[nodiscard]] bool reaches(double cost) const { return f >= rounded(cost); }
  friend bool operator<(const CellPriority& a, const CellPriority& b) {
    return a.f != b.f ? a.f < b.f : a.rank < b.rank;
  }

  double f;
  double rank;

 private:
  /// Drops the last 16 bits, so that the same steps summed in another order still tie.
  static double rounded(double value) {
    constexpr std::uint64_t dropped = 0xFFFF;
    return std::bit_cast<double>((std::bit_cast<std::uint64_t>(value) + dropped / 2) & ~dropped);
  }
};

/// A node for every place, in pages that are made when first touched. References stay valid.
class NodeTable {
 public:
  Node& operator[](Place place) {
    if (place.is_node()) return on_trails_[place.node];
    const Cell cell = place.cell;
    const Cell index{cell.col >> page_bits, cell.row >> page_bits};
    Recent& recent = recent_[(index.row & 15) * 16 + (index.col & 15)];
    if (recent.page == nullptr || recent.index != index) recent = {index, &page_at(index)};
    return (*recent.page)[(cell.row & (page_side - 1)) * page_side + (cell.col & (page_side - 1))];
  }

  /// For a place whose move is `by_trail`.
  void set_parent(Place place, Place parent) {
    if (parents_.insert_or_assign(place, parent).second && parents_.size() % 1024 == 0)
      charge_.add(1024 * 128);
  }

  /// From a seed to `end`.
  CellPath path_to(Place end, const std::vector<Move>& moves) {
    CellPath path;
    for (Place place = end;;) {
      path.cells.push_back(place.cell);
      path.nodes.push_back(place.node);
      const int move = (*this)[place].move;
      if (move == Node::no_move) break;
      place = move == Node::by_trail ? parents_.at(place) : Place{place.cell - moves[move].step};
    }
    std::ranges::reverse(path.cells);
    std::ranges::reverse(path.nodes);
    return path;
  }

 private:
  static constexpr int page_bits = 4;
  static constexpr int page_side = 1 << page_bits;
  using Page = std::array<Node, std::size_t{page_side} * page_side>;
  struct Recent {
    Cell index;
    Page* page = nullptr;
  };

  struct PlaceHash {
    std::size_t operator()(Place place) const { return GridHash{}(place.cell) + place.node; }
  };

  Page& page_at(Cell index) {
    const auto [entry, is_new] = pages_.try_emplace(index);
    if (is_new) charge_.add(sizeof(Page));
    return entry->second;
  }

  std::unordered_map<Cell, Page, GridHash> pages_;
  std::array<Recent, 256> recent_{};
  std::unordered_map<int, Node> on_trails_;
  std::unordered_map<Place, Place, PlaceHash> parents_;
  MemoryCharge charge_;
};

}  // namespace switchback
