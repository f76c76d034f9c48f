#pragma once

#include <string>
#include <vector>

class OGRFeature;
class OGRFeatureDefn;

namespace switchback {

/// Reads some attributes of each feature: from its fields, or from the `other_tags` in which GDAL
/// keeps the rest of OpenStreetMap's.
class TagReader {
 public:
  explicit TagReader(std::vector<std::string> names)
      : names_(std::move(names)), values_(names_.size()) {}

  /// One for each name; empty where the feature has none. Valid until the next call.
  const std::vector<std::string>& read(const OGRFeature& feature);

 private:
  std::vector<std::string> names_, values_;
  const OGRFeatureDefn* schema_ = nullptr;
  std::vector<int> fields_;
  int other_tags_ = -1;
};

}  // namespace switchback
