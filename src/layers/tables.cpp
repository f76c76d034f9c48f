#include "switchback/layers/tables.h"

#include <fmt/format.h>

#include <filesystem>

#include "gis/table.h"
#include "gis/text_file.h"
#include "layers/class_tables.h"
#include "switchback/base/error.h"
#include "switchback/text/quantities.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// "11", "11.0" and "011" are one class, and so are "Forest" and "forest".
std::string class_key(std::string_view value) {
  const std::optional<double> number = to_number(Table::with_decimal_point(std::string(value)));
  return number ? fmt::format("{:.9g}", *number + 0.0) : lower_case(trimmed(value));
}

}  // namespace

CostModel load_model(const std::string& name_or_path) {
  if (name_or_path.find_first_of("./") == std::string::npos)
    return CostModel::named(lower_case(name_or_path));
  return parse_speed_table(read_text_file(name_or_path), name_or_path);
}

CostModel parse_speed_table(std::string_view text, const std::string& path) {
  const ColumnNames grade{"grade_pct", "grade_percent", "slope_pct"};
  const ColumnNames speed{"speed_kmh", "speed_kph"};
  const Table table(text, path, {grade, speed});
  std::vector<SpeedRow> rows;
  for (Table::Row row : table.rows()) {
    if (std::string& percent = row.cells[table.column(grade)]; percent.ends_with('%'))
      percent.pop_back();
    rows.push_back({table.number(row, table.column(grade)) / 100,
                    table.number(row, table.column(speed)) / 3.6});
    if (rows.back().metres_per_second <= 0) {
      table.fail(row, "the speed must be above 0; to forbid steep grades, leave their rows out");
    }
  }
  return CostModel::from_table(std::filesystem::path(path).filename().string(), std::move(rows));
}

ClassTable::ClassTable(std::string_view text, std::string path) : path_(std::move(path)) {
  const ColumnNames value{"value", "class", "code"};
  const ColumnNames factor{"factor", "friction", "multiplier"};
  const Table table(text, path_, {value, factor});
  for (const Table::Row& row : table.rows()) {
    const std::size_t column = table.column(factor);
    const std::string& typed = row.cells[column];
    float friction = std::numeric_limits<float>::infinity();
    if (lower_case(typed) != "blocked") {
      if (to_number(Table::with_decimal_point(typed))) static_cast<void>(table.number(row, column));
      friction = static_cast<float>(
          parse_factor(Table::with_decimal_point(typed),
                       table.place_of(row) + ": the factor (or the word 'blocked')"));
    }
    const std::string key = class_key(row.cells[table.column(value)]);
    if (key.empty()) table.fail(row, "the class has no value");
    if (const auto code = to_number(key); code && std::abs(*code) < 1e38)
      factors_by_code_[static_cast<float>(*code)] = friction;
    if (factors_.try_emplace(key, friction).first->second != friction) {
      table.fail(row,
                 fmt::format("the class {} is listed twice, with different factors", excerpt(key)));
    }
  }
  if (factors_.empty()) throw InputError(fmt::format("{}: lists no classes", path_));
}

ClassTable ClassTable::read(const std::string& path) {
  std::error_code error;
  for (const auto& [name, text] : class_tables) {
    if (lower_case(path) == name && !std::filesystem::is_regular_file(path, error))
      return {text, fmt::format("the built-in table {}", name)};
  }
  return {read_text_file(path), path};
}

std::optional<float> ClassTable::factor_of(std::string_view value) const {
  const auto found = factors_.find(class_key(value));
  return found == factors_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<float> ClassTable::factor_of(float code) const {
  const auto found = factors_by_code_.find(code);
  return found == factors_by_code_.end() ? std::nullopt : std::optional(found->second);
}

float ClassTable::least_factor() const {
  float least = std::numeric_limits<float>::max();
  for (const auto& [value, factor] : factors_) least = std::min(least, factor);
  return least;
}

}  // namespace switchback
