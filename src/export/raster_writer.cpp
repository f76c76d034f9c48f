#include <gdal_priv.h>

#include "base/parallel.h"
#include "gis/raster/raster_file.h"
#include "switchback/export/writers.h"

namespace switchback {

void write_raster(const OutputFile& file, const Georeference& dem, const CellValues& values,
                  std::string_view unit, const Control& control, const CellValues* times) {
  constexpr float nodata = -9999;
  constexpr GridSize block{256, 256};
  constexpr std::int64_t most_dense_cells = 250'000'000;
  check_format(file, dem, {Content::raster});
  register_gdal_drivers();
  const GdalErrors errors;
  const GridSize size = dem.size();
  CPLStringList options;
  for (const char* option : {"TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "PREDICTOR=2",
                             "BIGTIFF=IF_SAFER", "INTERLEAVE=BAND"})
    options.AddString(option);
  options.SetNameValue("NUM_THREADS", std::to_string(thread_count()).c_str());
  // Only GDAL reads a file that leaves its empty blocks out, so only a huge one does.
  options.SetNameValue("SPARSE_OK", size.cells() > most_dense_cells ? "YES" : "NO");
  Dataset dataset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      file.temporary_path().c_str(), size.cols, size.rows, times == nullptr ? 1 : 2, GDT_Float32,
      options.List()));
  errors.check_write(file.path(), dataset != nullptr);
  GeoTransform transform = dem.transform();
  dataset->SetGeoTransform(transform.data());
  if (const Crs crs = dem.crs()) dataset->SetSpatialRef(crs.get());
  dataset->SetMetadataItem(result_tag, "YES");
  for (GDALRasterBand* band : dataset->GetBands()) {
    if (!values.is_count()) band->SetNoDataValue(nodata);
    band->SetUnitType(std::string(unit).c_str());
    if (times != nullptr) band->SetDescription(band->GetBand() == 1 ? "cost" : "time_s");
  }

  const Window extent = values.extent();
  std::vector<float> cells(block.cells());
  std::vector<float> seconds(times == nullptr ? 0 : block.cells());
  for_each_block(extent, block, [&](Window window) {
    control.report(std::max(0.0, static_cast<double>(window.row - extent.row) / extent.rows));
    values.read(window, cells);
    if (times != nullptr) times->read(window, seconds);
    for (std::size_t i = 0; i < seconds.size(); ++i)
      seconds[i] = std::isnan(cells[i] + seconds[i]) ? nodata : seconds[i];
    for (float& cell : cells) cell = std::isnan(cell) ? nodata : cell;
    for (GDALRasterBand* band : dataset->GetBands()) {
      errors.check_write(
          file.path(),
          band->WriteBlock(window.col / block.cols, window.row / block.rows,
                           (band->GetBand() == 1 ? cells : seconds).data()) == CE_None);
    }
  });
  dataset.reset();
  errors.check_write(file.path());
}

}  // namespace switchback
