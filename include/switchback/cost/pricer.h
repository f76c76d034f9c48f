#pragma once

#include <cstdint>
#include <optional>

#include "switchback/cost/model.h"
#include "switchback/cost/moves.h"
#include "switchback/terrain/ground.h"

namespace switchback {

/// Whether travel goes the way a search spreads, or against it.
enum class Direction : std::uint8_t { from_seeds, toward_seeds };

inline Direction opposite(Direction direction) {
  return direction == Direction::from_seeds ? Direction::toward_seeds : Direction::from_seeds;
}

/// What a rise along the search's way is multiplied by to give the traveller's rise.
inline double rise_sign(Direction direction) { return direction == Direction::from_seeds ? 1 : -1; }

/// The grades that a piece may have off any trail, margin included.
GradeRange allowed_grades(const Traveller& traveller, const TerrainRules& rules);

/// Prices moves and legs by the leg rule, in double precision. Whatever the rule forbids costs
/// infinity. Use one per thread.
class Pricer {
 public:
  /// Throws InputError if a grade limit is negative or not a number.
  Pricer(const Terrain& terrain, Traveller traveller);

  [[nodiscard]] Ground& ground() { return ground_; }
  [[nodiscard]] const Traveller& traveller() const { return traveller_; }

  /// `from` must be open.
  [[nodiscard]] double move_cost(Cell from, const Move& move,
                                 Direction direction = Direction::from_seeds);
  /// True if the move touches no blocked cell.
  [[nodiscard]] bool is_clear(Cell from, const Move& move);

  [[nodiscard]] double leg_cost(GridPoint from, GridPoint to) {
    return price_leg(from, to, false, infinity);
  }
  /// As leg_cost, with margins so that rounding the written line cannot tip it into a blocked
  /// cell or over a jump in the pace. Gives up, with infinity, once the cost passes `at_most`.
  [[nodiscard]] double cautious_leg_cost(GridPoint from, GridPoint to, double at_most = infinity) {
    return price_leg(from, to, true, at_most);
  }

  // The parts of the rule, for pricing a line that may break it.

  [[nodiscard]] double piece_cost(double run, double grade, double friction) const {
    return run * traveller_.model.pace(grade) * friction;
  }
  /// The mean over the cells that the piece runs through, by length.
  [[nodiscard]] double friction(const Piece& piece);
  /// `slack` widens every limit.
  [[nodiscard]] bool allows(const Piece& piece, double grade, double slack = 0) {
    return grades_.widened(slack).contains(grade) ||
           (trail_grades_.widened(slack).contains(grade) && is_on_trail(piece));
  }
  [[nodiscard]] std::optional<Cell> blocked_cell(const Piece& piece, double clearance = 0);
  /// NaN unless both sides of the cut have a height.
  [[nodiscard]] double cut_height(const CutSides& sides, Cell origin = {}) {
    const double low = ground_.height(origin + sides.low);
    return sides.weight == 0 ? low
                             : low + sides.weight * (ground_.height(origin + sides.high) - low);
  }

 private:
  double price_leg(GridPoint from, GridPoint to, bool cautious, double at_most);
  bool is_on_trail(const Piece& piece);

  Ground ground_;
  Traveller traveller_;
  GradeRange grades_;
  GradeRange trail_grades_;
  bool has_layers_;
};

}  // namespace switchback
