#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gdal_priv.h>

#include "base/parallel.h"
#include "export/escaping.h"
#include "gis/raster/raster_file.h"
#include "switchback/export/writers.h"

namespace switchback {
namespace {

constexpr float nodata = -9999;

/// Some cells of other values, as a grid of their own.
class Cutout final : public CellValues {
 public:
  Cutout(const CellValues& whole, Window cells) : whole_(&whole), cells_(cells) {}

  [[nodiscard]] Window extent() const override { return {0, 0, cells_.cols, cells_.rows}; }
  void read(Window window, std::span<float> values) const override {
    whole_->read({window.col + cells_.col, window.row + cells_.row, window.cols, window.rows},
                 values);
  }

 private:
  const CellValues* whole_;
  Window cells_;
};

}  // namespace

void write_raster(const OutputFile& file, const Georeference& dem, const CellValues& values,
                  std::string_view unit, const Control& control, const CellValues* times) {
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
  if (!file.recipe().command.empty())
    dataset->SetMetadataItem("TIFFTAG_IMAGEDESCRIPTION", file.recipe().text().c_str());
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

void write_tile(const OutputFile& file, const Georeference& dem, const CellValues& values,
                Window cells, std::string_view unit) {
  GeoTransform transform = dem.transform();
  const MapPoint corner = dem.to_map({cells.col - 0.5, cells.row - 0.5});
  transform[0] = corner.x;
  transform[3] = corner.y;
  write_raster(file, Georeference({cells.cols, cells.rows}, transform, dem.crs().get()),
               Cutout(values, cells), unit);
}

void write_mosaic(const OutputFile& file, const Georeference& dem,
                  std::span<const std::pair<Window, std::string>> tiles, std::string_view unit) {
  std::string text = fmt::format(R"(<VRTDataset rasterXSize="{}" rasterYSize="{}">
  <SRS>{}</SRS>
  <GeoTransform>{}</GeoTransform>
  <Metadata><MDI key="{}">YES</MDI></Metadata>
  <VRTRasterBand dataType="Float32" band="1">
    <NoDataValue>{}</NoDataValue>
    <UnitType>{}</UnitType>
)",
                                 dem.size().cols, dem.size().rows, xml_text(dem.crs_wkt()),
                                 fmt::join(dem.transform(), ", "), result_tag, nodata,
                                 xml_text(std::string(unit)));
  for (const auto& [cells, path] : tiles) {
    text += fmt::format(R"(    <SimpleSource>
      <SourceFilename relativeToVRT="1">{0}</SourceFilename>
      <SourceBand>1</SourceBand>
      <SrcRect xOff="0" yOff="0" xSize="{3}" ySize="{4}"/>
      <DstRect xOff="{1}" yOff="{2}" xSize="{3}" ySize="{4}"/>
    </SimpleSource>
)",
                        xml_text(path), cells.col, cells.row, cells.cols, cells.rows);
  }
  file.write(text + "  </VRTRasterBand>\n</VRTDataset>\n");
}

}  // namespace switchback
