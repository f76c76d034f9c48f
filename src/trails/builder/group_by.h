#pragma once

#include <numeric>

#include "switchback/base/large_vector.h"

namespace switchback {

/// Sorts the numbers below `count` by a key below `keys`. Those of key k are `items` from
/// `first[k]` up to `first[k + 1]`.
template <class Key>
void group_by(std::size_t count, std::size_t keys, Key key, LargeVector<int>& first,
              LargeVector<int>& items) {
  first.assign(keys + 2, 0);
  for (std::size_t i = 0; i < count; ++i) ++first[key(i) + 2];
  std::partial_sum(first.begin(), first.end(), first.begin());
  items.resize(count);
  for (std::size_t i = 0; i < count; ++i) items[first[key(i) + 1]++] = static_cast<int>(i);
}

}  // namespace switchback
