#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace switchback {

/// Says that all of this memory is about to be written, so that it may come in large pages.
void expect_writes(void* start, std::size_t bytes);

/// Leaves new items unset, so that the threads that fill them also share the page faults.
template <class Item>
struct UnsetAllocator : std::allocator<Item> {
  static_assert(std::is_trivially_copyable_v<Item>);

  Item* allocate(std::size_t count) {
    Item* items = std::allocator<Item>::allocate(count);
    expect_writes(static_cast<void*>(items), count * sizeof(Item));
    return items;
  }
  static void construct(Item* /*item*/) {}
  static void construct(Item* item, const Item& value) { std::construct_at(item, value); }
};

/// For millions of items. Those that resize() adds have no value yet.
template <class Item>
using LargeVector = std::vector<Item, UnsetAllocator<Item>>;

}  // namespace switchback
