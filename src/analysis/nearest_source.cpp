// A search keeps no parents. This finds the move that explains each cell's cost, and follows those
// moves back to a source.

#include "base/parallel.h"
#include "cost/tile_costs.h"
#include "switchback/analysis/surface.h"
#include "switchback/search/tile_search.h"

namespace switchback {
namespace {

class NearestSource final : public CellValues {
 public:
  NearestSource(const SearchSpace& space, const std::vector<Source>& sources,
                const CostValues& surface, const Control& control)
      : extent_(surface.extent()), charge_(surface.field().pages().size() * sizeof(Labels)) {
    const CostField& field = surface.field();
    std::vector<TileIndex> tiles;
    for (const auto& [tile, page] : field.pages()) {
      tiles.push_back(tile);
      labels_[tile];
    }
    constexpr std::size_t group = 64;
    share_out((tiles.size() + group - 1) / group, control, [&](std::size_t index) {
      TileCosts costs(space.terrain(), space.traveller(), space.moves(),
                      opposite(field.direction()));
      for (std::size_t i = index * group; i < std::min((index + 1) * group, tiles.size()); ++i) {
        find_parents(costs, space.moves(), surface, tiles[i]);
      }
    });
    for (int source = static_cast<int>(sources.size()); source > 0; --source) {
      for (const auto& [cell, cost] : sources[source - 1].seeds(space, field.direction())) {
        const double least = field.at(cell);
        if (least <= surface.limit() && least < infinity && cost <= least * (1 + 1e-5) + 1e-3)
          label(cell) = source;
      }
    }
    for (const TileIndex tile : tiles) {
      control.check();
      for_each_cell(tile.window(), [&](Cell cell) { resolve(space, field, cell); });
    }
  }

  [[nodiscard]] Window extent() const override { return extent_; }

  void read(Window window, std::span<float> values) const override {
    std::ranges::fill(values, std::numeric_limits<float>::quiet_NaN());
    for_each_tile(window, [&](TileIndex tile) {
      const auto found = labels_.find(tile);
      if (found == labels_.end()) return;
      for_each_cell(tile.window().clipped_to(window), [&](Cell cell) {
        const int source = found->second[index_in_tile(cell)];
        if (source > 0) values[window.index_of(cell)] = static_cast<float>(source);
      });
    });
  }

 private:
  /// Above 0: a source. 0: not reached. `unexplained`, or below it: unexplained - 1 - the move
  /// back.
  using Labels = std::array<int, tile_cells>;
  static constexpr int unexplained = -1;

  int& label(Cell cell) {
    if (last_labels_ == nullptr || tile_of(cell) != last_tile_) {
      last_tile_ = tile_of(cell);
      last_labels_ = &labels_.at(last_tile_);
    }
    return (*last_labels_)[index_in_tile(cell)];
  }

  void find_parents(TileCosts& costs, const MoveSet& moves, const CostValues& surface,
                    TileIndex tile) {
    const CostPage& page = *surface.field().page(tile);
    const auto counts = [&](float cost) {
      return std::isfinite(cost) && page.base + cost <= surface.limit();
    };
    if (std::none_of(page.costs, page.costs + tile_cells, counts)) return;
    costs.price(tile);
    std::vector<float> around(Padded::cells);
    FieldReader field(surface.field());
    for_each_cell(TileIndex{}.window().grown(moves.reach()), [&](Cell at) {
      around[Padded::origin + Padded::offset_of(at)] =
          static_cast<float>(field(tile.origin() + at) - page.base);
    });
    Labels& labels = labels_.at(tile);
    std::array<float, tile_cells> best{};
    for (int i = 0; i < tile_cells; ++i) {
      labels[i] = unexplained;
      best[i] = page.costs[i] + 1e-4F * std::abs(page.costs[i]);
    }
    for (int move = 0; move < moves.size(); ++move) {
      const float* plane = costs.plane(move);
      for (int row = 0; row < tile_side; ++row) {
        const float* there =
            &around[Padded::origin + Padded::offset_of(moves.moves()[move].step + Cell{0, row})];
        for (int col = 0, i = row * tile_side; col < tile_side; ++col, ++i) {
          const float offered = there[col] + plane[i];
          const bool better =
              offered <= best[i] && there[col] < page.costs[i] - 1e-6F * std::abs(page.costs[i]);
          best[i] = better ? offered : best[i];
          labels[i] = better ? unexplained - 1 - move : labels[i];
        }
      }
    }
    for (int i = 0; i < tile_cells; ++i) labels[i] = counts(page.costs[i]) ? labels[i] : 0;
  }

  void resolve(const SearchSpace& space, const CostField& field, Cell cell) {
    chain_.clear();
    for (; label(cell) < unexplained;
         cell = cell + space.moves().moves()[unexplained - 1 - label(cell)].step) {
      chain_.push_back(cell);
    }
    if (label(cell) == unexplained) {  // The step into it vanished in a float.
      const CellPath path = trace_path(space, field, {{cell}});
      chain_.push_back(cell);
      if (path.found()) cell = path.cells.front();
    }
    const int source = std::max(label(cell), 0);
    for (const Cell passed : chain_) label(passed) = source;
  }

  Window extent_;
  MemoryCharge charge_;
  std::unordered_map<TileIndex, Labels, GridHash> labels_;
  TileIndex last_tile_;
  Labels* last_labels_ = nullptr;
  std::vector<Cell> chain_;
};

}  // namespace

std::unique_ptr<CellValues> nearest_source(const SearchSpace& space,
                                           const std::vector<Source>& sources,
                                           const CostValues& surface, const Control& control) {
  return std::make_unique<NearestSource>(space, sources, surface, control);
}

}  // namespace switchback
