// Sources and regions from files.

#include <fmt/format.h>

#include <map>

#include "gis/vector/table_layer.h"
#include "layers/layer_file.h"
#include "places/place_tables.h"
#include "switchback/text/quantities.h"
#include "text/strings.h"

namespace switchback {
namespace {

double cost_in(const std::string& text, const PlaceReader::StartCost& cost,
               const std::string& path) {
  std::string_view number = trimmed(text);
  if (take_number(number) == 0.0 && number.find_first_of("123456789") == std::string_view::npos)
    return 0;
  return parse_cost(text, cost.unit,
                    fmt::format("{}: a feature's {}", path, excerpt(cost.attribute)));
}

std::vector<Source> raster_sources(const std::string& path,
                                   const std::shared_ptr<const Georeference>& dem,
                                   const PlaceReader::StartCost& cost, PlaceReader::Notes* notes) {
  const bool has_costs = !cost.attribute.empty();
  if (has_costs && lower_case(cost.attribute) != "value")
    throw OptionError(fmt::format(
        "{}: a raster has no attributes; give `start_cost` value to start each cell at its own",
        path));
  PlaceReader::Notes said;
  const LayerFile file(path, dem, {}, said);
  for (std::string& note : said) add_note(notes, std::move(note));
  // Every cell of a finer raster counts, so it is read on a grid as fine as itself.
  const int fineness = finest_useful(
      *dem, std::ceil(file.raster->fineness() * (file.raster->is_resampled() ? 1.5 : 1)));
  const RasterReader reader(file.raster->file(), finer_grid(dem, fineness), Resampling::nearest);
  const RasterFile& stored = reader.file();
  std::map<float, std::vector<Cell>> by_value;
  MemoryCharge charge;
  for_each_block(reader.footprint(), {512, 512}, [&](Window window) {
    window = window.clipped_to(reader.footprint());
    const std::vector<float> values = has_costs ? reader.read(window) : read_codes(reader, window);
    std::size_t count = 0;
    for_each_cell(window, [&](Cell cell) {
      const auto value =
          static_cast<float>(values[window.index_of(cell)] * stored.scale + stored.offset);
      if (std::isnan(value) || (value == 0 && !has_costs)) return;
      std::vector<Cell>& cells = by_value[value];
      const Cell on_dem{cell.col / fineness, cell.row / fineness};
      count += cells.empty() ? 8 : 1;
      if (cells.empty() || cells.back() != on_dem) cells.push_back(on_dem);
    });
    charge.add(count * 8 * sizeof(Cell) / fineness);  // With the seeds made from them.
  });
  std::vector<Source> sources;
  for (auto& [value, cells] : by_value) {
    sources.push_back({fmt::to_string(value), std::move(cells), false});
    if (has_costs) sources.back().cost = cost_in(sources.back().name, cost, path);
  }
  return sources;
}

}  // namespace

bool PlaceReader::holds_regions(const std::string& path) const {
  if (is_raster(path)) return true;
  if (read_point_table(path)) return false;
  const VectorFile file(path, dem_, {.table_crs = crs_});
  const Window whole = dem_->size().window();
  return file.meets(whole, 2) && !file.meets(whole, 0) && !file.meets(whole, 1);
}

std::vector<Source> PlaceReader::sources(const std::string& path, Notes* notes,
                                         const StartCost& cost) const {
  if (is_raster(path))
    return not_empty(raster_sources(path, dem_, cost, notes), path,
                     "cells inside the DEM that are not 0");
  if (const auto crs = table_crs(path, *dem_, crs_); crs != crs_)
    return PlaceReader(dem_, crs).sources(path, notes, cost);
  std::vector<Source> sources;
  if (const auto table = cost.attribute.empty() ? read_point_table(path) : std::nullopt) {
    for (const Stop& stop : stops_in(*table)) sources.push_back(source_at(stop));
    return not_empty(std::move(sources), path, "points");
  }
  const Window whole = dem_->size().window();
  const VectorFile file(path, dem_, {cost.attribute, crs_});
  for (const std::string& note : file.notes()) add_note(notes, note);
  for (const auto& feature : file.near(whole)) {
    Source source{feature->name, cells_under(*feature->geometry, whole)};
    source.number = feature->number;
    source.is_point = feature->geometry->getDimension() == 0 && source.cells.size() == 1;
    if (source.is_point) {
      for_each_part(*feature->geometry, [&](const OGRGeometry& part) {
        source.place = {part.toPoint()->getX(), part.toPoint()->getY()};
      });
    }
    if (!cost.attribute.empty()) source.cost = cost_in(feature->attribute, cost, path);
    if (!source.is_point) source.outline = lines_of(*feature->geometry);
    if (!source.cells.empty()) sources.push_back(std::move(source));
  }
  if (const std::size_t outside = file.size() - sources.size(); outside > 0)
    add_note(notes, fmt::format("{}: {} of its {} features {} outside the DEM, and left out", path,
                                outside, file.size(), outside == 1 ? "is" : "are"));
  return not_empty(std::move(sources), path, "features inside the DEM");
}

}  // namespace switchback
