#pragma once

#include <span>

#include "switchback/design/design.h"
#include "switchback/export/formats.h"
#include "switchback/gis/survey_system.h"

namespace switchback {

/// The designs of one file, and where they lie.
struct DesignSet {
  const Georeference& dem;
  const SurveySystem& system;
  std::span<const Design> designs;
};

/// The centre lines, then each one's footprint and walls.
std::string to_geojson(const DesignSet& set, const Recipe& recipe = {});
/// LandXML 1.2: an alignment for each, with its profile and the ground's.
std::string to_landxml(const DesignSet& set, const Recipe& recipe = {});
/// A row for each stake.
std::string to_stakes_csv(const DesignSet& set);
/// A row for each arc.
std::string to_curves_csv(const DesignSet& set);
/// GeoPackage, KML, GPX or DXF.
void write_designs_through_gdal(const OutputFile& file, const DesignSet& set);

/// "WGS 84 / UTM zone 11N (EPSG:32611), in metres".
std::string describe(const SurveySystem& system);

}  // namespace switchback
