// A study's corridors, matrices and networks.

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <utility>
#include "route/grid_search.h"
#include "switchback/analysis/regions.h"
#include "switchback/route/stops.h"
#include "switchback/search/tile_search.h"
#include "switchback/study/commands.h"
#include "switchback/text/quantities.h"
#include "text/strings.h"

namespace switchback {

namespace {

/// As NetworkOptions::nearest.
std::optional<std::size_t> parse_links(std::string_view text) {
  const std::string word = lower_case(std::string(text));
  if (word == "tree") return std::nullopt;
  if (word == "all") return most_network_sites;
  if (word.find_first_not_of("0123456789") != std::string::npos)
    throw OptionError(fmt::format("`links` is {}; give tree, all or a number", excerpt(text)));
  return parse_count(text, "`links`", 1, most_network_sites);
}

std::string describe_groups(const Network& network) {
  constexpr std::size_t most_named = 10;
  std::string text =
      fmt::format("the sites form {} groups with no link between them", network.groups);
  for (std::size_t i = 0; i < std::min(network.unlinked.size(), most_named); ++i)
    text += fmt::format("{} '{}'", i == 0 ? "; these have none at all:" : ",",
                        network.sites[network.unlinked[i]].name);
  return network.unlinked.size() > most_named ? text + " and more" : text;
}

}  // namespace

double Study::max_cost_in(const Options& options) const {
  const std::optional<std::string> most = options.text("max_cost");
  return most ? parse_cost(*most, options_.traveller.model.unit(), "`max_cost`") : infinity;
}

void Study::note_ground_below_sea(const Terrain& searched, std::vector<std::string>& notes) const {
  if (searched.has_met_ground_below_sea()) notes.push_back(spell(below_sea_note));
}

CorridorResult Study::corridor(const Options& options, const Control& control) const {
  options.check(command_named("corridor").options);
  if (!options.has("from") || !options.has("to")) throw OptionError("give `from` and `to`");
  const double within = options.parsed("within_pct", parse_percent).value_or(infinity);
  return resources_.run([&] {
    check_start_cost(options);
    std::vector<std::string> notes;
    std::vector<Source> ends =
        sources_in(options.text("from").value(), "from", options, true, notes);
    const std::ptrdiff_t count = std::ssize(ends);
    std::ranges::move(sources_in(options.text("to").value(), "to", options, false, notes),
                      std::back_inserter(ends));
    const SearchSpace space = space_for(
        ends, [count](std::size_t i) { return std::cmp_less(i, count) ? "the start" : "the goal"; },
        notes);
    const std::vector<StopChoices> sides{{ends.begin(), ends.begin() + count},
                                         {ends.begin() + count, ends.end()}};
    CorridorResult result{space,
                          find_corridor_between(space, sides[0], sides[1], within, control),
                          {},
                          std::move(notes)};
    note_ground_below_sea(space.terrain(), result.notes);
    const Corridor& corridor = result.corridor;
    const std::vector<Stop> stops =
        choose_stops(space, sides, space.free_traveller().has_value(), control.silent());
    if (corridor.best_cost < infinity && space.has_times())
      result.times = without_penalties(space, corridor.costs, sides, control.silent());
    if (corridor.best_cost < infinity && !space.free_traveller()) {
      const CellPath path =
          trace_path(space, corridor.costs.field(),
                     seeds_of(sides[1], space, Direction::toward_seeds), control.silent());
      result.best = plan_along(space, path, Direction::from_seeds, stops[0], stops[1]);
    } else {
      RouteOptions same_moves = options_;
      if (!space.free_traveller()) same_moves.neighbors = space.moves().size();
      result.best = with(space.terrain()).with(same_moves).plan(stops, control.silent());
    }
    return result;
  });
}

MatrixResult Study::matrix(const Options& options, const Control& control) const {
  options.check(command_named("matrix").options);
  if (!options.has("points")) throw OptionError("give the points with `points` FILE");
  return resources_.run([&] {
    std::vector<Source> places;
    std::vector<std::string> roles;
    std::vector<std::string> notes;
    add_sites("points", options, places, roles, notes);
    const std::ptrdiff_t origins = std::ssize(places);
    if (options.has("to_points")) add_sites("to_points", options, places, roles, notes);
    const SearchSpace space = space_for(places, [&](std::size_t i) { return roles[i]; }, notes);
    const auto first_destination = places.begin() + (options.has("to_points") ? origins : 0);
    CostMatrix matrix = cost_matrix_between(
        space.on(terrain_), {places.begin(), places.begin() + origins},
        {first_destination, places.end()}, options.has("routes"), control, max_cost_in(options));
    note_ground_below_sea(terrain_, notes);
    return MatrixResult{space, std::move(matrix), std::move(notes)};
  });
}

NetworkOptions Study::network_options(const Options& options) const {
  return {parse_links(options.text("links").value_or(options.has("grid") ? "all" : "tree")),
          max_cost_in(options)};
}

NetworkResult Study::network(const Options& options, const NetworkParts& parts,
                             const Control& control) const {
  options.check(command_named("network").options);
  const std::optional<double> spacing = options.parsed("grid", parse_distance);
  if (options.has("points") == spacing.has_value())
    throw OptionError("give the sites with either `points` FILE or `grid` DISTANCE");
  const NetworkOptions chosen = network_options(options);
  return resources_.run([&] {
    std::vector<Source> sites;
    std::vector<std::string> roles;
    std::vector<std::string> notes;
    if (spacing) {
      sites = sites_on_lattice(terrain_, *spacing);
    } else {
      add_sites("points", options, sites, roles, notes);
    }
    if (sites.size() < 2) {
      if (spacing)
        throw OptionError("`grid` gives fewer than 2 sites on open ground; give a closer spacing");
      notes.insert(notes.begin(), *options.text("points") + ": a network needs 2 sites or more");
      throw InputError(fmt::to_string(fmt::join(notes, "; ")));
    }
    const SearchSpace space =
        spacing ? space_on(terrain_)
                : space_for(sites, [&](std::size_t i) { return roles[i]; }, notes);
    Network network = find_network(space.on(terrain_), sites, chosen, parts, control);
    note_ground_below_sea(terrain_, notes);
    if (network.groups > 1 && network.link_count > 0) notes.push_back(describe_groups(network));
    return NetworkResult{space, chosen, std::move(network), std::move(notes)};
  });
}

}  // namespace switchback
