// Opening a study, and varying one that is open.

#include "switchback/study/study.h"

#include <fmt/format.h>

#include "dem/cell_size.h"
#include "gis/datum_shift.h"
#include "study/settings.h"
#include "switchback/text/quantities.h"
#include "text/strings.h"

namespace switchback {

Study::Study(const StudySpec& spec, Spelling spelling)
    : Study(
          resources_from(spec.options), [&] { return dem_from(spec); }, spec.options,
          std::move(spelling)) {
  set_dem_paths(spec.dem);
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
      terrain_(dem_.terrain.with_rules(rules_from(options, dem_))),
      options_(route_options_from(options, dem_)),
      spec_{{}, options},
      names_neighbors_(options.has("neighbors")),
      places_(std::make_shared<PlaceReader>(dem_.georeference, options.text("crs").value_or(""))),
      imagery_(imagery_from(options, dem_, resources_)),
      notes_(dem_.notes),
      inputs_(options.inputs(study_options())) {
  if (dem_.height_unit.metres != 1) {
    notes_.push_back(fmt::format("the DEM's heights are in {}; {} are in metres",
                                 dem_.height_unit.name,
                                 resources_.units == Units::metric ? "results" : "those in files"));
  }
  if (const auto crs = options.text("crs"); crs && lower_case(*crs) != "dem")
    note_datum_shift(parse_crs(*crs, "`crs`"), *dem_.georeference, "`crs`", notes_);
  terrain_ = resources_.run(
      [&] { return with_layers(terrain_, options, dem_, options_.traveller.model, notes_); });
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

Study Study::with_options(const Options& options) const {
  options.check(study_options());
  const auto differs = [&](const char* name) {
    return options.text(name) != spec_.options.text(name);
  };
  if (std::ranges::any_of(dem_options, differs) || (!has_heights(dem_) && differs("cost"))) {
    if (spec_.dem.empty() && has_heights(dem_))
      throw OptionError(
          "`dem_crs`, `z_unit`, `raw_heights` and `cell_size` cannot change for a DEM that was "
          "open already");
    return Study({spec_.dem, options}, spelling_);
  }
  const RouteOptions chosen = route_options_from(options, dem_);
  if (options_of_files(options) != options_of_files(spec_.options) ||
      chosen.traveller.model.is_level() != options_.traveller.model.is_level()) {
    Resources resources = resources_from(options);
    if (!differs("memory")) resources.memory = resources_.memory;
    Study opened(resources, [this] { return dem_; }, options, spelling_);
    opened.set_dem_paths(spec_.dem);
    return opened;
  }
  check_speeds(terrain_, options, chosen.traveller.model);
  const TerrainRules rules = rules_from(options, dem_);
  Study varied = with(rules == terrain_.rules() ? terrain_ : terrain_.with_rules(rules));
  if (differs("imagery")) varied.imagery_ = imagery_from(options, dem_, resources_);
  varied.options_ = chosen;
  varied.spec_.options = options;
  varied.names_neighbors_ = options.has("neighbors");
  varied.inputs_ = options.inputs(study_options());
  varied.set_dem_paths(spec_.dem);
  return varied;
}

void Study::set_dem_paths(const std::vector<std::string>& paths) {
  spec_.dem = paths;
  inputs_.insert_range(inputs_.begin(), paths);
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
