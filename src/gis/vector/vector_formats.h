#pragma once

// What GDAL's drivers lack or pass over, format by format.

#include <ogr_geometry.h>

#include <string>
#include <vector>

#include <optional>
#include "gis/gdal_support.h"

class OGRFeature;

namespace switchback {

/// Opens what GDAL does, and also TCX, CZML and the tracks of KML 2.3. Throws InputError.
Dataset open_vectors(const std::string& file);

/// Seconds since 1970, of a date and time, a time of day or a number of seconds or milliseconds.
/// NaN if it is none of those.
double seconds_in(const std::string& text);

/// Asks the index of a layer that has one whether some feature has no geometry.
bool lacks_a_shape(GDALDataset& dataset, OGRLayer& layer);

/// The heights and times of one part of a recorded track, and which track that is.
struct RecordedPart {
  std::int64_t track = 0;
  std::string name;
  OGRLineString readings;
};

/// Gives the features of a dataset the whole geometry that its file has for them.
class FeatureMender {
 public:
  /// With `readings`, that includes the heights of a recording, as z, and its seconds, as m.
  FeatureMender(GDALDataset& dataset, bool readings) : dataset_(&dataset), readings_(readings) {}

  /// Throws InputError, naming `place`, if part of it is unreadable.
  void mend(OGRFeature& feature, const std::string& place);

 private:
  void add_readings(OGRFeature& feature);

  GDALDataset* dataset_;
  bool readings_;
  /// The parts of the recorded tracks that are still to come, the next one last.
  std::optional<std::vector<RecordedPart>> recorded_;
  /// Those of a GPX file, once one is needed.
  std::vector<OGRLineString> routes_;
  bool is_checked_ = false;
};

}  // namespace switchback
