#include "switchback/terrain/terrain.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "base/block_cache.h"
#include "switchback/base/error.h"
#include "switchback/terrain/tile_groups.h"
#include "terrain/tile_builder.h"

namespace switchback {
namespace {

constexpr GridSize cover_shape{256, 256};

struct CoverBlock {
  Window window;
  Cover cover;
  MemoryCharge charge;
};

/// A search would miss the best route under friction below the bound, and never end below 0.
void check_friction(const Cover& cover, double least) {
  const auto lowest = static_cast<float>(least * (1 - 1e-4));
  const auto is_wrong = [lowest](float friction) {
    return !(friction >= lowest && friction <= std::numeric_limits<float>::max());
  };
  if (cover.friction.empty() ? !is_wrong(1) : std::ranges::count_if(cover.friction, is_wrong) == 0)
    return;
  throw InputError(fmt::format(
      "a layer has a friction of {:g}; it must be finite, and no less than the layer's "
      "least_friction(), {:g}",
      cover.friction.empty() ? 1 : *std::ranges::find_if(cover.friction, is_wrong), least));
}

class CachedLayer {
 public:
  CachedLayer(std::shared_ptr<const Layer> layer, GridSize size)
      : layer_(std::move(layer)), size_(size) {}

  [[nodiscard]] const Layer& layer() const { return *layer_; }
  [[nodiscard]] bool has(Cell origin) const { return blocks_.has(origin); }

  std::shared_ptr<const CoverBlock> block_at(Cell cell) {
    const Window window = block_around(cell, cover_shape).clipped_to(size_.window());
    return blocks_.get({window.col, window.row}, [&] {
      auto block = std::make_shared<CoverBlock>(CoverBlock{window, layer_->read(window), {}});
      const Cover& cover = block->cover;
      std::size_t floats = 0;
      for (const std::size_t count :
           {cover.obstacles.size(), cover.friction.size(), cover.added[0].size(),
            cover.added[1].size(), cover.added[2].size(), cover.on_trails[0].size(),
            cover.on_trails[1].size()}) {
        if (count != 0 && count != window.cells())
          throw InputError("a layer did not fill its window");
        floats += count;
      }
      check_friction(cover, layer_->has_speeds() ? 0 : layer_->least_friction());
      block->charge.add(cover.obstacles.size() + (floats - cover.obstacles.size()) * sizeof(float));
      return block;
    });
  }

 private:
  std::shared_ptr<const Layer> layer_;
  GridSize size_;
  BlockCache<Cell, const CoverBlock, GridHash> blocks_;
};

TerrainRules checked(const TerrainRules& rules) {
  if (!(rules.max_slope >= 0)) {
    throw InputError(
        fmt::format("the steepest slope is {}; it cannot be below 0", rules.max_slope));
  }
  if (!(rules.min_elevation <= rules.max_elevation)) {
    throw OptionError(fmt::format("`min_elevation` ({} m) is above `max_elevation` ({} m)",
                                  rules.min_elevation, rules.max_elevation));
  }
  return rules;
}

}  // namespace

/// A group of tiles, each built on first use.
class Terrain::TileBlock {
 public:
  struct alignas(64) Slot {
    std::atomic<bool> ready = false;
    Tile tile;
    std::mutex building;
    std::shared_ptr<const HeightBlock> heights;
    std::vector<std::shared_ptr<const CoverBlock>> covers;
    MemoryCharge charge;
  };

  Slot& slot(TileIndex index) { return slots_[index_in_group(index)]; }

 private:
  TileGroup<Slot> slots_;
  MemoryCharge charge_{sizeof slots_};
};

struct Terrain::State {
  using Layers = std::vector<std::shared_ptr<CachedLayer>>;

  State(std::shared_ptr<const Elevation> elevation, const TerrainRules& rules, Layers layers)
      : elevation(std::move(elevation)), rules(checked(rules)), layers(std::move(layers)) {}

  [[nodiscard]] bool any(bool (Layer::*test)() const) const {
    return std::ranges::any_of(layers,
                               [test](const auto& cached) { return (cached->layer().*test)(); });
  }

