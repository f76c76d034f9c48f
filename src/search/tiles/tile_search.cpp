#include "switchback/search/tile_search.h"

#include <cassert>
#include <deque>
#include <map>
#include <utility>

#include "base/parallel.h"
#include "search/tiles/finish_line.h"
#include "search/tiles/tile_visit.h"
#include "trails/trail_graph.h"

namespace switchback {
namespace {

/// Orders the open set. Ties fall in no pattern, or a row of equal keys could only go one by one.
bool goes_before(const TileState& a, const TileState& b) {
  return a.news.key != b.news.key ? a.news.key < b.news.key : a.lot < b.lot;
}

bool is_local_best(const TileState& tile) {
  return std::ranges::none_of(tile.around, [&](const TileState* other) {
    return other != nullptr && goes_before(*other, tile);
  });
}

/// What makes a round free of races: a visit writes to the tiles around its own.
[[maybe_unused]] bool are_apart(const std::vector<TileState*>& tiles) {
  TileSet taken;
  for (const TileState* tile : tiles) taken.insert(tile->index);
  return std::ranges::none_of(tiles, [&](const TileState* tile) {
    return std::ranges::any_of(tile->around, [&](const TileState* other) {
      return other != nullptr && taken.contains(other->index);
    });
  });
}

// The search goes in rounds. A round takes the tiles near the front of the open set that go before
// all tiles around them, visits them in parallel, and then opens the tiles that they lowered.
// Nothing in that depends on the number of threads.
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
    std::vector<std::unique_ptr<TileVisitor>> visitors(thread_count());
    while (choose_visits()) {
      request_->control.report(share_done());
      prepare_new_tiles();
      share_among(std::min(visitors.size(), visits_.size()), visits_.size() + 1,
                  [&](std::size_t job, std::size_t worker) {
                    if (job == 0)
                      return field_.reserve_pages(2 * visits_.size());  // For the next round.
                    std::unique_ptr<TileVisitor>& visitor = visitors[worker];
                    if (!visitor)
                      visitor =
                          std::make_unique<TileVisitor>(*space_, request_->direction, heuristic_);
                    visitor->run(visits_[job - 1]);
                  });
      for (const Visit& visit : visits_) conclude(visit);
      if (space_->has_fans()) free_rails_behind_front();
    }
    return std::move(field_);
  }

 private:
  void plant_seeds() {
    Ground ground(space_->terrain());
    for (const Terminal& seed : request_->seeds) {
      const Place place = seed.place();
      if (!place.is_node() && ground.blocked(seed.cell)) continue;
      TileState& tile = state_of(tile_of(seed.cell), seed.cost);
      News news{
          {}, seed.cost + heuristic_(space_->point_of(place), ground.height(seed.cell)), seed.cost};
      if (place.is_node()) {
        tile.page.nodes[seed.node - tile.page.first_node] =
            std::min(tile.page.of(place), seed.cost);
        tile.lowered_nodes[seed.node - tile.page.first_node] = TileState::lowered;
      } else {
        float& cost = tile.page.costs[index_in_tile(seed.cell)];
        cost = std::min(cost, static_cast<float>(seed.cost - tile.page.base));
        news.changes = {1U << row_in_tile(seed.cell), 1U << col_in_tile(seed.cell)};
      }
      tell(tile, news);
    }
  }

  /// A new tile's floats are relative to `base`, which should be a little below its costs.
  TileState& state_of(TileIndex index, double base) {
    const TileIndex group{index.col >> 3, index.row >> 3};
    if (last_group_ == nullptr || group != last_group_index_)
      std::tie(last_group_index_, last_group_) = std::pair(group, &groups_[group]);
    TileState*& tile = (*last_group_)[(index.row & 7) * 8 + (index.col & 7)];
    if (tile == nullptr) {
      const auto lot =
          static_cast<std::uint32_t>(tiles_.size()) * 0x9E3779B1U;  // Never the same twice.
      const NumberRange nodes =
          space_->trails() ? space_->trails()->network().nodes_in(index) : NumberRange{};
      tile = &tiles_.emplace_back(
          TileState{.index = index,
                    .page = field_.add_page(index, base, nodes.first, nodes.size()),
                    .lowered_nodes = std::vector<std::uint8_t>(nodes.size()),
                    .arrivals = std::vector<std::vector<RailFan>>(space_->has_fans() ? 4 : 0),
                    .lot = lot});
    }
    return *tile;
  }

