#include "switchback/layers/overlays.h"

#include <gdal_priv.h>
#include <gdal_utils.h>

#include "gis/raster/raster_reader.h"

namespace switchback {
namespace {

class RasterValues final : public CellValues {
 public:
  explicit RasterValues(std::unique_ptr<RasterReader> reader) : reader_(std::move(reader)) {}

  [[nodiscard]] Window extent() const override { return reader_->footprint(); }
  void read(Window window, std::span<float> values) const override {
    reader_->read(window, {values.data(), window.cols});
  }

 private:
  std::unique_ptr<RasterReader> reader_;
};

CPLStringList words(std::initializer_list<const char*> list) {
  CPLStringList strings;
  for (const char* word : list) strings.AddString(word);
  return strings;
}

class ImageFile {
 public:
  ImageFile(const std::string& path, std::shared_ptr<const Georeference> dem)
      : dem_(std::move(dem)),
        file_(RasterReader::for_layer(path, open_dataset(path, GDAL_OF_RASTER, "a picture"), dem_,
                                      Resampling::nearest)
                  ->file()),
        stored_(open_dataset(path, GDAL_OF_RASTER, "a picture")) {
    const GdalErrors errors;
    CPLStringList options = file_.has_palette ? words({"-expand", "rgba"})
                            : file_.bands < 3
                                ? words({"-b", "1", "-b", "1", "-b", "1", "-b", "mask"})
                                : words({"-b", "1", "-b", "2", "-b", "3", "-b", "mask"});
    for (const char* word :
         {"-of", "VRT", "-ot", "Byte", "-a_nodata", "none", "-colorinterp", "red,green,blue,alpha"})
      options.AddString(word);
    if (file_.type != GDT_Byte && !file_.has_palette) {
      for (const char* word : {"-scale_1", "-scale_2", "-scale_3"}) options.AddString(word);
    }
    const std::unique_ptr<GDALTranslateOptions, void (*)(GDALTranslateOptions*)> translate(
        GDALTranslateOptionsNew(options.List(), nullptr), GDALTranslateOptionsFree);
    colors_.reset(
        GDALDataset::FromHandle(GDALTranslate("", stored_.get(), translate.get(), nullptr)));
    errors.check_read(path, colors_ ? CE_None : CE_Failure);
    GeoTransform transform = file_.transform.value_or(dem_->transform());
    colors_->SetGeoTransform(transform.data());
    colors_->SetSpatialRef(file_.crs.get());
  }

  void paint(Picture& picture) {
    const std::lock_guard lock(mutex_);
    const GdalErrors errors;
    const Dataset canvas(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
        "", picture.width, picture.height, 4, GDT_Byte, nullptr));
    const MapPoint corner = dem_->to_map(picture.place_of(-0.5, -0.5));
    const MapPoint right = dem_->to_map(picture.place_of(0.5, -0.5));
    const MapPoint below = dem_->to_map(picture.place_of(-0.5, 0.5));
    GeoTransform transform{corner.x, right.x - corner.x, below.x - corner.x,
                           corner.y, right.y - corner.y, below.y - corner.y};
    canvas->SetGeoTransform(transform.data());
    if (file_.crs) canvas->SetSpatialRef(dem_->crs().get());
    canvas->GetRasterBand(4)->SetColorInterpretation(GCI_AlphaBand);
    CPLStringList options =
        words({"-r", file_.has_palette ? "near" : "bilinear", "-srcalpha", "-dstalpha"});
    const std::unique_ptr<GDALWarpAppOptions, void (*)(GDALWarpAppOptions*)> warp(
        GDALWarpAppOptionsNew(options.List(), nullptr), GDALWarpAppOptionsFree);
    const InstalledGridsOnly offline;
    GDALDatasetH source = colors_.get();
    GDALWarp(nullptr, canvas.get(), 1, &source, warp.get(), nullptr);
    picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);
    errors.check_read(
        file_.path,
        canvas->RasterIO(GF_Read, 0, 0, picture.width, picture.height, picture.pixels.data(),
                         picture.width, picture.height, GDT_Byte, 4, nullptr, sizeof(Color),
                         GSpacing{sizeof(Color)} * picture.width, 1, nullptr));
  }

 private:
  std::shared_ptr<const Georeference> dem_;
  RasterFile file_;
  std::mutex mutex_;
  Dataset stored_;
  Dataset colors_;  ///< `stored_` as red, green, blue and alpha.
};

}  // namespace

Imagery open_imagery(const std::string& path, const std::shared_ptr<const Georeference>& dem) {
  return
      [file = std::make_shared<ImageFile>(path, dem)](Picture& picture) { file->paint(picture); };
}

CostRaster open_cost_raster(const std::string& path,
                            const std::shared_ptr<const Georeference>& dem) {
  const auto [file, band] = split_layer_name(path);
  auto reader = RasterReader::for_layer(file, open_dataset(file, GDAL_OF_RASTER, "a raster"), dem,
                                        Resampling::nearest, band);
  reader->set_decoding({.is_meant = [](float value) { return value > 0 && value < 1e30F; }});
  std::string unit = reader->file().unit;
  return {std::make_shared<RasterValues>(std::move(reader)), std::move(unit)};
}

}  // namespace switchback
