#pragma once

// The format of each file goes by its extension. Writers throw InputError for a format that cannot
// hold the data, and ResourceError if writing fails. The caller commits the file.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "switchback/analysis/matrix.h"
#include "switchback/analysis/surface.h"
#include "switchback/dem/dem.h"
#include "switchback/export/output_file.h"
#include "switchback/route/planner.h"

namespace switchback {

enum class Content : std::uint8_t { routes, raster, areas, matrix, map };

/// Throws InputError unless the file's format can hold one of these kinds of content for this DEM.
/// Returns the first kind that it can.
Content check_format(const OutputFile& file, const Georeference& dem,
                     std::initializer_list<Content> kinds);

/// An RFC 7946 FeatureCollection, with a Feature for each plan.
std::string to_geojson(const Georeference& dem, std::span<const Plan> plans);

/// .geojson, .json, .gpx, .kml, .gpkg, .shp, .csv, .czml, .svg (a profile) or .png (a map of
/// `terrain`).
void write_routes(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                  std::span<const Plan> plans, const Control& control = {});
/// Writes one route and commits the file.
void save_route(const std::string& path, const Dem& dem, const Plan& plan);

/// A tiled, compressed Float32 GeoTIFF on the DEM's grid.
void write_raster(const OutputFile& file, const Georeference& dem, const CellValues& values,
                  std::string_view unit, const Control& control = {});

/// For each level, one valid multipolygon of the ground that costs no more: .geojson, .gpkg, .shp
/// or .kml.
void write_cost_areas(const OutputFile& file, const Georeference& dem, const CostValues& costs,
                      std::vector<double> levels, std::string_view unit,
                      const Control& control = {});

/// Polygons that block just these cells when read as a barrier.
void write_walls(const OutputFile& file, const Georeference& dem, const CellSet& cells);

/// The columns from, to and cost.
std::string to_csv(const CostMatrix& matrix);

/// What a map picture shows over the relief.
struct MapContent {
  std::span<const Plan> plans{};
  const CostValues* costs = nullptr;
  std::string_view cost_unit{};
  std::vector<double> isolines{};
  std::string title{};
};

/// A shaded PNG map, framed on its content, with a scale bar and a legend.
void write_map(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
               const MapContent& content, const Control& control = {});

}  // namespace switchback
