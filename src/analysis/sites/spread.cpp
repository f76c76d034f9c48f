#include "analysis/sites/spread.h"

#include <utility>

#include "analysis/cheapest_ways.h"
#include "route/grid_search.h"
#include "route/trails/itinerary.h"
#include "switchback/route/stops.h"

namespace switchback {
namespace {

/// Points that are close may need no place of the graph between them.
Itinerary direct_way(const SearchSpace& space, const End& from, const End& to) {
  const GridPoint start = from.source->point();
  const GridPoint goal = to.source->point();
  if (!from.source->is_point || !to.source->is_point || grid_length(goal - start) > 10) return {};
  if (snapped(start) == snapped(goal)) return {{{{start}}}, 0};
  Itinerary by_trail = along_one_link(space, from.by_trail, to.by_trail);
  if (!space.free_traveller() || space.terrain().trails().stay_on) return by_trail;
  const double straight = Pricer(space.terrain(), space.traveller()).leg_cost(start, goal);
  if (!(straight < by_trail.cost)) return by_trail;
  Itinerary across{{}, straight};
  across.add(std::array{start, goal}, true);
  return across;
}

}  // namespace

double least_share_of_estimate(const SearchSpace& space) {
  if (!space.free_traveller()) return 1;
  if (space.has_fans()) return 0.8;
  return needs_wide_moves(space.real_traveller(), space.terrain().rules()) ? 0.5 : 0.9;
}

SearchSpace opened_by(const SearchSpace& space, std::span<const Source> sources) {
  std::vector<Stop> points;
  for (const Source& source : sources) {
    if (source.is_point) points.push_back({source.point()});
  }
  std::vector<std::string> notes;
  const Terrain terrain = terrain_for(space.terrain(), points, notes);
  return terrain.rules() == space.terrain().rules() ? space : space.on(terrain);
}

std::vector<Stop> stops_at(std::span<const Source> sources) {
  std::vector<Stop> stops;
  stops.reserve(sources.size());
  for (const Source& source : sources) stops.push_back({source.point(), source.name});
  return stops;
}

End::End(const SearchSpace& space, const Source& source, Direction direction) : source(&source) {
  if (source.is_point && space.trails())
    by_trail = approaches(space, source.point(), direction, space.free_traveller().has_value());
  terminals = !source.is_point ? terminals_in(space, source.cells)
              : space.trails() ? terminals_of(by_trail)
                               : terminals_for(space, source.point(), direction);
}

Destinations::Destinations(const SearchSpace& space, const std::vector<Source>& sources,
                           Direction direction)
    : direction(direction), groups{{{space}, {opened_by(space, sources)}}} {
  Ground ground(space.terrain());
  for (const Source& source : sources) {
    is_at_sea.push_back(source.is_point && is_sea(ground.obstacle(source.cells.front())));
    Group& group = groups.at(is_at_sea.back() ? 1 : 0);
    group.members.push_back(ends.size());
    for (const Terminal& at : ends.emplace_back(group.space, source, opposite(direction)).terminals)
      group.by_tile[tile_of(at.cell)].emplace_back(group.members.back(), at);
  }
}

bool Destinations::is_shut_off(std::size_t end, const std::vector<Terminal>& seeds,
                               std::int64_t most_tiles, const Control& control) const {
  std::unique_lock lock(mutex_);
  Pocket known = pockets_[end];
  lock.unlock();
  if (!known.ground && known.tiles_tried < most_tiles) {
    auto ground = pocket_around(groups.at(is_at_sea[end] ? 1 : 0).space, ends[end].terminals,
                                opposite(direction), most_tiles, control);
    known = {most_tiles, ground ? std::make_shared<const CostField>(std::move(*ground)) : nullptr};
    lock.lock();
    pockets_[end] = known;
  }
  return known.ground && known.ground->least_at(seeds) == infinity;
}

/// One search, which serves one group of destinations.
class Spread::Search {
 public:
  Search(SearchSpace space, const Destinations& all, const Source& source, Control control)
      : space_(std::move(space)),
        all_(&all),
        own_(space_, source, all.direction),
        field_({}, all.direction),
        control_(std::move(control)) {}

