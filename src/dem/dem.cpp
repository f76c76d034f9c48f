#include "switchback/dem/dem.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include "base/parallel.h"
#include "dem/board.h"
#include "dem/cell_size.h"
#include "dem/dem_paths.h"
#include "dem/height_units.h"
#include "dem/mosaic.h"
#include "gis/datum_shift.h"
#include "gis/text_file.h"
#include "text/strings.h"

namespace switchback {
namespace {

struct Input {
  RasterFile file;
  Dataset opened;
  HeightUnit unit;
};

void require_elevation(const RasterFile& file) {
  if (file.is_result)
    throw InputError(fmt::format(
        "{}: is a result of Switchback's, not elevation; keep it apart from the DEM", file.path));
  if (file.type == GDT_Byte && (file.bands == 3 || file.bands == 4 || file.has_palette)) {
    throw InputError(fmt::format(
        "{}: is a colour image, not elevation; give the DEM that it was made from", file.path));
  }
  if (GDALDataTypeIsComplex(file.type) != FALSE || !std::isfinite(file.scale + file.offset)) {
    throw InputError(fmt::format("{}: its values are not heights", file.path));
  }
  if (std::max(file.size.cols, file.size.rows) > Elevation::max_side) {
    throw InputError(fmt::format("{}: declares {} x {} cells, and the limit is {} a side",
                                 file.path, file.size.cols, file.size.rows, Elevation::max_side));
  }
  if (file.block.cells() > std::int64_t{1} << 30) {
    throw InputError(
        fmt::format("{}: is stored in blocks of {} x {} cells, too large to read; rewrite it with "
                    "gdal_translate -co TILED=YES",
                    file.path, file.block.cols, file.block.rows));
  }
}

Crs crs_in(const DemOptions& options) {
  return options.crs.empty() || lower_case(options.crs) == "local"
             ? nullptr
             : parse_crs(options.crs, "`dem_crs`");
}

void settle_crs(RasterFile& file, const DemOptions& options, const Crs& given) {
  if (!options.crs.empty()) file.crs = given;
  if (file.crs && !file.transform) {
    throw InputError(fmt::format(
        "{}: has a coordinate system but no grid position; warp it with gdalwarp", file.path));
  }
  if (file.crs || !file.transform || !options.crs.empty()) return;
  const double cell = std::hypot((*file.transform)[1], (*file.transform)[4]);
  if (cell < 0.09 && file.extent().could_be_degrees()) {
    throw InputError(
        fmt::format("{}: has no coordinate system, and its cells of {:.3g} look like degrees; give "
                    "`dem_crs` EPSG:4326, or `dem_crs` local if they are metres",
                    file.path, cell));
  }
}

std::shared_ptr<const Georeference> georeference_of(const RasterFile& file, Window cells) {
  std::optional<GeoTransform> transform = file.transform;
  if (transform) {
    GeoTransform& t = *transform;
    t[0] += cells.col * t[1] + cells.row * t[2];
    t[3] += cells.col * t[4] + cells.row * t[5];
  }
  try {
    return std::make_shared<const Georeference>(GridSize{cells.cols, cells.rows}, transform,
                                                file.crs.get());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.path, error.what()));
  }
}

std::vector<Input> open_inputs(const std::vector<std::string>& paths, const DemOptions& options) {
  constexpr std::size_t kept_open = 16;
  constexpr std::size_t batch = 128;
  const std::vector<std::vector<std::string>> siblings = siblings_of(paths);
  std::vector<std::vector<Input>> batches((paths.size() + batch - 1) / batch);
  share_out(batches.size(), [&](std::size_t number) {
    const GdalErrors ignored;
    const Crs given = crs_in(options);  // Threads may not share one.
    DeclaredSystems known;
    for (std::size_t i = number * batch; i < std::min(paths.size(), (number + 1) * batch); ++i) {
      const auto [path, band] = split_layer_name(paths[i]);
      Dataset opened =
          open_dataset(path, GDAL_OF_RASTER, "an elevation raster", nullptr, siblings[i]);
      RasterFile file(path, *opened, band, siblings[i].size() == 1 ? &known : nullptr);
      file.siblings = siblings[i];
      require_elevation(file);
      const RasterFile declared = file;
      settle_crs(file, options, given);
      const HeightUnit unit = height_unit_of(declared, file.crs, options.height_unit);
      batches[number].push_back(
          {std::move(file), i < kept_open ? std::move(opened) : nullptr, unit});
    }
  });
  std::vector<Input> inputs;
  for (std::vector<Input>& some : batches) std::ranges::move(some, std::back_inserter(inputs));
  return inputs;
}

bool is_same_crs(const Crs& a, const Crs& b) {
  return a == b || (a && b && a->IsSame(b.get()) != 0);
}

