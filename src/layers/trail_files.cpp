#include "layers/trail_files.h"

#include <fmt/format.h>

#include <utility>

#include "gis/vector/vector_file.h"
#include "layers/attribute_classes.h"
#include "layers/layer_file.h"
#include "switchback/base/error.h"
#include "switchback/trails/network.h"
#include "terrain/segments.h"
#include "text/strings.h"
#include "trails/builder/clipping.h"

namespace switchback {
namespace {

enum Tag : std::uint8_t { name, ref, bridge, tunnel, layer, highway, foot, access };
const std::vector<std::string> tag_names{"name",  "ref",     "bridge", "tunnel",
                                         "layer", "highway", "foot",   "access"};
using Tags = std::vector<std::string>;

bool is_any(const std::string& value, std::initializer_list<std::string_view> listed) {
  return std::ranges::contains(listed, lower_case(value));
}

/// OpenStreetMap names the kind of a bridge or tunnel; other files say true, T or 1.
bool is_set(const std::string& value) {
  return !value.empty() && !is_any(value, {"no", "n", "false", "f", "0", "none", "null"});
}

bool can_be_walked(const Tags& tags) {
  if (tags[highway].empty() ||
      is_any(tags[highway], {"construction", "proposed", "planned", "razed", "no"}))
    return false;
  if (is_any(tags[foot], {"yes", "designated", "permissive", "official", "destination"}))
    return true;
  return !is_any(tags[foot], {"no", "private"}) && !is_any(tags[access], {"no", "private"}) &&
         is_any(tags[highway],
                {"path",           "footway",    "track",         "steps",         "bridleway",
                 "cycleway",       "pedestrian", "living_street", "residential",   "service",
                 "unclassified",   "road",       "tertiary",      "tertiary_link", "secondary",
                 "secondary_link", "primary",    "primary_link",  "trunk",         "trunk_link",
                 "corridor",       "ford"});
}

Way way_of(Polyline line, const Tags& tags) {
  const Passage passage = is_set(tags[tunnel])   ? Passage::tunnel
                          : is_set(tags[bridge]) ? Passage::bridge
                                                 : Passage::trail;
  const double level = tags[layer].empty() ? 0 : to_number(tags[layer]).value_or(0);
  // In a file from CAD, or a merged one, "layer" is a name or a large number.
  return {std::move(line), tags[name].empty() ? tags[ref] : tags[name], passage,
          std::abs(level) <= 5 ? static_cast<int>(level) : 0};
}

}  // namespace

Trails read_trails(const LayerFiles& files, const std::shared_ptr<const Georeference>& dem,
                   std::vector<std::string>& notes) {
  std::vector<Way> ways;
  MemoryCharge charge;
  const Box whole = Box{{}, {dem->size().cols - 1.0, dem->size().rows - 1.0}}.grown(0.5);
  Trails trails{nullptr, files.off_trail, files.stay_on_trails};
  for (const FrictionFile& given : files.trails) {
    const std::string& path = given.path;
    AttributeClasses classes(given);
    const bool has_classes = !given.factor.empty() || classes.table();
    const bool has_speeds = classes.table() && classes.table()->has_speeds();
    std::vector<std::string> wanted = tag_names;
    wanted.push_back(classes.attribute());
    if (is_raster(path)) {
      throw InputError(fmt::format(
          "{}: has no line on the DEM, and `trails` takes lines; for a raster, use `friction`",
          path));
    }
    const VectorFile file(path, dem,
                          {.attribute = classes.attribute(),
                           .table_crs = files.table_crs,
                           .joins_rows = true,
                           .tags = wanted,
                           .osm_layer = "lines"});

    const std::size_t known = ways.size();
    ways.reserve(known + std::min<std::size_t>(file.most_features() * 9 / 8, 1 << 20));
    const bool is_osm = file.is_osm();
    std::size_t bytes = 0;
    int cut_off = 0;
    const std::size_t others = file.for_each_line([&](Polyline&& line, const Tags& tags) {
      if (line.size() < 2 || (is_osm && !can_be_walked(tags)) || !Box::around(line).meets(whole))
        return;
      bytes += line.size() * sizeof(GridPoint) + 2 * sizeof(Way);
      if (bytes > 1 << 20) charge.add(std::exchange(bytes, 0));
      const auto kind = has_classes ? classes.of(tags.back()) : nullptr;
      if (kind && kind->is_blocked()) return;
      Way& way = ways.emplace_back(way_of(std::move(line), tags));
      std::tie(way.kind, way.has_speed) = std::pair(kind, has_speeds);
      if (kind) trails.least_friction = std::min(trails.least_friction, kind->least_friction());
      cut_off += way.is_structure() && leaves(dem->size(), way.points) ? 1 : 0;
    });
    notes.append_range(file.notes());
    classes.require_all_listed();
    trails.has_speeds = trails.has_speeds || has_speeds;
    if (ways.size() == known) {
      throw InputError(
          fmt::format("{}: has no {} on the DEM, which covers {}; `trails` takes lines", path,
                      is_osm ? "way that can be walked" : "line", dem->describe_extent()));
    }
    if (cut_off > 0)
      notes.push_back(fmt::format("{}: bridges and tunnels that leave the DEM are not used: {}",
                                  path, cut_off));
    if (others > 0) notes.push_back(fmt::format("{}: only its lines are used for `trails`", path));
  }
  trails.network = std::make_shared<TrailNetwork>(
      Elevation(std::make_shared<LevelGround>(dem->size()), dem), std::move(ways));
  return trails;
}

}  // namespace switchback
