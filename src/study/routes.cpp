// A study's routes and measured lines.

#include <fmt/format.h>

#include <utility>

#include "study/settings.h"
#include "switchback/analysis/alternatives.h"
#include "switchback/gis/deviation.h"
#include "switchback/route/recording.h"
#include "switchback/route/stops.h"
#include "switchback/study/commands.h"
#include "switchback/text/quantities.h"

namespace switchback {
namespace {

bool has_any(const Options& options, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return options.has(name); });
}

std::size_t bytes_of(const std::vector<Plan>& plans) {
  std::size_t bytes = plans.size() * sizeof(Plan);
  for (const Plan& plan : plans) bytes += plan.route ? plan.route->bytes() : 0;
  return bytes;
}

void require_both_ends(const Options& options, const std::vector<Stop>& stops) {
  if (const auto path = options.text("points")) {
    if (stops.size() < 2)
      throw InputError(fmt::format("{}: a route needs two points or more", *path));
  } else if (!options.has("from") ||
             !(has_any(options, {"to", "to_nearest"}) ||
               ((options.is_on("round_trip") || options.is_on("best_order")) &&
                options.has("via")))) {
    throw OptionError(
        "give `from` and `to`, or `points`, or `pairs`; the info command suggests two stops");
  }
}

void check_error_options(const Options& options) {
  if (options.has("part") && !has_any(options, {"pairs", "dem_error"}))
    throw OptionError("`part` shares out `pairs` or the runs of `dem_error`");
  for (const char* option : {"error_range", "runs", "seed"}) {
    if (options.has(option) && !options.has("dem_error"))
      throw OptionError(fmt::format("`{}` has no effect without `dem_error`", option));
  }
  if (options.has("dem_error") && has_any(options, {"pairs", "alternatives"}))
    throw OptionError("`dem_error` is for one route; leave out `pairs` and `alternatives`");
}