  /// Returns all that are in reach, and perhaps a few more than its count.
  std::vector<Reached> run(const Destinations::Group& group, const Reach& reach,
                           std::span<const Source* const> company) {
    std::vector<End> starts{own_};
    for (const Source* other : company) starts.emplace_back(space_, *other, all_->direction);
    std::vector<Reached> found;
    std::vector<std::size_t> position(all_->ends.size());  // In `found`, from 1.
    std::size_t wanted = 0;
    const auto offer = [&](std::size_t end, double cost) {
      if (cost == infinity || cost > reach.max_cost) return;
      if (position[end] == 0) {
        found.push_back({end, infinity});
        position[end] = found.size();
      }
      double& least = found[position[end] - 1].cost;
      least = std::clamp(cost, 0.0, least);
    };
    for (const std::size_t end : group.members) {
      if (!reach.wants(end)) continue;
      ++wanted;
      for (const End& start : starts) offer(end, direct(space_, start, all_->ends[end]).cost);
    }
    if (wanted == 0 || reach.count == 0) return {};
    SearchRequest request = request_between({}, {}, control_);
    for (const End& start : starts) request.seeds.append_range(start.terminals);
    // One end that cannot be reached would have the search cover all the ground.
    std::int64_t next_check = space_.terrain().rules() == group.space.terrain().rules() ? 128 : -1;
    std::size_t shut_off = 0;
    const auto count_shut_off = [&](std::int64_t tiles) {
      const std::int64_t tiles_each = std::min<std::int64_t>(
          1024, tiles / (8 * std::max<std::int64_t>(
                                 1, static_cast<std::int64_t>(wanted - found.size()))));
      return tiles_each < 4
                 ? 0
                 : std::ranges::count_if(
                       group.members,
                       [&](std::size_t end) {
                         return position[end] == 0 && reach.wants(end) &&
                                all_->is_shut_off(end, request.seeds, tiles_each, control_);
                       });
    };
    const auto look_at = [&](TileIndex tile, const CostField& field) {
      const bool checks = next_check > 0 && field.counters.tiles_reached >= next_check;
      if (checks) shut_off = count_shut_off(std::exchange(next_check, 2 * next_check));
      if (const auto here = group.by_tile.find(tile); here != group.by_tile.end()) {
        const CostPage& page = *field.page(tile);
        for (const auto& [end, at] : here->second) {
          if (reach.wants(end)) offer(end, page.of(at.place()) + at.cost);
        }
      } else if (!checks) {
        return infinity;
      }
      const std::size_t needed = std::min(wanted - shut_off, reach.count);
      return needed == 0 ? 0 : found.size() < needed ? infinity : nth_cost(found, needed);
    };
    request.direction = all_->direction;
    request.until.max_cost = reach.max_cost;
    request.until.needed_up_to = look_at;
    field_ = search_tiles(space_, request);
    return found;
  }

  double time_to(const End& end) {
    const SearchSpace& plain =
        plain_ ? *plain_ : plain_.emplace(space_.on(space_.terrain().without_penalties()));
    const End near(plain, *own_.source, all_->direction);
    const End far(plain, *end.source, opposite(all_->direction));
    if (goes_direct(end)) return direct(plain, near, far).cost;
    const CellPath path = ways().path_to(cheapest(end));
    double time = TerminalMap(near.terminals).cost_at(path.place(0)) +
                  TerminalMap(far.terminals).cost_at(path.place(path.cells.size() - 1));
    for (const double step : added_along(space_, field_, plain, path)) time += step;
    return time;
  }

  Plan plan_to(const End& end) {
    const bool is_free = space_.free_traveller().has_value();
    const bool needs_path = !is_free || !own_.source->is_point || !end.source->is_point;
    const bool has_path = needs_path && field_.least_at(end.terminals) < infinity;
    const CellPath path = has_path ? ways().path_to(cheapest(end)) : CellPath{};
    const auto stop_at = [&](const Source& source, std::size_t index) {
      return Stop{source.is_point ? source.point() : space_.point_of(path.place(index)),
                  source.name};
    };
    std::vector<Stop> stops{stop_at(*own_.source, 0), stop_at(*end.source, path.cells.size() - 1)};
    if (all_->direction == Direction::toward_seeds) std::ranges::reverse(stops);
    Plan plan = is_free ? Planner(space_.terrain(), {space_.real_traveller()}).plan(stops, control_)
                        : plan_along(space_, path, all_->direction, stops[0], stops[1]);
    plan.from = stops[0].name;
    plan.to = stops[1].name;
    plan.failure.reached.reset();
    return plan;
  }

