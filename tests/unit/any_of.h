#pragma once

#include <rapidcheck.h>

/// For property tests: a whole number from `low` to `high`.
inline int any_of(int low, int high) {
  return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}