std::optional<DemError> dem_error_in(const Options& options, const Terrain& terrain) {
  const std::optional<double> deviation = options.parsed("dem_error", parse_distance);
  if (!deviation) return std::nullopt;
  const double cell = terrain.geography().metric_at(terrain.size().centre()).cell_size();
  return DemError{
      *deviation, options.parsed("error_range", parse_distance).value_or(10 * cell),
      static_cast<std::uint32_t>(parse_count(options.text("seed", command_named("route").options),
                                             "`seed`", 0, 2'000'000'000))};
}

std::optional<KnownLine> known_line(const Study& study, const Options& options,
                                    RouteResult& result) {
  const std::optional<std::string> path = options.text("against");
  if (!path) return std::nullopt;
  for (const Track& track : study.places().tracks(*path, &result.notes))
    result.known_lines.append_range(track.lines);
  KnownLine known(study.terrain().elevation(), result.known_lines);
  if (!known.has_two_ends())
    result.notes.push_back(fmt::format(
        "{}: is not one line between two places, so there is no path deviation index", *path));
  return known;
}

}  // namespace

Plan Study::plan(std::vector<Stop> stops, const Control& control) const {
  Plan plan =
      resources_.run([&] { return Planner(terrain_, options_).plan(std::move(stops), control); });
  respell(plan);
  return plan;
}

Planner Study::planner_for(const Options& options) const {
  options.check(command_named("route").options);
  check_error_options(options);
  RouteOptions chosen = options_;
  if (const auto search = options.text("search"))
    chosen.search = parse_choice(*search, "`search`", search_kinds);
  return Planner(terrain_, chosen);
}

RouteResult Study::route(const Options& options, const Control& control) const {
  if (options.has("pairs")) {
    RouteResult all;
    MemoryCharge charge;
    route_pairs(
        options,
        [&](RouteResult&& some, bool /*is_last*/) {
          charge.add(bytes_of(some.plans));
          std::ranges::move(some.plans, std::back_inserter(all.plans));
          std::ranges::move(some.notes, std::back_inserter(all.notes));
        },
        control);
    return all;
  }
  RouteResult result = resources_.run([&] {
    const int count = alternatives_in(options);
    const double ordering = options.is_on("best_order") ? 0.8 : 0;
    const std::optional<DemError> error = dem_error_in(options, terrain_);
    const int runs =
        parse_count(options.text("runs", command_named("route").options), "`runs`", 1, 100'000);
    const double first_share = 1.0 / (count + (error ? runs : 0));
    const Control first = control.part(0, first_share);
    const Planner planner = planner_for(options);
    RouteResult found;
    if (options.has("to_nearest") && (!options.has("from") || options.has("to") ||
                                      (options.has("points") && !options.is_on("best_order"))))
      throw OptionError("`to_nearest` takes a `from`, and no `to` or `points`");
    const std::vector<Stop> list =
        stops(options, &found.notes, ordering > 0 ? first.part(0, ordering) : first.silent());
    require_both_ends(options, list);
    Plan& plan = found.plans.emplace_back(planner.plan(list, first.part(ordering, 1)));
    if (plan.name.empty() && options.has("to_nearest") && !list.back().name.empty())
      plan.name = "To " + list.back().name;
    std::optional<Route>& best = found.plans.front().route;
    if (best && error) {
      const Control rest = control.part(first_share, 1);
      best->spread =
          found.uncertainty
              .emplace(plan_with_error(planner, list, *error, runs, rest, share_in(options)))
              .spread();
    }
    if (!best || !options.has("alternatives")) return found;
    found.plans = find_alternatives(planner, std::move(*best), count, control);
    if (std::ssize(found.plans) < count) {
      found.notes.push_back(fmt::format("only {} of the {} routes asked for differ enough",
                                        found.plans.size(), count));
    }
    return found;
  });
  respell(result.notes);
  for (Plan& plan : result.plans) respell(plan);
  return result;
}

void Study::route_pairs(const Options& options, const TakePlans& take,
                        const Control& control) const {
  constexpr std::size_t held_bytes = 8 << 20;
  if (has_any(options,
              {"from", "via", "to", "points", "to_nearest", "alternatives", "start_cost"}) ||
      options.is_on("best_order")) {
    throw OptionError(
        "`pairs` gives all the stops; leave out `from`, `via`, `to`, `points`, "
        "`to_nearest`, `start_cost`, `best_order` and `alternatives`");
  }
  const std::optional<std::string> path = options.text("pairs");
  if (!path) throw OptionError("give the pairs with `pairs` FILE");
  resources_.run([&] {
    const Planner planner = planner_for(options);
    RouteResult held;
    const std::vector<Journey> all =
        concerning("pairs", [&] { return places_->journeys(*path, &held.notes); });
    const MemoryCharge charge(all.size() * (sizeof(Journey) + 3 * sizeof(Stop)));
    const JobShare share = share_in(options);
    const auto journeys = std::span(all).subspan(share.begin(all.size()), share.size(all.size()));
    respell(held.notes);
    if (journeys.empty()) return take(std::move(held), true);
    const auto share_of = [&](std::size_t done) {
      return static_cast<double>(done) / static_cast<double>(journeys.size());
    };
    for (std::size_t done = 0, count = 32; done < journeys.size();) {
      std::vector<std::vector<Stop>> lists;
      for (const Journey& journey :
           journeys.subspan(done, std::min(count, journeys.size() - done))) {
        lists.push_back(journey.stops);
        if (options.is_on("round_trip")) lists.back().push_back(journey.stops.front());
      }
      std::vector<Plan> plans =
          planner.plan_each(lists, control.part(share_of(done), share_of(done + lists.size())));
      count = std::clamp<std::size_t>(plans.size() * held_bytes / bytes_of(plans), 32, 1024);
      for (Plan& plan : plans) {
        if (const std::string& name = journeys[done++].name; !name.empty()) plan.name = name;
        respell(held.plans.emplace_back(std::move(plan)));
      }
      if (done == journeys.size() || bytes_of(held.plans) > held_bytes)
        take(std::exchange(held, {}), done == journeys.size());
    }
  });
}

RouteResult Study::measure(const Options& options, const Control& control) const {
  const OptionTable& table = command_named("measure").options;
  options.check(table);
  const std::optional<std::string> path = options.text("track");
  if (!path) throw OptionError("give the line to price with `track` FILE");
  const std::optional<bool> clean =
      parse_choice(options.text("clean", table), "`clean`", cleanings);
  if (options.has("buffer") && !options.has("against"))
    throw OptionError("`buffer` has no effect without `against`");
  const double buffer = parse_distance(options.text("buffer", table), "`buffer`");
  return resources_.run([&] {
    RouteResult result;
    const std::optional<KnownLine> known =
        concerning("against", [&] { return known_line(*this, options, result); });
    const std::vector<Track> tracks =
        concerning("track", [&] { return places_->tracks(*path, &result.notes); });
    for (const Track& track : tracks) {
      control.report(static_cast<double>(result.plans.size()) / static_cast<double>(tracks.size()));
      std::vector<std::string> notes;
      const Terrain opened = terrain_for(
          terrain_, {{track.lines.front().front()}, {track.lines.back().back()}}, notes);
      Route route =
          (clean ? *clean : is_recording(opened, track))
              ? measure_recording(opened, options_.traveller, track)
              : switchback::measure(opened, options_.traveller, track.lines, options_.corners);
      route.notes.insert(route.notes.begin(), notes.begin(), notes.end());
      if (known && route.deviation.emplace(known->deviation_of(route, buffer)).has_other_ends)
        route.notes.emplace_back(
            "the two lines do not join the same places, so the path deviation says little");
      respell(result.plans.emplace_back(Plan{std::move(route), {}, track.name}));
    }
    respell(result.notes);
    return result;
  });
}

}  // namespace switchback
