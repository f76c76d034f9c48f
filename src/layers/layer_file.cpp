#include "layers/layer_file.h"

#include <fmt/format.h>
#include <gdal_priv.h>

#include "gis/table.h"
#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// GIS programs save these as .txt too.
bool is_ascii_grid(const std::string& path) {
  register_gdal_drivers();
  const std::array<const char*, 3> drivers{"AAIGrid", "GRASSASCIIGrid", nullptr};
  return GDALIdentifyDriverEx(path.c_str(), GDAL_OF_RASTER, drivers.data(), nullptr) != nullptr;
}

}  // namespace

LayerFile::LayerFile(const std::string& path_given, const std::shared_ptr<const Georeference>& dem,
                     const std::string& table_crs, Resampling resampling,
                     const std::string& attribute)
    : path(path_given) {
  const auto [file, layer_name] = split_layer_name(path);
  Dataset dataset = layer_name.empty() && (!is_table(file) || is_ascii_grid(file))
                        ? try_open_dataset(file, GDAL_OF_RASTER)
                        : nullptr;
  if (dataset &&
      (dataset->GetRasterCount() > 0 || dataset->GetMetadata("SUBDATASETS") != nullptr)) {
    raster = RasterReader::for_layer(path, std::move(dataset), dem, resampling);
    return;
  }
  vectors = std::make_unique<VectorFile>(path, dem, attribute, table_crs);
  if (!vectors->meets(dem->size().window())) {
    throw InputError(fmt::format("{}: none of its features lies inside the DEM, which covers {}",
                                 path, dem->describe_extent()));
  }
}

Mask LayerFile::nonzero_cells(Window window) const {
  const std::vector<float> values = raster->read(window);
  Mask mask(values.size());
  for (std::size_t i = 0; i < mask.size(); ++i)
    mask[i] = static_cast<std::uint8_t>(std::abs(values[i]) > 0);
  return mask;
}

Shapes parts_of(const Features& features, std::initializer_list<int> dimensions) {
  Shapes shapes;
  for (const auto& feature : features) {
    for_each_part(*feature->geometry, [&](const OGRGeometry& part) {
      if (std::ranges::count(dimensions, part.getDimension()) > 0) shapes.push_back(&part);
    });
  }
  return shapes;
}

}  // namespace switchback
