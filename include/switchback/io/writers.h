#pragma once

#include "switchback/dem/dem.h"
#include "switchback/export/design_writers.h"
#include "switchback/export/writers.h"
#include "switchback/map/map.h"

namespace switchback {

class RouteStream;

/// Writes the routes of a batch as they come. GeoJSON, CSV, GeoPackage and Shapefile then take
/// little memory; the other formats hold every route until the last.
class RouteWriter {
 public:
  /// The arguments must outlive it.
  RouteWriter(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
              Imagery imagery = {});
  /// GeoJSON, in pieces of text.
  RouteWriter(std::function<void(std::string_view)> sink, const Georeference& dem);
  RouteWriter(RouteWriter&& other) noexcept;
  ~RouteWriter();

  void add(std::span<const Plan> plans, bool is_last, const Control& control = {});

 private:
  void write_whole(std::span<const Plan> plans, const Control& control) const;

  const OutputFile* file_ = nullptr;
  const Georeference* dem_;
  const Terrain* terrain_ = nullptr;
  std::function<void(std::string_view)> sink_;
  Recipe recipe_;
  Imagery imagery_;
  std::unique_ptr<RouteStream> stream_;
  std::vector<Plan> held_;
  MemoryCharge charge_;
};

/// In any format that holds routes. A .svg is their profile, and a .png, .pdf or .html a picture of
/// `terrain`.
void write_routes(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                  std::span<const Plan> plans, const Control& control = {},
                  const Imagery& imagery = {});
/// Writes one route and commits the file.
void save_route(const std::string& path, const Dem& dem, const Plan& plan);

/// In any format that holds designs. A .csv is their stakes, a .pdf their sheets, and a .png a map.
void write_designs(const OutputFile& file, const DesignSet& set, const Terrain& terrain,
                   const Control& control = {}, const Imagery& imagery = {});

/// A map, or for an .html the page that shows it in 3D.
void write_picture(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                   MapContent content, const Control& control = {});

/// `content.costs` as a raster, as the areas within `content.isolines`, or as a map.
void write_costs(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                 const MapContent& content, const Control& control = {});

}  // namespace switchback
