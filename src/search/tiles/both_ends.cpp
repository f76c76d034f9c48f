// Two tile searches that meet. Their inclines add up to the same span everywhere, so once their
// least keys add up to that span more than the cheapest meeting, no cheaper one is left.

#include <map>
#include <ranges>

#include "base/parallel.h"
#include "search/tiles/front.h"
#include "switchback/search/tile_search.h"
#include "trails/trail_graph.h"

namespace switchback {
namespace {

/// The place that both fields reach at the least cost in all.
struct MeetingPlace {
  void consider(const SearchSpace& space, const TileState& tile, const CostField& other) {
    const CostPage* const theirs = other.page(tile.index);
    if (theirs == nullptr) return;
    const auto offer = [&](Place offered) {
      const double sum = tile.page.of(offered) + theirs->of(offered);
      if (sum < cost) *this = {offered, sum};
    };
    for_each_cell(tile.index.window(), [&](Cell cell) { offer({cell}); });
    for (int node = theirs->first_node; node < theirs->first_node + std::ssize(theirs->nodes);
         ++node)
      offer({space.trails()->cell_of(node), node});
  }

  Place place;
  double cost = infinity;
};

/// Of two paths that end at one place. Where steps cost nothing they may touch before that.
CellPath joined(CellPath there, const CellPath& back) {
  const auto name = [](Place place) {
    return std::tuple(place.cell.col, place.cell.row, place.node);
  };
  std::map<std::tuple<int, int, int>, std::size_t> index_in_back;
  for (std::size_t i = 0; i < back.cells.size(); ++i) index_in_back.emplace(name(back.place(i)), i);
  std::size_t shared = 0;
  while (!index_in_back.contains(name(there.place(shared)))) ++shared;
  const std::size_t rest = index_in_back[name(there.place(shared))];
  there.cells.resize(shared + 1);
  there.nodes.resize(shared + 1);
  there.cells.append_range(back.cells | std::views::take(rest) | std::views::reverse);
  there.nodes.append_range(back.nodes | std::views::take(rest) | std::views::reverse);
  there.cost += back.cost;
  return there;
}

}  // namespace

CellPath search_from_both_ends(const SearchSpace& space, const SearchRequest& request) {
  SearchRequest reverse = request;
  std::swap(reverse.seeds, reverse.until.targets);
  reverse.direction = opposite(request.direction);
  const Incline ahead(space, request);
  Front there(space, request, Heuristic(ahead), Front::of_long_front);
  Front back(space, reverse, Heuristic(ahead.reversed()), Front::of_long_front);
  MeetingPlace meeting;
  const auto counters = [&] {
    return SearchCounters(there.field().counters) += back.field().counters;
  };
  double share_done = 0;
  while (!request.until.gives_up || !request.until.gives_up(counters().tiles_reached)) {
    const News own = there.first();
    const News other = back.first();
    const double keys = std::min(meeting.cost, request.until.max_cost) + ahead.span();
    if (own.key + other.key == infinity || own.key + other.key > keys) break;
    there.choose_visits(std::max(own.key, keys - other.key));
    back.choose_visits(std::max(other.key, keys - own.key));
    Front::run_round({{&there, &back}});
    for (const Visit& visit : there.visits()) meeting.consider(space, *visit.tile, back.field());
    for (const Visit& visit : back.visits()) meeting.consider(space, *visit.tile, there.field());

    const double least_cost = own.key + other.key - ahead.span();
    const double travelled = least_cost > 0 ? (own.least + other.least) / least_cost : 0;
    share_done = std::clamp(travelled * travelled, share_done, 1.0);
    request.control.report(share_done);
  }
  CellPath path;
  if (meeting.cost < infinity) {
    std::array<CellPath, 2> halves;
    share_out(2, [&](std::size_t i) {
      halves.at(i) = trace_path(space, (i == 0 ? there : back).field(),
                                {{meeting.place.cell, 0, meeting.place.node}}, request.control);
    });
    if (halves[0].found() && halves[1].found()) path = joined(std::move(halves[0]), halves[1]);
  }
  path.counters = counters();
  return path;
}

}  // namespace switchback
