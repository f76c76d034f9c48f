// From the text of a spec to an opened study.

#include "switchback/study/study.h"

#include <fmt/format.h>

#include "dem/cell_size.h"
#include "gis/datum_shift.h"
#include "switchback/layers/layers.h"
#include "switchback/layers/tables.h"
#include "switchback/text/quantities.h"
#include "text/strings.h"

namespace switchback {
namespace {

Resources resources_from(const Options& options) {
  constexpr std::size_t least_memory = 150 << 20;
  options.check(study_options());
  Resources resources{.follows_remote_sources = options.is_on("allow_network")};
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

TerrainRules rules_from(const Options& options) {
  TerrainRules rules{.allow_sea = options.is_on("allow_sea"),
                     .avoid_level = options.is_on("avoid_level")};
  rules.max_slope = options.parsed("max_slope", parse_grade).value_or(rules.max_slope);
  rules.min_elevation = options.parsed("min_elevation", parse_height).value_or(-infinity);
  rules.max_elevation = options.parsed("max_elevation", parse_height).value_or(infinity);
  return rules;
}

Traveller traveller_from(const Options& options, const Dem& dem) {
  const std::string name = options.text("model").value_or(dem.is_board ? "distance" : "tobler");
  CostModel model = concerning("model", [&] { return load_model(name); });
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

RouteOptions route_options_from(const Options& options, const Dem& dem) {
  RouteOptions chosen{traveller_from(options, dem)};
  chosen.neighbors = parse_choice(options.text("neighbors").value_or(dem.is_board ? "8" : "any"),
                                  "`neighbors`", neighbor_choices);
  if (const auto rule = options.text("cut_corners"))
    chosen.corners = parse_choice(*rule, "`cut_corners`", corner_rules);
  chosen.snap_m = options.parsed("snap", parse_distance).value_or(0);
  return chosen;
}

/// `classes` and `factor` belong to the `friction` before them, or to the first if they lead.
std::vector<FrictionFile> friction_files_from(const Options& options) {
  std::vector<FrictionFile> files;
  for (const auto& [name, value] : options.entries()) {
    if (name != "friction" && name != "classes" && name != "factor") continue;
    if (files.empty() || (name == "friction" && !files.back().path.empty())) files.emplace_back();
    FrictionFile& file = files.back();
    std::string& field = name == "friction"  ? file.path
                         : name == "classes" ? file.classes
                                             : file.factor;
    if (!field.empty())
      throw OptionError(fmt::format("`{}` is given twice for one `friction` file", name));
    field = value;
  }
  return files;
}

LayerFiles layer_files_from(const Options& options) {
  for (const auto& [option, needed] : {std::pair("clearance", "avoid"),
                                       {"classes", "friction"},
                                       {"factor", "friction"},
                                       {"off_trail", "trails"},
                                       {"stay_on_trails", "trails"},
                                       {"trails_open", "trails"}}) {
    if (options.text(option).value_or("false") != "false" && !options.has(needed))
      throw OptionError(fmt::format("`{}` has no effect without `{}`", option, needed));
  }
  LayerFiles files{.avoid = options.all("avoid"),
                   .clearance_m = options.parsed("clearance", parse_distance).value_or(0),
                   .within = options.all("within"),
                   .friction = friction_files_from(options),
                   .trails = options.all("trails"),
                   .opened_by_trails = options.all("trails_open"),
                   .table_crs = options.text("crs").value_or(""),
                   .stay_on_trails = options.is_on("stay_on_trails")};
  files.off_trail = options.parsed("off_trail", parse_factor).value_or(files.off_trail);
  return files;
}

}  // namespace

Study::Study(const StudySpec& spec, Spelling spelling)
    : Study(
          resources_from(spec.options),
          [&] { return open_dem(spec.dem, dem_options_from(spec.options)); }, spec.options,
          std::move(spelling)) {
  inputs_.insert(inputs_.begin(), spec.dem.begin(), spec.dem.end());
}

Study::Study(const Dem& dem, const Options& options, Spelling spelling)
    : Study(
          resources_from(options),
          [&] {
            const auto metres = options.parsed("cell_size", parse_distance);
            if (metres && (dem.terrain.has_layers() || dem.terrain.has_trails()))
              throw OptionError("`cell_size` is for a DEM with no layers yet");
            return metres ? with_cell_size(dem, *metres) : dem;
          },
          options, std::move(spelling)) {
  if (options.has("dem_crs") || options.has("z_unit") || options.has("raw_heights"))
    throw OptionError(
        "`dem_crs`, `z_unit` and `raw_heights` are for opening files, and this DEM is open");
}

Study::Study(Resources resources, const std::function<Dem()>& open, const Options& options,
             Spelling spelling)
    : resources_(std::move(resources)),
      spelling_(std::move(spelling)),
      dem_(resources_.run(open)),
      terrain_(dem_.terrain.with_rules(rules_from(options))),
      options_(route_options_from(options, dem_)),
      names_neighbors_(options.has("neighbors")),
      places_(std::make_shared<PlaceReader>(dem_.georeference, options.text("crs").value_or(""))),
      notes_(dem_.notes),
      inputs_(options.inputs(study_options())) {
  if (dem_.height_unit.metres != 1) {
    notes_.push_back(
        fmt::format("the DEM's heights are in {}; results are in metres", dem_.height_unit.name));
  }
  if (const auto crs = options.text("crs"); crs && lower_case(*crs) != "dem")
    note_datum_shift(parse_crs(*crs, "`crs`"), *dem_.georeference, "`crs`", notes_);
  if (const LayerFiles files = layer_files_from(options); !files.empty()) {
    const auto layer =
        resources_.run([&] { return open_layers(files, dem_.georeference, notes_); });
    // A search is faster with no layer at all than with one that says nothing.
    terrain_ = files.covers_ground() ? terrain_.with_layer(layer)
                                     : terrain_.with_trails(layer->trails().value());
  }
  respell(notes_);
}

Study Study::with(Terrain terrain) const {
  Study varied = *this;
  varied.terrain_ = std::move(terrain);
  return varied;
}

Study Study::with(const RouteOptions& options) const {
  Study varied = *this;
  varied.options_ = options;
  varied.names_neighbors_ = names_neighbors_ && options.neighbors == options_.neighbors;
  return varied;
}

void Study::respell(std::vector<std::string>& notes) const {
  for (std::string& note : notes) note = spell(note);
}

void Study::respell(Plan& plan) const {
  plan.failure.reason = spell(plan.failure.reason);
  if (!plan.route) return;
  respell(plan.route->notes);
  for (Violation& violation : plan.route->violations) violation.what = spell(violation.what);
}

}  // namespace switchback
