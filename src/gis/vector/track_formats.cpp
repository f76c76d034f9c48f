#include "gis/vector/track_formats.h"

#include <cpl_minixml.h>
#include <cpl_time.h>
#include <fmt/format.h>
#include <ogr_p.h>
#include <ogrsf_frmts.h>

#include <nlohmann/json.hpp>

#include "gis/text_file.h"
#include "switchback/base/error.h"
#include "switchback/gis/memory_file.h"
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

}  // namespace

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
  const MemoryFile copy("tracks.kml", text);
  const std::array<const char*, 2> driver{"LIBKML", nullptr};
  const GdalErrors errors;
  Dataset dataset(
      GDALDataset::Open(copy.path().c_str(), GDAL_OF_VECTOR, driver.data()));  // It reads it all.
  errors.check_read(path, dataset ? CE_None : CE_Failure);
  dataset->SetDescription(path.c_str());  // Its times are read from there.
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

}  // namespace switchback
