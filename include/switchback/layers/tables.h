#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "switchback/cost/model.h"

namespace switchback {

/// A model by name, or from a CSV file with the columns grade_pct and speed_kmh. Throws InputError.
CostModel load_model(const std::string& name_or_path);
/// `path` names the text in errors.
CostModel parse_speed_table(std::string_view text, const std::string& path);

/// The friction of each class of land cover, from a CSV file with the columns value and factor.
class ClassTable {
 public:
  /// A factor may be the word "blocked". Throws InputError, naming the line.
  ClassTable(std::string_view text, std::string path);
  /// A file; or "nlcd" or "worldcover", which are built in.
  static ClassTable read(const std::string& path);

  /// Infinity if the class is blocked; unset if it is not listed. Letter case is ignored.
  [[nodiscard]] std::optional<float> factor_of(std::string_view value) const;
  [[nodiscard]] std::optional<float> factor_of(float code) const;
  [[nodiscard]] float least_factor() const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::map<std::string, float> factors_;
  std::map<float, float> factors_by_code_;
};

}  // namespace switchback
