#include "switchback/layers/tables.h"

#include <fmt/format.h>

#include <filesystem>

#include "gis/table.h"
#include "layers/built_in.h"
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

const ColumnNames value_names{"value", "class", "code"};
const ColumnNames factor_names{"factor", "friction", "multiplier"};
const ColumnNames speed_names{"speed", "speed_kmh", "speed_kph"};

ColumnNames operator+(ColumnNames names, const ColumnNames& more) {
  names.append_range(more);
  return names;
}

Going going_by_factor(const Table& table, const Table::Row& row) {
  const std::size_t column = table.column(factor_names);
  const std::string& typed = row.cells[column];
  if (lower_case(typed) == "blocked") return {infinity};
  if (to_number(Table::with_decimal_point(typed))) static_cast<void>(table.number(row, column));
  return {static_cast<float>(
      parse_factor(Table::with_decimal_point(typed),
                   table.place_of(row) + ": the factor (or the word 'blocked')"))};
}

Going going_by_speed(const Table& table, const Table::Row& row) {
  const std::size_t column = table.column(speed_names);
  const double speed = lower_case(row.cells[column]) == "blocked" ? 0 : table.number(row, column);
  if (speed == 0) return {infinity};
  if (!(speed >= 0.001 && speed <= 3600))
    table.fail(row, "the speed must be from 0.001 to 3600 km/h, or 0 for a barrier");
  const double pace = 3.6 / speed;
  const auto modes = table.find_column({"mode"});
  const std::string mode = modes ? lower_case(row.cells[*modes]) : "walking";
  const auto is_any = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::contains(names, mode);
  };
  if (is_any({"walking", "walk", "foot"})) return {pace / walking_pace};
  if (is_any({"motorized", "motorised", "motor", "driving", "car"})) return {0, pace};
  if (is_any({"bicycling", "bicycle", "cycling", "bike"})) return {0, 0, 1, pace};
  table.fail(row,
             fmt::format("the mode is {}; use walking, bicycling or motorized", excerpt(mode)));
}

}  // namespace

ClassTable::ClassTable(std::string_view text, const std::string& path)
    : ClassTable(Table(text, path, {value_names, factor_names + speed_names}), path) {}

ClassTable::ClassTable(const Table& table, std::string path)
    : path_(std::move(path)), has_speeds_(!table.find_column(factor_names)) {
  const auto labels = table.find_column({"label", "class_name", "name", "description"});
  for (const Table::Row& row : table.rows()) {
    const std::string& value = row.cells[table.column(value_names)];
    const Going going = has_speeds_ ? going_by_speed(table, row) : going_by_factor(table, row);
    const std::string key = class_key(value);
    if (key.empty()) table.fail(row, "the class has no value");
    const std::string& label = labels && !row.cells[*labels].empty() ? row.cells[*labels] : value;
    const TravelClass& kept =
        *classes_.try_emplace(key, std::make_shared<TravelClass>(TravelClass{label, going}))
             .first->second;
    if (kept.going != going)
      table.fail(row, fmt::format("the class {} is listed twice, with different {}", excerpt(key),
                                  has_speeds_ ? "speeds" : "factors"));
    if (const auto code = to_number(key); code && std::abs(*code) < 1e38)
      by_code_[static_cast<float>(*code)] = &kept;
  }
  if (classes_.empty()) throw InputError(fmt::format("{}: lists no classes", path_));
}

ClassTable ClassTable::read(const std::string& path) {
  std::error_code error;
  for (const auto& [name, text] : class_tables) {
    if (lower_case(path) == name && !std::filesystem::is_regular_file(path, error))
      return {text, fmt::format("the built-in table {}", name)};
  }
  return {Table::read(path, {value_names, factor_names + speed_names}), path};
}

std::shared_ptr<const TravelClass> ClassTable::find(std::string_view value) const {
  const auto found = classes_.find(class_key(value));
  return found == classes_.end() ? nullptr : found->second;
}

const TravelClass* ClassTable::find(float code) const {
  const auto found = by_code_.find(code);
  return found == by_code_.end() ? nullptr : found->second;
}

float ClassTable::least_factor() const {
  double least = std::numeric_limits<float>::max();
  for (const auto& [value, kind] : classes_) least = std::min(least, kind->least_friction());
  return static_cast<float>(least);
}

}  // namespace switchback
