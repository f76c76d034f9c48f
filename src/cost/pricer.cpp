#include "switchback/cost/pricer.h"

#include "switchback/base/error.h"

namespace switchback {

GradeRange allowed_grades(const Traveller& traveller, const TerrainRules& rules) {
  return traveller.grades().within({-rules.max_slope, rules.max_slope}).widened(grade_margin);
}

Pricer::Pricer(const Terrain& terrain, Traveller traveller)
    : ground_(terrain),
      traveller_(std::move(traveller)),
      grades_(allowed_grades(traveller_, terrain.rules())),
      trail_grades_(allowed_grades(traveller_, {.max_slope = infinity})),
      has_layers_(terrain.has_layers()) {
  if (!(traveller_.max_climb >= 0 && traveller_.max_descent >= 0)) {
    throw InputError("a grade limit must be 0 or more");
  }
}

bool Pricer::is_clear(Cell from, const Move& move) {
  const auto blocked = [&](Cell offset) { return ground_.blocked(from + offset); };
  return std::ranges::none_of(move.touched, blocked) &&
         (move.either.empty() || !std::ranges::all_of(move.either, blocked));
}

double Pricer::move_cost(Cell from, const Move& move, Direction direction) {
  if (!is_clear(from, move)) return infinity;
  double cost = 0;
  double height = ground_.height(from);
  for (const Move::Part& part : move.parts) {
    const Piece piece{centre_of(from) + part.piece.from, centre_of(from) + part.piece.to};
    const double next_height = cut_height(part.end, from);
    const double run = ground_.metric().run(piece.from, piece.to);
    const double grade = rise_sign(direction) * (next_height - height) / run;
    if (!allows(piece, grade)) return infinity;
    double factor = has_layers_ ? 0 : 1;
    for (std::size_t i = 0; has_layers_ && i < part.shares.size(); ++i) {
      factor += part.shares[i].share * ground_.friction(from + part.shares[i].cell);
    }
    cost += piece_cost(run, grade, factor);
    height = next_height;
  }
  return cost;
}

double Pricer::price_leg(GridPoint from, GridPoint to, bool cautious, double at_most) {
  constexpr double jump_margin = 2e-4;
  const double jump = cautious ? traveller_.model.jump().value_or(infinity) : infinity;
  double cost = 0;
  double height = ground_.height(snapped(from));
  const bool legal = for_each_piece(from, to, [&](const Piece& piece) {
    if (blocked_cell(piece, cautious ? snap_tolerance : 0)) return false;
    const double next_height =
        piece.ends_at_cut ? cut_height(sides_of(piece.to)) : ground_.height(piece.to);
    const double run = ground_.metric().run(piece.from, piece.to);
    const double grade = (next_height - height) / run;
    if (!allows(piece, grade)) return false;
    const double factor = has_layers_ ? friction(piece) : 1;
    cost += std::abs(grade - jump) > jump_margin
                ? piece_cost(run, grade, factor)
                : std::max(piece_cost(run, jump - jump_margin, factor),
                           piece_cost(run, jump + jump_margin, factor));
    height = next_height;
    return cost <= at_most;
  });
  return legal ? cost : infinity;
}

double Pricer::friction(const Piece& piece) {
  double mean = 0;
  for_each_share(piece, [&](Cell cell, double share) { mean += share * ground_.friction(cell); });
  return mean;
}

bool Pricer::is_on_trail(const Piece& piece) {
  if (!has_layers_) return false;
  bool on_trail = true;
  for_each_share(piece, [&](Cell cell, double /*share*/) { on_trail &= ground_.on_trail(cell); });
  return on_trail;
}

std::optional<Cell> Pricer::blocked_cell(const Piece& piece, double clearance) {
  const Window square = piece.corners();
  const Cell first{square.col, square.row};
  const bool one_tile = tile_of(first) == tile_of(first + Cell{1, 1});
  if (one_tile && !ground_.tile(tile_of(first)).any_blocked) return std::nullopt;
  for (const Cell step : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
    if (ground_.blocked(first + step) && touches(piece, first + step, clearance)) {
      return first + step;
    }
  }
  return std::nullopt;
}

}  // namespace switchback
