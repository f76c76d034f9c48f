#pragma once

#include <cstddef>
#include <span>

namespace switchback {

/// Asks for items that will soon be read, so that they come from memory together.
template <class Item>
void fetch(std::span<Item> items) {
  constexpr std::size_t cache_line = 64;
  const std::span bytes = std::as_bytes(items);
  for (std::size_t at = 0; at < bytes.size(); at += cache_line) __builtin_prefetch(&bytes[at]);
}

}  // namespace switchback
