#pragma once

// What the options of a study say. Each throws OptionError for a wrong or idle one.

#include "switchback/study/study.h"

namespace switchback {

Resources resources_from(const Options& options);
Dem dem_from(const StudySpec& spec);
/// False for the level ground under a raster of costs.
bool has_heights(const Dem& dem);
TerrainRules rules_from(const Options& options, const Dem& dem);
RouteOptions route_options_from(const Options& options, const Dem& dem);
Imagery imagery_from(const Options& options, const Dem& dem, const Resources& resources);

/// How many routes or designs are wanted.
int alternatives_in(const Options& options);

/// Opens the layers, trails and penalties.
Terrain with_layers(Terrain terrain, const Options& options, const Dem& dem, const CostModel& model,
                    std::vector<std::string>& notes);
/// Those whose change means reading the layers again.
std::vector<Options::Entry> options_of_files(const Options& options);
/// The speeds of a terrain's classes must fit the model.
void check_speeds(const Terrain& terrain, const Options& options, const CostModel& model);

}  // namespace switchback
