#pragma once

#include "search/terminal_map.h"
#include "search/tiles/tile_visit.h"

namespace switchback {

/// Turns a stop condition into the key beyond which no tile needs a visit.
class FinishLine {
 public:
  explicit FinishLine(const StopCondition& until)
      : until_(&until), targets_(until.targets), key_(until.max_cost) {}

  [[nodiscard]] double key() const { return key_; }

  void after_visit(const TileState& tile, const CostField& field) {
    if (until_->needed_up_to) key_ = std::min(key_, until_->needed_up_to(tile.index, field));
    const std::vector<Terminal>& here = targets_.in_tile(tile.index);
    if (here.empty()) return;
    if (!until_->all_targets) {
      for (const Terminal& target : here) {
        key_ =
            std::min(key_, (tile.page.of(target.place()) + target.cost) * (1 + until_->overshoot));
      }
      return;
    }
    const std::vector<Terminal>& targets = until_->targets;
    while (reached_ < targets.size() && field.of(targets[reached_].place()) < infinity) ++reached_;
    if (reached_ < targets.size()) return;
    double dearest = 0;
    for (const Terminal& target : targets) dearest = std::max(dearest, field.of(target.place()));
    key_ = std::min(key_, dearest);
  }

 private:
  const StopCondition* until_;
  TerminalMap targets_;
  double key_;
  std::size_t reached_ = 0;  ///< The targets before this one all have a cost.
};

}  // namespace switchback
