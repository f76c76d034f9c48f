#include "gis/raster/raster_reader.h"

#include <fmt/format.h>
#include <gdal_alg.h>
#include <gdal_priv.h>
#include <gdalwarper.h>

#include <map>

#include "switchback/base/error.h"

namespace switchback {
namespace {

constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

bool seeks_cheaply(const std::string& driver) {
  constexpr std::array drivers{"GTiff", "VRT",  "SRTMHGT", "EHdr", "ENVI",
                               "HFA",   "GPKG", "AIG",     "DTED"};
  return std::ranges::count(drivers, driver) > 0;
}

GDALResampleAlg gdal_algorithm(Resampling resampling) {
  constexpr std::array algorithms{GRA_NearestNeighbour, GRA_Bilinear, GRA_Average, GRA_Min,
                                  GRA_RMS};
  return algorithms.at(static_cast<std::size_t>(resampling));
}

/// A file may have a mask and a nodata value, and GDAL's mask band then shows only the first.
void blank_missing(GDALRasterBand& band, Window window, float* values, std::ptrdiff_t stride,
                   const std::string& path) {
  int has_nodata = FALSE;
  const double declared = band.GetNoDataValue(&has_nodata);
  const float nodata =
      has_nodata != FALSE && std::abs(declared) < 1e38 ? static_cast<float>(declared) : no_value;
  for (int row = 0; row < window.rows; ++row) {
    float* line = values + row * stride;
    for (int col = 0; col < window.cols; ++col) {
      line[col] = line[col] != nodata && std::abs(line[col]) < 1e38F ? line[col] : no_value;
    }
  }
  if ((band.GetMaskFlags() & (GMF_ALL_VALID | GMF_NODATA)) != 0) return;
  const GdalErrors errors;
  std::vector<std::uint8_t> mask(window.cells());
  errors.check_read(path, band.GetMaskBand()->RasterIO(GF_Read, window.col, window.row, window.cols,
                                                       window.rows, mask.data(), window.cols,
                                                       window.rows, GDT_Byte, 0, 0, nullptr));
  for_each_cell({0, 0, window.cols, window.rows}, [&](Cell at) {
    if (mask[static_cast<std::size_t>(at.row) * window.cols + at.col] == 0)
      values[at.row * stride + at.col] = no_value;
  });
}

}  // namespace

class RasterReader::Handle {
 public:
  Handle(const RasterReader& reader, Dataset dataset)
      : reader_(&reader), dataset_(std::move(dataset)) {}

  /// `window` is in the file's own cells.
  void copy(Window window, float* values, std::ptrdiff_t stride, int band_number) {
    const GdalErrors errors;
    const RasterFile& file = reader_->file_;
    GDALRasterBand& band = *dataset_->GetRasterBand(band_number);
    const bool is_one_block = window.col % file.block.cols == 0 &&
                              window.row % file.block.rows == 0 && window.cols == file.block.cols &&
                              window.rows == file.block.rows;
    if (is_one_block && stride == window.cols && file.driver == "GTiff" &&
        band.GetRasterDataType() == GDT_Float32) {
      errors.check_read(file.path, band.ReadBlock(window.col / file.block.cols,
                                                  window.row / file.block.rows, values));
    } else {
      errors.check_read(file.path,
                        band.RasterIO(GF_Read, window.col, window.row, window.cols, window.rows,
                                      values, window.cols, window.rows, GDT_Float32, 0,
                                      stride * GSpacing{sizeof(float)}, nullptr));
    }
    blank_missing(band, window, values, stride, file.path);
    for (int row = 0; reader_->decode_ && row < window.rows; ++row)
      reader_->decode_({values + row * stride, static_cast<std::size_t>(window.cols)});
    // The caller keeps what it read, so GDAL need not keep blocks that were read whole.
    if (window.cols >= file.block.cols && window.rows >= 4 * file.block.rows)
      band.FlushCache(false);
  }

  void warp(Window window, float* values, std::ptrdiff_t stride, int band) {
    const GdalErrors errors;
    GDALWarpOperation& operation = operation_for(band);
    // The warper holds all the source cells under a part in memory.
    const int side = 1 << std::clamp(static_cast<int>(std::log2(2048 / reader_->fineness_)), 2, 9);
    for_each_block(window, {side, side}, [&](Window block) {
      const Window part = block.clipped_to(window);
      std::vector<float> warped(part.cells(), no_value);
      errors.check_read(reader_->file_.path,
                        operation.WarpRegionToBuffer(part.col, part.row, part.cols, part.rows,
                                                     warped.data(), GDT_Float32));
      for (int row = part.row; row < part.end_row(); ++row) {
        std::copy_n(&warped[part.index_of({part.col, row})], part.cols,
                    values + (row - window.row) * stride + (part.col - window.col));
      }
    });
  }

