// A study's designs: from options to a brief.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "study/settings.h"
#include "switchback/analysis/regions.h"
#include "switchback/layers/standards.h"
#include "switchback/route/stops.h"
#include "switchback/study/commands.h"
#include "switchback/text/quantities.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

void refuse_travel_options(const Options& given) {
  for (const char* option : travel_options) {
    if (given.has(option))
      throw OptionError(
          fmt::format("`{}` has no effect on a design, which its `standard` prices", option));
  }
}

void check_ground(const Terrain& terrain) {
  if (terrain.has_trails())
    throw OptionError(
        "a design does not follow `trails`; join a road with `to_nearest`, or follow a line with "
        "`track`");
  if (terrain.has_speeds()) throw OptionError("a design takes `classes` with factors, not speeds");
  if (!terrain.elevation().source().has_heights()) throw OptionError("a design needs a DEM");
}

void check_stop_options(const Options& options) {
  const auto count = [&](std::initializer_list<const char*> names) {
    return std::ranges::count_if(names, [&](const char* name) { return options.has(name); });
  };
  const bool has_ends = options.has("from") && count({"to", "to_nearest"}) == 1;
  if (count({"points", "track"}) != (has_ends ? 0 : 1) ||
      (!has_ends && count({"from", "via", "to", "to_nearest"}) > 0))
    throw OptionError("give `from` with `to` or `to_nearest`; or only `points`; or only `track`");
  if (options.has("track_offset") && !options.has("track"))
    throw OptionError("`track_offset` has no effect without `track`");
}

std::optional<double> metres_in(const Options& options, const char* name, double least,
                                double most) {
  const std::optional<double> metres = options.parsed(name, parse_distance);
  if (metres && (*metres < least || *metres > most))
    throw OptionError(fmt::format("`{}` must be from {:g}m to {:g}m", name, least, most));
  return metres;
}

Standard standard_from(const Options& options, const Traveller& traveller) {
  const std::optional<std::string> name = options.text("standard");
  if (!name)
    throw OptionError(
        fmt::format("give a `standard`: {}, or a TOML file", fmt::join(standard_names(), ", ")));
  Standard standard = concerning("standard", [&] { return load_standard(*name); });
  standard.width_m = metres_in(options, "width", 0.2, 100).value_or(standard.width_m);
  standard.min_radius_m = metres_in(options, "min_radius", 0, 1e4).value_or(standard.min_radius_m);
  standard.max_cut_m = metres_in(options, "max_cut", 0.05, 1e4).value_or(standard.max_cut_m);
  standard.max_fill_m = metres_in(options, "max_fill", 0.05, 1e4).value_or(standard.max_fill_m);
  if (traveller.max_climb < infinity) standard.max_climb = traveller.max_climb;
  if (traveller.max_descent < infinity) standard.max_descent = traveller.max_descent;
  if (std::min(standard.max_climb, standard.max_descent) < 0.001)
    throw OptionError("a design needs to climb and descend at 0.1% or more");
  if (standard.width_m == 0)
    throw OptionError(fmt::format("{} has no width_m; add one, or give `width`", *name));
  if (standard.reach_m < standard.width_m / 2)
    throw OptionError(fmt::format("{} has a reach_m of under half the `width`", *name));
  return standard;
}

/// Places on the open ground of a stop's features, a few to a cell along their lines.
std::vector<Stop> places_on(const StopChoices& choices, Ground& ground) {
  const Window whole = ground.terrain().size().window();
  const Box bounds{{0, 0}, centre_of({whole.cols - 1, whole.rows - 1})};
  std::vector<Stop> places;
  MemoryCharge charge;
  for (const Source& source : choices) {
    const std::size_t before = places.size();
    const auto add = [&](GridPoint point) {
      if (!ground.blocked(cell_at(point))) places.push_back({point, source.name});
    };
    const double spacing = std::max(0.25, 4 / ground.metric().at(source.point()).cell_size());
    for (const Outline& shape : source.outline) {
      for (const Polyline& line : shape.lines) {
        for (std::size_t i = 0; i < line.size(); ++i) {
          const auto edge = clipped({line[i], line[std::min(i + 1, line.size() - 1)]}, bounds);
          const int count =
              edge ? 1 + static_cast<int>(grid_length(edge->to - edge->from) / spacing) : 0;
          for (int k = 0; k < count; ++k) add(edge.value().at(1.0 * k / count));
        }
      }
    }
    if (source.is_point) add(source.point());
    for (std::size_t i = 0; i < source.cells.size() && source.outline.empty() && !source.is_point;
         ++i)
      add(centre_of(source.cells[i]));
    charge.add((places.size() - before) * (2 * sizeof(Stop) + source.name.size()));
  }
  return places;
}

