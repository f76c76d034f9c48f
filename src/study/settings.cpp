#include "study/settings.h"

#include <fmt/format.h>

#include "switchback/layers/layers.h"
#include "switchback/layers/tables.h"
#include "switchback/text/quantities.h"
#include "text/strings.h"

namespace switchback {
namespace {

DemOptions dem_options_from(const Options& options) {
  DemOptions chosen{.crs = options.text("dem_crs").value_or(""),
                    .raw_heights = options.is_on("raw_heights"),
                    .cell_size = options.parsed("cell_size", parse_distance)};
  if (const auto unit = options.text("z_unit")) {
    chosen.height_unit = HeightUnit::named(*unit);
    if (!chosen.height_unit)
      throw OptionError(fmt::format("`z_unit` is '{}'; use m, ft or us-ft", *unit));
  }
  return chosen;
}

std::optional<CostUnit> cost_unit_from(const Options& options, const Dem& dem) {
  const std::optional<std::string> text = options.text("cost_unit");
  if (!text && options.has("cost"))
    throw OptionError("`cost` needs `cost_unit`, such as min/m or EUR/km");
  const Georeference& grid = *dem.georeference;
  return text ? std::optional(parse_cost_unit(
                    *text, grid.metric_at(grid.size().centre()).cell_size(), "`cost_unit`"))
              : std::nullopt;
}

CostModel model_from(const Options& options, const Dem& dem) {
  const std::optional<CostUnit> unit = cost_unit_from(options, dem);
  const std::string name = options.text("model").value_or(dem.is_board       ? "distance"
                                                          : has_heights(dem) ? "tobler"
                                                                             : "cost");
  if (lower_case(name) == "cost") {
    if (!unit || !options.has("cost")) throw OptionError("`model` cost needs `cost` FILE");
    return CostModel::level(unit->name);
  }
  if (!has_heights(dem))
    throw OptionError("`model` needs a DEM; without one, `cost` is the whole cost");
  CostModel model = concerning("model", [&] { return load_model(name, unit); });
  if (unit && !options.has("cost") && !model.parameters().table_holds_costs)
    throw OptionError("`cost_unit` has no effect without `cost`, or a `model` table of costs");
  if (unit && unit->name != model.unit()) {
    throw OptionError(
        fmt::format("`cost` is in {}, and cannot be added to the {} of the model '{}'; give "
                    "`model` cost to use it alone",
                    unit->name, model.unit(), model.name()));
  }
  return model;
}

Traveller traveller_from(const Options& options, const Dem& dem) {
  CostModel model = model_from(options, dem);
  if (options.has("body_mass") || options.has("load")) {
    model = model.with_masses(
        options.parsed("body_mass", parse_mass).value_or(model.parameters().body_kg),
        options.parsed("load", parse_mass).value_or(0));
  }
  if (const auto speed = options.parsed("speed", parse_speed))
    model = model.with_level_speed(*speed);
  if (const auto grade = options.parsed("critical_grade", parse_grade))
    model = model.with_critical_grade(*grade);
  if (options.has("max_grade") && options.has("max_climb") && options.has("max_descent"))
    throw OptionError("`max_grade` has no effect beside both `max_climb` and `max_descent`");
  const double either_way = options.parsed("max_grade", parse_grade).value_or(infinity);
  return {model, options.parsed("max_climb", parse_grade).value_or(either_way),
          options.parsed("max_descent", parse_grade).value_or(either_way)};
}

/// The files of one option. `classes` and `factor` belong to the `friction`, `penalty` or `trails`
/// before them, or to the first if they lead.
std::vector<FrictionFile> classed_files(const Options& options, std::string_view wanted) {
  std::vector<std::pair<std::string, FrictionFile>> files(1);
  for (const auto& [name, value] : options.entries()) {
    if (name == "friction" || name == "penalty" || name == "trails") {
      if (!files.back().first.empty()) files.emplace_back();
      std::tie(files.back().first, files.back().second.path) = std::pair(name, value);
    } else if (name == "classes" || name == "factor") {
      std::string& field =
          name == "classes" ? files.back().second.classes : files.back().second.factor;
      if (!field.empty()) throw OptionError(fmt::format("`{}` is given twice for one file", name));
      field = value;
    }
  }
  std::vector<FrictionFile> chosen;
  for (const auto& [option, file] : files) {
    if (option.empty() && !(file.classes + file.factor).empty()) {
      throw OptionError(fmt::format("`{}` has no effect without `friction`, `penalty` or `trails`",
                                    file.classes.empty() ? "factor" : "classes"));
    }
    if (option == wanted) chosen.push_back(file);
  }
  return chosen;
}

LayerFiles layer_files_from(const Options& options, const Dem& dem, const CostModel& model) {
  for (const auto& [option, needed] : dependent_options) {
    if (options.text(option).value_or("false") != "false" && !options.has(needed))
      throw OptionError(fmt::format("`{}` has no effect without `{}`", option, needed));
  }
  LayerFiles files{.avoid = options.all("avoid"),
                   .clearance_m = options.parsed("clearance", parse_distance).value_or(0),
                   .within = options.all("within"),
                   .friction = classed_files(options, "friction"),
                   .trails = classed_files(options, "trails"),
                   .opened_by_trails = options.all("trails_open"),
                   .table_crs = options.text("crs").value_or(""),
                   .stay_on_trails = options.is_on("stay_on_trails"),
                   .cost_is_whole = model.is_level(),
                   .off_trail_is_default = !options.has("off_trail")};
  // A cost raster says for itself what the ground costs.
  files.off_trail =
      options.parsed("off_trail", parse_factor).value_or(model.is_level() ? 1 : files.off_trail);
  if (const auto path = options.text("cost")) {
    const CostUnit unit = cost_unit_from(options, dem).value();
    files.friction.push_back({*path, {}, {}, unit.scale, unit.is_per_cell});
  }
  return files;
}

}  // namespace

Resources resources_from(const Options& options) {
  constexpr std::size_t least_memory = 150 << 20;
  options.check(study_options());
  Resources resources{.follows_remote_sources = options.is_on("allow_network")};
  resources.units = parse_choice(options.text("units", study_options()), "`units`", unit_systems);
  if (const auto threads = options.text("threads"))
    resources.threads = parse_count(*threads, "`threads`", 1, 256);
  if (const auto memory = options.text("memory")) {
    const std::size_t bytes = parse_size(*memory, "`memory`");
    if (bytes < least_memory)
      throw OptionError(fmt::format("`memory` is {}; the program needs at least 150MB", *memory));
    resources.memory = make_memory_budget(bytes);
  }
  return resources;
}

bool has_heights(const Dem& dem) { return dem.terrain.elevation().source().has_heights(); }

Dem dem_from(const StudySpec& spec) {
  const std::optional<std::string> cost = spec.options.text("cost");
  if (!spec.dem.empty()) return open_dem(spec.dem, dem_options_from(spec.options));
  if (!cost) throw OptionError("give a DEM, or a raster of costs with `cost` FILE");
  return concerning("cost", [&] { return open_level_dem(*cost, dem_options_from(spec.options)); });
}

TerrainRules rules_from(const Options& options, const Dem& dem) {
  for (const char* option :
       {"max_slope", "allow_sea", "avoid_level", "min_elevation", "max_elevation", "max_grade",
        "max_climb", "max_descent", "z_unit", "raw_heights"}) {
    if (!has_heights(dem) && options.text(option).value_or("false") != "false")
      throw OptionError(fmt::format("`{}` has no effect without a DEM", option));
  }
  if (!has_heights(dem)) return dem.terrain.rules();
  TerrainRules rules{.allow_sea = options.is_on("allow_sea"),
                     .avoid_level = options.is_on("avoid_level")};
  rules.max_slope = options.parsed("max_slope", parse_grade).value_or(rules.max_slope);
  rules.min_elevation = options.parsed("min_elevation", parse_height).value_or(-infinity);
  rules.max_elevation = options.parsed("max_elevation", parse_height).value_or(infinity);
  return rules;
}

RouteOptions route_options_from(const Options& options, const Dem& dem) {
  RouteOptions chosen{traveller_from(options, dem)};
  chosen.neighbors = parse_choice(options.text("neighbors").value_or(dem.is_board ? "8" : "any"),
                                  "`neighbors`", neighbor_choices);
  if (const auto rule = options.text("cut_corners"))
    chosen.corners = parse_choice(*rule, "`cut_corners`", corner_rules);
  chosen.snap_m = options.parsed("snap", parse_distance).value_or(0);
  return chosen;
}

Imagery imagery_from(const Options& options, const Dem& dem, const Resources& resources) {
  const std::optional<std::string> path = options.text("imagery");
  if (!path) return {};
  return resources.run(
      [&] { return concerning("imagery", [&] { return open_imagery(*path, dem.georeference); }); });
}

int alternatives_in(const Options& options) {
  return parse_count(options.text("alternatives").value_or("1"), "`alternatives`", 1, 20);
}

void check_speeds(const Terrain& terrain, const Options& options, const CostModel& model) {
  if (terrain.has_speeds() || terrain.trails().has_speeds) static_cast<void>(speed_scale(model));
  if (terrain.has_speeds() && (options.has("speed") || model.is_level()))
    throw OptionError(fmt::format("`classes` gives the speeds of the ground, so leave out `{}`",
                                  model.is_level() ? "cost" : "speed"));
}

std::vector<Options::Entry> options_of_files(const Options& options) {
  OptionTable table = study_options();
  std::erase_if(table, [](const OptionInfo& row) {
    return row.group == "Traveller" || row.group == "Ground" || row.name == "imagery";
  });
  return options.among(table).entries();
}

Terrain with_layers(Terrain terrain, const Options& options, const Dem& dem, const CostModel& model,
                    std::vector<std::string>& notes) {
  if (const LayerFiles files = layer_files_from(options, dem, model); !files.empty()) {
    const auto layer = open_layers(files, dem.georeference, notes);
    // A search is faster with no layer at all than with one that says nothing.
    terrain = files.covers_ground() ? terrain.with_layer(layer)
                                    : terrain.with_trails(layer->trails().value());
  }
  check_speeds(terrain, options, model);
  if (!options.has("penalty")) return terrain;
  const auto penalties = open_layers({.friction = classed_files(options, "penalty"),
                                      .table_crs = options.text("crs").value_or(""),
                                      .is_penalty = true},
                                     dem.georeference, notes);
  if (penalties->has_speeds())
    throw OptionError("a `penalty` takes `classes` with factors, not speeds");
  return terrain.with_layer(penalties);
}

}  // namespace switchback
