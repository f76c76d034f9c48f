#include "switchback/search/cell_search.h"

#include "search/a_star.h"
#include "search/terminal_map.h"

namespace switchback {
namespace {

class RequestGuide : public PlainGuide {
 public:
  RequestGuide(const SearchSpace& space, const SearchRequest& request)
      : space_(&space),
        ground_(space.terrain()),
        heuristic_(space, request),
        targets_(request.until.targets),
        region_(region_of(request)) {}

  double estimate(Place place) {
    return heuristic_(space_->point_of(place), ground_.height(place.cell));
  }
  [[nodiscard]] double exit_cost(Place place) const { return targets_.cost_at(place); }
  [[nodiscard]] bool may_step(Place /*from*/, Place to) const {
    return region_.empty() || region_.contains(tile_of(to.cell));
  }

 private:
  const SearchSpace* space_;
  Ground ground_;
  Heuristic heuristic_;
  TerminalMap targets_;
  TileSet region_;
};

class RecordingGuide : public PlainGuide {
 public:
  RecordingGuide(const SearchSpace& space, Cell start, Cell goal, const ReplayOptions& options)
      : goal_{goal}, ties_(options.ties), per_metre_(space.least_cost().per_metre()) {
    if (!options.heuristic) return;
    distance_ = {space.terrain().elevation(), goal, window_of(start).joined_with(window_of(goal)),
                 *options.heuristic};
  }

  [[nodiscard]] double estimate(Place place) const {
    return per_metre_ * distance_(centre_of(place.cell));
  }
  [[nodiscard]] double exit_cost(Place place) const { return place == goal_ ? 0 : infinity; }
  [[nodiscard]] double rank(double g) const {
    if (ties_ == TieRule::newest_first) return -static_cast<double>(events.size());
    return ties_ == TieRule::higher_g ? -g : g;
  }
  void opened(Place place, double g) {
    if (!finished_ && !place.is_node())
      record({place.cell, static_cast<float>(g), static_cast<float>(estimate(place)), false});
  }
  void closed(Place place) {
    if (!place.is_node()) record({place.cell, 0, 0, true});
    finished_ = place == goal_;
  }

  std::vector<SearchReplay::Event> events;

 private:
  void record(const SearchReplay::Event& event) {
    if (events.size() == events.capacity()) charge_.add(2 * events.size() * sizeof(event));
    events.push_back(event);
  }

  Place goal_;
  TieRule ties_;
  double per_metre_;
  DistanceBound distance_;
  bool finished_ = false;
  MemoryCharge charge_;
};

}  // namespace

CellPath search_cells(const SearchSpace& space, const SearchRequest& request) {
  RequestGuide guide(space, request);
  return a_star(space, request.seeds, request.direction, guide, request.control);
}

bool can_overestimate(const ReplayOptions& options, const MoveSet& moves) {
  return options.heuristic && *options.heuristic > norm_for(moves);
}

SearchReplay record_search(const SearchSpace& space, Cell start, Cell goal,
                           const ReplayOptions& options, const Control& control) {
  RecordingGuide guide(space, start, goal, options);
  CellPath path = a_star(space, {{start}}, Direction::from_seeds, guide, control);
  return {std::move(guide.events), std::move(path)};
}

}  // namespace switchback