/// Checks the typed stops as a route's are, which may open the sea.
std::vector<std::vector<Stop>> placed(const std::vector<StopChoices>& choices, Terrain& terrain,
                                      double snap_m, std::vector<std::string>& notes) {
  std::vector<Stop> firsts, points;
  std::vector<std::string> roles;
  for (const StopChoices& one : choices)
    firsts.push_back({one.front().point(), one.size() == 1 ? one.front().name : ""});
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (!is_one_point(choices[i])) continue;
    points.push_back(firsts[i]);
    roles.push_back(role_of(firsts, i));
  }
  Ground ground(terrain = place_stops(terrain, points, snap_m, notes, roles));
  std::vector<std::vector<Stop>> stops;
  auto point = points.begin();
  for (const StopChoices& one : choices) {
    stops.push_back(is_one_point(one) ? std::vector{*point++} : places_on(one, ground));
    if (stops.back().empty())
      throw StopError(role_of(firsts, stops.size() - 1) + " lies wholly on blocked ground",
                      ErrorCode::stop_blocked);
  }
  return stops;
}

Polyline only_line(const std::vector<Track>& tracks, const std::string& path) {
  if (tracks.size() != 1 || tracks[0].lines.size() != 1)
    throw InputError(fmt::format(
        "{}: has several lines, and a design follows one; choose it with `where`", path));
  const Polyline& line = tracks[0].lines[0];
  if (std::ranges::count(line, line.front()) == std::ssize(line))
    throw InputError(fmt::format("{}: the line has no length", path));
  return line;
}

}  // namespace

DesignResult Study::design(const Options& options, const Control& control) const {
  options.check(command_named("design").options);
  refuse_travel_options(spec_.options);
  check_ground(terrain_);
  check_stop_options(options);
  return design_through({}, options, control);
}

DesignResult Study::design_through(const std::vector<Stop>& given, const Options& options,
                                   const Control& control) const {
  options.check(command_named("design").options);
  check_ground(terrain_);
  DesignResult result = resources_.run([&] {
    const Standard standard = standard_from(options, options_.traveller);
    const int count = alternatives_in(options);
    const double usual_spacing = length_unit().size * (length_unit().size == 1 ? 20 : 50);
    const double stake_spacing =
        metres_in(options, "stake_spacing", 0.5, 1e4).value_or(usual_spacing);
    std::vector<std::string> notes;
    Polyline track;
    std::vector<StopChoices> choices;
    if (const auto path = options.text("track")) {
      track = concerning("track", [&] { return only_line(places_->tracks(*path, &notes), *path); });
      for (const GridPoint end : {track.front(), track.back()})
        choices.push_back({{"", {cell_at(end)}, true, end}});
    } else {
      for (const Stop& stop : given)
        choices.push_back({{stop.name, {cell_at(stop.point)}, true, stop.point}});
      if (given.empty()) choices = stop_choices(options, notes);
      if (choices.size() < 2) throw InputError("a design needs two points or more");
    }
    Terrain terrain = terrain_;
    std::vector<std::vector<Stop>> stops = placed(choices, terrain, options_.snap_m, notes);

    Polyline extent = track;
    for (const std::vector<Stop>& places : stops) {
      if (places.size() == 1) extent.push_back(places[0].point);
    }
    if (extent.empty()) extent = {stops.front()[0].point, stops.back()[0].point};
    const SurveySystem system = SurveySystem::around(georeference(), extent);
    if (!track.empty())
      std::tie(track.front(), track.back()) = std::pair(stops[0][0].point, stops[1][0].point);
    const Brief brief{standard,
                      system.plane,
                      std::move(stops),
                      track,
                      metres_in(options, "track_offset", 0.5, 1e4),
                      stake_spacing,
                      count};
    DesignResult made{switchback::design(terrain, brief, control), system};
    made.notes.insert(made.notes.begin(), notes.begin(), notes.end());
    if (made.designs.empty()) return made;
    const std::vector<Stop>& used = made.designs.front().stops;
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (!is_one_point(choices[i]))
        made.notes.push_back(
            fmt::format("{} is at {}", role_of(used, i), georeference().describe(used[i].point)));
    }
    if (std::ssize(made.designs) < count)
      made.notes.push_back(fmt::format("only {} of the {} designs asked for differ enough",
                                       made.designs.size(), count));
    return made;
  });
  respell(result.notes);
  result.failure = spell(result.failure);
  return result;
}

}  // namespace switchback
