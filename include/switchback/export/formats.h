#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "switchback/export/output_file.h"
#include "switchback/gis/georeference.h"

namespace switchback {

enum class Content : std::uint8_t {
  routes,
  raster,
  areas,
  matrix,
  map,
  designs,
  curves,
  walls,
  coverage
};

/// What writes a format.
enum class Writer : std::uint8_t { geojson, czml, csv, svg, png, pdf, html, landxml, gdal };

enum class Coordinates : std::uint8_t {
  user,     ///< Longitude and latitude on Earth, else the DEM's own.
  lon_lat,  ///< Only on Earth.
  map,      ///< The DEM's own.
  survey,   ///< A design's SurveySystem.
};

struct Format {
  std::string_view extension;
  std::vector<Content> holds;
  Writer writer;
  Coordinates coordinates = Coordinates::user;
  /// For what GDAL writes in this format.
  std::string_view driver{};
};

/// Goes by the extension. Throws InputError if that is of no format.
const Format& format_of(const OutputFile& file);

/// Those that can hold any of the kinds: ".tif .tiff .png".
std::string extensions_for(std::initializer_list<Content> kinds);

/// Throws InputError unless the file's format can hold one of these kinds of content for this DEM.
/// Returns the first kind that it can.
Content check_format(const OutputFile& file, const Georeference& dem,
                     std::initializer_list<Content> kinds);

}  // namespace switchback