  void tell(TileState& tile, const News& news) {
    assert(news.key >= news.least && news.least >= 0);  // No cost or estimate is negative or NaN.
    if (news.key == infinity) return;
    if (tile.news.key == infinity) open_.push_back(&tile);
    tile.news |= news;
  }

  /// The highest key that this round may take. The back of the open set waits, since a faster way
  /// may yet lower it, and with a target it may never be needed.
  double front_key() {
    constexpr double widest_key_ratio = 2;
    keys_.clear();
    for (const TileState* tile : open_) keys_.push_back(tile->news.key);
    const double least = std::ranges::min(keys_);
    const double allowed = std::min(std::max(least, least * widest_key_ratio), finish_.key());
    const auto last = keys_.begin() + std::ssize(keys_) / (request_->until.targets.empty() ? 4 : 2);
    std::nth_element(keys_.begin(), last, keys_.end());
    return std::min(*last, allowed);
  }

  bool choose_visits() {
    const auto& gives_up = request_->until.gives_up;
    if (open_.empty() || (gives_up && gives_up(field_.counters.tiles_reached))) return false;
    const double last_key = front_key();
    chosen_.clear();
    std::erase_if(open_, [&](TileState* tile) {
      if (tile->news.key > last_key) return false;
      if (!tile->linked) link(*tile);
      if (!is_local_best(*tile)) return false;
      chosen_.push_back(tile);
      return true;
    });
    assert(are_apart(chosen_));
    // The first of the open set is a local best, so only the finish line ends the search.
    assert(!chosen_.empty() || std::ranges::min(keys_) > finish_.key());
    // In order across the terrain, so that a thread meets the same tiles again in its cache.
    std::ranges::sort(chosen_, {}, [](const TileState* tile) {
      return std::pair(tile->index.row, tile->index.col);
    });
    visits_.resize(chosen_.size());
    for (std::size_t i = 0; i < chosen_.size(); ++i) {
      visits_[i].tile = chosen_[i];
      visits_[i].news = std::exchange(chosen_[i]->news, {});
    }
    return !visits_.empty();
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
      std::vector<const TileState*> next(open_.begin(), open_.end());
      std::ranges::sort(next, {}, [](const TileState* tile) { return tile->news.key; });
      for (const TileState* tile : next) {
        if (reads.size() >= wanted || tile->news.key > finish_.key()) break;
        terrain.find_pending_reads(tile->index.window().grown(ahead_margin), reads);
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

  // No fan can gain where every cell costs less than the open set.
  void free_rails_behind_front() {
    for (const Visit& visit : visits_) with_rails_.emplace(visit.dearest, visit.tile);
    double front = infinity;
    for (const TileState* tile : open_) front = std::min(front, tile->news.least);
    const auto ahead = with_rails_.lower_bound(front);
    for (const auto& [dearest, tile] : std::ranges::subrange(with_rails_.begin(), ahead))
      tile->rails.reset();
    with_rails_.erase(with_rails_.begin(), ahead);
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
  std::deque<TileState> tiles_;
  /// Finds a tile's state, by groups of 8 x 8 tiles.
  std::unordered_map<TileIndex, std::array<TileState*, 64>, GridHash> groups_;
  TileIndex last_group_index_;
  std::array<TileState*, 64>* last_group_ = nullptr;
  std::vector<TileState*> open_;
  std::vector<double> keys_;
  std::vector<TileState*> chosen_;
  std::vector<Visit> visits_;
  /// By their dearest cell.
  std::multimap<double, TileState*> with_rails_;
  double share_done_ = 0;
};

}  // namespace

CostField search_tiles(const SearchSpace& space, const SearchRequest& request) {
  return TileSearch(space, request).run();
}

}  // namespace switchback
