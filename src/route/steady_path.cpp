#include "route/steady_path.h"

#include <map>
#include <numbers>

#include "cost/tile_costs.h"
#include "search/terminal_map.h"

namespace switchback {
namespace {

/// The move costs of the tiles that the beam was in last.
class RecentCosts {
 public:
  RecentCosts(const SearchSpace& space, Direction direction)
      : space_(&space), direction_(direction) {}

  const TileCosts& of(TileIndex tile) {
    constexpr std::size_t most_kept = 24;
    ++clock_;
    auto entry = std::ranges::find(entries_, tile, &Entry::tile);
    if (entry == entries_.end()) {
      if (entries_.size() < most_kept) {
        entries_.push_back(
            {{}, 0, {space_->terrain(), space_->traveller(), space_->moves(), direction_}});
      }
      entry = std::ranges::min_element(entries_, {}, &Entry::last_use);
      entry->tile = tile;
      entry->costs.price(tile);
    }
    entry->last_use = clock_;
    return entry->costs;
  }

 private:
  struct Entry {
    TileIndex tile;
    std::int64_t last_use;
    TileCosts costs;
  };
  const SearchSpace* space_;
  Direction direction_;
  std::vector<Entry> entries_;
  std::int64_t clock_ = 0;
};

/// One way back from the target, as far as `cell`.
struct Way {
  Cell cell;
  int move = -1;
  int parent = -1;
  double cost = 0;     ///< So far.
  double charged = 0;  ///< With the turn charges.
  double score = 0;    ///< With the turn charges and the field's cost for the rest.
};

// A beam search. Ways are grouped into levels by the cost that remains, and only the best few of
// each level go on.
class Beam {
 public:
  Beam(const SearchSpace& space, const CostField& field, double cell_cost, Steadiness steadiness)
      : moves_(&space.moves().moves()),
        costs_(space, opposite(field.direction())),
        remaining_(field),
        seeds_(field.seeds()),
        level_cost_(cell_cost * 1.5),
        reversal_cost_(cell_cost * steadiness.reversal_cells),
        width_(steadiness.beam_width) {}

  CellPath run(const std::vector<Terminal>& targets, const Metric& metric, const Control& control) {
    tabulate_turns(metric);
    for (const Terminal& target : targets) {
      const double rest = remaining_(target.cell);
      if (rest == infinity) continue;
      offer({target.cell, -1, -1, target.cost, target.cost, target.cost + rest}, level_of(rest));
    }
    while (!levels_.empty()) {
      control.check();
      auto level = levels_.extract(std::prev(levels_.end()));
      for (const Way& way : survivors(level.mapped())) extend(way, level.key());
    }
    CellPath path;
    for (int i = finished_.parent; i >= 0; i = ways_[i].parent) path.cells.push_back(ways_[i].cell);
    if (path.found()) path.cost = finished_.cost;
    return path;
  }

 private:
  struct Level {
    std::vector<Way> ways;
    double best = infinity;
  };

  void tabulate_turns(const Metric& metric) {
    turn_costs_.assign(moves_->size(), 0);  // For a way that has not moved yet.
    for (const Move& previous : *moves_) {
      for (const Move& next : *moves_) {
        const double turn =
            metric.angle(centre_of(previous.step), centre_of(next.step)) / std::numbers::pi;
        turn_costs_.push_back(reversal_cost_ * turn * turn * (3 - 2 * turn));
      }
    }
  }

  [[nodiscard]] std::int64_t level_of(double rest) const {
    return static_cast<std::int64_t>(std::min(rest / level_cost_, 1e15));
  }

  void offer(const Way& way, std::int64_t level_index) {
    Level& level = levels_[level_index];
    if (way.score > level.best + 2 * reversal_cost_) return;
    level.best = std::min(level.best, way.score);
    level.ways.push_back(way);
  }

  /// The best ways, with at most one for each cell and rough heading.
  std::vector<Way> survivors(Level& level) const {
    constexpr std::size_t headings = 8;
    const auto heading = [this](const Way& way) {
      return (way.move + 1) * headings / (moves_->size() + 1);
    };
    const auto worse = [](const Way& a, const Way& b) { return a.score > b.score; };
    std::vector<Way> kept;
    std::ranges::make_heap(level.ways, worse);
    while (!level.ways.empty() && kept.size() < width_) {
      std::ranges::pop_heap(level.ways, worse);
      const Way way = level.ways.back();
      level.ways.pop_back();
      const auto is_like = [&](const Way& other) {
        return other.cell == way.cell && heading(other) == heading(way);
      };
      if (std::ranges::none_of(kept, is_like)) kept.push_back(way);
    }
    return kept;
  }

  void extend(const Way& way, std::int64_t level) {
    const int index = static_cast<int>(ways_.size());
    ways_.push_back(way);
    if (const double exit = seeds_.cost_at(way.cell); way.charged + exit < finished_.charged) {
      finished_ = {.parent = index, .cost = way.cost + exit, .charged = way.charged + exit};
    }
    const TileCosts& costs = costs_.of(tile_of(way.cell));
    const double* turn_costs = &turn_costs_[(way.move + 1) * moves_->size()];
    const double rest_here = remaining_(way.cell);
    for (int move = 0; move < std::ssize(*moves_); ++move) {
      const double cost = costs.plane(move)[index_in_tile(way.cell)];
      if (cost == infinity) continue;
      const Cell next = way.cell + (*moves_)[move].step;
      const double rest = remaining_(next);
      const double charged = way.charged + cost + turn_costs[move];
      if (rest >= rest_here || charged + rest > way.score + 2 * reversal_cost_) continue;
      offer({next, move, index, way.cost + cost, charged, charged + rest},
            std::min(level_of(rest), level - 1));
    }
  }

  const std::vector<Move>* moves_;
  RecentCosts costs_;
  FieldReader remaining_;
  TerminalMap seeds_;
  double level_cost_;
  double reversal_cost_;
  std::size_t width_;
  std::vector<double> turn_costs_;
  std::map<std::int64_t, Level> levels_;
  std::vector<Way> ways_;
  Way finished_{.cell = {}, .charged = infinity};
};

}  // namespace

CellPath steady_path(const SearchSpace& space, const CostField& field, const CellPath& best,
                     const std::vector<Terminal>& targets, Steadiness steadiness,
                     const Control& control) {
  double cells = 0;
  for (std::size_t i = 1; i < best.cells.size(); ++i) {
    cells += grid_length(centre_of(best.cells[i] - best.cells[i - 1]));
  }
  if (cells == 0) return {};
  const Metric metric = MetricReader(space.terrain().elevation()).at(centre_of(best.cells.back()));
  return Beam(space, field, best.cost / cells, steadiness).run(targets, metric, control);
}

}  // namespace switchback
