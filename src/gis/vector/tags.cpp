#include "gis/vector/tags.h"

#include <ogr_feature.h>

#include <iomanip>
#include <sstream>

namespace switchback {
namespace {

/// From a list such as "bridge"=>"yes","layer"=>"1". A quote within a value has a backslash.
std::string value_in(std::string_view tags, const std::string& name) {
  const std::size_t at = tags.find('"' + name + "\"=>");
  std::string value;
  if (at != std::string_view::npos)
    std::istringstream(std::string(tags.substr(at + name.size() + 4))) >> std::quoted(value);
  return value;
}

}  // namespace

const std::vector<std::string>& TagReader::read(const OGRFeature& feature) {
  if (names_.empty()) return values_;
  if (feature.GetDefnRef() != schema_) {
    schema_ = feature.GetDefnRef();
    fields_.clear();
    for (const std::string& name : names_) fields_.push_back(schema_->GetFieldIndex(name.c_str()));
    other_tags_ = schema_->GetFieldIndex("other_tags");
  }
  const std::string_view others = other_tags_ < 0 ? "" : feature.GetFieldAsString(other_tags_);
  for (std::size_t i = 0; i < names_.size(); ++i) {
    values_[i].clear();
    if (fields_[i] >= 0) values_[i] = feature.GetFieldAsString(fields_[i]);
    if (values_[i].empty() && !others.empty() && !names_[i].empty())
      values_[i] = value_in(others, names_[i]);
  }
  return values_;
}

}  // namespace switchback
