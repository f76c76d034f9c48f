// A study's stops and sources, from typed points and from files.

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "switchback/analysis/best_order.h"
#include "switchback/analysis/regions.h"
#include "switchback/route/stops.h"
#include "switchback/study/study.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// What is neither a point nor a file is taken for a mistyped point, unless it looks like a path.
bool names_file(const std::string& text) {
  std::error_code error;
  return !parse_point(text) &&
         (std::filesystem::exists(text, error) || text.contains(filter_mark) ||
          (!text.contains(',') && text.find_first_of("./") != std::string::npos &&
           std::isalpha(static_cast<unsigned char>(text[text.find_last_of("./") + 1])) != 0));
}

std::vector<Stop> single_points(const std::vector<StopChoices>& choices) {
  std::vector<Stop> points;
  for (const StopChoices& one : choices) {
    if (is_one_point(one)) points.push_back({one.front().point(), one.front().name});
  }
  return points;
}

PlaceReader::StartCost start_cost_of(const Options& options, bool is_start,
                                     const CostModel& model) {
  return {is_start ? options.text("start_cost").value_or("") : "", std::string(model.unit())};
}

}  // namespace

std::vector<Source> Study::sources_in(const std::string& text, const std::string& option,
                                      const Options& options, bool is_start,
                                      std::vector<std::string>& notes) const {
  if (option != "to_nearest" && !names_file(text))
    return {source_at({places_->point(text, fmt::format("`{}`", option))})};
  const PlaceReader::StartCost cost = start_cost_of(options, is_start, options_.traveller.model);
  return concerning(option, [&] { return places_->sources(text, &notes, cost); });
}

std::vector<Source> Study::points_in(const std::string& option, const Options& options,
                                     bool is_start, std::vector<std::string>& notes) const {
  const std::string path = options.text(option).value();
  return concerning(option, [&] {
    const PlaceReader::StartCost cost = start_cost_of(options, is_start, options_.traveller.model);
    if (!cost.attribute.empty() || places_->holds_regions(path))
      return places_->sources(path, &notes, cost);
    std::vector<Source> sources;
    for (const Stop& stop : places_->stops(path, &notes)) sources.push_back(source_at(stop));
    return sources;
  });
}

void Study::add_sites(const std::string& option, const Options& options, std::vector<Source>& sites,
                      std::vector<std::string>& roles, std::vector<std::string>& notes) const {
  int number = 0;
  std::map<std::string, int> uses;
  for (Source& site : points_in(option, options, option == "points", notes)) {
    ++number;
    if (site.name.empty()) site.name = std::to_string(std::max(site.number, number));
    const std::string path = options.text(option).value();
    if (++uses[site.name] == 2)
      notes.push_back(fmt::format("{}: several places are called '{}'", path, site.name));
    roles.push_back(
        fmt::format("{}: {} '{}'", path, site.is_point ? "point" : "region", site.name));
    sites.push_back(std::move(site));
  }
}

void Study::check_start_cost(const Options& options) {
  if (options.has("start_cost") && std::ranges::none_of(options.all("from"), names_file))
    throw OptionError("`start_cost` names an attribute of a file after `from`, and there is none");
}

std::vector<StopChoices> Study::stop_choices(const Options& options,
                                             std::vector<std::string>& notes) const {
  constexpr std::size_t most_stops = 10'000;
  const std::optional<std::string> path = options.text("points");
  const bool is_unordered = options.is_on("best_order");
  if (path && !is_unordered && (options.has("from") || options.has("via") || options.has("to")))
    throw OptionError("`points` gives all the stops; leave out `from`, `via` and `to`");
  check_start_cost(options);
  std::vector<StopChoices> choices;
  const auto add = [&](const std::string& name) {
    for (const std::string& text : options.all(name))
      choices.push_back(sources_in(text, name, options, name == "from", notes));
  };
  add("from");
  int number = 0;
  for (Source& source : path ? points_in("points", options, false, notes) : StopChoices{}) {
    ++number;
    if (is_unordered && source.name.empty())
      source.name = std::to_string(std::max(source.number, number));
    choices.push_back({std::move(source)});
  }
  for (const char* name : {"via", "to", "to_nearest"}) add(name);
  if (choices.size() > most_stops) {
    throw InputError(fmt::format("{} gives {} stops, and a route can have {}",
                                 path.value_or("`via`"), choices.size(), most_stops));
  }
  return choices;
}

