#include "switchback/analysis/regions.h"

#include "route/grid_search.h"
#include "route/trails/itinerary.h"
#include "switchback/search/tile_search.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

bool encloses(const Outline& shape, GridPoint point) {
  const std::vector<double> edges =
      shape.is_area ? crossings_of_row(shape.lines, point.row) : std::vector<double>{};
  return (std::ranges::lower_bound(edges, point.col) - edges.begin()) % 2 == 1;
}

/// Where a line that ends by a feature should end on it: where it first meets it, or else at the
/// point nearest to its end.
GridPoint end_on(const Source& feature, const Polyline& line, const Metric& metric) {
  constexpr std::size_t last_legs = 32;
  GridPoint best = line.back();
  // The metres still to go from the line's end; below 0 for a point that the line passes.
  double least = infinity;
  const auto consider = [&](GridPoint point, double metres) {
    if (metres < least) std::tie(least, best) = std::pair(metres, point);
  };
  for (const Outline& shape : feature.outline) {
    if (encloses(shape, line.front())) return line.front();
    for (const Polyline& drawn : shape.lines) {
      for (std::size_t i = 0; i < drawn.size(); ++i) {
        const Segment edge{drawn[std::max<std::size_t>(i, 1) - 1], drawn[i]};
        if (edge.distance(line.back()) > 3) continue;
        consider(edge.at(edge.nearest_share(line.back(), metric)),
                 edge.distance(line.back(), metric));
        for (std::size_t j = line.size() - std::min(line.size() - 1, last_legs); j < line.size();
             ++j) {
          if (const auto shares = crossing({line[j - 1], line[j]}, edge))
            consider(edge.at(shares->second),
                     -metric.length(edge.at(shares->second) - line.back()));
        }
      }
    }
  }
  return best;
}

/// Terminals, each with the source that it belongs to.
struct Ends {
  std::vector<Terminal> terminals;
  std::vector<const Source*> sources;

  void add(const Source& source, const std::vector<Terminal>& own) {
    terminals.append_range(own);
    sources.resize(terminals.size(), &source);
  }
  [[nodiscard]] const Source& cheapest_at(Place place) const {
    const auto best = std::ranges::min_element(terminals, {}, [&](const Terminal& one) {
      return one.place() == place ? one.cost : infinity;
    });
    return *sources[best - terminals.begin()];
  }
};

// Each leg's search starts from the costs that the last one reached, unless a single point lies
// between them. The places are then read off from the goal backward.
class Chooser {
 public:
  Chooser(const SearchSpace& space, const std::vector<StopChoices>& stops, bool is_exact,
          Control control)
      : space_(&space),
        stops_(&stops),
        is_exact_(is_exact),
        control_(std::move(control)),
        ground_(space.terrain()) {
    for (const StopChoices& choices : stops) chosen_.push_back(any_open(choices));
  }

  std::vector<Stop> choose() {
    for (std::size_t first = 0, last = 1; last < stops_->size(); first = last++) {
      while (last + 1 < stops_->size() && !is_one_point((*stops_)[last])) ++last;
      if (last > first + 1 || !is_one_point((*stops_)[first]) || !is_one_point((*stops_)[last]))
        choose_between(first, last);
    }
    return std::move(chosen_);
  }

 private:
  Stop any_open(const StopChoices& choices) {
    for (const Source& source : choices) {
      if (source.is_point) return {source.point(), source.name};
      for (const Cell cell : source.cells) {
        if (!ground_.blocked(cell)) return {centre_of(cell), source.name};
      }
    }
    return {choices.front().point(), choices.front().name};
  }

  [[nodiscard]] Ends ends_of(const StopChoices& choices, Direction direction) const {
    Ends ends;
    for (const Source& source : choices) ends.add(source, source.seeds(*space_, direction));
    return ends;
  }

  [[nodiscard]] Ends onward_from(const StopChoices& choices, const CostField& so_far) const {
    Ends ends;
    for (const Source& source : choices) {
      const double to_point =
          source.is_point ? so_far.least_at(source.seeds(*space_, Direction::toward_seeds)) : 0;
      std::vector<Terminal> own = source.seeds(*space_, Direction::from_seeds);
      for (Terminal& terminal : own)
        terminal.cost += source.is_point ? to_point : so_far.of(terminal.place());
      std::erase_if(own, [](const Terminal& terminal) { return terminal.cost == infinity; });
      ends.add(source, own);
    }
    return ends;
  }

  void choose_between(std::size_t first, std::size_t last) {
    std::vector<Ends> starts{ends_of((*stops_)[first], Direction::from_seeds)};
    std::vector<CostField> fields;
    Ends goals;
    for (std::size_t stop = first + 1; stop <= last; ++stop) {
      goals = ends_of((*stops_)[stop], Direction::toward_seeds);
      SearchRequest request = request_between(starts.back().terminals, goals.terminals, control_);
      request.until.all_targets = stop < last;
      fields.push_back(search_unless_hopeless(*space_, request));
      if (stop < last) starts.push_back(onward_from((*stops_)[stop], fields.back()));
    }
    for (std::size_t stop = last; stop > first; --stop) {
      const CellPath path =
          trace_path(*space_, fields[stop - first - 1], goals.terminals, control_);
      if (!path.found()) return;
      const Source& goal = goals.cheapest_at(path.place(path.cells.size() - 1));
      const Source& start = starts[stop - first - 1].cheapest_at(path.place(0));
      Polyline line = itinerary_of(*space_, path, Direction::from_seeds).line();
      if (start.is_point) line.insert(line.begin(), start.point());
      if (goal.is_point) line.push_back(goal.point());
      chosen_[stop] = stop_on(goal, line);
      std::ranges::reverse(line);
      if (stop == first + 1) chosen_[first] = stop_on(start, line);
      goals = {};
      goals.add(start, start.is_point ? start.seeds(*space_, Direction::toward_seeds)
                                      : std::vector<Terminal>{{path.cells[0], 0, path.nodes[0]}});
    }
  }

  Stop stop_on(const Source& source, const Polyline& line) {
    if (source.is_point || !is_exact_) return {line.back(), source.name};
    const GridPoint end = end_on(source, line, ground_.metric().at(line.back()));
    const bool is_usable = ground_.terrain().size().contains(end) &&
                           (!ground_.blocked(cell_at(end)) || end == line.front());
    return {is_usable ? end : line.back(), source.name};
  }

  const SearchSpace* space_;
  const std::vector<StopChoices>* stops_;
  bool is_exact_;
  Control control_;
  Ground ground_;
  std::vector<Stop> chosen_;
};

}  // namespace

std::vector<Stop> choose_stops(const SearchSpace& space, const std::vector<StopChoices>& stops,
                               bool is_exact, const Control& control) {
  return Chooser(space, stops, is_exact, control).choose();
}

}  // namespace switchback
