#include "search/tiles/front.h"

#include <cassert>
#include <ranges>
#include <utility>

#include "base/fetch.h"
#include "base/parallel.h"
#include "search/terminal_map.h"
#include "trails/trail_graph.h"

namespace switchback {
namespace {

/// The cells around a tile that its visit reads.
constexpr int needed_margin = tile_side + 1;

/// Orders the open set. Ties fall in no pattern, or a row of equal keys could only go one by one.
bool goes_before(const TileState& a, const TileState& b) {
  return a.news.key != b.news.key ? a.news.key < b.news.key : a.lot < b.lot;
}

bool is_local_best(const TileState& tile) {
  int before = 0;
  for (const TileState* other : tile.around)
    before += other != nullptr && goes_before(*other, tile) ? 1 : 0;
  return before == 0;
}

// Between rounds the other threads wait, mostly for memory.
void fetch_news_around(const TileState& tile) {
  for (const TileState* other : tile.around)
    __builtin_prefetch(&(other != nullptr ? other : &tile)->news);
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

}  // namespace

Front::Front(const SearchSpace& space, const SearchRequest& request, Heuristic heuristic,
             double share)
    : space_(&space),
      request_(&request),
      region_(region_of(request)),
      heuristic_(heuristic),
      share_(share),
      field_(request.seeds, request.direction),
      visitors_(thread_count()) {
  plant_seeds();
}

void Front::plant_seeds() {
  Ground ground(space_->terrain());
  for (const Terminal& seed : request_->seeds) {
    const Place place = seed.place();
    if (!place.is_node() && ground.blocked(seed.cell)) continue;
    TileState& tile = state_of(tile_of(seed.cell));
    give_page(tile, tile_of(seed.cell), seed.cost);
    News news{
        {}, seed.cost + heuristic_(space_->point_of(place), ground.height(seed.cell)), seed.cost};
    if (place.is_node()) {
      tile.page.nodes[seed.node - tile.page.first_node] = std::min(tile.page.of(place), seed.cost);
      tile.lowered_nodes[seed.node - tile.page.first_node] = TileState::lowered;
    } else {
      float& cost = tile.page.costs[index_in_tile(seed.cell)];
      cost = std::min(cost, static_cast<float>(seed.cost - tile.page.base));
      news.changes = {1U << row_in_tile(seed.cell), 1U << col_in_tile(seed.cell)};
    }
    tell(tile, news);
  }
}

TileState& Front::state_of(TileIndex index) {
  if (const TileIndex first = group_of(index);
      last_group_ == nullptr || first != last_group_index_) {
    std::unique_ptr<Group>& group = groups_[first];
    if (!group) {
      charge_.add(sizeof(Group));
      group = std::make_unique_for_overwrite<Group>();
      std::vector<Terrain::PendingRead> reads;
      const Window cells =
          block_around(first.origin(), {group_side * tile_side, group_side * tile_side});
      space_->terrain().find_pending_reads(cells.grown(needed_margin), reads);
      for (TileState& tile : group->tiles) tile.needs_reading = !reads.empty();
    }
    std::tie(last_group_index_, last_group_) = std::pair(first, group.get());
  }
  return last_group_->tiles[index_in_group(index)];
}

void Front::give_page(TileState& tile, TileIndex index, double base) {
  if (tile.page.costs != nullptr) return;
  const NumberRange nodes =
      space_->trails() ? space_->trails()->network().nodes_in(index) : NumberRange{};
  tile.index = index;
  tile.page = field_.add_page(index, base, nodes.first, nodes.size());
  tile.lowered_nodes.resize(nodes.size());
  tile.arrivals.resize(space_->has_fans() ? 4 : 0);
  tile.lot = std::exchange(last_lot_, last_lot_ + 0x9E3779B1U);  // Never the same twice.
}

void Front::link(TileState& tile) {
  const GridSize size = space_->terrain().size();
  const auto index_of = [&](int i) {
    return TileIndex{tile.index.col + i % 3 - 1, tile.index.row + i / 3 - 1};
  };
  tile.linked = true;
  for (int i = 0; i < 9; ++i) {
    const TileIndex index = index_of(i);
    const bool allowed =
        size.contains(index.origin()) && (region_.empty() || region_.contains(index));
    if (!allowed || index == tile.index) continue;
    tile.around[i] = &state_of(index);
    fetch(std::span(tile.around[i], 1));
  }
  for (int i = 0; i < 9; ++i) {
    if (tile.around[i] != nullptr) give_page(*tile.around[i], index_of(i), tile.news.least);
  }
}

void Front::tell(TileState& tile, const News& news) {
  assert(news.key >= news.least && news.least >= 0);  // No cost or estimate is negative or NaN.
  if (tile.news.key == infinity) {
    if (news.key == infinity) return;
    tile.place = static_cast<std::uint32_t>(open_.size());
    open_.emplace_back();
  }
  tile.news |= news;
  open_[tile.place] = {tile.news.key, &tile, false};
}

News Front::first() const {
  News first;
  for (const Open& open : open_) first |= open.tile->news;
  return first;
}

// The highest key that this round may take. The back of the open set waits, since a faster way
// may yet lower it, and with a target it may never be needed.
double Front::front_key() const {
  constexpr double widest_key_ratio = 2;
  constexpr std::size_t most_sampled = 48;
  const double least = std::ranges::min(open_ | std::views::transform(&Open::key));
  const double allowed = std::min(std::max(least, least * widest_key_ratio), last_key_);
  std::array<double, most_sampled> sample{};
  const std::size_t count = std::min(open_.size(), most_sampled);
  for (std::size_t i = 0; i < count; ++i) sample[i] = open_[i * open_.size() / count].key;
  auto* const last = sample.data() + static_cast<std::size_t>(static_cast<double>(count) * share_);
  std::nth_element(sample.data(), last, sample.data() + count);
  return std::min(*last, allowed);
}

void Front::choose_visits(double last_key) {
  last_key_ = last_key;
  chosen_.clear();
  const double key = open_.empty() ? 0 : front_key();
  // Listed without a branch, which could not be predicted.
  early_.resize(open_.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < open_.size(); ++i) {
    early_[count] = i;
    count += (open_[i].key <= key ? 1U : 0U) & (open_[i].waits ? 0U : 1U);
  }
  early_.resize(count);
  for (const std::size_t i : early_) fetch(std::span(open_[i].tile, 1));
  for (const std::size_t i : early_) fetch_news_around(*open_[i].tile);
  for (const std::size_t i : early_ | std::views::reverse) {
    TileState* const tile = open_[i].tile;
    if (!tile->linked) link(*tile);
    open_[i].waits = !is_local_best(*tile);
    if (open_[i].waits) continue;
    chosen_.push_back(tile);
    open_[i] = open_.back();
    open_[i].tile->place = static_cast<std::uint32_t>(i);
    open_.pop_back();
  }
  assert(are_apart(chosen_));
  // The first of the open set is a local best, so only the last key ends the search.
  assert(!chosen_.empty() || open_.empty() || first().key > last_key);
  // In order across the terrain, so that a thread meets the same tiles again in its cache.
  std::ranges::sort(chosen_, {}, [](const TileState* tile) {
    return std::pair(tile->index.row, tile->index.col);
  });
  visits_.resize(chosen_.size());
  for (std::size_t i = 0; i < chosen_.size(); ++i) {
    visits_[i].tile = chosen_[i];
    visits_[i].is_first = !std::exchange(chosen_[i]->visited, true);
    visits_[i].news = std::exchange(chosen_[i]->news, {});
  }
}

bool Front::run_round(std::span<Front* const> fronts) {
  std::size_t visits = 0;
  for (Front* front : fronts) {
    front->read_ground();
    visits += front->visits_.size();
  }
  if (visits == 0) return false;
  share_among(std::min(thread_count(), visits), visits + fronts.size(),
              [&](std::size_t job, std::size_t worker) {
                auto front = fronts.begin();
                for (; job > (*front)->visits_.size(); ++front) job -= (*front)->visits_.size() + 1;
                (*front)->work(job, worker);
              });
  for (Front* front : fronts) front->conclude();
  return true;
}

// Decoding takes longer than searching. When a round needs a block of a file, the blocks that the
// open set is about to need are read with it, so that every thread has one to decode.
void Front::read_ground() {
  constexpr int ahead_margin = 3 * tile_side;
  constexpr int short_search_tiles = 64;
  const Terrain& terrain = space_->terrain();
  std::vector<Terrain::PendingRead> reads;
  for (const Visit& visit : visits_) {
    if (!visit.is_first) continue;
    ++field_.counters.tiles_reached;
    if (visit.tile->needs_reading)
      terrain.find_pending_reads(visit.tile->index.window().grown(needed_margin), reads);
  }
  if (reads.empty()) return;
  const std::size_t threads = thread_count();
  if (threads > 1 && field_.counters.tiles_reached > short_search_tiles) {
    const std::size_t wanted = (reads.size() / threads + 3) * threads;
    std::vector<Open> next = open_;
    std::ranges::sort(next, {}, &Open::key);
    for (const auto& [key, tile, waits] : next) {
      if (reads.size() >= wanted || key > last_key_) break;
      terrain.find_pending_reads(tile->index.window().grown(ahead_margin), reads);
    }
    reads.resize(std::min(reads.size(), wanted));
  }
  share_out(reads.size(), [&](std::size_t i) {
    request_->control.check();
    terrain.read_ahead(reads[i]);
  });
}

void Front::work(std::size_t job, std::size_t worker) {
  if (job == 0) return field_.reserve_pages(2 * visits_.size());
  std::unique_ptr<TileVisitor>& visitor = visitors_[worker];
  if (!visitor) visitor = std::make_unique<TileVisitor>(*space_, request_->direction, heuristic_);
  visitor->run(visits_[job - 1], job < visits_.size() ? &visits_[job] : nullptr);
}

void Front::conclude() {
  for (const Visit& visit : visits_) {
    for (int i = 0; i < 9; i += 2) __builtin_prefetch(&visit.passed_on[i]);
    fetch_news_around(*visit.tile);
  }
  for (const Visit& visit : visits_) {
    ++field_.counters.tile_visits;
    field_.counters.sweeps += visit.sweeps;
    for (int i = 0; i < 9; ++i) {
      if (visit.tile->around[i] != nullptr) tell(*visit.tile->around[i], visit.passed_on[i]);
    }
  }
  if (space_->has_fans()) free_rails_behind_front();
}

// No fan can gain where every cell costs less than the open set.
void Front::free_rails_behind_front() {
  for (const Visit& visit : visits_) with_rails_.emplace(visit.dearest, visit.tile);
  const auto ahead = with_rails_.lower_bound(first().least);
  for (const auto& [dearest, tile] : std::ranges::subrange(with_rails_.begin(), ahead))
    tile->rails.reset();
  with_rails_.erase(with_rails_.begin(), ahead);
}

}  // namespace switchback