 private:
  GDALWarpOperation& operation_for(int band) {
    const GdalErrors errors;
    const RasterFile& file = reader_->file_;
    if (!transformer_) make_transformer();
    const auto [entry, is_new] = operations_.try_emplace(band);
    if (!is_new) return entry->second;
    const std::unique_ptr<GDALWarpOptions, void (*)(GDALWarpOptions*)> options(
        GDALCreateWarpOptions(), GDALDestroyWarpOptions);
    options->hSrcDS = dataset_.get();
    options->hDstDS = dem_shape_.get();
    GDALWarpInitDefaultBandMapping(options.get(), 1);
    options->panSrcBands[0] = band;
    options->eWorkingDataType = GDT_Float32;
    options->eResampleAlg = gdal_algorithm(reader_->resampling_);
    options->pfnTransformer = GDALApproxTransform;
    options->pTransformerArg = transformer_.get();
    options->pPreWarpProcessorArg = this;
    options->pfnPreWarpChunkProcessor = [](void* chunk, void* handle) {
      const auto& kernel = *static_cast<GDALWarpKernel*>(chunk);
      if (const Decode& decode = static_cast<Handle*>(handle)->reader_->decode_) {
        decode({reinterpret_cast<float*>(kernel.papabySrcImage[0]),
                Window{0, 0, kernel.nSrcXSize, kernel.nSrcYSize}.cells()});
      }
      return CE_None;
    };
    int has_nodata = FALSE;
    const double nodata = dataset_->GetRasterBand(band)->GetNoDataValue(&has_nodata);
    GDALWarpInitSrcNoDataReal(options.get(), has_nodata != FALSE ? nodata : no_value);
    GDALWarpInitDstNoDataReal(options.get(), no_value);
    CPLStringList settings;
    settings.SetNameValue("INIT_DEST", "NO_DATA");
    settings.SetNameValue("ERROR_OUT_IF_EMPTY_SOURCE_WINDOW", "FALSE");
    // Otherwise GDAL guesses the scale anew for each window, and results depend on the window.
    for (const char* scale : {"XSCALE", "YSCALE"})
      settings.SetNameValue(scale, fmt::format("{}", 1 / reader_->fineness_).c_str());
    options->papszWarpOptions = settings.StealList();
    errors.check_read(file.path, entry->second.Initialize(options.get()));
    return entry->second;
  }

  void make_transformer() {
    const GdalErrors errors;
    const RasterFile& file = reader_->file_;
    const std::lock_guard lock(reader_->mutex_);
    // Two empty references mean the same coordinates.
    OGRSpatialReference from = file.crs ? *file.crs : OGRSpatialReference();
    OGRSpatialReference to = file.crs ? *reader_->dem_->crs() : OGRSpatialReference();
    void* exact = GDALCreateGenImgProjTransformer4(
        OGRSpatialReference::ToHandle(&from), file.transform.value().data(),
        OGRSpatialReference::ToHandle(&to), reader_->dem_->transform().data(), nullptr);
    errors.check_read(file.path, exact == nullptr ? CE_Failure : CE_None);
    const GridSize size = reader_->dem_->size();
    dem_shape_.reset(GetGDALDriverManager()->GetDriverByName("VRT")->Create(
        "", size.cols, size.rows, 1, GDT_Float32, nullptr));
    errors.check_read(file.path, dem_shape_ ? CE_None : CE_Failure);
    constexpr double most_error = 0.02;  // Cells of the file.
    transformer_.reset(GDALCreateApproxTransformer(GDALGenImgProjTransform, exact, most_error));
    GDALApproxTransformerOwnsSubtransformer(transformer_.get(), TRUE);
  }

