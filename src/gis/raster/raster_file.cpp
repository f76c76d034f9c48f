#include "gis/raster/raster_file.h"

#include <fmt/format.h>
#include <gdal_priv.h>

#include <cstring>
#include <utility>

#include "switchback/base/error.h"
#include "switchback/gis/network.h"
#include "text/strings.h"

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

int band_named(const std::string& path, GDALDataset& dataset, const std::string& name) {
  std::string listed;
  for (GDALRasterBand* band : dataset.GetBands()) {
    const std::string description = band->GetDescription();
    if (name == std::to_string(band->GetBand()) || lower_case(name) == lower_case(description))
      return band->GetBand();
    if (band->GetBand() <= 20)
      listed += fmt::format("{}{}{}", listed.empty() ? "" : ", ", band->GetBand(),
                            description.empty() ? "" : " (" + description + ")");
  }
  throw InputError(fmt::format("{}: has no band {}; it has {}", path, excerpt(name), listed));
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

/// Programs also write the unit as metadata, or in an ArcInfo .prj file, which GDAL does not look
/// at.
std::string unit_beside(GDALRasterBand& band, GDALDataset& dataset) {
  for (const char* unit : {band.GetMetadataItem("units"), band.GetMetadataItem("unit")}) {
    if (unit != nullptr && *unit != 0) return unit;
  }
  const std::string driver = dataset.GetDriverName();
  const CPLStringList names(
      driver == "AAIGrid" || driver == "AIG" || driver == "EHdr" ? dataset.GetFileList() : nullptr);
  for (int i = 0; i < names.size(); ++i) {
    const std::string name = lower_case(names[i]);
    const CPLStringList lines(
        name.ends_with(".prj") || name.ends_with("prj.adf") ? CSLLoad(names[i]) : nullptr);
    for (int line = 0; line < lines.size(); ++line) {
      const std::string text = lower_case(lines[line]);
      if (text.starts_with("zunits") && trimmed(text.substr(6)) != "no")
        return std::string(trimmed(text.substr(6)));
    }
  }
  return {};
}

std::vector<std::string> text_grids_of(const RasterFile& file, GDALDataset& dataset) {
  constexpr int most_checked = 256;
  if (file.driver == "AAIGrid" || file.driver == "GRASSASCIIGrid")
    return {dataset.GetDescription()};
  const CPLStringList names(file.driver == "VRT" ? dataset.GetFileList() : nullptr);
  std::vector<std::string> grids;
  for (int i = 0; i < names.size() && names.size() <= most_checked; ++i) {
    if (!is_url(names[i]) && is_ascii_grid(names[i])) grids.emplace_back(names[i]);
  }
  return grids;
}

/// The words of an ASCII grid after its header, up to any that is too long to be a number.
std::int64_t count_values(const std::string& path) {
  constexpr int longest_number = 400;
  const std::unique_ptr<VSILFILE, int (*)(VSILFILE*)> file(VSIFOpenL(path.c_str(), "rb"),
                                                           VSIFCloseL);
  std::vector<char> buffer(1 << 16);
  std::int64_t words = 0;
  int length = 0;
  bool is_first = true;
  while (const std::size_t size =
             file ? VSIFReadL(buffer.data(), 1, buffer.size(), file.get()) : 0) {
    const std::string_view text(buffer.data(), size);
    const std::string head = std::exchange(is_first, false) ? lower_case(text.substr(0, 1024)) : "";
    for (const char* key : {"cols", "rows", "xll", "yll", "cellsize", "dx", "dy", "nodata", "north",
                            "south", "east", "west", "null:", "type"})
      words -= !head.contains(key) ? 0 : 2;
    for (const char c : text) {
      length = static_cast<unsigned char>(c) <= ' ' ? 0 : length + 1;
      words += static_cast<int>(length == 1);
      if (length > longest_number) return words - 1;
    }
  }
  return words;
}

}  // namespace

bool is_ascii_grid(const std::string& path) {
  register_gdal_drivers();
  const std::array<const char*, 3> drivers{"AAIGrid", "GRASSASCIIGrid", nullptr};
  return GDALIdentifyDriverEx(path.c_str(), GDAL_OF_RASTER, drivers.data(), nullptr) != nullptr;
}

void RasterFile::require_whole_text() const {
  for (const std::string& grid : text_grids) {
    const Dataset opened = open_dataset(grid, GDAL_OF_RASTER, "an ASCII grid");
    const GridSize declared{opened->GetRasterXSize(), opened->GetRasterYSize()};
    // A header may have no space after a key, so a few words prove nothing. GDAL reports those.
    if (const std::int64_t count = count_values(grid); count + 8 < declared.cells()) {
      throw InputError(fmt::format("{}: cut short, at {} of {} values; copy it again", grid, count,
                                   declared.cells()));
    }
  }
}

RasterFile::RasterFile(std::string path_given, GDALDataset& dataset, const std::string& band_name,
                       DeclaredSystems* known)
    : path(std::move(path_given)),
      driver(dataset.GetDriverName()),
      size{dataset.GetRasterXSize(), dataset.GetRasterYSize()},
      bands(dataset.GetRasterCount()) {
  const GdalErrors ignored;
  if (bands == 0) refuse_bandless(path, dataset);
  constexpr GeoTransform unset{0, 1, 0, 0, 0, 1};
  if (GeoTransform found{}; dataset.GetGeoTransform(found.data()) == CE_None && found != unset)
    transform = found;
  this->band = band_name.empty() ? 1 : band_named(path, dataset, band_name);
  GDALRasterBand& band = *dataset.GetRasterBand(this->band);
  band.GetBlockSize(&block.cols, &block.rows);
  if (driver == "MEM") block = {256, 256};  // Any window of memory is as quick as a row.
  type = band.GetRasterDataType();
  const char* pixel = band.GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE");
  has_signed_bytes = type == GDT_Byte && pixel != nullptr && lower_case(pixel) == "signedbyte";
  const char* positive = band.GetMetadataItem("positive");
  is_depth = positive != nullptr && lower_case(positive) == "down";
  text_grids = text_grids_of(*this, dataset);
  has_palette = band.GetColorTable() != nullptr;
  is_result = dataset.GetMetadataItem(result_tag) != nullptr;
  const DeclaredSystem declared =
      known != nullptr ? known->of(dataset, band) : DeclaredSystem(dataset, band);
  crs = declared.crs;
  unit = declared.unit.empty() ? unit_beside(band, dataset) : declared.unit;
  for (GDALRasterBand* other : dataset.GetBands()) {
    data_bands += other->GetColorInterpretation() == GCI_AlphaBand ? 0 : 1;
    is_color = is_color || other->GetColorInterpretation() == GCI_GreenBand;
  }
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
