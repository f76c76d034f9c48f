#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "switchback/cost/model.h"
#include "switchback/terrain/going.h"
#include "switchback/text/quantities.h"

namespace switchback {

class Table;

/// A model by name, or from a CSV file with the columns grade_pct and either speed_kmh or cost. A
/// cost is in `unit`. Throws InputError.
CostModel load_model(const std::string& name_or_path, const std::optional<CostUnit>& unit = {});
/// `path` names the text in errors.
CostModel parse_speed_table(std::string_view text, const std::string& path,
                            const std::optional<CostUnit>& unit = {});

/// The classes of land cover or of trails, from a table with the columns value and factor; or
/// class, speed in km/h, and mode.
class ClassTable {
 public:
  /// A factor may be the word "blocked", as a speed of 0 is. Throws InputError, naming the line.
  ClassTable(std::string_view text, const std::string& path);
  /// A file; or "nlcd" or "worldcover", which are built in.
  static ClassTable read(const std::string& path);

  /// Null if it is not listed. Letter case is ignored.
  [[nodiscard]] std::shared_ptr<const TravelClass> find(std::string_view value) const;
  [[nodiscard]] const TravelClass* find(float code) const;
  [[nodiscard]] const std::map<std::string, std::shared_ptr<const TravelClass>>& classes() const {
    return classes_;
  }
  [[nodiscard]] bool has_speeds() const { return has_speeds_; }

  /// The least TravelClass::least_friction().
  [[nodiscard]] float least_factor() const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  ClassTable(const Table& table, std::string path);

  std::string path_;
  bool has_speeds_ = false;
  std::map<std::string, std::shared_ptr<const TravelClass>> classes_;
  std::map<float, const TravelClass*> by_code_;
};

}  // namespace switchback
