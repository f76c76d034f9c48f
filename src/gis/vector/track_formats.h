#pragma once

// The parts of recordings and routes that GDAL does not read. All throw InputError.

#include <ogr_geometry.h>

#include <string>
#include <vector>

#include "gis/gdal_support.h"

namespace switchback {

Dataset open_tcx(const std::string& path);
Dataset open_czml(const std::string& path);
Dataset open_kml_with_tracks(std::string text, const std::string& path);
std::vector<OGRLineString> read_gpx_routes(const std::string& path);

/// The heights and times of one part of a recorded track, and which track that is.
struct RecordedPart {
  std::int64_t track = 0;
  std::string name;
  OGRLineString readings;
};

/// Those of a GPX or KML file, the first one last. Only a KML part's first point has a position.
std::vector<RecordedPart> read_recorded_parts(const std::string& path, bool is_gpx);

/// Seconds since 1970, of a date and time, a time of day or a number of seconds or milliseconds.
/// NaN if it is none of those.
double seconds_in(const std::string& text);

}  // namespace switchback