  std::shared_ptr<const Elevation> elevation;
  TerrainRules rules;
  Layers layers;
  BlockCache<Cell, TileBlock, GridHash> tiles;
  std::atomic<bool> met_below_sea = false;
  /// The same without the penalties.
  std::shared_ptr<State> plain;
  std::once_flag making_plain;
};

Terrain::Terrain(std::shared_ptr<const Elevation> elevation, const TerrainRules& rules)
    : state_(std::make_shared<State>(std::move(elevation), rules, State::Layers{})) {}

Terrain::Terrain(GridSize size, std::vector<float> heights, double cell_metres,
                 const TerrainRules& rules)
    : Terrain(std::make_shared<const Elevation>(
                  std::make_shared<HeightArray>(size, std::move(heights)),
                  std::make_shared<FlatGeography>(cell_metres, cell_metres)),
              rules) {}

Terrain Terrain::with_rules(const TerrainRules& rules) const {
  if (rules == state_->rules) return *this;
  return Terrain(std::make_shared<State>(state_->elevation, rules, state_->layers), trails_);
}

Terrain Terrain::with_layer(std::shared_ptr<const Layer> layer) const {
  if (!layer || !(layer->least_friction() >= 0 && layer->least_friction() < infinity))
    throw InputError("a layer's least_friction() must be a number of 0 or more");
  const Trails trails = layer->trails().value_or(trails_);
  State::Layers layers = state_->layers;
  layers.push_back(std::make_shared<CachedLayer>(std::move(layer), size()));
  return Terrain(std::make_shared<State>(state_->elevation, state_->rules, std::move(layers)), {})
      .with_trails(trails);
}

Terrain Terrain::with_heights(std::shared_ptr<const HeightSource> heights) const {
  const auto changed = std::make_shared<const Elevation>(state_->elevation, std::move(heights));
  return {std::make_shared<State>(changed, state_->rules, state_->layers), trails_};
}

Terrain Terrain::without_layers() const {
  return Terrain(state_->elevation, state_->rules).with_trails(trails_);
}

Terrain Terrain::without_penalties() const {
  if (!has_penalties()) return *this;
  std::call_once(state_->making_plain, [this] {
    State::Layers layers = state_->layers;
    std::erase_if(layers, [](const auto& cached) { return cached->layer().is_penalty(); });
    state_->plain = std::make_shared<State>(state_->elevation, state_->rules, std::move(layers));
  });
  return {state_->plain, trails_};
}

Terrain Terrain::with_trails(Trails trails) const {
  if (!(trails.off_trail >= 1e-6 && trails.off_trail <= 1e9))
    throw OptionError("`off_trail` must be a number above 0");
  return {state_, std::move(trails)};
}

const Elevation& Terrain::elevation() const { return *state_->elevation; }
const TerrainRules& Terrain::rules() const { return state_->rules; }
bool Terrain::has_layers() const { return !state_->layers.empty(); }

bool Terrain::has_met_ground_below_sea() const { return state_->met_below_sea; }

double Terrain::least_friction() const {
  double on_ground = trails_.off_trail;
  double on_trails = 1;
  for (const auto& cached : state_->layers) {
    on_ground *= cached->layer().least_friction();
    on_trails *= cached->layer().is_penalty() || cached->layer().adds_costs()
                     ? std::min(1.0, cached->layer().least_friction())
                     : 1;
  }
  return has_trails() ? std::min(on_ground, on_trails * trails_.least_friction) : on_ground;
}

bool Terrain::has_penalties() const { return state_->any(&Layer::is_penalty); }
bool Terrain::has_speeds() const { return state_->any(&Layer::has_speeds); }
bool Terrain::adds_costs() const { return state_->any(&Layer::adds_costs); }

int Terrain::class_samples() const {
  int most = 0;
  for (const auto& cached : state_->layers) most = std::max(most, cached->layer().class_samples());
  return most;
}

std::vector<const TravelClass*> Terrain::classes_at(GridPoint point) const {
  std::vector<const TravelClass*> found;
  for (const auto& cached : state_->layers) cached->layer().find_classes(point, found);
  return found;
}

Going Terrain::on_trail(Going own, bool has_speed, Cell cell) const {
  for (const auto& cached : state_->layers) {
    if (!cached->layer().is_penalty() && !cached->layer().adds_costs()) continue;
    const auto block = cached->block_at(cell);
    const auto at = [&](const std::vector<float>& plane, double otherwise) {
      return plane.empty() ? otherwise : plane[block->window.index_of(cell)];
    };
    own = own * (cached->layer().is_penalty() ? at(block->cover.friction, 1)
                 : has_speed                  ? 1
                                              : at(block->cover.on_trails[0], 1));
    own.level += at(block->cover.on_trails[1], 0);
  }
  return own;
}

Obstacle Terrain::obstacle_on(std::span<const GridPoint> line, Passage passage,
                              std::span<const Cell> cells) const {
  for (const auto& cached : state_->layers) {
    const std::optional<Obstacle> by_shape = cached->layer().obstacle_on(line, passage);
    if (by_shape.value_or(Obstacle::none) != Obstacle::none) return by_shape.value();
    if (by_shape || passage >= Passage::bridge) continue;
    for (const Cell cell : cells) {
      const auto block = cached->block_at(cell);
      if (block->cover.obstacles.empty()) continue;
      const Obstacle obstacle = block->cover.obstacles[block->window.index_of(cell)];
      if (obstacle != Obstacle::none) return obstacle;
    }
  }
  return Obstacle::none;
}

std::vector<Outline> Terrain::layer_outlines(Window window) const {
  std::vector<Outline> all;
  for (const auto& cached : state_->layers)
    std::ranges::move(cached->layer().outlines(window), std::back_inserter(all));
  return all;
}

bool Terrain::outlines_show(Obstacle obstacle) const {
  return has_layers() && std::ranges::all_of(state_->layers, [&](const auto& cached) {
           return cached->layer().outlines_show(obstacle);
         });
}

void Terrain::find_pending_reads(Window window, std::vector<PendingRead>& reads) const {
  const auto collect = [&](int source, GridSize shape, auto has) {
    for_each_block(window.clipped_to(size().window()), shape, [&](Window block) {
      const PendingRead read{source, {block.col, block.row}};
      if (!has(read.origin) && std::ranges::find(reads, read) == reads.end()) reads.push_back(read);
    });
  };
  collect(0, elevation().block_shape(), [&](Cell at) { return elevation().has_block_at(at); });
  int source = 0;
  for (const auto& layer : state_->layers) {
    collect(++source, cover_shape, [&](Cell at) { return layer->has(at); });
  }
}

void Terrain::read_ahead(const PendingRead& read) const {
  try {
    if (read.source == 0) {
      static_cast<void>(elevation().block_at(read.origin));
    } else {
      state_->layers[read.source - 1]->block_at(read.origin);
    }
  } catch (const Error&) {  // NOLINT(*-empty-catch)
    // Ground that the search never uses must not fail it.
  }
}

std::shared_ptr<Terrain::TileBlock> Terrain::tile_block(Cell origin) const {
  return state_->tiles.get(origin, [] { return std::make_shared<TileBlock>(); });
}

void Terrain::expect(TileBlock& block, TileIndex index) {
  const TileBlock::Slot& slot = block.slot(index);
  __builtin_prefetch(&slot.ready);
  __builtin_prefetch(&slot.tile.cycling_speed);
}

const Tile& Terrain::tile(TileBlock& block, TileIndex index) const {
  TileBlock::Slot& slot = block.slot(index);
  if (slot.ready.load(std::memory_order_acquire)) return slot.tile;
  const std::lock_guard lock(slot.building);
  if (slot.ready) return slot.tile;

  slot.heights = elevation().block_at(index.origin());
  Tile tile;
  tile.heights = slot.heights->at(index.origin());
  tile.stride = slot.heights->window.cols;
  slot.covers.clear();
  for (const auto& layer : state_->layers) {
    const auto& covered = slot.covers.emplace_back(layer->block_at(index.origin()));
    apply_cover(covered->cover, covered->window, index, tile);
  }
  apply_rules(elevation(), rules(), index, tile);
  if (std::ranges::contains(tile.obstacles, Obstacle::below_sea)) state_->met_below_sea = true;
  std::size_t bytes = tile.obstacles.size() + tile.natural.size();
  for (const std::vector<float>& plane : tile.own_planes) bytes += plane.size() * sizeof(float);
  slot.charge.add(bytes);
  slot.tile = std::move(tile);
  slot.ready.store(true, std::memory_order_release);
  return slot.tile;
}

}  // namespace switchback
