// A study's corridors, matrices and networks.

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <ranges>
#include <utility>
#include "route/grid_search.h"
#include "study/results/headlines.h"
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

}  // namespace

JobShare Study::share_in(const Options& options) {
  return options.parsed("part", parse_share).value_or(JobShare{});
}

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
    result.within = within;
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
    std::vector<Source> from(places.begin(), places.begin() + origins);
    std::vector<Source> to(first_destination, places.end());
    // A search serves a whole row, or a whole column where those are fewer.
    const bool shares_rows = from.size() <= to.size() || options.has("routes");
    std::vector<Source>& shared = shares_rows ? from : to;
    const JobShare share = share_in(options);
    shared = std::ranges::to<std::vector>(
        std::span(shared).subspan(share.begin(shared.size()), share.size(shared.size())));
    CostMatrix matrix = cost_matrix_between(space.on(terrain_), from, to, options.has("routes"),
                                            control, max_cost_in(options));
    note_ground_below_sea(terrain_, notes);
    return MatrixResult{space, std::move(matrix), std::move(notes), shares_rows};
  });
}

NetworkOptions Study::network_options(const Options& options) const {
  return {parse_links(options.text("links").value_or(options.has("grid") ? "all" : "tree")),
          max_cost_in(options), share_in(options)};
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
    std::vector<Plan> routes;
    MemoryCharge charge;
    const auto keep = [&](std::vector<Plan>&& some, bool is_last) {
      for (const Plan& plan : some)
        charge.add(sizeof(Plan) + (plan.route ? plan.route->bytes() : 0));
      if (parts.take_routes) parts.take_routes(std::vector(some), is_last);
      routes.append_range(some | std::views::as_rvalue);
    };
    NetworkParts wanted = parts;
    if (parts.routes) wanted.take_routes = keep;
    Network network = find_network(space.on(terrain_), sites, chosen, wanted, control);
    note_ground_below_sea(terrain_, notes);
    if (network.groups > 1 && network.link_count > 0 && chosen.share.count == 1)
      notes.push_back(describe_groups(network));
    return NetworkResult{space,
                         chosen,
                         std::move(network),
                         std::move(notes),
                         std::move(routes),
                         spacing.has_value()};
  });
}

}  // namespace switchback
