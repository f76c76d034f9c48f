#include "switchback/layers/census.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "layers/census/population.h"
#include "text/strings.h"

namespace switchback {
namespace {

void add_people(Census& census, const CensusFiles& files,
                const std::shared_ptr<const Georeference>& dem, std::vector<std::string>& notes) {
  constexpr std::int64_t most_summed_cells = 250'000'000;
  const LayerFile file(files.population, dem, files.table_crs, notes);
  if (!file.raster)
    throw InputError(fmt::format("{}: give a raster of the people in each cell", file.path));
  const auto population = std::make_shared<const Population>(file.raster->file(), dem);
  census.people = [population](Window window) { return population->in(window); };
  if (population->own_size().cells() <= most_summed_cells) {
    census.all_people = population->total();
  } else {
    notes.push_back(fmt::format(
        "{}: is so large that the people beyond the DEM's edges are not counted", file.path));
  }
}

std::string naming_attribute(const VectorFile& file, std::vector<std::string>& notes) {
  const std::vector<std::string> texts = file.text_attributes();
  if (std::ranges::contains(texts, "name", lower_case)) return "name";
  if (texts.size() == 1) return texts.front();
  if (texts.size() > 1)
    notes.push_back(fmt::format("{}: the zones are numbered; `zone_name` names them by one of {}",
                                file.path(), fmt::join(texts, ", ")));
  return "";
}

/// Polygons of one name are one zone. They are numbered from 1, in order.
class PolygonZones {
 public:
  PolygonZones(Features features, const std::string& path, bool are_named)
      : features_(std::move(features)) {
    std::map<std::string, double> numbers;
    for (std::size_t i = 0; i < features_.size(); ++i) {
      const Feature& feature = *features_[i];
      const std::size_t number = std::max<std::size_t>(feature.number, i + 1);
      const std::string name = feature.attribute.empty()
                                   ? fmt::format("{}{}", are_named ? "unnamed " : "", number)
                                   : feature.attribute;
      const auto [known, is_new] = numbers.try_emplace(name, names_.size() + 1);
      if (is_new) names_.push_back(name);
      for (const OGRGeometry* shape : parts_of({features_[i]}, {2})) {
        OGREnvelope box;
        shape->getEnvelope(&box);
        parts_.push_back({shape, {box.MinX, box.MinY, box.MaxX, box.MaxY}, known->second});
      }
    }
    if (parts_.empty()) throw InputError(fmt::format("{}: has no polygons over the DEM", path));
  }

  [[nodiscard]] const std::string& name(float zone) const {
    return names_.at(static_cast<std::size_t>(zone) - 1);
  }
  [[nodiscard]] std::vector<float> in(Window window) const {
    const Bounds wanted{window.col - 1.0, window.row - 1.0, window.end_col() + 0.0,
                        window.end_row() + 0.0};
    Shapes shapes;
    std::vector<double> numbers;
    for (const Part& part : parts_) {
      if (!part.bounds.overlaps(wanted)) continue;
      shapes.push_back(part.shape);
      numbers.push_back(part.zone);
    }
    std::vector<float> zones = rasterize_centres(shapes, numbers, window);
    std::ranges::replace(zones, 0.0F, no_value);
    return zones;
  }

 private:
  struct Part {
    const OGRGeometry* shape;
    Bounds bounds;
    double zone;
  };
  Features features_;
  std::vector<Part> parts_;
  std::vector<std::string> names_;
};

void add_zones(Census& census, const CensusFiles& files,
               const std::shared_ptr<const Georeference>& dem, std::vector<std::string>& notes) {
  const LayerFile file(files.zones, dem, files.table_crs, notes);
  if (file.raster) {
    if (!files.zone_name.empty())
      throw OptionError(fmt::format("{}: a raster has no attributes for `zone_name`", file.path));
    const RasterFile& stored = file.raster->file();
    const auto reader = std::make_shared<const RasterReader>(stored, dem, Resampling::nearest);
    census.zones = [reader](Window window) { return read_codes(*reader, window); };
    census.zone_name = [scale = stored.scale, offset = stored.offset](float zone) {
      return fmt::to_string(static_cast<float>(zone * scale + offset));
    };
    return;
  }
  const std::string attribute =
      files.zone_name.empty() ? naming_attribute(*file.vectors, notes) : files.zone_name;
  const auto zones = std::make_shared<const PolygonZones>(
      VectorFile(file.path, dem, {attribute, files.table_crs, true}).near(dem->size().window()),
      file.path, !attribute.empty());
  census.zones = [zones](Window window) { return zones->in(window); };
  census.zone_name = [zones](float zone) { return zones->name(zone); };
}

}  // namespace

Census open_census(const CensusFiles& files, const std::shared_ptr<const Georeference>& dem,
                   std::vector<std::string>& notes) {
  Census census;
  if (!files.population.empty())
    concerning("population", [&] { add_people(census, files, dem, notes); });
  if (!files.zones.empty()) concerning("zones", [&] { add_zones(census, files, dem, notes); });
  return census;
}

}  // namespace switchback
