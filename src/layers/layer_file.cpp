#include "layers/layer_file.h"

#include <fmt/format.h>
#include <gdal_priv.h>

#include "gis/table.h"
#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {

LayerFile::LayerFile(const std::string& path_given, const std::shared_ptr<const Georeference>& dem,
                     const std::string& table_crs, const std::string& attribute)
    : path(path_given) {
  const auto [file, layer_name] = split_layer_name(path);
  Dataset dataset = layer_name.empty() && (!is_table(file) || is_ascii_grid(file))
                        ? try_open_dataset(file, GDAL_OF_RASTER)
                        : nullptr;
  if (dataset &&
      (dataset->GetRasterCount() > 0 || dataset->GetMetadata("SUBDATASETS") != nullptr)) {
    raster = RasterReader::for_layer(path, std::move(dataset), dem, Resampling::factors);
    return;
  }
  vectors = std::make_unique<VectorFile>(path, dem, attribute, table_crs);
  if (!vectors->meets(dem->size().window())) {
    throw InputError(fmt::format("{}: none of its features lies inside the DEM, which covers {}",
                                 path, dem->describe_extent()));
  }
}

void LayerFile::block_where(bool is_nonzero) {
  if (!raster) return;
  blocks_missing = !is_nonzero;
  const auto to_factors = [is_nonzero, scale = raster->file().scale,
                           offset = raster->file().offset](std::span<float> values) {
    for (float& value : values)
      value = (std::abs(value * scale + offset) > 0) == is_nonzero
                  ? std::numeric_limits<float>::infinity()
                  : 1;
  };
  // A barrier may be drawn with the greatest value of its type.
  raster->set_decoding({to_factors, [is_nonzero](float value) { return is_nonzero && value > 0; }});
}

Mask LayerFile::blocked_cells(Window window) const {
  const std::vector<float> factors = raster->read(window);
  Mask mask(factors.size());
  for (std::size_t i = 0; i < mask.size(); ++i)
    mask[i] = static_cast<std::uint8_t>(std::isinf(factors[i]) ||
                                        (blocks_missing && std::isnan(factors[i])));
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
