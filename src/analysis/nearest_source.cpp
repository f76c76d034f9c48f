// A search keeps no parents. This finds the move that explains each cell's cost, and follows those
// moves back to a source.

#include "base/parallel.h"
#include "cost/tile_costs.h"
#include "search/trace_path.h"
#include "switchback/analysis/surface.h"
#include "trails/trail_graph.h"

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
      for (const Terminal& seed : sources[source - 1].seeds(space, field.direction())) {
        const double least = field.of(seed.place());
        if (least <= surface.limit() && least < infinity && seed.cost <= least * (1 + 1e-5) + 1e-3)
          label(seed.place()) = source;
      }
    }
    for (const TileIndex tile : tiles) {
      control.check();
      for_each_cell(tile.window(), [&](Cell cell) { resolve(space, field, {cell}); });
    }
    for (const TileIndex tile : tiles) label_by_trails(space, surface, tile);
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

  int& label(Place place) {
    if (place.is_node()) return node_labels_.try_emplace(place.node, unexplained).first->second;
    const Cell cell = place.cell;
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

  int resolve(const SearchSpace& space, const CostField& field, Place place) {
    chain_.clear();
    for (; label(place) < unexplained;
         place.cell = place.cell + space.moves().moves()[unexplained - 1 - label(place)].step) {
      chain_.push_back(place);
    }
    if (label(place) == unexplained) {  // A trail leads here, or the step vanished in a float.
      const CellPath path = trace_until(space, field, {place.cell, 0, place.node},
                                        [this](Place other) { return label(other) > 0; });
      chain_.push_back(place);
      for (std::size_t i = 0; i < path.cells.size(); ++i) chain_.push_back(path.place(i));
      if (path.found()) place = path.place(0);
    }
    const int source = std::max(label(place), 0);
    for (const Place passed : chain_) label(passed) = source;
    return source;
  }

  /// The cells whose cost is that of a trail through them.
  void label_by_trails(const SearchSpace& space, const CostValues& surface, TileIndex tile) {
    const CostPage& page = *surface.field().page(tile);
    std::unordered_map<Cell, double, GridHash> least;
    for (int i = 0; i < std::ssize(page.nodes); ++i) {
      const int node = page.first_node + i;
      const Cell cell = space.trails()->cell_of(node);
      if (page.at(cell) < infinity || page.nodes[i] > surface.limit() ||
          space.trails()->network().node(node).passage == Passage::tunnel)
        continue;
      double& known = least.try_emplace(cell, infinity).first->second;
      if (!(page.nodes[i] < known)) continue;
      known = page.nodes[i];
      const int source = resolve(space, surface.field(), {cell, node});
      label({cell}) = source;
    }
  }

  Window extent_;
  MemoryCharge charge_;
  std::unordered_map<TileIndex, Labels, GridHash> labels_;
  TileIndex last_tile_;
  Labels* last_labels_ = nullptr;
  std::unordered_map<int, int> node_labels_;
  std::vector<Place> chain_;
};

}  // namespace

std::unique_ptr<CellValues> nearest_source(const SearchSpace& space,
                                           const std::vector<Source>& sources,
                                           const CostValues& surface, const Control& control) {
  return std::make_unique<NearestSource>(space, sources, surface, control);
}

}  // namespace switchback
