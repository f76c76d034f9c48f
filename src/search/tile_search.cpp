#include "switchback/search/tile_search.h"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <utility>

#include "parallel.h"
#include "search/finish_line.h"
#include "search/tile_visit.h"

namespace switchback {
namespace {

struct OpenTile {
  double key;
  TileState* tile;

  /// A tile is listed again whenever its key falls.
  [[nodiscard]] bool is_stale() const { return key != tile->news.key; }
  friend bool operator<(const OpenTile& a, const OpenTile& b) { return a.key > b.key; }
};

// The search goes in rounds. A round takes tiles from the front of the open set that do not touch
// one another, visits them in parallel, and then opens the tiles that they lowered. Nothing in that
// depends on the number of threads.
class TileSearch {
 public:
  TileSearch(const SearchSpace& space, const SearchRequest& request)
      : space_(&space),
        request_(&request),
        heuristic_(space, request),
        finish_(request.until),
        field_(request.seeds, request.direction) {}

  CostField run() {
    plant_seeds();
    tbb::enumerable_thread_specific<TileVisitor> visitors(std::cref(*space_), request_->direction,
                                                          std::cref(heuristic_));
    while (choose_visits()) {
      request_->control.report(share_done());
      prepare_new_tiles();
      share_out(visits_.size(), [&](std::size_t i) { visitors.local().run(visits_[i]); });
      for (const Visit& visit : visits_) conclude(visit);
    }
    return std::move(field_);
  }

 private:
  void plant_seeds() {
    Ground ground(space_->terrain());
    for (const Terminal& seed : request_->seeds) {
      if (ground.blocked(seed.cell)) continue;
      TileState& tile = state_of(tile_of(seed.cell), seed.cost);
      float& cost = tile.page.costs[index_in_tile(seed.cell)];
      cost = std::min(cost, static_cast<float>(seed.cost - tile.page.base));
      const double key = seed.cost + heuristic_(seed.cell, ground.height(seed.cell));
      tell(tile, {{1U << row_in_tile(seed.cell), 1U << col_in_tile(seed.cell)}, key, seed.cost});
    }
  }

  /// A new tile's floats are relative to `base`, which should be a little below its costs.
  TileState& state_of(TileIndex index, double base) {
    const auto [entry, is_new] = tiles_.try_emplace(index);
    if (is_new) entry->second = {.index = index, .page = field_.add_page(index, base)};
    return entry->second;
  }

  void tell(TileState& tile, const News& news) {
    if (news.key == infinity) return;
    if (tile.news.key == infinity) ++open_count_;
    if (news.key < tile.news.key) push({news.key, &tile});
    tile.news |= news;
  }

  void push(OpenTile entry) {
    open_.push_back(entry);
    std::push_heap(open_.begin(), open_.end());
  }

  bool choose_visits() {
    constexpr int most_candidates = 256;
    constexpr double widest_key_ratio = 2;
    ++round_;
    visits_.clear();
    waiting_.clear();
    double last_key = finish_.key();
    int candidates = std::min(open_count_ / 3 + 1, most_candidates);
    while (candidates > 0 && !open_.empty() && open_.front().key <= last_key) {
      std::pop_heap(open_.begin(), open_.end());
      const OpenTile entry = open_.back();
      open_.pop_back();
      if (entry.is_stale() || entry.tile->round == round_) continue;
      --candidates;
      last_key = std::min(last_key, std::max(entry.key, entry.key * widest_key_ratio));
      entry.tile->round = round_;
      if (touches_earlier_candidate(*entry.tile)) {
        waiting_.push_back(entry);
      } else {
        visits_.push_back({.tile = entry.tile, .news = std::exchange(entry.tile->news, {})});
        --open_count_;
      }
    }
    for (const OpenTile entry : waiting_) push(entry);
    return !visits_.empty();
  }

  bool touches_earlier_candidate(TileState& tile) {
    if (!tile.linked) link(tile);
    return std::ranges::any_of(tile.around, [this](const TileState* other) {
      return other != nullptr && other->round == round_;
    });
  }

  void link(TileState& tile) {
    tile.linked = true;
    for (int i = 0; i < 9; ++i) {
      const TileIndex index{tile.index.col + i % 3 - 1, tile.index.row + i / 3 - 1};
      const bool allowed = space_->terrain().size().contains(index.origin()) &&
                           (request_->region.empty() || request_->region.contains(index));
      if (allowed && index != tile.index) tile.around[i] = &state_of(index, tile.news.least);
    }
  }

  // Decoding takes longer than searching. When a round needs a block of a file, the blocks that the
  // open set is about to need are read with it, so that every thread has one to decode.
  void prepare_new_tiles() {
    constexpr int needed_margin = tile_side + 1;
    constexpr int ahead_margin = 3 * tile_side;
    constexpr int short_search_tiles = 64;
    const Terrain& terrain = space_->terrain();
    std::vector<Terrain::PendingRead> reads;
    for (const Visit& visit : visits_) {
      if (std::exchange(visit.tile->visited, true)) continue;
      ++field_.counters.tiles_reached;
      terrain.find_pending_reads(visit.tile->index.window().grown(needed_margin), reads);
    }
    if (reads.empty()) return;
    const std::size_t threads = thread_count();
    if (threads > 1 && field_.counters.tiles_reached > short_search_tiles) {
      const std::size_t wanted = (reads.size() / threads + 3) * threads;
      for (std::size_t i = 0; i < open_.size() && reads.size() < wanted; ++i) {
        if (open_[i].is_stale() || open_[i].key > finish_.key()) continue;
        terrain.find_pending_reads(open_[i].tile->index.window().grown(ahead_margin), reads);
      }
      reads.resize(std::min(reads.size(), wanted));
    }
    share_out(reads.size(), [&](std::size_t i) {
      request_->control.check();
      terrain.read_ahead(reads[i]);
    });
  }

  void conclude(const Visit& visit) {
    ++field_.counters.tile_visits;
    field_.counters.sweeps += visit.sweeps;
    for (int i = 0; i < 9; ++i) {
      if (visit.tile->around[i] != nullptr) tell(*visit.tile->around[i], visit.passed_on[i]);
    }
    finish_.after_visit(*visit.tile, field_);
  }

  double share_done() {
    const News& front = visits_.front().news;
    const double covered = static_cast<double>(field_.counters.tiles_reached) * tile_cells /
                           static_cast<double>(space_->terrain().size().cells());
    const double travelled = front.key > front.least ? front.least / front.key : 0;
    const double spent = front.key / request_->until.max_cost;
    share_done_ = std::max({share_done_, covered, travelled * travelled, spent * spent});
    return std::min(share_done_, 1.0);
  }

  const SearchSpace* space_;
  const SearchRequest* request_;
  Heuristic heuristic_;
  FinishLine finish_;
  CostField field_;
  std::unordered_map<TileIndex, TileState, GridHash> tiles_;
  std::vector<OpenTile> open_;  ///< A heap.
  int open_count_ = 0;
  std::int64_t round_ = 0;
  std::vector<Visit> visits_;
  std::vector<OpenTile> waiting_;
  double share_done_ = 0;
};

}  // namespace

CostField search_tiles(const SearchSpace& space, const SearchRequest& request) {
  return TileSearch(space, request).run();
}

}  // namespace switchback
