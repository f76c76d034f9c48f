// route, measure and info.

#include <fmt/format.h>

#include "common/process.h"
#include "switchback/commands.h"

namespace switchback::app {
namespace {

std::vector<OutputFile> reserve_route_files(const Arguments& a, const Setup& setup) {
  std::vector<OutputFile> files = setup.reserve(a.outputs);
  for (const OutputFile& file : files) check_format(file, setup.georeference(), {Content::routes});
  return files;
}

void print_summary(const Setup& setup, const std::vector<Plan>& plans) {
  constexpr std::size_t most_listed = 20;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const std::optional<Route>& route = plans[i].route;
    const std::string name = plans[i].name.empty() ? fmt::format("Route {}", i + 1) : plans[i].name;
    if (route && (plans.size() == 1 || route->stops.empty())) {
      if (plans.size() > 1 || (!plans[i].name.empty() && !route->comparison))
        print_message(name + "\n");
      print_message(summarize(*route, setup.georeference()));
    } else if (i >= most_listed) {
      continue;
    } else if (route && route->comparison && i > 0) {
      print_message(fmt::format("{}: {}; {:+.1f}%, {:.0f}% shared with the best\n", name,
                                headline(*route), route->comparison->extra_cost * 100,
                                route->comparison->shared * 100));
    } else {
      print_message(
          fmt::format("{}: {}\n", name, route ? headline(*route) : plans[i].failure.reason));
    }
    if (route) print_notes(route->notes);
  }
  const auto failures = std::ranges::count_if(plans, [](const Plan& plan) { return !plan.route; });
  if (plans.size() > most_listed || failures > 0)
    print_message(
        fmt::format("{} of {} pairs have a route.\n", std::ssize(plans) - failures, plans.size()));
}

int deliver(const Setup& setup, const std::vector<Plan>& plans, std::vector<OutputFile>& files,
            const Control& control) {
  for (const OutputFile& file : files)
    write_routes(file, setup.georeference(), setup.terrain, plans, control.silent());
  if (files.empty()) print_result(to_geojson(setup.georeference(), plans));
  print_summary(setup, plans);
  print_notes(setup.notes);
  if (!setup.georeference().is_earth() && !setup.dem.is_board) {
    print_notes(
        {"the DEM has no coordinate system on Earth, so x and y are its own, not longitude and "
         "latitude"});
  }
  commit(files, control);
  return std::ranges::all_of(plans, [](const Plan& plan) { return plan.route.has_value(); })
             ? done
             : no_route;
}

std::vector<Plan> plan_pairs(const Arguments& a, const std::string& path, const Setup& setup,
                             const Planner& planner, const Control& control) {
  if (a.stops.from || a.stops.to || a.stops.points || !a.stops.vias.empty() || a.to_nearest ||
      a.alternatives) {
    throw InputError(
        "--pairs gives all the stops; leave out --from, --via, --to, --points, --to-nearest and "
        "--alternatives");
  }
  const std::vector<Journey> journeys = setup.places->journeys(path);
  std::vector<std::vector<Stop>> stops;
  for (const Journey& journey : journeys) {
    stops.push_back(journey.stops);
    if (a.stops.round_trip) stops.back().push_back(journey.stops.front());
  }
  std::vector<Plan> plans = planner.plan_each(stops, control);
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (!journeys[i].name.empty()) plans[i].name = journeys[i].name;
  }
  return plans;
}

Plan plan_to_nearest(const Arguments& a, const std::string& path, const Setup& setup,
                     const Planner& planner, const Control& control) {
  if (!a.stops.from || a.stops.to || a.stops.points || !a.stops.vias.empty() ||
      a.stops.round_trip) {
    throw InputError("--to-nearest takes one --from, and no --to, --via, --points or --round-trip");
  }
  std::vector<Source> features = setup.places->sources(path);
  std::vector<Cell> goals;
  std::vector<std::string> notes;
  Ground ground(setup.terrain);
  for (Source& feature : features) {
    Stop stop{centre_of(feature.cells.front())};
    try {
      if (feature.is_point)
        place_stop(ground, stop, fmt::format("{}: point '{}'", path, feature.name),
                   setup.options.snap_m, notes);
    } catch (const StopError& error) {
      notes.push_back(fmt::format("left out: {}", error.what()));
    }
    feature.cells.front() = cell_at(stop.point);
    goals.insert(goals.end(), feature.cells.begin(), feature.cells.end());
  }
  print_notes(notes);
  Plan plan = planner.plan_to_nearest(setup.stops(a.stops).front(), goals, control);
  if (!plan.route) return plan;
  Stop& goal = plan.route->stops.back();
  const auto reached = std::ranges::find_if(features, [&](const Source& feature) {
    return std::ranges::count(feature.cells, cell_at(goal.point)) > 0;
  });
  if (reached != features.end() && !reached->name.empty()) {
    goal.name = reached->name;
    plan.name = "To " + goal.name;
  }
  return plan;
}

Plan plan_stops(const Arguments& a, const Setup& setup, const Planner& planner,
                const Control& control) {
  const std::vector<Stop> stops = setup.stops(a.stops);
  if (a.stops.points && stops.size() < 2)
    throw InputError(fmt::format("{}: a route needs two points or more", *a.stops.points));
  if (!a.stops.points &&
      (!a.stops.from || (!a.stops.to && !(a.stops.round_trip && !a.stops.vias.empty())))) {
    throw InputError(
        "give --from and --to, or --points, or --pairs; 'switchback info DEM' suggests two stops");
  }
  return planner.plan(stops, control);
}

std::string for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=.,/:%@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace

int run_route(const Arguments& a, const Setup& setup, const Control& control) {
  const int count = a.alternatives ? parse_count(*a.alternatives, "--alternatives", 1, 20) : 1;
  const Planner planner(setup.terrain, setup.options);
  std::vector<OutputFile> files = reserve_route_files(a, setup);
  if (a.pairs)
    return deliver(setup, plan_pairs(a, *a.pairs, setup, planner, control), files, control);

  const Control first = control.part(0, 1.0 / count);
  std::vector<Plan> plans;
  plans.push_back(a.to_nearest ? plan_to_nearest(a, *a.to_nearest, setup, planner, first)
                               : plan_stops(a, setup, planner, first));
  std::optional<Route>& best = plans.front().route;
  if (!best) {
    print_notes(setup.notes);
    print_message(fmt::format("switchback: {}\n", plans.front().failure.reason));
    return no_route;
  }
  if (a.alternatives) plans = find_alternatives(planner, std::move(*best), count, control);
  if (std::ssize(plans) < count)
    print_notes(
        {fmt::format("only {} of the {} routes asked for differ enough", plans.size(), count)});
  return deliver(setup, plans, files, control);
}

int run_measure(const Arguments& a, const Setup& setup, const Control& control) {
  if (!a.track) throw InputError("give the line to price with --track FILE");
  std::vector<OutputFile> files = reserve_route_files(a, setup);
  return deliver(setup, setup.measure_tracks(*a.track), files, control);
}

int run_info(const Arguments& a, const Setup& setup, const Control& control) {
  std::string command = "switchback route";
  for (const std::string& word : a.words) command += " " + for_shell(word);
  print_result(describe_dem(setup.dem, setup.terrain, setup.options, command, control));
  print_notes(setup.notes);
  return done;
}

}  // namespace switchback::app
