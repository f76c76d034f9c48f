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

namespace switchback {

/// What A* knows about a cell.
struct Node {
  static constexpr int no_move = -1;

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

/// A node for every cell, in pages that are made when first touched. References stay valid.
class NodeTable {
 public:
  Node& operator[](Cell cell) {
    const Cell index{cell.col >> page_bits, cell.row >> page_bits};
    Recent& recent = recent_[(index.row & 15) * 16 + (index.col & 15)];
    if (recent.page == nullptr || recent.index != index) recent = {index, &page_at(index)};
    return (*recent.page)[(cell.row & (page_side - 1)) * page_side + (cell.col & (page_side - 1))];
  }

  /// The cells from a seed to `end`.
  std::vector<Cell> path_to(Cell end, const std::vector<Move>& moves) {
    std::vector<Cell> cells{end};
    while ((*this)[cells.back()].move != Node::no_move) {
      cells.push_back(cells.back() - moves[(*this)[cells.back()].move].step);
    }
    std::ranges::reverse(cells);
    return cells;
  }

 private:
  static constexpr int page_bits = 4;
  static constexpr int page_side = 1 << page_bits;
  using Page = std::array<Node, std::size_t{page_side} * page_side>;
  struct Recent {
    Cell index;
    Page* page = nullptr;
  };

  Page& page_at(Cell index) {
    const auto [entry, is_new] = pages_.try_emplace(index);
    if (is_new) charge_.add(sizeof(Page));
    return entry->second;
  }

  std::unordered_map<Cell, Page, GridHash> pages_;
  std::array<Recent, 256> recent_{};
  MemoryCharge charge_;
};

}  // namespace switchback
