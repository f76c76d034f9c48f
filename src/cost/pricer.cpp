#include "switchback/cost/pricer.h"

#include "cost/bend_piece.h"
#include "switchback/base/error.h"

namespace switchback {
namespace {

using Real = double;
using std::max, std::min, std::sqrt;

#include "cost/bend-inl.h"

}  // namespace

GradeRange allowed_grades(const Traveller& traveller, const TerrainRules& rules) {
  return traveller.grades().within({-rules.max_slope, rules.max_slope}).widened(grade_margin);
}

double speed_scale(const CostModel& model) {
  if (!model.is_time()) {
    throw OptionError("`classes` with speeds give a time, and the model '" + model.name() +
                      "' is in " + std::string(model.unit()));
  }
  return walking_pace / model.pace(0);
}

Pricer::Pricer(const Terrain& terrain, Traveller traveller)
    : ground_(terrain),
      traveller_(std::move(traveller)),
      grades_(allowed_grades(traveller_, terrain.rules())),
      off_trail_(terrain.trails().off_trail),
      friction_scale_(off_trail_ * (terrain.has_speeds() ? speed_scale(traveller_.model) : 1)),
      has_layers_(terrain.has_layers()),
      adds_costs_(terrain.adds_costs()) {
  if (!(traveller_.max_climb >= 0 && traveller_.max_descent >= 0)) {
    throw InputError("a grade limit must be 0 or more");
  }
}

bool Pricer::is_clear(Cell from, const Move& move) {
  const auto blocked = [&](Cell offset) { return ground_.blocked(from + offset); };
  return std::ranges::none_of(move.touched, blocked) &&
         (move.either.empty() || !std::ranges::all_of(move.either, blocked));
}

Stride Pricer::stride_of(const Piece& piece, double height) {
  const auto keep = [](const Piece& /*piece*/, const Stride& stride) { return stride; };
  return walker(height, keep)(piece);
}

void Pricer::mend(Stride& stride, const Piece& piece, double start_height) {
  stride.has_height = !std::isnan(stride.height);
  const double end = ground_.height(piece.to);
  stride.rise = std::isnan(end - start_height) ? 0 : end - start_height;
  stride.height = std::isnan(end) ? start_height : end;
}

Going Pricer::mean_going(const auto& for_each) {
  Going mean{0};
  if (adds_costs_) {
    for_each([&](Cell cell, double share) { mean = mean + ground_.going(cell) * share; });
  } else {
    for_each([&](Cell cell, double share) { mean.friction += share * ground_.friction(cell); });
  }
  return scaled(mean);
}

template <class AnyPiece>
inline double Pricer::legal_cost(const AnyPiece& piece, const Stride& stride, double sign,
                                 double jump) {
  constexpr double jump_margin = 2e-4;
  const double grade = sign * stride.grade();
  if (!stride.has_height || !allows(grade)) return infinity;
  const Going factor = has_layers_ ? going(piece) : Going{friction_scale_};
  // Level ground stays level, however its line is rounded.
  return std::abs(grade - jump) > jump_margin || std::abs(grade) < 1e-9
             ? piece_cost(stride.run, grade, factor)
             : std::max(piece_cost(stride.run, jump - jump_margin, factor),
                        piece_cost(stride.run, jump + jump_margin, factor));
}

double Pricer::move_cost(Cell from, const Move& move, Direction direction) {
  if (!is_clear(from, move)) return infinity;
  double cost = 0;
  double height = ground_.height(from);
  const auto pay = [&](const MovePiece& piece, const Stride& stride) {
    return (cost += legal_cost(piece, stride, rise_sign(direction), infinity)) < infinity;
  };
  const auto step = walker(height, pay);
  for (const Move::Part& part : move.parts) {
    const Piece piece{centre_of(from) + part.piece.from, centre_of(from) + part.piece.to};
    if (!step(MovePiece{piece, from, &part})) break;
  }
  const bool is_bent = cost < infinity && traveller_.model.zigzags();
  return is_bent ? bent_cost(centre_of(from), centre_of(from + move.step), rise_sign(direction))
                 : cost;
}

double Pricer::price_leg(GridPoint from, GridPoint to, std::optional<double> clearance,
                         double at_most) {
  const double jump = clearance != 0 ? traveller_.model.jump().value_or(infinity) : infinity;
  double cost = 0;
  const auto pay = [&](const Piece& piece, const Stride& stride) {
    if (clearance && blocked_cell(piece, *clearance)) return false;
    cost += legal_cost(piece, stride, 1, jump);
    return cost <= at_most && cost < infinity;
  };
  if (!walk(from, to, ground_.height(snapped(from)), pay)) return infinity;
  return traveller_.model.zigzags() ? bent_cost(snapped(from), snapped(to), 1) : cost;
}

std::array<double, 2> Pricer::two_way_cost(const Piece& piece, double rise) {
  if (piece.from == piece.to) return {0, 0};
  if (traveller_.model.zigzags())
    return {unblocked_leg_cost(piece.from, piece.to), unblocked_leg_cost(piece.to, piece.from)};
  const Stride stride{ground_.metric().run(piece.from, piece.to), rise};
  const double jump = traveller_.model.jump().value_or(infinity);
  return {legal_cost(piece, stride, 1, jump), legal_cost(piece, stride, -1, jump)};
}

double Pricer::bent_cost(GridPoint from, GridPoint to, double sign) {
  const ModelParameters& parameters = traveller_.model.parameters();
  const Metric metric = ground_.metric().at((from + to) * 0.5);
  const double start = ground_.height(from);
  Bend bend(parameters, ground_.height(to) - start, sign);
  double cost = 0;
  walk(from, to, start, [&](const Piece& piece, const Stride& stride) {
    const CutSides cut = sides_of(piece.to);
    const double climb = piece.ends_at_cut ? ground_.height(cut.high) - ground_.height(cut.low) : 0;
    const Going here = going(piece);
    cost += bend.next({piece, from, to, metric, parameters}, stride.height - start, climb, 1) *
            here.friction;
    if (adds_costs_) cost += bend.walked() * added_pace(here, bend.walked_grade());
    return true;
  });
  return cost;
}

Going Pricer::going(const MovePiece& piece) {
  return mean_going([&](const auto& visit) {
    for (const Move::Share& share : piece.part->shares)
      visit(piece.origin + share.cell, share.share);
  });
}

Going Pricer::going(const Piece& piece) {
  return has_layers_ ? mean_going([&](const auto& visit) { for_each_share(piece, visit); })
                     : Going{friction_scale_};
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
