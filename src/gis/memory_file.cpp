#include "switchback/gis/memory_file.h"

#include <fmt/format.h>
#include <gdal_priv.h>

#include <atomic>
#include <map>
#include <mutex>

#include "gis/gdal_support.h"
#include "switchback/base/error.h"

namespace switchback {
namespace {

/// GDAL cannot open memory by a name, so the views are kept here by their paths.
struct {
  std::mutex mutex;
  std::map<std::string, RasterView> by_path;
} views;

bool add_band(GDALDataset& dataset, GDALDataType type, const void* first, std::ptrdiff_t col_stride,
              std::ptrdiff_t row_stride) {
  CPLStringList options;
  options.SetNameValue("DATAPOINTER", fmt::format("{}", first).c_str());
  options.SetNameValue("PIXELOFFSET", std::to_string(col_stride).c_str());
  options.SetNameValue("LINEOFFSET", std::to_string(row_stride).c_str());
  return dataset.AddBand(type, options.List()) == CE_None;
}

Dataset dataset_over(RasterView view, const std::string& path) {
  register_gdal_drivers();
  const GdalErrors errors;
  const GDALDataType type = GDALGetDataTypeByName(view.type.c_str());
  Dataset dataset(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
      "", view.size.cols, view.size.rows, 0, GDT_Byte, nullptr));
  if (!dataset || type == GDT_Unknown || view.first == nullptr || view.col_stride == 0 ||
      view.row_stride == 0 ||
      !add_band(*dataset, type, view.first, view.col_stride, view.row_stride))
    throw InputError(fmt::format("{}: is no raster of numbers{}", path, errors.detail()));
  if (view.known != nullptr && add_band(*dataset, GDT_Byte, view.known, 1, view.size.cols))
    dataset->GetRasterBand(2)->SetColorInterpretation(GCI_AlphaBand);
  if (view.transform) dataset->SetGeoTransform(view.transform->data());
  if (!view.crs.empty()) dataset->SetSpatialRef(parse_crs(view.crs, path + ":").get());
  GDALRasterBand& band = *dataset->GetRasterBand(1);
  if (view.nodata) band.SetNoDataValue(*view.nodata);
  band.SetUnitType(view.unit.c_str());
  band.SetScale(view.scale);
  band.SetOffset(view.offset);
  return dataset;
}

}  // namespace

Dataset open_raster_view(const std::string& path) {
  std::unique_lock lock(views.mutex);
  const auto found = views.by_path.find(path);
  if (found == views.by_path.end()) return nullptr;
  RasterView view = found->second;
  lock.unlock();
  return dataset_over(std::move(view), path);
}

MemoryFile::MemoryFile(std::string_view name, std::string_view bytes) {
  static std::atomic<std::uint64_t> made = 0;
  path_ = fmt::format("{}{}/{}", folder, ++made, name);
  auto* copy = static_cast<GByte*>(VSIMalloc(bytes.size() + 1));
  if (copy == nullptr) throw std::bad_alloc();
  std::ranges::copy(bytes, copy);
  VSIFCloseL(VSIFileFromMemBuffer(path_.c_str(), copy, bytes.size(), TRUE));
}

MemoryFile::MemoryFile(std::string_view name, const RasterView& raster) : MemoryFile(name, "view") {
  dataset_over(raster, path_);
  const std::lock_guard lock(views.mutex);
  views.by_path[path_] = raster;
}

MemoryFile::~MemoryFile() {
  VSIUnlink(path_.c_str());
  VSIRmdir(path_.substr(0, path_.rfind('/')).c_str());
  const std::lock_guard lock(views.mutex);
  views.by_path.erase(path_);
}

}  // namespace switchback
