#pragma once

// The format of each file goes by its extension. Writers throw InputError for a format that cannot
// hold the data, and ResourceError if writing fails. The caller commits the file.

#include <span>
#include <string>
#include <vector>

#include "switchback/analysis/coverage.h"
#include "switchback/analysis/matrix.h"
#include "switchback/analysis/network.h"
#include "switchback/export/formats.h"
#include "switchback/gis/areas.h"
#include "switchback/route/planner.h"

namespace switchback {

/// An RFC 7946 FeatureCollection, with a Feature for each plan.
std::string to_geojson(const Georeference& dem, std::span<const Plan> plans);

/// A tiled, compressed Float32 GeoTIFF on the DEM's grid, with any `times` as a second band. Counts
/// have no nodata value.
void write_raster(const OutputFile& file, const Georeference& dem, const CellValues& values,
                  std::string_view unit, const Control& control = {},
                  const CellValues* times = nullptr);

/// The same for only some of the DEM's cells.
void write_tile(const OutputFile& file, const Georeference& dem, const CellValues& values,
                Window cells, std::string_view unit);
/// A VRT of such tiles, whose paths start from its folder.
void write_mosaic(const OutputFile& file, const Georeference& dem,
                  std::span<const std::pair<Window, std::string>> tiles, std::string_view unit);

/// One valid multipolygon for each area; in GPX, a track of its rings.
void write_areas(const OutputFile& file, const Georeference& dem, std::span<const CostArea> areas,
                 std::string_view unit);

/// Polygons that block just these cells when read as a barrier.
void write_walls(const OutputFile& file, const Georeference& dem, const CellSet& cells);

/// The columns from, to and cost; and time_s if it has times.
std::string to_csv(const CostMatrix& matrix);
/// The same, for its links.
std::string to_csv(const Network& network, bool with_times);

/// `unit` is that of its costs.
std::string to_csv(const CoverageTable& table, std::string_view unit);

}  // namespace switchback