std::vector<Stop> Study::stops(const Options& options, PlaceReader::Notes* notes,
                               const Control& control) const {
  std::vector<std::string> unheard;
  std::vector<std::string>& said = notes != nullptr ? *notes : unheard;
  std::vector<Stop> list = resources_.run([&] {
    std::vector<StopChoices> choices = stop_choices(options, said);
    if (options.is_on("best_order")) reorder(choices, options, said, control);
    return choose_among(std::move(choices), said, control.silent());
  });
  if (options.is_on("round_trip") && list.size() > 1) list.push_back(list.front());
  return list;
}

void Study::reorder(std::vector<StopChoices>& choices, const Options& options,
                    std::vector<std::string>& notes, const Control& control) const {
  if (choices.size() < 3) return;
  std::vector<StopChoices> placed = choices;
  std::vector<std::string> said_later;
  const SearchSpace space = place_choices(placed, said_later).on(terrain_);
  const Finish finish = options.has("to") || options.has("to_nearest") ? Finish::at_last
                        : options.is_on("round_trip")                  ? Finish::at_start
                                                                       : Finish::anywhere;
  const StopOrder order = best_order(space, Planner(terrain_, options_), placed, finish, control);
  for (std::size_t i = 0; i < choices.size(); ++i)
    placed[i] = std::move(choices[order.positions[i]]);
  choices = std::move(placed);
  if (!order.is_exact) notes.emplace_back("the order is a good one, but not proved the cheapest");
}

SearchSpace Study::place_choices(std::vector<StopChoices>& choices,
                                 std::vector<std::string>& notes) const {
  std::vector<Stop> placed = single_points(choices);
  std::vector<std::string> said_by_planner;
  Ground ground(place_stops(terrain_, placed, options_.snap_m, said_by_planner));
  auto next = placed.begin();
  for (StopChoices& one : choices) {
    const bool is_given = is_one_point(one);
    for (Source& source : one) {
      if (!source.is_point) continue;
      Stop stop = is_given ? *next++ : Stop{source.point()};
      try {
        place_stop(ground, stop, fmt::format("point '{}'", source.name), options_.snap_m, notes);
        source.cells = {cell_at(*(source.place = stop.point))};
      } catch (const StopError& error) {
        notes.push_back(fmt::format("left out: {}", error.what()));
        source.is_point = false;
      }
    }
  }
  const Terrain& terrain = ground.terrain();
  return options_.neighbors
             ? space_on(terrain)
             : SearchSpace::free(terrain, options_.traveller,
                                 needs_wide_moves(options_.traveller, terrain.rules()) ? 80 : 32);
}

std::vector<Stop> Study::choose_among(std::vector<StopChoices> choices,
                                      std::vector<std::string>& notes,
                                      const Control& control) const {
  std::vector<Stop> given = single_points(choices);
  if (given.size() == choices.size()) return given;
  std::vector<bool> is_given(choices.size());
  std::transform(choices.begin(), choices.end(), is_given.begin(), is_one_point);
  const SearchSpace space = place_choices(choices, notes);
  std::vector<Stop> chosen = choose_stops(space, choices, !options_.neighbors, control);
  for (std::size_t i = 0, point = 0; i < chosen.size(); ++i) {
    if (is_given[i]) {
      chosen[i] = given[point++];
    } else {
      notes.push_back(
          fmt::format("{} is at {}", role_of(chosen, i), georeference().describe(chosen[i].point)));
    }
  }
  return chosen;
}

SearchSpace Study::space_on(const Terrain& terrain) const {
  const bool is_free =
      names_neighbors_ && !options_.neighbors && options_.corners == CornerRule::never;
  return is_free ? SearchSpace::free(terrain, options_.traveller)
                 : analysis_space(terrain, options_);
}

SearchSpace Study::space_for(std::vector<Source>& sources,
                             const std::function<std::string(std::size_t)>& role,
                             std::vector<std::string>& notes) const {
  std::vector<Stop> stops;
  std::vector<std::string> roles;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!sources[i].is_point) continue;
    stops.push_back({sources[i].point()});
    roles.push_back(role(i));
  }
  const Terrain terrain = place_stops(terrain_, stops, options_.snap_m, notes, roles);
  auto placed = stops.begin();
  for (Source& source : sources) {
    if (source.is_point) source.cells = {cell_at(*(source.place = (placed++)->point))};
  }
  SearchSpace space = space_on(terrain);
  Ground ground(terrain);
  const auto is_open = [&](Cell cell) { return !ground.blocked(cell); };
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].is_point || std::ranges::any_of(sources[i].cells, is_open)) continue;
    if (std::ranges::none_of(sources[i].seeds(space, Direction::from_seeds), &Place::is_node,
                             &Terminal::place))
      notes.push_back(role(i) + " lies wholly on blocked ground, and has no route");
  }
  respell(notes);
  return space;
}

}  // namespace switchback
