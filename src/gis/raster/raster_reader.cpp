#include "gis/raster/raster_reader.h"

#include <fmt/format.h>
#include <gdal_priv.h>

#include "switchback/base/error.h"

namespace switchback {
namespace {

bool seeks_cheaply(const std::string& driver) {
  constexpr std::array drivers{"GTiff", "VRT",  "SRTMHGT", "EHdr", "ENVI",
                               "HFA",   "GPKG", "AIG",     "DTED"};
  return std::ranges::contains(drivers, driver);
}

}  // namespace

struct RasterReader::Handle {
  Handle(const RasterFile& file, Dataset dataset) : cells(file, std::move(dataset)) {}

  StoredCells cells;
  std::optional<Resampler> resampler;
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
      readable_(dem_->size().window().grown(1024)) {
  file_.crs = copy_crs(file_.crs.get());  // OGR's references cannot be shared between threads.
  if (!file_.crs) offset_ = file_.transform ? file_.offset_on(dem_->transform()) : Cell{};
  if (offset_) {
    readable_ =
        Window{offset_->col, offset_->row, file_.size.cols, file_.size.rows}.clipped_to(readable_);
  } else {
    const Georeference own(file_.size, file_.transform,
                           file_.crs ? file_.crs.get() : dem_->crs().get());
    fineness_ = dem_->metric_at(dem_->size().centre()).cell_size() /
                own.metric_at(file_.size.centre()).cell_size();
    // A continent's outline says little about where it lies in a local projection.
    const bool is_local =
        own.metric_at(file_.size.centre()).length(centre_of({file_.size.cols, file_.size.rows})) <
        2e6;
    if (is_local) readable_ = footprint_of(file_, *dem_).grown(2).clipped_to(readable_);
  }
  if (opened) idle_.push_back(std::make_unique<Handle>(file_, std::move(opened)));
}

RasterReader::~RasterReader() = default;

std::unique_ptr<RasterReader> RasterReader::for_layer(
    const std::string& path, Dataset opened, const std::shared_ptr<const Georeference>& dem,
    Resampling resampling, const std::string& band) {
  RasterFile file(path, *opened, band);
  if (file.transform) {
    file.crs = Placement(dem, file.crs, file.extent(), path).crs();
  } else if (file.size.window() == dem->size().window()) {
    file.crs = nullptr;
  } else {
    throw InputError(
        fmt::format("{}: has no georeferencing and is not the DEM's size, so it cannot be placed; "
                    "it has {} rows and {} columns, and the grid that is planned on {} and {}",
                    path, file.size.rows, file.size.cols, dem->size().rows, dem->size().cols));
  }
  auto reader = std::make_unique<RasterReader>(std::move(file), dem, resampling, std::move(opened));
  if (reader->footprint().empty())
    throw InputError(fmt::format("{}: lies wholly outside the DEM", path));
  return reader;
}

void RasterReader::read(Window window, CellBuffer out) const {
  const Window part = window.clipped_to(readable_);
  for (int row = 0; part != window && row < window.rows; ++row)
    std::fill_n(out.from({0, row}).values, window.cols, no_value);
  if (part.empty()) return;
  out = out.from({part.col - window.col, part.row - window.row});
  if (const std::lock_guard lock(checking_); !is_checked_) {
    file_.require_whole_text();
    is_checked_ = true;
  }

  std::unique_lock turn(one_at_a_time_, std::defer_lock);
  if (!seeks_cheaply(file_.driver)) turn.lock();
  std::unique_ptr<Handle> handle = take_handle();  // One that fails is closed, with what it cached.
  const auto read_stored = [&](Window stored, float* values, std::ptrdiff_t stride) {
    handle->cells.read(stored, decoding_, values, stride);
  };
  if (offset_) {
    read_stored({part.col - offset_->col, part.row - offset_->row, part.cols, part.rows},
                out.values, out.stride);
  } else {
    std::optional<Resampler>& resampler = handle->resampler;
    if (const std::lock_guard lock(mutex_); !resampler)
      resampler.emplace(file_.size, file_.transform.value(), file_.crs, dem_, resampling_);
    resampler->fill(part, read_stored, out);
  }
  give_back(std::move(handle));
}

std::vector<float> RasterReader::read(Window window) const {
  std::vector<float> values(window.cells());
  read(window, {values.data(), window.cols});
  return values;
}

std::unique_ptr<RasterReader::Handle> RasterReader::take_handle() const {
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    std::unique_ptr<Handle> handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }
  return std::make_unique<Handle>(
      file_, open_dataset(file_.path, GDAL_OF_RASTER, "a raster", nullptr, file_.siblings));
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
