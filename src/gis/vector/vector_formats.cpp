#include "gis/vector/vector_formats.h"

#include <cpl_minixml.h>
#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>

#include <cpl_time.h>
#include <ogr_p.h>
#include <sstream>
#include "gis/text_file.h"
#include "gis/vector/vector_file.h"
#include "switchback/base/error.h"
#include "switchback/gis/network.h"
#include "text/strings.h"

namespace switchback {
namespace {

using Json = nlohmann::json;

/// Named lines in longitude and latitude.
class Tracks {
 public:
  void add(const std::string& name, const OGRMultiLineString& lines) {
    OGRFeature feature(layer_->GetLayerDefn());
    feature.SetField(0, name.c_str());
    feature.SetGeometry(&lines);
    if (layer_->CreateFeature(&feature) != OGRERR_NONE) throw std::bad_alloc();
  }
  Dataset finish() { return std::move(dataset_); }

 private:
  static OGRLayer* make_layer(GDALDataset& dataset) {
    OGRLayer* layer =
        dataset.CreateLayer("tracks", const_cast<OGRSpatialReference*>(wgs84().get()));
    add_field(*layer, "name", OFTString);
    return layer;
  }

  Dataset dataset_ = vectors_in_memory();
  OGRLayer* layer_ = make_layer(*dataset_);
};

/// Visits the elements of that name among `node`, those after it, and all within them.
void for_each_element(const CPLXMLNode* node, std::string_view name,
                      const std::function<void(const CPLXMLNode&)>& visit) {
  for (; node != nullptr; node = node->psNext) {
    if (node->eType != CXT_Element) continue;
    node->pszValue == name ? visit(*node) : for_each_element(node->psChild, name, visit);
  }
}

CPLXMLTreeCloser parse_xml(const std::string& text, const std::string& path) {
  const GdalErrors errors;
  CPLXMLTreeCloser tree(CPLParseXMLString(text.c_str()));
  errors.check_read(path, tree ? CE_None : CE_Failure);
  CPLStripXMLNamespace(tree.get(), nullptr, TRUE);
  return tree;
}

/// A point with no position is at 0,0, as other formats have a lost fix.
void add_fix(OGRLineString& line, const CPLXMLNode& node, const char* lon, const char* lat) {
  const auto x = to_number(CPLGetXMLValue(&node, lon, ""));
  const auto y = to_number(CPLGetXMLValue(&node, lat, ""));
  x&& y ? line.addPoint(*x, *y) : line.addPoint(0, 0);
}

/// Gives the line's last point a height and a time.
void add_reading(OGRLineString& line, const CPLXMLNode& node, const char* height,
                 const char* time) {
  const int last = line.getNumPoints() - 1;
  line.setZ(last, to_number(CPLGetXMLValue(&node, height, "")).value_or(0));
  line.setM(last, seconds_in(CPLGetXMLValue(&node, time, "")));
}

/// Those of a GPX or KML file, the first one last. Only a KML part's first point has a position.
std::vector<RecordedPart> read_recorded_parts(const std::string& path, bool is_gpx) {
  std::vector<RecordedPart> parts;
  std::int64_t number = 0;
  const auto add_track = [&](const CPLXMLNode& track) {
    for_each_element(track.psChild, is_gpx ? "trkseg" : "Track", [&](const CPLXMLNode& part) {
      OGRLineString line;
      for_each_element(part.psChild, is_gpx ? "trkpt" : "when", [&](const CPLXMLNode& point) {
        line.addPoint(0, 0);
        add_reading(line, point, "ele", is_gpx ? "time" : "");
      });
      if (line.IsEmpty() != 0) return;
      const CPLStringList start(
          CSLTokenizeString2(CPLGetXMLValue(&part, "coord", ""), " ,\t\r\n", 0));
      if (start.size() > 1) line.setPoint(0, CPLAtof(start[0]), CPLAtof(start[1]));
      parts.push_back({number, std::string(trimmed(CPLGetXMLValue(&track, "name", ""))), line});
    });
    ++number;
  };
  for_each_element(parse_xml(read_whole_file(path), path).get(), is_gpx ? "trk" : "Placemark",
                   add_track);
  std::ranges::reverse(parts);
  return parts;
}

/// An activity goes on from one lap to the next. A further track within a lap follows a pause.
Dataset open_tcx(const std::string& path) {
  const CPLXMLTreeCloser tree = parse_xml(read_text_file(path), path);
  Tracks tracks;
  const auto add = [&](const CPLXMLNode& outing) {
    OGRMultiLineString lines;
    for_each_element(outing.psChild, "Track", [&](const CPLXMLNode& track) {
      if (lines.getNumGeometries() == 0) lines.addGeometryDirectly(new OGRLineString);
      OGRLineString& line = *lines.getGeometryRef(lines.getNumGeometries() - 1);
      for_each_element(track.psChild, "Trackpoint", [&](const CPLXMLNode& point) {
        add_fix(line, point, "Position.LongitudeDegrees", "Position.LatitudeDegrees");
        add_reading(line, point, "AltitudeMeters", "Time");
      });
      if (track.psNext != nullptr && std::string_view(track.psNext->pszValue) == "Track")
        lines.addGeometryDirectly(new OGRLineString);
    });
    tracks.add(CPLGetXMLValue(&outing, "Name", CPLGetXMLValue(&outing, "Id", "")), lines);
  };
  for (const char* kind : {"Activity", "Course"}) for_each_element(tree.get(), kind, add);
  return tracks.finish();
}

/// The polylines in degrees. One whose `parent` is the line before it is a further part of that.
Dataset open_czml(const std::string& path) try {
  Tracks tracks;
  std::vector<std::pair<std::string, OGRMultiLineString>> routes;
  std::string last_id;
  for (const Json& packet : Json::parse(read_text_file(path))) {
    if (!packet.contains("polyline")) continue;
    if (routes.empty() || packet.value("parent", "?") != last_id) {
      routes.emplace_back(packet.value("name", ""), OGRMultiLineString());
      last_id = packet.value("id", "");
    }
    const Json& numbers = packet.at("polyline").at("positions").at("cartographicDegrees");
    OGRLineString line;
    for (std::size_t i = 0; i < numbers.size(); i += 3)
      line.addPoint(numbers.at(i), numbers.at(i + 1));
    routes.back().second.addGeometry(&line);
  }
  for (const auto& [name, lines] : routes) tracks.add(name, lines);
  return tracks.finish();
} catch (const Json::exception& error) {
  throw InputError(
      fmt::format("{}: cannot be read as CZML with lines in degrees ({})", path, error.what()));
}

/// KML 2.3 took Google's track elements into its own namespace, where libkml does not look.
Dataset open_kml_with_tracks(std::string text, const std::string& path) {
  for (const char* name : {"MultiTrack", "Track", "coord"}) {
    for (const std::string_view opening : {"<", "</"}) {
      for (const char* next : {">", " ", "/"}) {
        text = CPLString(text).replaceAll(fmt::format("{}{}{}", opening, name, next),
                                          fmt::format("{}gx:{}{}", opening, name, next));
      }
    }
  }
  const std::string copy = fmt::format("/vsimem/switchback-{}.kml", fmt::ptr(&text));
  VSIFCloseL(VSIFileFromMemBuffer(copy.c_str(), reinterpret_cast<GByte*>(text.data()), text.size(),
                                  FALSE));
  const std::array<const char*, 2> driver{"LIBKML", nullptr};
  const GdalErrors errors;
  Dataset dataset(
      GDALDataset::Open(copy.c_str(), GDAL_OF_VECTOR, driver.data()));  // It reads it all.
  VSIUnlink(copy.c_str());
  errors.check_read(path, dataset ? CE_None : CE_Failure);
  return dataset;
}

/// Garmin keeps the road between a route's points in an extension of each.
std::vector<OGRLineString> read_gpx_routes(const std::string& path) {
  std::vector<OGRLineString> routes;
  for_each_element(
      parse_xml(read_whole_file(path), path).get(), "rte", [&](const CPLXMLNode& route) {
        OGRLineString& line = routes.emplace_back();
        for_each_element(route.psChild, "rtept", [&](const CPLXMLNode& point) {
          add_fix(line, point, "lon", "lat");
          for_each_element(point.psChild, "rpt",
                           [&](const CPLXMLNode& bend) { add_fix(line, bend, "lon", "lat"); });
        });
      });
  return routes;
}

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

double seconds_in(const std::string& text) {
  if (const auto number = to_number(text)) return *number > 1e11 ? *number / 1000 : *number;
  OGRField field;
  if (OGRParseDate(text.c_str(), &field, 0) == FALSE)
    return std::numeric_limits<double>::quiet_NaN();
  const auto& date = field.Date;
  std::tm parts{};
  parts.tm_year = date.Year - 1900;
  parts.tm_mon = std::max(date.Month - 1, 0);
  parts.tm_mday = date.Day;
  parts.tm_hour = date.Hour;
  parts.tm_min = date.Minute - (date.TZFlag > 1 ? (date.TZFlag - 100) * 15 : 0);
  return static_cast<double>(CPLYMDHMSToUnixTime(&parts)) + date.Second;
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

void FeatureMender::mend(OGRFeature& feature, const std::string& place) {
  const std::string_view driver = dataset_->GetDriverName();
  if (driver == "GeoJSON" && feature.GetNativeData() != nullptr) restore_geojson(feature, place);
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
