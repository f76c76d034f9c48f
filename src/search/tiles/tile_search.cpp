#include "switchback/search/tile_search.h"

#include "search/tiles/finish_line.h"
#include "search/tiles/front.h"

namespace switchback {

CostField search_tiles(const SearchSpace& space, const SearchRequest& request) {
  Front front(space, request, Heuristic(space, request),
              request.until.targets.empty() ? Front::of_long_front : Front::of_short_front);
  FinishLine finish(request.until);
  const SearchCounters& counters = front.field().counters;
  double share_done = 0;
  while (!request.until.gives_up || !request.until.gives_up(counters.tiles_reached)) {
    front.choose_visits(finish.key());
    if (!Front::run_round({{&front}})) break;
    for (const Visit& visit : front.visits()) finish.after_visit(*visit.tile, front.field());

    const News& news = front.visits().front().news;
    const double covered = static_cast<double>(counters.tiles_reached) * tile_cells /
                           static_cast<double>(space.terrain().size().cells());
    const double travelled = news.key > news.least ? news.least / news.key : 0;
    const double spent = news.key / request.until.max_cost;
    share_done = std::max({share_done, covered, travelled * travelled, spent * spent});
    request.control.report(std::min(share_done, 1.0));
  }
  return std::move(front.field());
}

}  // namespace switchback
