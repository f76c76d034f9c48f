// surface, corridor and matrix.

#include <fmt/format.h>

#include <filesystem>

#include "common/process.h"
#include "switchback/commands.h"

namespace switchback::app {
namespace {

/// Checks the stops as `route` does, and gives the graph that they make of the terrain.
SearchSpace space_for(const Arguments& a, const Setup& setup, std::vector<Stop>& stops,
                      const std::vector<std::string>& roles) {
  if (a.shared.neighbors && !setup.options.neighbors) {
    throw InputError("--neighbors any is for routes; here give 4, 8, 16, 32, 48 or 80");
  }
  std::vector<std::string> notes = setup.notes;
  const Terrain terrain = place_stops(setup.terrain, stops, setup.options.snap_m, notes, roles);
  print_notes(notes);
  return analysis_space(terrain, setup.options);
}

std::vector<Content> kinds_of(std::span<const OutputFile> files, const Setup& setup) {
  std::vector<Content> kinds;
  for (const OutputFile& file : files)
    kinds.push_back(
        check_format(file, setup.georeference(), {Content::raster, Content::areas, Content::map}));
  return kinds;
}

/// Writes each file as the kind that `kinds` holds at its position.
void write_costs(std::span<const OutputFile> files, std::span<const Content> kinds,
                 const Setup& setup, const SearchSpace& space, const MapContent& content,
                 const Control& control) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    const double share = 1.0 / static_cast<double>(files.size());
    const Control part =
        control.part(share * static_cast<double>(i), share * static_cast<double>(i + 1));
    if (kinds[i] == Content::raster)
      write_raster(files[i], setup.georeference(), *content.costs, content.cost_unit, part);
    if (kinds[i] == Content::areas)
      write_areas(files[i], setup.georeference(),
                  cost_areas(*content.costs, content.isolines, part), content.cost_unit);
    if (kinds[i] == Content::map)
      write_map(files[i], setup.georeference(), space.terrain(), content, part);
  }
}

/// The sources in order. Those of one cell are checked and snapped like a route's stops.
std::pair<std::vector<Source>, SearchSpace> read_sources(const Arguments& a, const Setup& setup) {
  std::vector<Source> sources;
  std::vector<Stop> stops;
  std::vector<std::string> roles;
  std::vector<std::size_t> positions;
  for (const std::string& text : a.sources) {
    const bool is_point = parse_point(text) ||
                          (text.find(',') != std::string::npos && !std::filesystem::exists(text));
    for (Source& source :
         is_point ? std::vector<Source>{{"", {cell_at(setup.places->point(text, "--from"))}}}
                  : setup.places->sources(text)) {
      if (source.is_point) {
        stops.push_back({centre_of(source.cells.front())});
        roles.push_back(source.name.empty() ? fmt::format("source {}", sources.size() + 1)
                                            : fmt::format("source '{}'", source.name));
        positions.push_back(sources.size());
      }
      sources.push_back(std::move(source));
    }
  }
  SearchSpace space = space_for(a, setup, stops, roles);
  for (std::size_t i = 0; i < stops.size(); ++i)
    sources[positions[i]].cells = {cell_at(stops[i].point)};
  return {std::move(sources), std::move(space)};
}

std::vector<Stop> numbered_stops(const Setup& setup, const std::string& path,
                                 std::vector<std::string>& roles) {
  std::vector<Stop> stops = setup.places->stops(path);
  for (std::size_t i = 0; i < stops.size(); ++i) {
    if (stops[i].name.empty()) stops[i].name = std::to_string(i + 1);
    roles.push_back(fmt::format("{}: point '{}'", path, stops[i].name));
  }
  return stops;
}

}  // namespace

int run_surface(const Arguments& a, const Setup& setup, const Control& control) {
  if (a.sources.empty())
    throw InputError("give one or more sources with --from: points, or files of features");
  if (a.outputs.empty() && !a.nearest) throw InputError("give an output: -o cost.tif");
  const std::string_view unit = setup.options.traveller.model.unit();
  const std::vector<double> levels =
      a.isochrones ? parse_costs(*a.isochrones, unit, "--isochrones") : std::vector<double>{};
  SurfaceOptions options{a.reverse ? Direction::toward_seeds : Direction::from_seeds};
  if (a.max_cost) options.max_cost = parse_cost(*a.max_cost, unit, "--max-cost");

  std::vector<std::string> paths = a.outputs;
  if (a.nearest) paths.push_back(*a.nearest);
  std::vector<OutputFile> files = setup.reserve(paths);
  const std::span<const OutputFile> outputs(files.data(), a.outputs.size());
  if (a.nearest) check_format(files.back(), setup.georeference(), {Content::raster});
  const std::vector<Content> kinds = kinds_of(outputs, setup);
  const auto rasters = std::ranges::count(kinds, Content::raster);
  if (levels.empty() && std::ranges::count(kinds, Content::areas) > 0)
    throw InputError("a vector output needs --isochrones, such as 30min,1h,2h");
  if (!levels.empty()) {
    if (rasters == std::ssize(kinds))
      throw InputError("--isochrones needs a vector output too: add -o isochrones.geojson");
    if (levels.back() > options.max_cost)
      throw InputError("--isochrones goes beyond --max-cost; raise that or leave it out");
    if (rasters == 0 && !a.nearest && !a.max_cost) options.max_cost = levels.back();
  }

  const auto [sources, space] = read_sources(a, setup);
  const CostValues surface = cost_surface(space, sources, options, control.part(0, 0.7));
  const std::string title =
      fmt::format("{} {} {} source{} ({}, {} neighbours)", unit == "s" ? "Time" : "Cost",
                  a.reverse ? "to" : "from", sources.size(), sources.size() == 1 ? "" : "s",
                  setup.options.traveller.model.name(), space.moves().size());
  write_costs(outputs, kinds, setup, space,
              {.costs = &surface, .cost_unit = unit, .isolines = levels, .title = title},
              control.part(0.7, a.nearest ? 0.8 : 1));
  if (a.nearest) {
    write_raster(files.back(), setup.georeference(),
                 *nearest_source(space, sources, surface, control.part(0.8, 0.95)), "source number",
                 control.part(0.95, 1));
  }
  print_message(fmt::format("{}, in {}\n", title, unit));
  for (std::size_t i = 0; a.nearest && sources.size() <= 20 && i < sources.size(); ++i) {
    if (!sources[i].name.empty())
      print_message(fmt::format("Source {}: {}\n", i + 1, sources[i].name));
  }
  commit(files, control);
  return done;
}

