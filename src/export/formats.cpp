#include "switchback/export/formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogrsf_frmts.h>

#include "gis/gdal_support.h"
#include "switchback/base/error.h"

namespace switchback {
namespace {

const std::vector<Format>& formats() {
  using enum Content;
  static const std::vector<Format> table{
      {".geojson", {routes, areas, walls, designs}, Writer::geojson, Coordinates::user, "GeoJSON"},
      {".json", {routes, areas, walls, designs}, Writer::geojson, Coordinates::user, "GeoJSON"},
      {".gpx", {routes, areas, designs}, Writer::gdal, Coordinates::lon_lat, "GPX"},
      {".kml", {routes, areas, walls, designs}, Writer::gdal, Coordinates::lon_lat, "LIBKML"},
      {".gpkg", {routes, areas, walls, designs}, Writer::gdal, Coordinates::map, "GPKG"},
      {".shp", {routes, areas, walls}, Writer::gdal, Coordinates::map, "ESRI Shapefile"},
      {".csv", {routes, matrix, coverage, designs, curves}, Writer::csv},
      {".czml", {routes}, Writer::czml, Coordinates::lon_lat},
      {".svg", {routes}, Writer::svg},
      {".png", {routes, map, designs}, Writer::png},
      {".pdf", {routes, map, designs}, Writer::pdf},
      {".html", {routes, map, designs}, Writer::html},
      {".xml", {designs}, Writer::landxml, Coordinates::survey},
      {".dxf", {designs}, Writer::gdal, Coordinates::survey, "DXF"},

      {".tif", {raster}, Writer::gdal, Coordinates::map, "GTiff"},
      {".tiff", {raster}, Writer::gdal, Coordinates::map, "GTiff"},
  };
  return table;
}

[[noreturn]] void refuse_extension(const OutputFile& file, std::initializer_list<Content> kinds) {
  throw InputError(fmt::format("{}: the extension chooses the format; use one of {}", file.path(),
                               extensions_for(kinds)));
}

/// A GeoPackage is often a whole project, and writing replaces all of it.
void refuse_shared_package(const OutputFile& file) {
  const Dataset existing = try_open_dataset(file.path(), GDAL_OF_VECTOR | GDAL_OF_RASTER);
  if (!existing) return;
  std::string names;
  for (OGRLayer* layer : existing->GetLayers()) names += fmt::format("{} ", layer->GetName());
  constexpr std::array ours{"routes ", "areas ", "walls ", "centre_line footprint curves stakes "};
  if (existing->GetRasterCount() == 0 && std::ranges::contains(ours, names)) return;
  throw InputError(
      fmt::format("{}: holds other layers, which would be lost; choose another name", file.path()));
}

}  // namespace

const Format& format_of(const OutputFile& file) {
  const auto format = std::ranges::find(formats(), file.extension(), &Format::extension);
  if (format == formats().end()) refuse_extension(file, {Content::routes, Content::raster});
  return *format;
}

std::string extensions_for(std::initializer_list<Content> kinds) {
  std::vector<std::string_view> extensions;
  for (const Content kind : kinds) {
    for (const Format& format : formats()) {
      if (std::ranges::contains(format.holds, kind) &&
          !std::ranges::contains(extensions, format.extension))
        extensions.push_back(format.extension);
    }
  }
  return fmt::to_string(fmt::join(extensions, " "));
}

Content check_format(const OutputFile& file, const Georeference& dem,
                     std::initializer_list<Content> kinds) {
  const auto format = std::ranges::find(formats(), file.extension(), &Format::extension);
  if (format == formats().end()) refuse_extension(file, kinds);
  const Content* kind = std::ranges::find_first_of(kinds, format->holds);
  if (kind == kinds.end()) refuse_extension(file, kinds);
  if (format->coordinates == Coordinates::lon_lat && !dem.is_earth()) {
    throw InputError(
        fmt::format("{}: this format needs longitude and latitude on Earth, which the DEM lacks; "
                    "write .geojson or .gpkg, or give `dem_crs`",
                    file.path()));
  }
  if (constexpr double most_cells = 25e10;
      *kind == Content::raster && static_cast<double>(dem.size().cells()) > most_cells) {
    throw InputError(
        fmt::format("{}: the DEM's grid is past the limit of {:g} cells for a written raster; "
                    "give only the files that you need",
                    file.path(), most_cells));
  }
#ifndef SWITCHBACK_CESIUM
  if (format->writer == Writer::html) {
    throw InputError(
        fmt::format("{}: this build has no CesiumJS, which a page holds; install Node.js, and run "
                    "scripts/build in Switchback's source folder",
                    file.path()));
  }
#endif
  if (format->driver == "GPKG") refuse_shared_package(file);
  return *kind;
}

}  // namespace switchback
