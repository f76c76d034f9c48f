#include "search/tiles/front.h"

#include <cassert>
#include <ranges>
#include <utility>

#include "base/parallel.h"
#include "trails/trail_graph.h"

namespace switchback {
namespace {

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
    TileState& tile = state_of(tile_of(seed.cell), seed.cost);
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

TileState& Front::state_of(TileIndex index, double base) {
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

void Front::link(TileState& tile) {
  tile.linked = true;
  for (int i = 0; i < 9; ++i) {
    const TileIndex index{tile.index.col + i % 3 - 1, tile.index.row + i / 3 - 1};
    const bool allowed = space_->terrain().size().contains(index.origin()) &&
                         (request_->region.empty() || request_->region.contains(index));
    if (allowed && index != tile.index) tile.around[i] = &state_of(index, tile.news.least);
  }
}

void Front::tell(TileState& tile, const News& news) {
  assert(news.key >= news.least && news.least >= 0);  // No cost or estimate is negative or NaN.
  if (news.key == infinity) return;
  if (tile.news.key == infinity) open_.push_back(&tile);
  tile.news |= news;
}

News Front::first() const {
  News first;
  for (const TileState* tile : open_) first |= tile->news;
  return first;
}

// The highest key that this round may take. The back of the open set waits, since a faster way
// may yet lower it, and with a target it may never be needed.
double Front::front_key() {
  constexpr double widest_key_ratio = 2;
  constexpr std::size_t most_sampled = 48;
  keys_.resize(open_.size());
  double least = infinity;
  for (std::size_t i = 0; i < open_.size(); ++i)
    least = std::min(least, keys_[i] = open_[i]->news.key);
  const double allowed = std::min(std::max(least, least * widest_key_ratio), last_key_);
  std::array<double, most_sampled> sample{};
  const std::size_t count = std::min(keys_.size(), most_sampled);
  for (std::size_t i = 0; i < count; ++i) sample[i] = keys_[i * keys_.size() / count];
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
    count += keys_[i] <= key ? 1 : 0;
  }
  for (const std::size_t i : std::span(early_).first(count) | std::views::reverse) {
    TileState* const tile = open_[i];
    if (!tile->linked) link(*tile);
    if (!is_local_best(*tile)) continue;
    chosen_.push_back(tile);
    open_[i] = open_.back();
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
      if (reads.size() >= wanted || tile->news.key > last_key_) break;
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
  if (job == 0) return field_.tidy_pages(2 * visits_.size());
  std::unique_ptr<TileVisitor>& visitor = visitors_[worker];
  if (!visitor) visitor = std::make_unique<TileVisitor>(*space_, request_->direction, heuristic_);
  visitor->run(visits_[job - 1], job < visits_.size() ? visits_[job].tile : nullptr);
}

void Front::conclude() {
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
