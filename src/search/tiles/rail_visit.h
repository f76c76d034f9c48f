#pragma once

#include <queue>

#include "search/tiles/tile_state.h"

namespace switchback {

/// The part of a visit that holds a grade across steep ground. Moves end on centres, and few of
/// those lie at the height that a line under a limit needs. So fans leave the centres and go from
/// rail to rail, which they may cross at any height, and lower the centres that they pass. Each
/// rail keeps one fan, of the best lines that have reached it.
class RailVisitor {
 public:
  RailVisitor(const SearchSpace& space, Direction direction);

  /// Starts a visit, in which these cells are new.
  void begin(Lowering& lowering, Changes cells);
  /// Spreads the fans that other tiles sent, and new ones from the cells that have been lowered.
  void spread();

 private:
  /// In cells from the first centre of a square.
  struct Spot {
    float col = 0;
    float row = 0;
  };

  void load_costs();
  void take_in(const RailFan& sent);
  /// True if the square has the costs of zigzags already, up or down: no fan could do better.
  [[nodiscard]] bool is_outdone(int centre, int square) const;
  void start_from(int centre);
  /// Adds its better lines to those on its rail. `moved_to(along)` gives it at another place there.
  /// Returns false unless they gain enough to be passed on.
  bool merge(const RailFan& fan, const auto& moved_to);
  void wait_on(int rail, int square);
  /// Until no fan waits.
  void expand_all();
  void expand(int rail);
  /// Across a square, to its side along `axis` that lies `offset` cells from its first centre.
  template <int axis>
  void offer(const Fan& from, Spot at, int square, int offset);
  /// The fan where it turns round the one blocked cell of a square, from which it sees every side.
  std::optional<std::pair<Fan, Spot>> round_corner(const Fan& fan, Spot at, int square);
  void lower(int centre, float cost);
  void send(RailFan fan, Cell way);

  RailGround ground_;

  // Of the visit. Costs are relative to the tile's base.
  Lowering* lowering_ = nullptr;
  /// Smaller gains are not passed on.
  float least_gain_ = 0;
  /// Null where there is nothing to do.
  RailFans* rails_ = nullptr;
  std::array<float, RailGround::centres> costs_{};
  /// The cost of each centre when fans last left it.
  std::array<float, RailGround::centres> started_{};
  /// For each rail, the square that its new lines came across, or one of these.
  static constexpr int not_waiting = -1;
  static constexpr int from_outside = -2;
  static constexpr int from_both_sides = -3;
  std::array<int, RailFans::rails> came_by_{};
  std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>>
      open_;
};

}  // namespace switchback
