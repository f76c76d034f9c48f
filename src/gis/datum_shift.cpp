// GDAL does not say how good the transformation that it chose is, so this asks PROJ.

#include "gis/datum_shift.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>
#include <proj.h>

namespace switchback {
namespace {

template <class Object, class Result>
auto owned(Object* object, Result (*destroy)(Object*)) {
  return std::unique_ptr<Object, Result (*)(Object*)>(object, destroy);
}

Crs datum_of(const Crs& crs) {
  OGRSpatialReference geodetic;
  geodetic.CopyGeogCSFrom(crs.get());
  geodetic.DemoteTo2D(nullptr);
  return copy_crs(&geodetic);
}

bool is_wgs84(const Crs& crs) {
  const char* code = crs->GetAuthorityCode("DATUM");
  const char* name = crs->GetAttrValue("DATUM");
  return (code != nullptr && std::string_view(code) == "6326") ||
         (name != nullptr && std::string_view(name) == "WGS_1984");
}

/// How far off the shift may be at the DEM, in words; or empty if that is too little to matter.
std::string error_between(const Crs& from, const Crs& to, const Georeference& dem) {
  const auto context = owned(proj_context_create(), proj_context_destroy);
  PJ_CONTEXT* proj = context.get();
  const CPLStringList folders(OSRGetPROJSearchPaths());
  proj_context_set_search_paths(proj, folders.size(), folders.List());
  proj_context_set_enable_network(proj, 0);
  proj_log_level(proj, PJ_LOG_NONE);
  const auto parsed = [proj](const Crs& crs) {
    char* text = nullptr;
    const std::array<const char*, 2> format{"FORMAT=WKT2_2018", nullptr};
    datum_of(crs)->exportToWkt(&text, format.data());
    const std::unique_ptr<char, void (*)(void*)> owner(text, VSIFree);
    return owned(proj_create(proj, text), proj_destroy);
  };
  const auto source = parsed(from);
  const auto target = parsed(to);
  const GridPoint centre = dem.size().centre();
  const LonLat place = dem.to_lon_lat({&centre, 1}).front();
  if (!source || !target || !std::isfinite(place.lon + place.lat)) return {};
  const auto search = owned(proj_create_operation_factory_context(proj, nullptr),
                            proj_operation_factory_context_destroy);
  proj_operation_factory_context_set_area_of_interest(proj, search.get(), place.lon, place.lat,
                                                      place.lon + 1e-6, place.lat + 1e-6);
  proj_operation_factory_context_set_spatial_criterion(proj, search.get(),
                                                       PROJ_SPATIAL_CRITERION_PARTIAL_INTERSECTION);
  proj_operation_factory_context_set_grid_availability_use(
      proj, search.get(), PROJ_GRID_AVAILABILITY_DISCARD_OPERATION_IF_MISSING_GRID);
  const auto ways = owned(proj_create_operations(proj, source.get(), target.get(), search.get()),
                          proj_list_destroy);
  if (!ways || proj_list_get_count(ways.get()) == 0) return {};
  const auto best = owned(proj_list_get(proj, ways.get(), 0), proj_destroy);
  if (proj_coordoperation_has_ballpark_transformation(proj, best.get()) != 0)
    return "perhaps 100 m or more";
  const double metres = proj_coordoperation_get_accuracy(proj, best.get());
  // Modern datums coincide within a few metres, which shows only on fine cells.
  const char* steps = proj_as_proj_string(proj, best.get(), PJ_PROJ_5, nullptr);
  const bool coincide = steps != nullptr && std::string_view(steps).contains("noop");
  const double harmless = std::max(1.0, coincide ? dem.metric_at(centre).cell_size() / 2 : 0);
  return metres > harmless ? fmt::format("about {:g} m", metres) : "";
}

void add_note(const Crs& other, const Georeference& dem, const std::string& other_name,
              std::vector<std::string>& notes) {
  const GdalErrors ignored;
  const Crs own = dem.crs();
  if (datum_of(other)->IsSameGeogCS(datum_of(own).get()) != 0) return;
  if (const std::string error = error_between(other, own, dem); !error.empty()) {
    notes.push_back(fmt::format(
        "the datum shift between the DEM and {} is only approximate, so places may be off by {}",
        other_name, error));
  }
}

}  // namespace

void note_datum_shift(const Georeference& dem, std::vector<std::string>& notes) {
  const GdalErrors ignored;
  if (dem.is_earth() && !is_wgs84(dem.crs())) add_note(wgs84(), dem, "WGS 84", notes);
}

void note_datum_shift(const Crs& crs, const Georeference& dem, const std::string& owner,
                      std::vector<std::string>& notes) {
  const GdalErrors ignored;
  if (dem.is_earth() && is_earth_crs(crs) && !is_wgs84(crs)) add_note(crs, dem, owner, notes);
}

}  // namespace switchback
