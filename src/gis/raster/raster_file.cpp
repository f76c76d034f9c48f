#include "gis/raster/raster_file.h"

#include <fmt/format.h>
#include <gdal_priv.h>

#include <cstring>

#include "switchback/base/error.h"

namespace switchback {
namespace {

[[noreturn]] void refuse_bandless(const std::string& path, GDALDataset& dataset) {
  std::string names;
  const CSLConstList parts = dataset.GetMetadata("SUBDATASETS");
  for (int i = 1;
       const char* name = CSLFetchNameValue(parts, fmt::format("SUBDATASET_{}_NAME", i).c_str());
       ++i) {
    names += fmt::format("\n  '{}'", name);
  }
  if (names.empty()) throw InputError(fmt::format("{}: holds no raster", path));
  throw InputError(fmt::format(
      "{}: holds several variables; give one of these in place of the file name:{}", path, names));
}

/// GDAL takes the missing end of an ENVI or a classic netCDF file for zeros.
void require_whole(const RasterFile& file, GDALDataset& dataset) {
  if (file.driver != "ENVI" && file.driver != "netCDF") return;
  const CPLStringList names(dataset.GetFileList());
  if (names.empty()) return;
  const GDALOpenInfo opened(names[0], GA_ReadOnly);
  const bool is_classic = opened.nHeaderBytes > 3 && std::memcmp(opened.pabyHeader, "CDF", 3) == 0;
  VSIStatBufL status;
  if ((file.driver == "netCDF" && !is_classic) || VSIStatL(names[0], &status) != 0) return;
  const double bytes =
      static_cast<double>(file.size.cells()) * file.bands * GDALGetDataTypeSizeBytes(file.type);
  if (static_cast<double>(status.st_size) < bytes) {
    throw InputError(fmt::format("{}: cut short, at {} of {:.0f} bytes; copy it again", file.path,
                                 status.st_size, bytes));
  }
}

}  // namespace

RasterFile::RasterFile(std::string path_given, GDALDataset& dataset)
    : path(std::move(path_given)),
      driver(dataset.GetDriverName()),
      size{dataset.GetRasterXSize(), dataset.GetRasterYSize()},
      bands(dataset.GetRasterCount()) {
  const GdalErrors ignored;
  if (bands == 0) refuse_bandless(path, dataset);
  crs = copy_crs(dataset.GetSpatialRef());
  constexpr GeoTransform unset{0, 1, 0, 0, 0, 1};
  if (GeoTransform found{}; dataset.GetGeoTransform(found.data()) == CE_None && found != unset)
    transform = found;
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  band.GetBlockSize(&block.cols, &block.rows);
  type = band.GetRasterDataType();
  has_palette = band.GetColorTable() != nullptr;
  is_result = dataset.GetMetadataItem(result_tag) != nullptr;
  unit = band.GetUnitType();
  scale = band.GetScale();
  offset = band.GetOffset();
  require_whole(*this, dataset);
}

Bounds RasterFile::extent() const {
  const GeoTransform& t = transform.value();
  Bounds bounds;
  for (const Cell corner :
       {Cell{0, 0}, Cell{size.cols, 0}, Cell{0, size.rows}, Cell{size.cols, size.rows}}) {
    bounds.add(t[0] + corner.col * t[1] + corner.row * t[2],
               t[3] + corner.col * t[4] + corner.row * t[5]);
  }
  return bounds;
}

std::optional<Cell> RasterFile::offset_on(const GeoTransform& grid) const {
  constexpr double tolerance = 0.01;  // Cells.
  GeoTransform forward = grid;
  GeoTransform inverse{};
  if (GDALInvGeoTransform(forward.data(), inverse.data()) == FALSE) return std::nullopt;
  GeoTransform onto{};
  GDALComposeGeoTransforms(transform.value().data(), inverse.data(), onto.data());
  const double drift = (std::abs(onto[1] - 1) + std::abs(onto[4])) * size.cols +
                       (std::abs(onto[2]) + std::abs(onto[5] - 1)) * size.rows;
  const double misfit = std::abs(std::remainder(onto[0], 1)) + std::abs(std::remainder(onto[3], 1));
  if (!(drift + misfit <= tolerance && std::abs(onto[0]) + std::abs(onto[3]) < 1e9))
    return std::nullopt;
  return Cell{static_cast<int>(std::round(onto[0])), static_cast<int>(std::round(onto[3]))};
}

}  // namespace switchback
