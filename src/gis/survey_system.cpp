#include "switchback/gis/survey_system.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include <numbers>

#include "gis/gdal_support.h"
#include "switchback/base/error.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

bool is_true_to_scale(const Georeference& dem, double unit_m, GridPoint place) {
  return std::ranges::all_of(
      std::array<GridPoint, 3>{{{1, 0}, {0, 1}, {1, 1}}}, [&](GridPoint step) {
        const MapPoint from = dem.to_map(place);
        const MapPoint to = dem.to_map(place + step);
        const double on_map = std::hypot(to.x - from.x, to.y - from.y) * unit_m;
        return std::abs(dem.metric_at(place).length(step) / on_map - 1) <= 0.002;
      });
}

MapPoint carried(MapPoint point, const Transformation& transformation) {
  if (transformation && transformation->Transform(1, &point.x, &point.y) == FALSE)
    throw InputError("the stops are too far apart for one design");
  return point;
}

/// On the DEM's own datum.
Crs projection_at(const Georeference& dem, MapPoint place) {
  OGRSpatialReference crs;
  crs.CopyGeogCSFrom(dem.crs().get());
  const double degrees = crs.GetAngularUnits() * 180 / std::numbers::pi;
  place = carried(place, transformation_between(dem.crs(), copy_crs(&crs)));
  const double lon = std::remainder(place.x * degrees, 360);
  const double lat = place.y * degrees;
  if (dem.is_earth() && std::abs(lat) < 80) {
    const int zone = std::min(60, static_cast<int>((lon + 180) / 6) + 1);
    const std::string name =
        fmt::format("{} / UTM zone {}{}", crs.GetName(), zone, lat < 0 ? 'S' : 'N');
    crs.SetUTM(zone, lat < 0 ? FALSE : TRUE);
    crs.SetProjCS(name.c_str());
    crs.AutoIdentifyEPSG();
  } else {
    crs.SetStereographic(std::round(lat * 100) / 100, std::round(lon * 100) / 100, 1, 0, 0);
    crs.SetProjCS(fmt::format("Stereographic about {:.2f},{:.2f}", lon, lat).c_str());
  }
  return copy_crs(&crs);
}

}  // namespace

bool measures_ground(const Georeference& dem, GridPoint place) {
  const Crs crs = dem.crs();
  return dem.is_flat() || (crs->IsProjected() != 0 &&
                           (crs->GetLinearUnits() == 1 || is_a_foot(crs->GetLinearUnits())) &&
                           is_true_to_scale(dem, crs->GetLinearUnits(), place));
}

SurveySystem SurveySystem::around(const Georeference& dem, std::span<const GridPoint> places) {
  const GdalErrors ignored;
  const Box box = Box::around(places);
  const GridPoint middle = (box.low + box.high) * 0.5;
  Crs crs = dem.crs();
  const bool is_own = measures_ground(dem, middle);
  if (!is_own) crs = projection_at(dem, dem.to_map(middle));
  const Transformation outward = is_own ? nullptr : transformation_between(dem.crs(), crs);
  const Transformation inward = is_own ? nullptr : transformation_between(crs, dem.crs());

  const double unit = crs ? crs->GetLinearUnits() : 1;
  const MapPoint centre = carried(dem.to_map(middle), outward);
  const auto exact = [&](PlanePoint at) {
    return dem.to_grid(carried({at.x / unit, at.y / unit}, inward));
  };
  const char* authority = crs ? crs->GetAuthorityName(nullptr) : nullptr;
  return {Plane(exact, {centre.x * unit, centre.y * unit},
                2000 + dem.metric_at(middle).length(box.high - box.low)),
          crs ? crs->GetName() : "the DEM's own",
          authority != nullptr && std::string_view(authority) == "EPSG"
              ? crs->GetAuthorityCode(nullptr)
              : "",
          unit};
}

}  // namespace switchback
