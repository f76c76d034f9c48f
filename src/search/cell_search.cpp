#include "switchback/search/cell_search.h"

#include "search/a_star.h"
#include "search/terminal_map.h"

namespace switchback {
namespace {

class RequestGuide : public PlainGuide {
 public:
  RequestGuide(const SearchSpace& space, const SearchRequest& request)
      : ground_(space.terrain()),
        heuristic_(space, request),
        targets_(request.until.targets),
        region_(&request.region) {}

  double estimate(Cell cell) { return heuristic_(cell, ground_.height(cell)); }
  [[nodiscard]] double exit_cost(Cell cell) const { return targets_.cost_at(cell); }
  [[nodiscard]] bool may_step(Cell /*from*/, Cell to) const {
    return region_->empty() || region_->contains(tile_of(to));
  }

 private:
  Ground ground_;
  Heuristic heuristic_;
  TerminalMap targets_;
  const TileSet* region_;
};

class RecordingGuide : public PlainGuide {
 public:
  RecordingGuide(const SearchSpace& space, Cell start, Cell goal, const ReplayOptions& options)
      : goal_(goal), ties_(options.ties), per_metre_(space.least_cost().per_metre()) {
    if (!options.heuristic) return;
    distance_ = {space.terrain().elevation(), goal, window_of(start).joined_with(window_of(goal)),
                 *options.heuristic};
  }

  [[nodiscard]] double estimate(Cell cell) const { return per_metre_ * distance_(cell); }
  [[nodiscard]] double exit_cost(Cell cell) const { return cell == goal_ ? 0 : infinity; }
  [[nodiscard]] double rank(double g) const {
    if (ties_ == TieRule::newest_first) return -static_cast<double>(events.size());
    return ties_ == TieRule::higher_g ? -g : g;
  }
  void opened(Cell cell, double g) {
    if (!finished_)
      record({cell, static_cast<float>(g), static_cast<float>(estimate(cell)), false});
  }
  void closed(Cell cell) {
    record({cell, 0, 0, true});
    finished_ = cell == goal_;
  }

  std::vector<SearchReplay::Event> events;

 private:
  void record(const SearchReplay::Event& event) {
    if (events.size() == events.capacity()) charge_.add(2 * events.size() * sizeof(event));
    events.push_back(event);
  }

  Cell goal_;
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
