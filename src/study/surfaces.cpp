// A study's surfaces, and what is drawn from them.

#include <fmt/format.h>

#include "analysis/sites/spread.h"
#include "base/parallel.h"
#include "switchback/layers/census.h"
#include "switchback/study/commands.h"
#include "switchback/text/quantities.h"

namespace switchback {
namespace {

/// Of one source as if there were no other.
std::vector<CostArea> own_isochrones(const SurfaceResult& surface, const Terrain& terrain,
                                     std::size_t index, const Control& control) {
  const std::vector<Source> own{surface.sources[index]};
  const SearchSpace space = opened_by(surface.space.on(terrain), own);
  const Direction direction = surface.costs.field().direction();
  Ground ground(space.terrain());
  const auto is_usable = [&](const Terminal& at) {
    return at.place().is_node() || !ground.blocked(at.cell);
  };
  if (surface.levels.empty() ||
      std::ranges::none_of(own.front().seeds(space, direction), is_usable))
    return {};
  const CostValues costs = cost_surface(
      space, own, {direction, space.has_times() ? infinity : surface.levels.back()}, control);
  std::vector<CostArea> areas =
      cost_areas(space.has_times() ? without_penalties(space, costs, {own}, control) : costs,
                 surface.levels, control);
  for (CostArea& area : areas) {
    area.source = static_cast<int>(index) + 1;
    area.source_name = own.front().name;
  }
  return areas;
}

}  // namespace

std::vector<Source> Study::all_sources(const Options& options,
                                       std::vector<std::string>& notes) const {
  check_start_cost(options);
  std::vector<Source> sources;
  for (const std::string& text : options.all("from"))
    std::ranges::move(
        resources_.run([&] { return sources_in(text, "from", options, true, notes); }),
        std::back_inserter(sources));
  return sources;
}

SearchSpace Study::space_for_sources(std::vector<Source>& sources,
                                     std::vector<std::string>& notes) const {
  const auto role = [&](std::size_t i) {
    return sources[i].name.empty() ? fmt::format("source {}", i + 1)
                                   : fmt::format("source '{}'", sources[i].name);
  };
  return space_for(sources, role, notes);
}

SurfaceOptions Study::surface_options(const Options& options) const {
  return {options.is_on("reverse") ? Direction::toward_seeds : Direction::from_seeds,
          max_cost_in(options)};
}

SurfaceResult Study::spread(std::vector<Source> sources, const SurfaceOptions& options,
                            const Control& control) const {
  return resources_.run([&] {
    std::vector<std::string> notes;
    SearchSpace space = space_for_sources(sources, notes);
    CostValues costs = cost_surface(space, sources, options, control);
    note_ground_below_sea(space.terrain(), notes);
    auto times = space.has_times()
                     ? std::optional(without_penalties(space, costs, {sources}, control.silent()))
                     : std::nullopt;
    return SurfaceResult{std::move(space), std::move(sources), std::move(costs), {},
                         std::move(notes), std::move(times)};
  });
}

SurfaceResult Study::surface(const Options& options, const Control& control) const {
  options.check(command_named("surface").options);
  if (!options.has("from"))
    throw OptionError("give one or more sources with `from`: points, or files of features");
  const std::string_view unit = options_.traveller.model.unit();
  const SurfaceOptions chosen = surface_options(options);
  std::vector<double> levels;
  if (const auto costs = options.text("isochrones"))
    levels = parse_costs(*costs, unit, "`isochrones`");
  if (!levels.empty() && chosen.max_cost < infinity && terrain_.has_penalties() && unit == "s")
    throw OptionError(
        "with `penalty`, `isochrones` go by the time and `max_cost` by the cost; leave that out");
  if (!levels.empty() && levels.back() > chosen.max_cost)
    throw OptionError("`isochrones` goes beyond `max_cost`; raise that or leave it out");
  if (options.is_on("per_source") && levels.empty())
    throw OptionError("`per_source` has no effect without `isochrones`");
  if (options.has("zone_name") && !options.has("zones"))
    throw OptionError("`zone_name` has no effect without `zones`");
  std::vector<std::string> notes;
  Census census = resources_.run([&] {
    return open_census(
        {options.text("population").value_or(""), options.text("zones").value_or(""),
         options.text("zone_name").value_or(""), spec_.options.text("crs").value_or("")},
        dem_.georeference, notes);
  });
  SurfaceResult result = spread(all_sources(options, notes), chosen, control);
  respell(notes);
  result.notes.insert(result.notes.begin(), notes.begin(), notes.end());
  result.levels = std::move(levels);
  result.is_per_source = options.is_on("per_source");
  result.census = std::move(census);
  return result;
}

std::vector<CostArea> Study::isochrones(const SurfaceResult& surface,
                                        const Control& control) const {
  return resources_.run([&] {
    if (!surface.is_per_source) {
      return measured(
          cost_areas(surface.times ? *surface.times : surface.costs, surface.levels, control),
          terrain_.elevation());
    }
    std::vector<std::vector<CostArea>> each(surface.sources.size());
    share_out(each.size(), control, [&](std::size_t i) {
      each[i] =
          measured(own_isochrones(surface, terrain_, i, control.silent()), terrain_.elevation());
    });
    std::vector<CostArea> all;
    for (std::vector<CostArea>& own : each) std::ranges::move(own, std::back_inserter(all));
    return all;
  });
}

std::unique_ptr<CellValues> Study::nearest_source(const SurfaceResult& surface,
                                                  const Control& control) const {
  return resources_.run([&] {
    return switchback::nearest_source(surface.space, surface.sources, surface.costs, control);
  });
}

std::vector<CostArea> Study::catchments(const SurfaceResult& surface, const CellValues& nearest,
                                        const Control& control) const {
  return resources_.run([&] {
    return measured(catchment_areas(nearest, surface.sources, control), terrain_.elevation());
  });
}

CoverageTable Study::coverage(const SurfaceResult& surface, const CellValues& nearest,
                              const Control& control) const {
  std::vector<double> levels = surface.levels;
  if (const double limit = surface.costs.limit();
      limit < infinity && !surface.times && (levels.empty() || limit > levels.back()))
    levels.push_back(limit);
  return resources_.run([&] {
    return tally_coverage(surface.space.terrain(), surface.times ? *surface.times : surface.costs,
                          levels, nearest, surface.sources, surface.census, control);
  });
}

}  // namespace switchback
