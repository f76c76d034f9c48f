#include "common/setup.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gdal.h>
#include <strings.h>

#include <charconv>
#include <filesystem>

namespace switchback::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_stops = 10'000;

void require(bool given, bool needed, std::string_view option, std::string_view other) {
  if (given && !needed) throw InputError(fmt::format("{} has no effect without {}", option, other));
}

Traveller traveller_from(const SharedArguments& a, const Dem& dem) {
  Traveller traveller{load_model(a.model.value_or(dem.is_board ? "distance" : "tobler"))};
  if (a.speed) traveller.model = traveller.model.with_level_speed(parse_speed(*a.speed, "--speed"));
  if (a.critical_grade)
    traveller.model =
        traveller.model.with_critical_grade(parse_grade(*a.critical_grade, "--critical-grade"));
  if (a.max_grade && a.max_climb && a.max_descent)
    throw InputError("--max-grade has no effect beside both --max-climb and --max-descent");
  if (a.max_grade)
    traveller.max_climb = traveller.max_descent = parse_grade(*a.max_grade, "--max-grade");
  if (a.max_climb) traveller.max_climb = parse_grade(*a.max_climb, "--max-climb");
  if (a.max_descent) traveller.max_descent = parse_grade(*a.max_descent, "--max-descent");
  return traveller;
}

RouteOptions route_options_from(const SharedArguments& a, const Dem& dem) {
  RouteOptions options{traveller_from(a, dem)};
  const std::vector<std::string> move_sets{"any", "4", "8", "16", "32", "48", "80"};
  const std::size_t moves =
      parse_choice(a.neighbors.value_or(dem.is_board ? "8" : "any"), "--neighbors", move_sets);
  if (moves > 0) options.neighbors = std::stoi(move_sets[moves]);
  options.corners = static_cast<CornerRule>(
      parse_choice(a.cut_corners.value_or("never"), "--cut-corners", {"never", "one", "always"}));
  options.search = static_cast<SearchKind>(
      parse_choice(a.search.value_or("tiles"), "--search", {"tiles", "cells"}));
  if (a.snap) options.snap_m = parse_distance(*a.snap, "--snap");
  return options;
}

TerrainRules rules_from(const SharedArguments& a) {
  TerrainRules rules{.allow_sea = a.allow_sea, .avoid_level = a.avoid_level};
  if (a.max_slope) rules.max_slope = parse_grade(*a.max_slope, "--max-slope");
  if (a.min_elevation) rules.min_elevation = parse_height(*a.min_elevation, "--min-elevation");
  if (a.max_elevation) rules.max_elevation = parse_height(*a.max_elevation, "--max-elevation");
  return rules;
}

/// The tables that come with the program are found beside it, wherever it was installed.
std::string class_table_path(const std::string& name) {
  std::error_code error;
  const fs::path shipped = fs::read_symlink("/proc/self/exe", error).parent_path() /
                           SWITCHBACK_DATA_FROM_BIN / (name + ".csv");
  return !fs::exists(name, error) && fs::exists(shipped, error)
             ? shipped.lexically_normal().string()
             : name;
}

LayerFiles layers_from(const SharedArguments& a) {
  LayerFiles layers = a.layers;
  require(a.clearance.has_value(), !layers.avoid.empty(), "--clearance", "--avoid");
  require(a.off_trail || !layers.opened_by_trails.empty(), !layers.trails.empty(),
          a.off_trail ? "--off-trail" : "--trails-open", "--trails");
  if (a.clearance) layers.clearance_m = parse_distance(*a.clearance, "--clearance");
  if (a.off_trail) layers.off_trail = parse_factor(*a.off_trail, "--off-trail");
  for (FrictionFile& file : layers.friction) {
    require(true, !file.path.empty(), "--classes or --factor", "--friction");
    if (!file.classes.empty()) file.classes = class_table_path(file.classes);
  }
  return layers;
}

DemOptions dem_options_from(const SharedArguments& a) {
  DemOptions options{a.dem_crs.value_or("")};
  if (!a.z_unit) return options;
  options.height_unit = HeightUnit::named(*a.z_unit);
  if (!options.height_unit)
    throw InputError(fmt::format("--z-unit is '{}'; use m, ft or us-ft", *a.z_unit));
  return options;
}

std::vector<std::string> inputs_of(const SharedArguments& a, const std::vector<Text>& others) {
  std::vector<std::string> paths = a.dems;
  for (const auto* list : {&a.layers.avoid, &a.layers.within, &a.layers.trails})
    paths.insert(paths.end(), list->begin(), list->end());
  for (const FrictionFile& file : a.layers.friction)
    paths.insert(paths.end(), {file.path, file.classes});
  for (const Text& path : others) paths.push_back(path.value_or(""));
  paths.push_back(a.model.value_or(""));
  std::erase(paths, "");
  return paths;
}

