// Cost models from users' tables.

#include <fmt/format.h>

#include <filesystem>

#include "gis/table.h"
#include "gis/text_file.h"
#include "switchback/base/error.h"
#include "switchback/layers/tables.h"
#include "text/strings.h"

namespace switchback {

CostModel load_model(const std::string& name_or_path, const std::optional<CostUnit>& unit) {
  if (name_or_path.find_first_of("./") == std::string::npos)
    return CostModel::named(lower_case(name_or_path));
  return parse_speed_table(read_text_file(name_or_path), name_or_path, unit);
}

CostModel parse_speed_table(std::string_view text, const std::string& path,
                            const std::optional<CostUnit>& unit) {
  const ColumnNames grade{"grade_pct", "grade_percent", "slope_pct"};
  const ColumnNames speed{"speed_kmh", "speed_kph"};
  ColumnNames values = speed;
  values.emplace_back("cost");
  const Table table(text, path, {grade, values});
  const bool has_speeds = table.find_column(speed).has_value();
  const std::size_t column = table.column(has_speeds ? speed : ColumnNames{"cost"});
  const CostUnit per_metre = has_speeds ? CostUnit{"s", 1 / 3.6} : unit.value_or(CostUnit{});
  if (per_metre.name.empty())
    throw OptionError(
        fmt::format("{}: holds costs; say what they are in with `cost_unit`, such as J/m", path));
  std::vector<SpeedRow> speeds;
  std::vector<std::pair<double, double>> costs;
  for (Table::Row row : table.rows()) {
    if (std::string& percent = row.cells[table.column(grade)]; percent.ends_with('%'))
      percent.pop_back();
    costs.emplace_back(table.number(row, table.column(grade)) / 100,
                       table.number(row, column) * per_metre.scale);
    speeds.push_back({costs.back().first, costs.back().second});
    if (costs.back().second <= 0)
      table.fail(row,
                 fmt::format("the {} must be above 0; to forbid steep grades, leave their rows out",
                             has_speeds ? "speed" : "cost"));
  }
  std::string name = std::filesystem::path(path).filename().string();
  return has_speeds ? CostModel::from_table(std::move(name), std::move(speeds))
                    : CostModel::from_costs(std::move(name), costs, per_metre.name);
}

}  // namespace switchback
