#include "gis/vector/vector_formats.h"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "gis/text_file.h"
#include "gis/vector/vector_file.h"
#include "switchback/base/error.h"
#include "switchback/gis/network.h"
#include "text/strings.h"

namespace switchback {
namespace {

using Json = nlohmann::json;

/// Drops every height, and returns the number of positions.
std::size_t flatten_positions(Json& node) {
  if (node.is_object())
    return flatten_positions(node[node.contains("geometries") ? "geometries" : "coordinates"]);
  if (!node.is_array() || node.empty()) return 0;
  if (std::ranges::none_of(node, &Json::is_structured)) {
    if (node.size() > 2) node.erase(node.begin() + 2, node.end());
    return 1;
  }
  std::size_t count = 0;
  for (Json& part : node) count += part.is_structured() ? flatten_positions(part) : 1;
  return count;
}

std::size_t count_vertices(const OGRGeometry* geometry) {
  struct Counter final : OGRDefaultConstGeometryVisitor {
    using OGRDefaultConstGeometryVisitor::visit;
    void visit(const OGRPoint* point) override { count += point->IsEmpty() == 0 ? 1 : 0; }
    std::size_t count = 0;
  } counter;
  if (geometry != nullptr) geometry->accept(&counter);
  return counter.count;
}

/// GDAL drops a ring, a part or the whole geometry, without a word, for one null height.
void restore_geojson(OGRFeature& feature, const std::string& place) {
  Json native = Json::parse(feature.GetNativeData(), nullptr, false);
  if (!native.is_object() || !native["geometry"].is_object()) return;
  const std::size_t positions = flatten_positions(native["geometry"]);
  if (count_vertices(feature.GetGeometryRef()) >= positions) return;
  feature.SetGeometryDirectly(
      OGRGeometryFactory::createFromGeoJson(native["geometry"].dump().c_str()));
  if (count_vertices(feature.GetGeometryRef()) < positions)
    throw InputError(fmt::format("{}: has coordinates that cannot be read", place));
}

bool has_null_number(const Json& node, bool in_coordinates) {
  if (node.is_null()) return in_coordinates;
  if (node.is_array())
    return std::ranges::any_of(
        node, [=](const Json& one) { return has_null_number(one, in_coordinates); });
  return node.is_object() && std::ranges::any_of(node.items(), [](const auto& member) {
           return member.key() != "properties" && !member.value().is_null() &&
                  has_null_number(member.value(), member.key() == "coordinates");
         });
}

/// Of a bare geometry, or a sequence of records.
void refuse_null_numbers(const std::string& path) {
  std::string text = is_url(path) ? "" : read_whole_file(path);
  if (!text.contains("null")) return;
  std::ranges::replace(text, '\x1e', ' ');  // The separator of records.
  std::istringstream records(std::move(text));
  try {
    for (Json record; !(records >> std::ws).eof();) {
      records >> record;
      if (has_null_number(record, false))
        throw InputError(fmt::format(
            "{}: has a null in its coordinates; take those out, or save it as a FeatureCollection",
            path));
    }
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: cannot be read as GeoJSON ({})", path, error.what()));
  }
}

}  // namespace

Dataset open_vectors(const std::string& file) {
  // A picture's outline would come as a polygon.
  const CPLConfigOptionSetter no_pictures("LIBKML_READ_GROUND_OVERLAY", "NO", false);
  const std::string extension = extension_of(file);
  if (extension == ".tcx") return open_tcx(file);
  if (extension == ".czml") return open_czml(file);
  register_gdal_drivers();
  if (extension == ".kml" && !is_url(file)) {
    GDALOpenInfo start(file.c_str(), GA_ReadOnly);
    if (start.nHeaderBytes > 0 &&
        std::strstr(reinterpret_cast<const char*>(start.pabyHeader), "/kml/2.") != nullptr) {
      std::string text = read_whole_file(file);
      if (text.contains("<NetworkLink>") || text.contains("<NetworkLink "))
        throw InputError(
            fmt::format("{}: links to other files, which are not read; give each of those, or save "
                        "it all as one KMZ",
                        file));
      if (text.contains("<Track")) return open_kml_with_tracks(std::move(text), file);
    }
  }
  const std::array<const char*, 2> options{"@NATIVE_DATA=YES", nullptr};
  return open_dataset(file, GDAL_OF_VECTOR, "a file of points, lines or polygons", options.data());
}

bool lacks_a_shape(GDALDataset& dataset, OGRLayer& layer) {
  // GDAL counts a Shapefile's null shapes as lying everywhere. Its index gives each record's length
  // in words, after a header of 100 bytes.
  const CPLStringList files(dataset.GetFileList());
  for (int i = 0; i < files.size(); ++i) {
    if (extension_of(files[i]) != ".shx") continue;
    const std::string index = read_whole_file(files[i]);
    for (std::size_t at = 104; at < index.size(); at += 8) {
      if (index.compare(at, 4, "\0\0\0\2", 4) == 0) return true;
    }
    return false;
  }
  OGREnvelope box;
  layer.SetSpatialFilter(nullptr);
  const GIntBig all = layer.GetFeatureCount();
  if (layer.GetExtent(&box) != OGRERR_NONE) return true;
  layer.SetSpatialFilterRect(box.MinX, box.MinY, box.MaxX, box.MaxY);
  return layer.GetFeatureCount() < all;
}

void FeatureMender::add_readings(OGRFeature& feature) {
  OGRGeometry& geometry = *feature.GetGeometryRef();
  // A file's own m is more often a distance along a road.
  if (std::string_view(feature.GetDefnRef()->GetName()) != "tracks") geometry.setMeasured(FALSE);
  if (wkbFlatten(geometry.getGeometryType()) == wkbPoint) {
    for (const char* name : {"time", "timestamp"}) {
      if (feature.GetFieldIndex(name) >= 0)
        return geometry.toPoint()->setM(seconds_in(feature.GetFieldAsString(name)));
    }
    return;
  }
  const std::string path = dataset_->GetDescription();
  const bool is_gpx =
      extension_of(path) == ".gpx" && std::string_view(feature.GetDefnRef()->GetName()) == "tracks";
  if ((!is_gpx && extension_of(path) != ".kml") || path.starts_with("/vsimem") || is_url(path))
    return;
  if (!recorded_) recorded_ = read_recorded_parts(path, is_gpx);
  std::vector<RecordedPart>& left = *recorded_;
  const int name = feature.GetFieldIndex("name");
  for_each_part(geometry, [&](const OGRGeometry& part) {
    if (wkbFlatten(part.getGeometryType()) != wkbLineString) return;
    auto& line = *const_cast<OGRGeometry&>(part).toLineString();
    // A filter may have passed over some.
    const auto next = std::find_if(left.rbegin(), left.rend(), [&](const RecordedPart& one) {
      if (one.readings.getNumPoints() != line.getNumPoints()) return false;
      if (is_gpx) return one.track == feature.GetFID();
      return std::hypot(one.readings.getX(0) - line.getX(0), one.readings.getY(0) - line.getY(0)) <
                 1e-9 &&
             (name < 0 || one.name == trimmed(feature.GetFieldAsString(name)));
    });
    if (next == left.rend()) return;
    for (int i = 0; i < line.getNumPoints(); ++i) {
      if (is_gpx) line.setZ(i, next->readings.getZ(i));
      line.setM(i, next->readings.getM(i));
    }
    left.erase(next.base() - 1, left.end());
  });
}

void FeatureMender::mend(OGRFeature& feature, const Place& place) {
  const std::string_view driver = dataset_->GetDriverName();
  if (driver == "GeoJSON" && feature.GetNativeData() != nullptr) restore_geojson(feature, place());
  if (driver == "GPX" && std::string_view(feature.GetDefnRef()->GetName()) == "routes") {
    if (routes_.empty()) routes_ = read_gpx_routes(dataset_->GetDescription());
    if (feature.GetFID() < std::ssize(routes_)) feature.SetGeometry(&routes_[feature.GetFID()]);
  }
  if (readings_ && feature.GetGeometryRef() != nullptr) add_readings(feature);
  // These come with no text of their own to mend from.
  const bool is_bare =
      driver == "GeoJSONSeq" ||
      (driver == "GeoJSON" && (feature.GetNativeData() == nullptr ||
                               std::strstr(feature.GetNativeData(), "\"geometry\"") == nullptr));
  if (is_bare && !std::exchange(is_checked_, true)) refuse_null_numbers(dataset_->GetDescription());
}

}  // namespace switchback
