#pragma once

#include <algorithm>
#include <vector>

namespace switchback {

/// The upper one, of an even number. 0 of none.
template <class Number>
Number median_of(std::vector<Number> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace switchback
