#pragma once

#include "export/route_formats.h"
#include "gis/gdal_support.h"

class OGRGeometry;
class OGRLayer;

namespace switchback {

std::unique_ptr<OGRGeometry> lines_from(const std::vector<Path>& paths, bool as_multi);

/// Writes features through GDAL. Unless `on_disk`, the file is built in memory, since some drivers
/// do not report a full disk.
class VectorWriter {
 public:
  VectorWriter(const OutputFile& file, const Georeference& dem, bool on_disk = false,
               const std::vector<std::string>& creation_options = {});
  ~VectorWriter();

  /// GeoPackage and Shapefile are in the DEM's CRS, and the rest in the user's coordinates.
  [[nodiscard]] Coordinates coordinates() const { return coordinates_; }

  /// `like` gives the fields.
  void begin_layer(const std::string& name, OGRwkbGeometryType type,
                   const std::vector<Property>& like);
  /// `style` is an OGR style string, for KML and DXF.
  void add(const OGRGeometry* geometry, const std::vector<Property>& properties,
           const std::string& style = {});
  void finish();

 private:
  GdalErrors errors_;
  const OutputFile* file_;
  const Georeference* dem_;
  std::string driver_;
  Coordinates coordinates_;
  std::string recipe_;
  std::string folder_;
  Dataset dataset_;
  OGRLayer* layer_ = nullptr;
  std::vector<int> fields_;
};

}  // namespace switchback
