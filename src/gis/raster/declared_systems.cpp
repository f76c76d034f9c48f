#include "gis/raster/declared_systems.h"

#include <fmt/format.h>
#include <gdal_priv.h>
#include <tiffio.h>

namespace switchback {
namespace {

/// libtiff's arguments depend on whether GDAL has told it of the tag.
std::string_view bytes_of_tag(TIFF& file, std::uint32_t tag) {
  const TIFFField* field = TIFFFindField(&file, tag, TIFF_ANY);
  if (field == nullptr) return {};
  const char* bytes = nullptr;
  if (TIFFFieldPassCount(field) == 0) return TIFFGetField(&file, tag, &bytes) != 0 ? bytes : "";
  std::uint32_t count = 0;
  if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
    TIFFGetField(&file, tag, &count, &bytes);
  } else {
    std::uint16_t short_count = 0;
    TIFFGetField(&file, tag, &short_count, &bytes);
    count = short_count;
  }
  return {bytes, std::size_t{count} * TIFFFieldSetGetSize(field)};
}

/// All that a GeoTIFF's system and unit depend on. Empty if it cannot be read so.
std::string keys_of(const char* path) {
  constexpr std::uint32_t directory = 34735, numbers = 34736, texts = 34737, gdal_metadata = 42112;
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> quiet(TIFFOpenOptionsAlloc(),
                                                                           TIFFOpenOptionsFree);
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(quiet.get(), ignore, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(quiet.get(), ignore, nullptr);
  const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpenExt(path, "rmO", quiet.get()),
                                                    TIFFClose);
  if (!file || bytes_of_tag(*file, directory).empty()) return {};
  // Metadata that gives no unit or system is mostly each file's own statistics.
  std::string_view metadata = bytes_of_tag(*file, gdal_metadata);
  if (!metadata.contains("unittype") && !metadata.contains("COORDINATE_EPOCH")) metadata = {};
  std::string keys;
  for (const std::string_view part : {bytes_of_tag(*file, directory), bytes_of_tag(*file, numbers),
                                      bytes_of_tag(*file, texts), metadata})
    keys += fmt::format("{}:{}", part.size(), part);
  return keys;
}

}  // namespace

DeclaredSystem::DeclaredSystem(GDALDataset& dataset, GDALRasterBand& band)
    : crs(copy_crs(dataset.GetSpatialRef())), unit(band.GetUnitType()) {}

DeclaredSystem DeclaredSystems::of(GDALDataset& dataset, GDALRasterBand& band) {
  const bool is_plain_tiff =
      std::string_view(dataset.GetDriverName()) == "GTiff" && band.GetBand() == 1;
  const std::string keys = is_plain_tiff ? keys_of(dataset.GetDescription()) : "";
  if (keys.empty()) return {dataset, band};
  return by_keys_.try_emplace(keys, dataset, band).first->second;
}

}  // namespace switchback
