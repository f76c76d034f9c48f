#pragma once

// What GDAL's drivers lack or pass over, format by format.

#include <ogr_geometry.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gis/vector/track_formats.h"

class OGRFeature;

namespace switchback {

/// Opens what GDAL does, and also TCX, CZML and the tracks of KML 2.3. Throws InputError.
Dataset open_vectors(const std::string& file);

/// Asks the index of a layer that has one whether some feature has no geometry.
bool lacks_a_shape(GDALDataset& dataset, OGRLayer& layer);

/// Gives the features of a dataset the whole geometry that its file has for them.
class FeatureMender {
 public:
  /// With `readings`, that includes the heights of a recording, as z, and its seconds, as m.
  FeatureMender(GDALDataset& dataset, bool readings) : dataset_(&dataset), readings_(readings) {}

  using Place = std::function<std::string()>;
  /// Throws InputError, naming `place()`, if part of it is unreadable.
  void mend(OGRFeature& feature, const Place& place);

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
