#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace switchback {

/// One row of the table that names the values of a choice.
template <class Value>
struct Named {
  Value value;
  /// As it is typed.
  std::string_view name;
  /// As a menu shows it, where that differs.
  std::string_view shown{};

  [[nodiscard]] std::string_view label() const { return shown.empty() ? name : shown; }
};

template <class Value, std::size_t count>
using Names = std::array<Named<Value>, count>;

/// The value must be in the table.
template <class Value, std::size_t count>
const Named<Value>& row_of(const Names<Value, count>& table, const Value& value) {
  return table.at(std::ranges::find(table, value, &Named<Value>::value) - table.begin());
}

template <class Value, std::size_t count>
std::vector<std::string> names_in(const Names<Value, count>& table) {
  std::vector<std::string> names(count);
  std::ranges::transform(table, names.begin(), &Named<Value>::name);
  return names;
}

}  // namespace switchback
