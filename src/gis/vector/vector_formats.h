#pragma once

// What GDAL's drivers lack or pass over, format by format.

#include <ogr_geometry.h>

#include <string>
#include <vector>

#include "gis/gdal_support.h"

class OGRFeature;

namespace switchback {

/// Opens what GDAL does, and also TCX, CZML and the tracks of KML 2.3. Throws InputError.
Dataset open_vectors(const std::string& file);

/// Asks the index of a layer that has one whether some feature has no geometry.
bool lacks_a_shape(GDALDataset& dataset, OGRLayer& layer);

/// Gives the features of a dataset the whole geometry that its file has for them.
class FeatureMender {
 public:
  explicit FeatureMender(GDALDataset& dataset) : dataset_(&dataset) {}

  /// Throws InputError, naming `place`, if part of it is unreadable.
  void mend(OGRFeature& feature, const std::string& place);

 private:
  GDALDataset* dataset_;
  /// Those of a GPX file, once one is needed.
  std::vector<OGRLineString> routes_;
  bool is_checked_ = false;
};

}  // namespace switchback