  const RasterReader* reader_;
  Dataset dataset_;
  Dataset dem_shape_;  ///< Holds no cells. The warper needs a destination even to fill a buffer.
  std::unique_ptr<void, void (*)(void*)> transformer_{nullptr, GDALDestroyApproxTransformer};
  std::map<int, GDALWarpOperation> operations_;
};

Window footprint_of(const RasterFile& file, const Georeference& dem) {
  constexpr double farthest = 5e8;
  const GdalErrors ignored;
  const Transformation to_dem = file.crs ? transformation_between(file.crs, dem.crs()) : nullptr;
  const Georeference own(file.size, file.transform, nullptr);
  Bounds bounds;
  for (const GridPoint point : outline_of(file.size.window(), 32)) {
    MapPoint place = own.to_map(point);
    if (to_dem && to_dem->Transform(1, &place.x, &place.y) == FALSE) continue;
    const GridPoint on_grid = dem.to_grid(place);
    bounds.add(std::clamp(on_grid.col, -farthest, farthest),
               std::clamp(on_grid.row, -farthest, farthest));
  }
  if (bounds.min_x > bounds.max_x) return {};
  return window_of(cell_at({bounds.min_x + 0.02, bounds.min_y + 0.02}))
      .joined_with(window_of(cell_at({bounds.max_x - 0.02, bounds.max_y - 0.02})));
}

RasterReader::RasterReader(RasterFile file, std::shared_ptr<const Georeference> dem,
                           Resampling resampling, Dataset opened)
    : file_(std::move(file)),
      dem_(std::move(dem)),
      resampling_(resampling),
      footprint_(dem_->size().window()) {
  file_.crs = copy_crs(file_.crs.get());  // OGR's references cannot be shared between threads.
  if (!file_.crs) offset_ = file_.transform ? file_.offset_on(dem_->transform()) : Cell{};
  if (offset_) {
    footprint_ =
        Window{offset_->col, offset_->row, file_.size.cols, file_.size.rows}.clipped_to(footprint_);
  } else {
    const Georeference own(file_.size, file_.transform,
                           file_.crs ? file_.crs.get() : dem_->crs().get());
    fineness_ = dem_->metric_at(dem_->size().centre()).cell_size() /
                own.metric_at(file_.size.centre()).cell_size();
    // A continent's outline says little about where it lies in a local projection.
    const bool is_local =
        own.metric_at(file_.size.centre()).length(centre_of({file_.size.cols, file_.size.rows})) <
        2e6;
    if (is_local) footprint_ = footprint_of(file_, *dem_).grown(2).clipped_to(footprint_);
    if (resampling_ == Resampling::mean && fineness_ < 1.5) resampling_ = Resampling::nearest;
  }
  if (opened) idle_.push_back(std::make_unique<Handle>(*this, std::move(opened)));
}

RasterReader::~RasterReader() = default;

std::unique_ptr<RasterReader> RasterReader::for_layer(
    const std::string& path, Dataset opened, const std::shared_ptr<const Georeference>& dem,
    Resampling resampling) {
  RasterFile file(path, *opened);
  if (file.transform) {
    file.crs = Placement(dem, file.crs, file.extent(), path).crs();
  } else if (file.size.window() == dem->size().window()) {
    file.crs = nullptr;
  } else {
    throw InputError(fmt::format(
        "{}: has no georeferencing and is not the DEM's size, so it cannot be placed", path));
  }
  auto reader = std::make_unique<RasterReader>(std::move(file), dem, resampling, std::move(opened));
  if (reader->footprint().empty())
    throw InputError(fmt::format("{}: lies wholly outside the DEM", path));
  return reader;
}

void RasterReader::read(Window window, float* values, std::ptrdiff_t stride, int band) const {
  const Window part = window.clipped_to(footprint_);
  for (int row = 0; part != window && row < window.rows; ++row)
    std::fill_n(values + row * stride, window.cols, no_value);
  if (part.empty()) return;
  values += (part.row - window.row) * stride + (part.col - window.col);

  std::unique_lock turn(one_at_a_time_, std::defer_lock);
  if (!seeks_cheaply(file_.driver)) turn.lock();
  std::unique_ptr<Handle> handle = take_handle();  // One that fails is closed, with what it cached.
  if (offset_) {
    handle->copy({part.col - offset_->col, part.row - offset_->row, part.cols, part.rows}, values,
                 stride, band);
  } else {
    handle->warp(part, values, stride, band);
  }
  give_back(std::move(handle));
}

std::vector<float> RasterReader::read(Window window, int band) const {
  std::vector<float> values(window.cells());
  read(window, values.data(), window.cols, band);
  return values;
}

std::unique_ptr<RasterReader::Handle> RasterReader::take_handle() const {
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    std::unique_ptr<Handle> handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }
  return std::make_unique<Handle>(*this, open_dataset(file_.path, GDAL_OF_RASTER, "a raster"));
}

void RasterReader::give_back(std::unique_ptr<Handle> handle) const {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(handle));
}

void RasterReader::rest() const {
  const std::lock_guard lock(mutex_);
  idle_.clear();
}

}  // namespace switchback