/// The grid of the finest file, grown to hold them all. Files already in its CRS lose theirs.
std::shared_ptr<const Georeference> common_grid(std::vector<Input>& inputs,
                                                std::vector<std::string>& notes) {
  const RasterFile& first = inputs.front().file;
  RasterFile finest = first;
  auto grid = georeference_of(first, first.size.window());
  const auto cell_size = [](const Georeference& of) {
    return of.metric_at(of.size().centre()).cell_size();
  };
  for (const Input& input : inputs) {
    const RasterFile& file = input.file;
    if (&file == &first) continue;
    if (!file.transform || !first.transform || is_earth_crs(file.crs) != is_earth_crs(first.crs) ||
        !file.crs != !first.crs) {
      throw InputError(fmt::format(
          "{} and {} cannot form a mosaic: both need georeferencing, and a coordinate system or "
          "none (see `dem_crs`)",
          first.path, file.path));
    }
    if (is_same_crs(file.crs, finest.crs) && file.offset_on(finest.transform.value())) continue;
    const auto own = georeference_of(file, file.size.window());
    if (cell_size(*own) < 0.95 * cell_size(*grid)) std::tie(finest, grid) = std::pair(file, own);
  }
  Window all = finest.size.window();
  for (Input& input : inputs) {
    RasterFile& file = input.file;
    if (inputs.size() == 1 || is_same_crs(file.crs, finest.crs)) file.crs = nullptr;
    if (inputs.size() == 1) break;
    const Window footprint = footprint_of(file, *grid);
    if (footprint.empty())
      throw InputError(
          fmt::format("{}: cannot be placed on the grid of {}", file.path, finest.path));
    all = all.joined_with(footprint);
    // Across the 180th meridian, a file's longitudes must continue those of the grid.
    if (!file.crs && finest.crs && finest.crs->IsGeographic() != 0) {
      const double west = grid->to_map(centre_of({footprint.col, footprint.row})).x;
      double& left = file.transform.value()[0];
      left += 360 * std::round((west - left) / 360);
    }
    if (file.crs || !file.offset_on(finest.transform.value())) {
      notes.push_back(fmt::format("{} is resampled to the grid of {}", file.path, finest.path));
    }
  }
  return all == finest.size.window() ? grid : georeference_of(finest, all);
}

}  // namespace

Dem open_level_dem(const std::string& raster, const DemOptions& options) {
  const GdalErrors ignored;
  const auto [path, band] = split_layer_name(raster);
  RasterFile file(path, *open_dataset(path, GDAL_OF_RASTER, "a raster"), band);
  settle_crs(file, options, crs_in(options));
  const auto grid = georeference_of(file, file.size.window());
  std::vector<std::string> notes;
  if (!file.transform)
    notes.push_back(path +
                    " has no georeferencing: its cells are taken as 1 m, and points as column,row");
  note_datum_shift(*grid, notes);
  Dem dem{
      Terrain(std::make_shared<const Elevation>(std::make_shared<LevelGround>(grid->size()), grid)),
      grid,
      {},
      false,
      std::move(notes)};
  if (options.cell_size) dem = with_cell_size(dem, *options.cell_size);
  dem.terrain = dem.terrain.with_rules({.max_slope = infinity, .allow_sea = true});
  return dem;
}

Dem open_dem(const std::vector<std::string>& paths, const DemOptions& options) {
  if (paths.empty()) throw InputError("no elevation file was given");
  if (extension_of(paths.front()) == ".map") {
    if (paths.size() > 1 || !options.crs.empty() || options.height_unit || options.cell_size) {
      throw InputError(fmt::format(
          "{}: a board stands alone, with no other file, `dem_crs`, `z_unit` or `cell_size`",
          paths.front()));
    }
    return parse_board(read_text_file(paths.front()), paths.front());
  }
  const GdalErrors ignored;
  std::vector<std::string> notes;
  std::vector<Input> inputs = open_inputs(expand_dem_paths(paths, notes), options);

  const auto grid = common_grid(inputs, notes);
  const Input& first = inputs.front();
  const HeightUnit unit = first.unit;
  const Input& finest = *std::ranges::min_element(inputs, {}, [&](const Input& input) {
    return input.file.crs || (input.file.transform && !input.file.offset_on(grid->transform()));
  });
  const auto [leading_file, leading_unit] = std::pair(finest.file, finest.unit);
  if (!first.file.transform)
    notes.emplace_back(
        "the DEM has no georeferencing: its cells are taken as 1 m, and points as column,row");
  if (first.file.type == GDT_Byte && !first.file.has_signed_bytes && first.file.scale == 1) {
    notes.emplace_back("the DEM holds only values from 0 to 255; check that it is not a hillshade");
  }
  note_datum_shift(*grid, notes);
  const auto mosaic = std::make_shared<Mosaic>(grid->size());
  for (Input& input : inputs) {
    mosaic->add(std::make_unique<RasterReader>(std::move(input.file), grid, Resampling::heights,
                                               std::move(input.opened)),
                input.unit.metres, grid->is_earth() && !options.height_unit);
  }
  mosaic->require_agreement();
  auto elevation = std::make_shared<const Elevation>(mosaic, grid);
  if (!options.raw_heights)
    elevation = smoothed_if_terraced(elevation, leading_file, leading_unit.metres, notes);
  Dem dem{Terrain(elevation), grid, unit, false, std::move(notes)};
  return options.cell_size ? with_cell_size(dem, *options.cell_size) : dem;
}

}  // namespace switchback
