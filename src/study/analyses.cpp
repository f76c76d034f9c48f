// A study's surfaces, corridors and matrices.

#include <fmt/format.h>

#include <filesystem>

#include "route/grid_search.h"
#include "switchback/route/stops.h"
#include "switchback/search/tile_search.h"
#include "switchback/study/commands.h"
#include "switchback/text/quantities.h"
#include "text/strings.h"

namespace switchback {
namespace {

std::vector<Source> read_sources(const PlaceReader& places, const std::vector<std::string>& given,
                                 std::vector<std::string>& notes) {
  std::vector<Source> sources;
  for (const std::string& text : given) {
    std::error_code error;
    if (parse_point(text) ||
        (text.find(',') != std::string::npos && !std::filesystem::exists(text, error) &&
         split_filter(text).second.empty())) {
      const GridPoint point = places.point(text, "`from`");
      sources.push_back({"", {cell_at(point)}, true, point});
    } else {
      std::ranges::move(places.sources(text, &notes), std::back_inserter(sources));
    }
  }
  return sources;
}

/// Appends the points of an option's file. Those with no name take their number.
void read_points(const PlaceReader& places, const Options& options, std::string_view option,
                 std::vector<Stop>& stops, std::vector<std::string>& roles,
                 std::vector<std::string>& notes) {
  const std::string path = options.text(option).value();
  int number = 0;
  for (Stop& stop : concerning(option, [&] { return places.stops(path, &notes); })) {
    ++number;
    if (stop.name.empty()) stop.name = std::to_string(number);
    roles.push_back(fmt::format("{}: point '{}'", path, stop.name));
    stops.push_back(std::move(stop));
  }
}

void note_ground_below_sea(const Study& study, const Terrain& searched,
                           std::vector<std::string>& notes) {
  if (searched.has_met_ground_below_sea()) notes.push_back(study.spell(below_sea_note));
}

}  // namespace

SearchSpace Study::space_for(std::vector<Stop>& stops, const std::vector<std::string>& roles,
                             std::vector<std::string>& notes) const {
  const Terrain terrain = place_stops(terrain_, stops, options_.snap_m, notes, roles);
  respell(notes);
  const SearchSpace usual = analysis_space(terrain, options_);
  return names_neighbors_ && !options_.neighbors ? SearchSpace::free(terrain, options_.traveller)
                                                 : usual;
}

SurfaceResult Study::spread(std::vector<Source> sources, const SurfaceOptions& options,
                            const Control& control) const {
  return resources_.run([&] {
    std::vector<Stop> stops;
    std::vector<std::string> roles;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (!sources[i].is_point) continue;
      stops.push_back({sources[i].point()});
      roles.push_back(sources[i].name.empty() ? fmt::format("source {}", i + 1)
                                              : fmt::format("source '{}'", sources[i].name));
    }
    std::vector<std::string> notes;
    SearchSpace space = space_for(stops, roles, notes);
    auto placed = stops.begin();
    for (Source& source : sources) {
      if (!source.is_point) continue;
      source.place = (placed++)->point;
      source.cells = {cell_at(*source.place)};
    }
    CostValues costs = cost_surface(space, sources, options, control);
    note_ground_below_sea(*this, space.terrain(), notes);
    return SurfaceResult{
        std::move(space), std::move(sources), std::move(costs), {}, std::move(notes)};
  });
}

SurfaceResult Study::surface(const Options& options, const Control& control) const {
  options.check(command_named("surface").options);
  if (!options.has("from"))
    throw OptionError("give one or more sources with `from`: points, or files of features");
  const std::string_view unit = options_.traveller.model.unit();
  SurfaceOptions chosen{options.is_on("reverse") ? Direction::toward_seeds : Direction::from_seeds};
  if (const auto most = options.text("max_cost"))
    chosen.max_cost = parse_cost(*most, unit, "`max_cost`");
  std::vector<double> levels;
  if (const auto costs = options.text("isochrones"))
    levels = parse_costs(*costs, unit, "`isochrones`");
  if (!levels.empty() && levels.back() > chosen.max_cost)
    throw OptionError("`isochrones` goes beyond `max_cost`; raise that or leave it out");
  std::vector<std::string> notes;
  const auto read = [&] { return read_sources(*places_, options.all("from"), notes); };
  SurfaceResult result =
      spread(resources_.run([&] { return concerning("from", read); }), chosen, control);
  respell(notes);
  result.notes.insert(result.notes.begin(), notes.begin(), notes.end());
  result.levels = std::move(levels);
  return result;
}

std::vector<CostArea> Study::isochrones(const SurfaceResult& surface,
                                        const Control& control) const {
  return resources_.run([&] { return cost_areas(surface.costs, surface.levels, control); });
}

std::unique_ptr<CellValues> Study::nearest_source(const SurfaceResult& surface,
                                                  const Control& control) const {
  return resources_.run([&] {
    return switchback::nearest_source(surface.space, surface.sources, surface.costs, control);
  });
}

CorridorResult Study::corridor(const Options& options, const Control& control) const {
  options.check(command_named("corridor").options);
  if (!options.has("from") || !options.has("to")) throw OptionError("give `from` and `to`");
  const double within = options.parsed("within_pct", parse_percent).value_or(infinity);
  return resources_.run([&] {
    std::vector<Stop> ends = stops(options);
    std::vector<std::string> notes;
    const SearchSpace space = space_for(ends, {"the start", "the goal"}, notes);
    CorridorResult result{
        space,
        find_corridor_between(space, ends[0].point, ends[1].point, within, control),
        {},
        std::move(notes)};
    note_ground_below_sea(*this, space.terrain(), result.notes);
    if (result.corridor.best_cost < infinity && !space.free_traveller()) {
      const CellPath path = trace_path(space, result.corridor.costs.field(),
                                       terminals_for(space, ends[1].point, Direction::toward_seeds),
                                       control.silent());
      result.best = plan_along(space, path, Direction::from_seeds, ends[0], ends[1]);
    } else {
      RouteOptions same_moves = options_;
      if (!space.free_traveller()) same_moves.neighbors = space.moves().size();
      result.best = with(space.terrain()).with(same_moves).plan(ends, control.silent());
    }
    return result;
  });
}

MatrixResult Study::matrix(const Options& options, const Control& control) const {
  options.check(command_named("matrix").options);
  if (!options.has("points")) throw OptionError("give the points with `points` FILE");
  return resources_.run([&] {
    std::vector<Stop> stops;
    std::vector<std::string> roles;
    std::vector<std::string> notes;
    read_points(*places_, options, "points", stops, roles, notes);
    const std::ptrdiff_t origins = std::ssize(stops);
    if (options.has("to_points")) read_points(*places_, options, "to_points", stops, roles, notes);
    const SearchSpace space = space_for(stops, roles, notes);
    const auto first_destination = stops.begin() + (options.has("to_points") ? origins : 0);
    CostMatrix matrix =
        cost_matrix(space.on(terrain_), {stops.begin(), stops.begin() + origins},
                    {first_destination, stops.end()}, options.has("routes"), control);
    note_ground_below_sea(*this, terrain_, notes);
    return MatrixResult{space, std::move(matrix), std::move(notes)};
  });
}

}  // namespace switchback
