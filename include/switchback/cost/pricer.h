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

/// The grades that a piece may have on the ground, margin included.
GradeRange allowed_grades(const Traveller& traveller, const TerrainRules& rules);

/// What turns a friction into a multiple of the model's pace, where classes have speeds. Throws
/// InputError if the model is no time.
double speed_scale(const CostModel& model);

/// The cost of a metre, without the part that goes with the model's pace.
inline double added_pace(const Going& going, double grade) {
  return going.level +
         (going.cycled > 0 ? going.cycled_s * cycling_slowdown(grade, going.cycled / going.cycled_s)
                           : 0);
}

/// A piece as it lies on the ground.
struct Stride {
  double run = 0;   ///< Metres.
  double rise = 0;  ///< 0 unless both ends have a height.
  /// At its end. Where the ground has none, the last that was known.
  double height = 0;
  /// False if its end lacks a height that the rule asks for.
  bool has_height = true;

  [[nodiscard]] double grade() const { return run > 0 ? rise / run : 0; }
};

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
    return price_leg(from, to, 0, infinity);
  }
  /// As leg_cost, with margins so that rounding the written line cannot tip it into a blocked
  /// cell or over a jump in the pace. Gives up, with infinity, once the cost passes `at_most`.
  [[nodiscard]] double cautious_leg_cost(GridPoint from, GridPoint to, double at_most = infinity) {
    return price_leg(from, to, snap_tolerance, at_most);
  }

  /// As if no cell were blocked.
  [[nodiscard]] double unblocked_leg_cost(GridPoint from, GridPoint to) {
    return price_leg(from, to, std::nullopt, infinity);
  }

  /// unblocked_leg_cost() there and back, for a leg that is one piece and rises by so much.
  [[nodiscard]] std::array<double, 2> two_way_cost(const Piece& piece, double rise);

  // The parts of the rule, for pricing a line that may break it.

  /// Walks a leg from `height`, and calls `visit(piece, stride)` until that returns false.
  template <class Visit>
  bool walk(GridPoint from, GridPoint to, double height, Visit&& visit) {
    return for_each_piece(from, to, walker(height, visit));
  }
  /// The same for one piece.
  [[nodiscard]] Stride stride_of(const Piece& piece, double height);
  [[nodiscard]] double piece_cost(double run, double grade, const Going& going) const {
    return run * (traveller_.model.pace(grade) * going.friction + added_pace(going, grade));
  }
  /// The mean over the cells that the piece runs through, by length.
  [[nodiscard]] Going going(const Piece& piece);
  /// A going as the ground gives it, with the factors for speeds and for being off the trails.
  [[nodiscard]] Going scaled(const Going& going) const {
    return {going.friction * friction_scale_, going.level * off_trail_, going.cycled * off_trail_,
            going.cycled_s * off_trail_};
  }
  /// What multiplies the friction of each cell.
  [[nodiscard]] double friction_scale() const { return friction_scale_; }
  /// `slack` widens every limit.
  [[nodiscard]] bool allows(double grade, double slack = 0) const {
    return grades_.widened(slack).contains(grade);
  }
  [[nodiscard]] std::optional<Cell> blocked_cell(const Piece& piece, double clearance = 0);

 private:
  /// A piece of a move, whose cuts and shares were worked out beforehand.
  struct MovePiece : Piece {
    Cell origin;
    const Move::Part* part;
  };

  /// The leg rule's loop body: takes the pieces of a leg or a move in order.
  template <class Visit>
  auto walker(double& height, Visit& visit) {
    return [this, &height, &visit](const auto& piece) {
      const double end = end_height(piece);
      Stride stride{ground_.metric().run(piece.from, piece.to), end - height, end};
      if (std::isnan(stride.rise)) [[unlikely]]
        mend(stride, piece, height);
      height = stride.height;
      return visit(piece, stride);
    };
  }
  void mend(Stride& stride, const Piece& piece, double start_height);

  /// NaN unless both sides of the cut have a height.
  double cut_height(const CutSides& sides, Cell origin = {}) {
    const double low = ground_.height(origin + sides.low);
    return sides.weight == 0 ? low
                             : low + sides.weight * (ground_.height(origin + sides.high) - low);
  }
  double end_height(const Piece& piece) {
    return piece.ends_at_cut ? cut_height(sides_of(piece.to)) : ground_.height(piece.to);
  }
  double end_height(const MovePiece& piece) { return cut_height(piece.part->end, piece.origin); }
  Going going(const MovePiece& piece);
  /// `for_each` visits cells with their shares.
  Going mean_going(const auto& for_each);

  /// Infinity if the piece is too steep or lacks a height. It is priced at the dearer side of
  /// `jump` if its grade is near that.
  template <class AnyPiece>
  double legal_cost(const AnyPiece& piece, const Stride& stride, double sign, double jump);
  /// Keeps `clearance` cells from blocked ones, or ignores them.
  double price_leg(GridPoint from, GridPoint to, std::optional<double> clearance, double at_most);
  /// Of a legal leg, for a model with zigzags.
  double bent_cost(GridPoint from, GridPoint to, double sign);

  Ground ground_;
  Traveller traveller_;
  GradeRange grades_;
  double off_trail_;
  double friction_scale_;
  bool has_layers_;
  bool adds_costs_;
};

}  // namespace switchback
