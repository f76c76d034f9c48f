#include "dem/height_units.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include "text/strings.h"

namespace switchback {
namespace {

bool is_vertical(const Crs& crs) { return crs && crs->IsVertical() != 0; }

HeightUnit unit_of_vertical(const Crs& crs) {
  const char* name = nullptr;
  const double metres = crs->GetTargetLinearUnits("VERT_CS", &name);
  return HeightUnit::named(name).value_or(HeightUnit{name, metres});
}

bool counts_downward(const Crs& crs) {
  OGRAxisOrientation way = OAO_Up;
  if (is_vertical(crs)) crs->GetAxis(nullptr, crs->GetAxesCount() - 1, &way);
  return way == OAO_Down;
}

HeightUnit declared_unit(const RasterFile& file, const Crs& crs) {
  // A vertical system that the user gave corrects the file's.
  if (crs != file.crs && is_vertical(crs)) return unit_of_vertical(crs);
  const std::string unit = lower_case(trimmed(file.unit));
  if (!unit.empty() && unit != "unknown" && unit != "unspecified") {
    if (const auto known = HeightUnit::named(unit)) return *known;
    throw InputError(fmt::format(
        "{}: its values are in {}, which is no known height unit; give `z_unit` m, ft or us-ft",
        file.path, excerpt(file.unit)));
  }
  if (is_vertical(file.crs)) return unit_of_vertical(file.crs);
  // Reprojecting changes the map's units and leaves the heights as they were.
  if (crs && crs->IsGeographic() == 0 && std::abs(crs->GetLinearUnits() - 0.3048) < 0.001) {
    throw InputError(
        fmt::format("{}: its map is in feet and it does not say what its heights are in; give "
                    "`z_unit` m, ft or us-ft",
                    file.path));
  }
  return {.is_assumed = true};
}

/// What some patches of a DEM show.
struct Sample {
  bool is_whole = true;
  bool has_single_step = false;

  Sample(const Elevation& elevation, double step, double offset) {
    constexpr int side = 128;
    const GridSize size = elevation.size();
    for (const Cell sixths : {Cell{3, 3}, {1, 1}, {5, 5}, {1, 5}, {5, 1}}) {
      const Window patch = window_of({size.cols / 6 * sixths.col, size.rows / 6 * sixths.row})
                               .grown(side / 2)
                               .clipped_to(size.window());
      const std::vector<float> heights = elevation.read(patch);
      for (std::size_t i = 0; i < heights.size(); ++i) {
        is_whole = is_whole && !(std::abs(std::remainder((heights[i] - offset) / step, 1)) > 0.01);
        for (const std::size_t back : {std::size_t{1}, static_cast<std::size_t>(patch.cols)})
          has_single_step |=
              i >= back && std::abs(std::abs(heights[i] - heights[i - back]) / step - 1) < 0.01;
      }
      if (!is_whole || has_single_step) return;
    }
  }
};

}  // namespace

std::optional<HeightUnit> HeightUnit::named(std::string_view text) {
  std::string name = lower_case(text);
  std::ranges::replace_if(name, [](char c) { return c == '_' || c == '-'; }, ' ');
  const auto is_one_of = [](std::string_view word, std::initializer_list<std::string_view> names) {
    return std::ranges::contains(names, word);
  };
  if (is_one_of(name, {"us ft", "ftus", "ft us", "foot us", "us survey foot", "us survey feet"})) {
    return HeightUnit{"US survey feet", 1200.0 / 3937};
  }
  name = name.substr(0, name.find(' '));  // As in "metres above sea level".
  if (is_one_of(name, {"m", "metre", "metres", "meter", "meters", "masl", "gpm"}))
    return HeightUnit{};
  if (is_one_of(name, {"ft", "foot", "feet"})) return HeightUnit{"feet", 0.3048};
  if (is_one_of(name, {"km", "kilometre", "kilometer"})) return HeightUnit{"kilometres", 1000};
  if (is_one_of(name, {"dm", "decimetre", "decimeter"})) return HeightUnit{"decimetres", 0.1};
  if (is_one_of(name, {"cm", "centimetre", "centimeter"})) return HeightUnit{"centimetres", 0.01};
  if (is_one_of(name, {"mm", "millimetre", "millimeter"})) return HeightUnit{"millimetres", 0.001};
  return std::nullopt;
}

HeightUnit height_unit_of(const RasterFile& file, const Crs& crs,
                          const std::optional<HeightUnit>& given) {
  HeightUnit unit = given ? *given : declared_unit(file, crs);
  if (is_vertical(crs) ? counts_downward(crs) : counts_downward(file.crs) || file.is_depth)
    return {unit.name + " of depth", -unit.metres, unit.is_assumed};
  return unit;
}

std::shared_ptr<const Elevation> smoothed_if_terraced(std::shared_ptr<const Elevation> elevation,
                                                      const RasterFile& file,
                                                      double metres_per_unit,
                                                      std::vector<std::string>& notes) {
  constexpr std::int64_t well_sampled_cells = 256 * 256;
  const double step = std::abs(file.scale * metres_per_unit);
  const double cell = elevation->geography().metric_at(elevation->size().centre()).cell_size();
  // The margin leaves whole metres on cells of a nominal 10 m alone, whatever the map's scale
  // there.
  if (!(step > 0.101 * cell)) return elevation;
  const Sample sample(*elevation, step, file.offset * metres_per_unit);
  const bool is_stored_whole =
      GDALDataTypeIsInteger(file.type) != FALSE && elevation->size().cells() > well_sampled_cells;
  if (!is_stored_whole && !(sample.is_whole && sample.has_single_step)) return elevation;
  notes.push_back(fmt::format(
      "the heights are stored in steps of {:.3g} m on cells of {:.3g} m, so their terraces are "
      "smoothed, by half a step at most; `raw_heights` turns that off",
      step, cell));
  return std::make_shared<const Elevation>(elevation, step);
}

}  // namespace switchback