int run_corridor(const Arguments& a, const Setup& setup, const Control& control) {
  if (!a.stops.from || !a.stops.to || a.outputs.empty())
    throw InputError("give --from, --to and an output: -o corridor.tif");
  const double within = a.within_pct ? parse_percent(*a.within_pct, "--within-pct") : infinity;
  std::vector<OutputFile> files = setup.reserve(a.outputs);
  const std::vector<Content> kinds = kinds_of(files, setup);
  if (!a.within_pct && std::ranges::count(kinds, Content::areas) > 0)
    throw InputError("polygons need --within-pct, such as 5");
  std::vector<Stop> stops = setup.stops(a.stops);
  const SearchSpace space = space_for(a, setup, stops, {"the start", "the goal"});
  const Corridor corridor = find_corridor(space, cell_at(stops[0].point), cell_at(stops[1].point),
                                          within, control.part(0, 0.8));

  RouteOptions options = setup.options;
  options.neighbors = space.moves().size();
  const bool needs_plan =
      corridor.best_cost == infinity || std::ranges::count(kinds, Content::map) > 0;
  const Plan best =
      needs_plan ? Planner(space.terrain(), options).plan(stops, control.silent()) : Plan{};
  if (corridor.best_cost == infinity) {
    print_message(fmt::format("switchback: {}\n", best.failure.reason));
    return no_route;
  }
  const std::string_view unit = options.traveller.model.unit();
  const std::string title =
      fmt::format("Best route {} ({}, {} neighbours){}", format_cost(corridor.best_cost, unit),
                  options.traveller.model.name(), space.moves().size(),
                  a.within_pct ? fmt::format("; ground within {:g}% of it", within * 100) : "");
  const std::vector<double> edge =
      a.within_pct ? std::vector{corridor.costs.limit()} : std::vector<double>{};
  write_costs(files, kinds, setup, space, {{&best, 1}, &corridor.costs, unit, edge, title},
              control.part(0.8, 1));
  print_message(title + "\n");
  commit(files, control);
  return done;
}

int run_matrix(const Arguments& a, const Setup& setup, const Control& control) {
  if (!a.stops.points) throw InputError("give the points with --points FILE");
  std::vector<std::string> paths = a.outputs;
  if (a.routes) paths.push_back(*a.routes);
  std::vector<OutputFile> files = setup.reserve(paths);
  for (std::size_t i = 0; i < files.size(); ++i) {
    check_format(files[i], setup.georeference(),
                 {i < a.outputs.size() ? Content::matrix : Content::routes});
  }
  std::vector<std::string> roles;
  std::vector<Stop> stops = numbered_stops(setup, *a.stops.points, roles);
  const std::ptrdiff_t origins = std::ssize(stops);
  if (a.to_points)
    std::ranges::copy(numbered_stops(setup, *a.to_points, roles), std::back_inserter(stops));
  const SearchSpace space = space_for(a, setup, stops, roles);
  const CostMatrix matrix = cost_matrix(
      {setup.terrain, space.traveller(), space.moves()}, {stops.begin(), stops.begin() + origins},
      {stops.begin() + (a.to_points ? origins : 0), stops.end()}, a.routes.has_value(), control);

  const std::string table = to_csv(matrix);
  for (std::size_t i = 0; i < a.outputs.size(); ++i) files[i].write(table);
  if (a.routes)
    write_routes(files.back(), setup.georeference(), space.terrain(), matrix.routes,
                 control.silent());
  if (a.outputs.empty()) print_result(table);
  const CostModel& model = setup.options.traveller.model;
  print_message(fmt::format("{} x {} costs in {} ({}, {} neighbours); {} pairs have no route\n",
                            matrix.from.size(), matrix.to.size(), model.unit(), model.name(),
                            space.moves().size(), std::ranges::count(matrix.costs, infinity)));
  commit(files, control);
  return done;
}

}  // namespace switchback::app