void apply_limits(const SharedArguments& a, const std::vector<std::string>& inputs) {
  constexpr std::size_t least_memory = 150 << 20;
  constexpr GIntBig gdal_cache = 16 << 20;  // The terrain keeps what it reads.
  if (a.memory) {
    const std::size_t bytes = parse_size(*a.memory, "--memory");
    if (bytes < least_memory)
      throw InputError(fmt::format("--memory is {}; the program needs at least 150MB", *a.memory));
    set_memory_limit(std::min(bytes, available_memory()));
  }
  GDALSetCacheMax64(gdal_cache);
  if (a.allow_network) return;
  if (std::ranges::any_of(inputs, is_url)) {
    require_self_contained_files();
  } else {
    forbid_network();
  }
}

Setup open_setup(const SharedArguments& a, std::vector<std::string> inputs) {
  const TerrainRules rules = rules_from(a);
  const LayerFiles layers = layers_from(a);
  for (const std::string& path : a.dems) {
    if (std::error_code error; parse_point("0," + path) && !fs::exists(path, error)) {
      throw InputError(fmt::format(
          "{} is no file; write a point with no space after its comma, or in quotes", path));
    }
  }
  const Dem dem = open_dem(a.dems, dem_options_from(a));
  Setup setup{dem,
              dem.terrain.with_rules(rules),
              route_options_from(a, dem),
              std::make_shared<PlaceReader>(dem.georeference, a.crs.value_or("")),
              dem.notes,
              std::move(inputs)};
  if (dem.height_unit.metres != 1)
    setup.notes.push_back(
        fmt::format("the DEM's heights are in {}; results are in metres", dem.height_unit.name));
  if (!layers.empty())
    setup.terrain = setup.terrain.with_layer(open_layers(layers, dem.georeference, setup.notes));
  return setup;
}

}  // namespace

int parse_count(const std::string& text, std::string_view option, int least, int most) {
  int count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size() || count < least || count > most) {
    throw InputError(
        fmt::format("{} is '{}'; give a whole number from {} to {}", option, text, least, most));
  }
  return count;
}

std::size_t parse_choice(const std::string& text, std::string_view option,
                         const std::vector<std::string>& choices) {
  const auto found = std::ranges::find_if(choices, [&](const std::string& choice) {
    return strcasecmp(choice.c_str(), text.c_str()) == 0;
  });
  if (found == choices.end())
    throw InputError(
        fmt::format("{} is '{}'; use one of {}", option, text, fmt::join(choices, ", ")));
  return found - choices.begin();
}

std::vector<Stop> Setup::stops(const StopArguments& a) const {
  if (a.points && (a.from || a.to || !a.vias.empty()))
    throw InputError("--points gives all the stops; leave out --from, --via and --to");
  std::vector<Stop> list = a.points ? places->stops(*a.points) : std::vector<Stop>{};
  if (a.from) list.push_back({places->point(*a.from, "--from")});
  for (const std::string& via : a.vias) list.push_back({places->point(via, "--via")});
  if (a.to) list.push_back({places->point(*a.to, "--to")});
  if (list.size() > most_stops) {
    throw InputError(fmt::format("{} gives {} stops, and a route can have {}",
                                 a.points.value_or("--via"), list.size(), most_stops));
  }
  if (a.round_trip && list.size() > 1) list.push_back(list.front());
  return list;
}

std::vector<Plan> Setup::measure_tracks(const std::string& path) const {
  std::vector<Plan> plans;
  for (const PlaceReader::Track& track : places->tracks(path)) {
    std::vector<std::string> remarks;
    const Terrain opened =
        terrain_for(terrain, {{track.lines.front().front()}, {track.lines.back().back()}}, remarks);
    Route route = measure(opened, options.traveller, track.lines, options.corners);
    route.notes = std::move(remarks);
    plans.push_back({std::move(route), {}, track.name});
  }
  return plans;
}

std::vector<OutputFile> Setup::reserve(const std::vector<std::string>& paths) const {
  std::error_code error;
  // Listing what the inputs refer to means opening them again, so it waits for a reason.
  const bool may_replace = std::ranges::any_of(paths, [&](const std::string& path) {
    return fs::exists(path, error) || fs::exists(fs::path(path).replace_extension(".prj"), error);
  });
  const std::vector<std::string> protected_files = may_replace ? files_behind(inputs) : inputs;
  std::vector<OutputFile> files;
  for (const std::string& path : paths) {
    for (const OutputFile& earlier : files) {
      if (fs::weakly_canonical(fs::absolute(earlier.path()), error) ==
          fs::weakly_canonical(fs::absolute(path, error), error)) {
        throw InputError(fmt::format("{} is given twice as an output", path));
      }
    }
    files.emplace_back(path, protected_files);
  }
  return files;
}

int with_setup(const SharedArguments& arguments, const std::vector<Text>& other_inputs,
               const std::function<int(Setup&)>& work) {
  const std::vector<std::string> inputs = inputs_of(arguments, other_inputs);
  apply_limits(arguments, inputs);
  int status = 0;
  const auto run = [&] {
    Setup setup = open_setup(arguments, inputs);
    status = work(setup);
  };
  if (arguments.threads) {
    with_threads(parse_count(*arguments.threads, "--threads", 1, 256), run);
  } else {
    run();
  }
  return status;
}

}  // namespace switchback::app
