#pragma once

#include <cstdint>
#include <vector>

#include "switchback/base/names.h"
#include "switchback/cost/leg.h"

namespace switchback {

/// How many blocked side cells a diagonal step may pass between: none, one or two.
enum class CornerRule : std::uint8_t { never, one, always };
inline constexpr Names<CornerRule, 3> corner_rules{
    {{CornerRule::never, "never"}, {CornerRule::one, "one"}, {CornerRule::always, "always"}}};

/// A leg from one cell centre to another. All positions are relative to its first cell.
struct Move {
  struct Share {
    Cell cell;
    double share = 0;
  };
  struct Part {
    Piece piece;
    CutSides end;
    std::vector<Share> shares;
  };

  Cell step;
  std::vector<Part> parts;
  /// Every one of these must be open. The first cell is not listed.
  std::vector<Cell> touched;
  /// Empty, or two cells of which one must be open.
  std::vector<Cell> either;
};

/// The moves that a search may make from each cell. It holds the opposite of every move.
class MoveSet {
 public:
  /// The longest step of any set, in cells along an axis.
  static constexpr int max_reach = 16;

  /// Throws InputError unless there are 4, 8, 16, 32, 48 or 80 neighbours, and 8 for a corner rule
  /// other than `never`.
  explicit MoveSet(int neighbors, CornerRule corners = CornerRule::never);
  /// The 80 moves, and longer ones wherever two directions are over 3.6 degrees apart. They climb
  /// a plane that is 16 times as steep as a grade limit.
  static MoveSet longest();

  /// In order of direction.
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  [[nodiscard]] int size() const { return static_cast<int>(moves_.size()); }
  [[nodiscard]] int reach() const { return reach_; }
  [[nodiscard]] CornerRule corners() const { return corners_; }

 private:
  MoveSet(std::vector<Cell> steps, CornerRule corners);

  std::vector<Move> moves_;
  int reach_ = 1;
  CornerRule corners_;
};

}  // namespace switchback
