#include "layers/layer_file.h"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include "gis/data_source.h"
#include "gis/datum_shift.h"
#include "gis/table.h"
#include "switchback/base/error.h"
#include "switchback/terrain/elevation.h"
#include "text/strings.h"

namespace switchback {

namespace {

/// The first column of a query on a GeoPackage.
std::vector<std::string> names_from(GDALDataset& package, const char* query) {
  std::vector<std::string> names;
  OGRLayer* result = package.ExecuteSQL(query, nullptr, nullptr);
  if (result == nullptr) return names;
  for (const auto& row : *result) names.emplace_back(row->GetFieldAsString(0));
  package.ReleaseResultSet(result);
  return names;
}

/// A GeoPackage may hold several rasters, and vectors too. Returns the raster that is meant, if one
/// is.
std::optional<std::string> raster_in_package(const std::string& path, const DataSource& source) {
  const GdalErrors ignored;
  const Dataset package = try_open_dataset(source.file, GDAL_OF_RASTER | GDAL_OF_VECTOR);
  if (!package) return std::nullopt;
  const auto rasters = names_from(
      *package,
      "SELECT table_name FROM gpkg_contents WHERE data_type IN ('tiles', '2d-gridded-coverage')");
  const auto all = names_from(*package,
                              "SELECT table_name FROM gpkg_contents WHERE data_type IN "
                              "('features', 'tiles', '2d-gridded-coverage')");
  const auto is_meant = [&](const std::string& name) {
    return source.layer.empty() ? all.size() == 1 : lower_case(name) == lower_case(source.layer);
  };
  if (!rasters.empty() && std::ranges::none_of(all, is_meant))
    refuse_ambiguous(path, "layers", all);
  const auto raster = std::ranges::find_if(rasters, is_meant);
  if (raster == rasters.end()) return std::nullopt;
  return all.size() == 1 ? source.file : fmt::format("GPKG:{}:{}", source.file, *raster);
}

/// The name to open as a raster, unless the path can only mean vectors.
std::optional<std::string> raster_name(const std::string& path) {
  const DataSource source = DataSource::find(path);
  const std::string extension = extension_of(source.file);
  if (extension == ".gpkg") return raster_in_package(path, source);
  // GDAL opens a KML file with a picture in it as that picture.
  if (extension == ".kml" || extension == ".kmz") return std::nullopt;
  if (is_table(source.file) && !is_ascii_grid(source.file)) return std::nullopt;
  return source.file;
}

std::pair<std::string, Dataset> open_if_raster(const std::string& path) {
  const std::optional<std::string> name = raster_name(path);
  Dataset dataset = name ? try_open_dataset(*name, GDAL_OF_RASTER) : nullptr;
  if (!name || !dataset ||
      (dataset->GetRasterCount() == 0 && dataset->GetMetadata("SUBDATASETS") == nullptr))
    return {};
  return {*name, std::move(dataset)};
}

}  // namespace

std::shared_ptr<const Georeference> finer_grid(const std::shared_ptr<const Georeference>& dem,
                                               int fineness) {
  if (fineness == 1) return dem;
  GeoTransform transform = dem->transform();
  for (const int term : {1, 2, 4, 5}) transform.at(term) /= fineness;
  return std::make_shared<const Georeference>(
      GridSize{dem->size().cols * fineness, dem->size().rows * fineness}, transform,
      dem->crs().get());
}

int finest_useful(const Georeference& dem, double wanted) {
  const int most = std::min(16, Elevation::max_side / std::max(dem.size().cols, dem.size().rows));
  return static_cast<int>(std::clamp<double>(std::round(wanted), 1, most));
}

std::vector<float> read_codes(const RasterReader& raster, Window window) {
  constexpr int first_inexact = 1 << 24;
  std::vector<float> codes = raster.read(window);
  if (raster.file().type != GDT_Float32 &&
      std::ranges::any_of(codes, [](float code) { return std::abs(code) >= first_inexact; })) {
    throw InputError(
        fmt::format("{}: has codes past the limit of {}; renumber them, or give polygons",
                    raster.file().path, first_inexact - 1));
  }
  return codes;
}

bool is_raster(const std::string& path) { return open_if_raster(path).second != nullptr; }

LayerFile::LayerFile(const std::string& path_given, const std::shared_ptr<const Georeference>& dem,
                     const std::string& table_crs, std::vector<std::string>& notes,
                     const std::string& attribute)
    : path(path_given) {
  if (auto [name, dataset] = open_if_raster(path); dataset) {
    if (!split_filter(path).second.empty())
      throw InputError(fmt::format("{}: `where` filters features, and this is a raster", path));
    const std::string band =
        std::string_view(dataset->GetDriverName()) == "GPKG" ? "" : DataSource::find(path).layer;
    raster = RasterReader::for_layer(name, std::move(dataset), dem, Resampling::factors, band);
    // A GeoPackage gives grey tiles as colour.
    if (const RasterFile& file = raster->file();
        file.data_bands > 1 && file.driver != "GPKG" && band.empty()) {
      if (file.is_color)
        throw InputError(
            fmt::format("{0}: is a colour image, and its colours could mean anything; name one "
                        "band, as in {0}:1",
                        path));
      notes.push_back(
          fmt::format("{0}: only the first of its {1} bands is used; {0}:2 names another", path,
                      file.data_bands));
    }
    note_datum_shift(raster->file().crs, *dem, path, notes);
    return;
  }
  vectors = std::make_unique<VectorFile>(path, dem, VectorOptions{attribute, table_crs, true});
  notes.append_range(vectors->notes());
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

Mask LayerFile::barrier_cells(Window window, const Metric& metric, double clearance_m) const {
  const Window wider = window.grown(cells_spanned(metric, clearance_m) + 1);
  if (vectors)
    return rasterize_around(parts_of(vectors->near(wider), {0, 1, 2}), window, metric, clearance_m);
  return clearance_m > 0 ? widen(blocked_cells(wider), wider, window, metric, clearance_m)
                         : blocked_cells(window);
}

Shapes parts_of(const Features& features, std::initializer_list<int> dimensions) {
  Shapes shapes;
  for (const auto& feature : features) {
    for_each_part(*feature->geometry, [&](const OGRGeometry& part) {
      if (std::ranges::contains(dimensions, part.getDimension())) shapes.push_back(&part);
    });
  }
  return shapes;
}

}  // namespace switchback
