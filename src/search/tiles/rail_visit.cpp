#include "search/tiles/rail_visit.h"

namespace switchback {
namespace {

constexpr float unreached = std::numeric_limits<float>::infinity();

/// Shares of the way along a rail: the two ends of its open part, and two places between them.
Four stations(bool first_is_blocked, bool last_is_blocked) {
  constexpr float open_share = 0.49F;  // Of a rail that leads to a blocked cell.
  const Four whole{0, 0.25F, 0.75F, 1};
  return first_is_blocked  ? 1 - open_share + whole * open_share
         : last_is_blocked ? whole * open_share
                           : whole;
}

/// The share of the way along a rail at which a fan crosses it: in the middle of its heights.
float crossing(Four heights, float start, float climb, Four stations) {
  return climb == 0 ? (stations[0] + stations[3]) / 2
                    : std::clamp(((heights[0] + heights[2]) / 2 - start) / climb, stations[0],
                                 stations[3]);
}

}  // namespace

RailVisitor::RailVisitor(const SearchSpace& space, Direction direction)
    : ground_(space, direction) {
  came_by_.fill(not_waiting);
}

void RailVisitor::begin(Lowering& lowering, Changes cells) {
  lowering_ = &lowering;
  TileState& tile = lowering.tile();
  ground_.load(tile.index);
  const bool is_idle = !ground_.any_steep && std::ranges::all_of(tile.arrivals, std::ranges::empty);
  if (!is_idle && !tile.rails) tile.rails = std::make_unique<RailFans>();
  rails_ = is_idle ? nullptr : tile.rails.get();
  if (is_idle) return;

  load_costs();
  started_ = costs_;
  const auto has = [](std::uint32_t lines, int line) {
    return (lines >> std::min(line, tile_side - 1) & 1U) != 0;
  };
  for_each_cell({0, 0, RailGround::side, RailGround::side}, [&](Cell centre) {
    if (has(cells.rows, centre.row) && has(cells.cols, centre.col))
      started_[RailGround::number_of(centre)] = unreached;
  });
}

void RailVisitor::load_costs() {
  const Window all{0, 0, RailGround::side, RailGround::side};
  for_each_tile(all, [&](TileIndex step) {
    const TileState* const holder = lowering_->holder_of(ground_.origin + step.origin());
    const auto shift =
        static_cast<float>(holder == nullptr ? 0 : holder->page.base - lowering_->tile().page.base);
    for_each_cell(step.window().clipped_to(all), [&](Cell centre) {
      costs_[RailGround::number_of(centre)] =
          holder == nullptr ? unreached : holder->page.costs[index_in_tile(centre)] + shift;
    });
  });
}

inline bool RailVisitor::merge(const RailFan& fan, const auto& moved_to) {
  Fan& held = rails_->fans[fan.rail];
  const Four paces = ground_.paces[fan.rail / 2];
  Four gains = ground_.rule.gains(held, fan.fan, paces);
  if (!any(gains > least_gain_ / 4)) return false;
  if (any(gains < 0)) {
    const Fan moved = moved_to(rails_->along[fan.rail]);
    gains = ground_.rule.gains(held, moved, paces);
    held.merge(moved, gains);
  } else {
    held = fan.fan;
    rails_->along[fan.rail] = fan.along;
  }
  return any(gains > least_gain_);
}

void RailVisitor::take_in(const RailFan& sent) {
  const auto moved_to = [&](float along) {
    const Four shift = four_of(along - sent.along);
    const Four run = sent.rail % 2 == 0 ? ground_.runs(shift, Four{}) : ground_.runs(Four{}, shift);
    return Fan{sent.fan.heights, ground_.rule.costs_at(sent.fan, ground_.paces[sent.rail / 2], run,
                                                       sent.fan.heights)};
  };
  if (merge(sent, moved_to)) wait_on(sent.rail, from_outside);
}

void RailVisitor::spread() {
  constexpr double least_gain_cells = 0.1;
  constexpr double rounding = 1e-6;
  if (rails_ == nullptr) return;
  load_costs();
  least_gain_ = static_cast<float>(least_gain_cells * ground_.cell_size * ground_.least_pace +
                                   rounding * lowering_->tile().dearest());
  for (std::vector<RailFan>& sent : lowering_->tile().arrivals) {
    for (const RailFan& fan : std::exchange(sent, {})) take_in(fan);
  }
  expand_all();
  for (int centre = 0; centre < RailGround::centres; ++centre) {
    if (costs_[centre] < started_[centre] - least_gain_) start_from(centre);
  }
  expand_all();
}

inline bool RailVisitor::is_outdone(int centre, int square) const {
  const auto from_centre = [&](const auto& of) {
    return Four{of[square], of[square + 1], of[square + RailGround::side],
                of[square + RailGround::side + 1]} -
           of[centre];
  };
  const Four per_rise = ground_.rule.per_rise(ground_.paces[square]);
  const Four extra = from_centre(costs_) - least_gain_;
  const Four rises = from_centre(ground_.heights);
  return !ground_.cramped[square] &&
         !(any(extra > rises * per_rise[0]) && any(extra > rises * per_rise[2]));
}

inline void RailVisitor::start_from(int centre) {
  started_[centre] = costs_[centre];
  const Fan fan = Fan::from_point(ground_.heights[centre], costs_[centre]);
  for_each_cell({0, 0, 2, 2}, [&](Cell corner) {
    const int square = centre - RailGround::number_of(corner);
    if (!TileIndex{}.window().contains(RailGround::centre_at(centre) - corner) ||
        !ground_.steep[square] || is_outdone(centre, square))
      return;
    const Spot spot{static_cast<float>(corner.col), static_cast<float>(corner.row)};
    offer<0>(fan, spot, square, 1 - corner.row);
    offer<1>(fan, spot, square, 1 - corner.col);
  });
}

inline void RailVisitor::wait_on(int rail, int square) {
  int& came_by = came_by_[rail];
  if (came_by == not_waiting) open_.emplace(rails_->fans[rail].least(), rail);
  came_by = came_by == not_waiting || came_by == square ? square : from_both_sides;
}

void RailVisitor::expand_all() {
  while (!open_.empty()) {
    const int rail = open_.top().second;
    open_.pop();
    expand(rail);
  }
}

inline void RailVisitor::expand(int rail) {
  const Fan fan = rails_->fans[rail];
  const float along = rails_->along[rail];
  const int came_by = std::exchange(came_by_[rail], not_waiting);
  const int axis = rail % 2;
  const Cell across{axis, 1 - axis};
  for (int offset = 0; offset < 2; ++offset) {
    const Cell first = RailGround::centre_at(rail / 2) - (offset == 0 ? Cell{} : across);
    const int square = RailGround::number_of(first);
    if (!TileIndex{}.window().contains(first)) {
      if (came_by != from_outside) send({fan, rail, along}, offset == 0 ? across : Cell{} - across);
    } else if (square == came_by) {
      continue;
    } else if (axis == 0) {
      const Spot spot{along, static_cast<float>(offset)};
      offer<0>(fan, spot, square, 1 - offset);
      offer<1>(fan, spot, square, 0);
      offer<1>(fan, spot, square, 1);
    } else {
      const Spot spot{static_cast<float>(offset), along};
      offer<1>(fan, spot, square, 1 - offset);
      offer<0>(fan, spot, square, 0);
      offer<0>(fan, spot, square, 1);
    }
  }
}

template <int axis>
inline void RailVisitor::offer(const Fan& from, Spot at, int square, int offset) {
  const int first = square + offset * (axis == 0 ? RailGround::side : 1);
  const int last = first + (axis == 0 ? 1 : RailGround::side);
  const float start = ground_.heights[first];
  const float climb = ground_.heights[last] - start;
  const bool is_cramped = ground_.cramped[square];
  if (is_cramped && (std::isnan(climb) || (ground_.blocked[first] && ground_.blocked[last])))
    return;
  // Between open centres, one that would need zigzags to get there is no better than moves.
  if (!is_cramped && !(start + std::max(climb, 0.0F) >= from.heights[0] + ground_.reach[0] &&
                       start + std::min(climb, 0.0F) <= from.heights[2] + ground_.reach[2]))
    return;

  const Four shares =
      is_cramped ? stations(ground_.blocked[first], ground_.blocked[last]) : stations(false, false);
  const auto runs = [&](Four along, float across) {
    return axis == 0 ? ground_.runs(along, four_of(across)) : ground_.runs(four_of(across), along);
  };
  const auto runs_to = [&](Four along) {
    return runs(along - (axis == 0 ? at.col : at.row),
                static_cast<float>(offset) - (axis == 0 ? at.row : at.col));
  };
  const FanRule& rule = ground_.rule;
  const Four paces = ground_.paces[square];
  const Four heights = start + shares * climb;
  const Four distances = runs_to(shares);
  const auto is_clear = [&](float along) {
    if (!is_cramped) return true;
    const GridPoint corner = ground_.point_of(square);
    const GridPoint end =
        axis == 0 ? GridPoint{along, 1.0 * offset} : GridPoint{1.0 * offset, along};
    return !ground_.pricer.blocked_cell({corner + GridPoint{at.col, at.row}, corner + end});
  };

  const auto [low, high] = std::minmax({heights[0], heights[3]});
  const Four reached = rule.heights_after(from, (distances[1] + distances[2]) / 2, low, high);
  const float along = crossing(reached, start, climb, shares);
  if (!is_clear(along)) {
    if (const auto bent = round_corner(from, at, square))
      offer<axis>(bent->first, bent->second, square, offset);
    return;
  }
  const auto fan_at = [&](float share) {
    const Four run = runs_to(four_of(share));
    const Four there = rule.heights_after(from, run[0], low, high);
    return Fan{there, rule.costs_at(from, paces, run, there)};
  };
  const int rail = 2 * first + axis;
  if (!merge({fan_at(along), rail, along}, fan_at)) return;
  const Four costs = rule.costs_at(from, paces, distances, heights);
  const Four gaining = costs + least_gain_;
  if (gaining[0] < costs_[first] && !ground_.blocked[first] && is_clear(0)) lower(first, costs[0]);
  if (gaining[3] < costs_[last] && !ground_.blocked[last] && is_clear(1)) lower(last, costs[3]);
  // It goes on only if it beats the rail's ends at one of the two places between them.
  const Four from_ends{shares[1], shares[2], shares[1] - 1, shares[2] - 1};
  const Four by_ends = Four{costs_[first], costs_[first], costs_[last], costs_[last]} +
                       rule.costs_at({}, paces, runs(from_ends, 0), from_ends * climb);
  if (gaining[1] < std::min(by_ends[0], by_ends[2]) ||
      gaining[2] < std::min(by_ends[1], by_ends[3]))
    wait_on(rail, square);
}

std::optional<std::pair<Fan, RailVisitor::Spot>> RailVisitor::round_corner(const Fan& fan, Spot at,
                                                                           int square) {
  constexpr double clearance = 0.02;
  std::vector<Cell> blocked;
  for_each_cell({0, 0, 2, 2}, [&](Cell corner) {
    if (ground_.blocked[square + RailGround::number_of(corner)]) blocked.push_back(corner);
  });
  const bool has_turned = std::min({at.col, at.row, 1 - at.col, 1 - at.row}) > 0;
  if (blocked.size() != 1 || has_turned) return std::nullopt;
  const GridPoint middle{0.5, 0.5};
  const GridPoint turn = middle + (middle - centre_of(blocked.front())) * clearance;
  const Spot spot{static_cast<float>(turn.col), static_cast<float>(turn.row)};
  const double height = ground_.pricer.ground().height(ground_.point_of(square) + turn);
  const Four heights = four_of(ground_.sign * static_cast<float>(height));
  const Four run = ground_.runs(four_of(spot.col - at.col), four_of(spot.row - at.row));
  return std::pair(Fan{heights, ground_.rule.costs_at(fan, ground_.paces[square], run, heights)},
                   spot);
}

void RailVisitor::lower(int centre, float cost) {
  costs_[centre] = cost;
  lowering_->lower(ground_.origin + RailGround::centre_at(centre),
                   lowering_->tile().page.base + cost, ground_.sign * ground_.heights[centre]);
}

void RailVisitor::send(RailFan fan, Cell way) {
  const int side = lowering_->side_of(ground_.origin + TileIndex{way.col, way.row}.origin());
  const TileState& own = lowering_->tile();
  TileState* const next = own.around[side];
  if (next == nullptr) return;
  const GridPoint along = fan.rail % 2 == 0 ? GridPoint{fan.along, 0} : GridPoint{0, fan.along};
  lowering_->tell(side, {}, ground_.point_of(fan.rail / 2) + along, own.page.base + fan.fan.least(),
                  ground_.sign * fan.fan.heights[1]);
  const auto shift = static_cast<float>(own.page.base - next->page.base);
  fan.fan.costs += shift;
  fan.rail -= 2 * tile_side * RailGround::number_of(way);

  next->arrivals[side / 2].push_back(fan);
}

}  // namespace switchback
