#pragma once

#include <cpl_error.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

class GDALDataset;
class OGRCoordinateTransformation;
class OGRLayer;
class OGRSpatialReference;

namespace switchback {

/// Keeps GDAL from printing on this thread, and holds the first failure that it reports.
class GdalErrors {
 public:
  GdalErrors();
  GdalErrors(const GdalErrors&) = delete;
  GdalErrors& operator=(const GdalErrors&) = delete;
  ~GdalErrors();

  [[nodiscard]] bool failed() const { return failed_; }
  /// GDAL's words in brackets after a space, or nothing.
  [[nodiscard]] std::string detail() const;
  /// Throws InputError if a call returned an error or GDAL reported one.
  void check_read(const std::string& path, CPLErr result = CE_None) const;
  /// The same, with ResourceError.
  void check_write(const std::string& path, bool succeeded = true) const;

 private:
  static void CPL_STDCALL record(CPLErr level, CPLErrorNum number, const char* message);

  bool failed_ = false;
  bool out_of_memory_ = false;
  std::string message_;
};

/// While one lives, PROJ chooses only among the datum grids that are installed. With its network
/// setting on, it would choose one that it may then fail to fetch.
class InstalledGridsOnly {
 public:
  InstalledGridsOnly();
  InstalledGridsOnly(const InstalledGridsOnly&) = delete;
  InstalledGridsOnly& operator=(const InstalledGridsOnly&) = delete;
  ~InstalledGridsOnly();
};

struct GdalDeleter {
  void operator()(GDALDataset* dataset) const;
  void operator()(OGRCoordinateTransformation* transformation) const;
};
using Dataset = std::unique_ptr<GDALDataset, GdalDeleter>;
using Transformation = std::unique_ptr<OGRCoordinateTransformation, GdalDeleter>;
/// Always with x or longitude first. Null stands for no CRS.
using Crs = std::shared_ptr<const OGRSpatialReference>;

void register_gdal_drivers();
/// An empty dataset for vector layers.
Dataset vectors_in_memory();
/// To a layer of such a dataset.
void add_field(OGRLayer& layer, const std::string& name, OGRFieldType type);

/// Splits "file.gpkg:roads" into the file and the layer's name, if that is what it means.
std::pair<std::string, std::string> split_layer_name(const std::string& path);

/// `kinds` is GDAL_OF_RASTER, GDAL_OF_VECTOR or both. A .zip or .gz is looked into. Returns null if
/// the file is none of those kinds.
Dataset try_open_dataset(const std::string& path, unsigned kinds);
/// Throws InputError, saying that the file is not `wanted`: "an elevation raster". Any `siblings`
/// are the only names in its folder that GDAL looks for sidecars among.
Dataset open_dataset(const std::string& path, unsigned kinds, std::string_view wanted,
                     const char* const* options = nullptr,
                     const std::vector<std::string>& siblings = {});

Crs copy_crs(const OGRSpatialReference* crs);
/// Reads an EPSG code, WKT or PROJ string, and never a URL. Throws InputError naming `option`.
Crs parse_crs(const std::string& text, std::string_view option);
Crs wgs84();
bool is_earth_crs(const Crs& crs);
/// Null if the two are the same. Throws InputError if PROJ knows no way between them.
Transformation transformation_between(const Crs& from, const Crs& to);

/// Null unless the path is that of a MemoryFile of a RasterView.
Dataset open_raster_view(const std::string& path);

}  // namespace switchback