  void count(const std::vector<const End*>& ends, RouteCounts& counts) {
    std::vector<WayTree::Tip> tips;
    for (const End* end : ends) {
      if (goes_direct(*end)) {
        counts.add({direct(space_, own_, *end).line()});
      } else {
        const Place place = cheapest(*end).place();
        tips.push_back({place, approach(*end, place)});
      }
    }
    ways().count(tips, [this](Place seed) { return approach(own_, seed); }, counts);
  }

 private:
  static double nth_cost(std::vector<Reached> found, std::size_t count) {
    const auto nth = found.begin() + static_cast<std::ptrdiff_t>(count) - 1;
    std::ranges::nth_element(found, nth, {}, &Reached::cost);
    return nth->cost;
  }
  [[nodiscard]] Itinerary direct(const SearchSpace& space, const End& near, const End& far) const {
    return all_->direction == Direction::from_seeds ? direct_way(space, near, far)
                                                    : direct_way(space, far, near);
  }
  [[nodiscard]] bool goes_direct(const End& end) const {
    return direct(space_, own_, end).cost <= field_.least_at(end.terminals);
  }
  [[nodiscard]] Terminal cheapest(const End& end) const {
    return std::ranges::min(end.terminals, {},
                            [this](const Terminal& at) { return field_.of(at.place()) + at.cost; });
  }
  /// The line between an end and one of its terminals.
  [[nodiscard]] Polyline approach(const End& end, Place place) const {
    if (end.source->is_point && space_.free_traveller() && !space_.trails())
      return {end.source->point(), space_.point_of(place)};
    return itinerary_of(space_, {{place.cell}, 0, {}, {place.node}}, Direction::from_seeds,
                        end.by_trail)
        .line();
  }
  WayTree& ways() { return ways_ ? *ways_ : ways_.emplace(space_, field_, control_); }

  SearchSpace space_;
  const Destinations* all_;
  End own_;
  CostField field_;
  Control control_;
  std::optional<SearchSpace> plain_;
  std::optional<WayTree> ways_;
};

Spread::Spread(const Destinations& destinations, const Source& source, const Reach& reach,
               const Control& control, std::span<const Source* const> company)
    : destinations_(&destinations) {
  for (std::size_t i = 0; i < searches_.size(); ++i) {
    const Destinations::Group& group = destinations.groups.at(i);
    if (group.members.empty()) continue;
    searches_.at(i) = std::make_unique<Search>(opened_by(group.space, {&source, 1}), destinations,
                                               source, control);
    arrivals_.append_range(searches_.at(i)->run(group, reach, company));
  }
  if (arrivals_.size() > reach.count) {
    std::ranges::sort(arrivals_, {}, [](Reached one) { return std::pair(one.cost, one.end); });
    arrivals_.resize(reach.count);
  }
  std::ranges::sort(arrivals_, {}, &Reached::end);
}

Spread::~Spread() = default;

Trip Spread::trip_to(Reached arrival, bool with_time, bool with_route) {
  Search& search = *searches_.at(destinations_->is_at_sea[arrival.end] ? 1 : 0);
  const End& end = destinations_->ends[arrival.end];
  Trip trip{arrival.cost, with_time ? search.time_to(end) : arrival.cost};
  if (!with_route) return trip;
  trip.plan = search.plan_to(end);
  if (!destinations_->groups[0].space.free_traveller()) return trip;
  if (!trip.plan.route) return {};
  trip.cost = trip.plan.route->total.cost;
  trip.time = trip.cost - trip.plan.route->total.penalty;
  return trip;
}

void Spread::count(RouteCounts& counts) {
  std::array<std::vector<const End*>, 2> ends;
  for (const Reached& arrival : arrivals_)
    ends.at(destinations_->is_at_sea[arrival.end] ? 1 : 0)
        .push_back(&destinations_->ends[arrival.end]);
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (!ends.at(i).empty()) searches_.at(i)->count(ends.at(i), counts);
  }
}

}  // namespace switchback
