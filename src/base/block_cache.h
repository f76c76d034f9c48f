#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "switchback/base/resources.h"

namespace switchback {

/// True once half of the memory limit is in use.
bool memory_is_short();

/// While it lives, `shed` is called whenever a memory limit is reached.
class ShedOnDemand {
 public:
  /// Drops some of what was charged to the budget, or to any if that is null.
  using Shed = std::function<void(const MemoryBudget*)>;

  explicit ShedOnDemand(Shed shed);
  ShedOnDemand(const ShedOnDemand&) = delete;
  ShedOnDemand& operator=(const ShedOnDemand&) = delete;
  ~ShedOnDemand();

  const Shed shed;
};

/// Blocks that are loaded once, on first use by any thread, and dropped when memory runs short.
template <class Key, class Block, class Hash>
class BlockCache {
 public:
  /// A load that throws leaves nothing behind, so the next caller meets the same error.
  template <class Load>
  std::shared_ptr<Block> get(Key key, Load&& load) {
    const std::shared_ptr<Entry> entry = entry_at(key);
    const std::lock_guard loading(entry->mutex);
    if (!entry->block) entry->block = load();
    return entry->block;
  }

  /// True once some thread has asked for the block.
  bool has(Key key) const {
    const std::lock_guard lock(mutex_);
    return entries_.contains(key);
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::shared_ptr<Block> block;
    std::uint64_t last_use = 0;
    const MemoryBudget* budget = Resources::current().memory.get();
  };

  std::shared_ptr<Entry> entry_at(Key key) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Entry>& entry = entries_[key];
    if (!entry) entry = std::make_shared<Entry>();
    entry->last_use = ++clock_;
    return entry;
  }

  void drop_older_half(const MemoryBudget* of) {
    const std::lock_guard lock(mutex_);
    const auto counts = [of](const Entry& entry) { return of == nullptr || entry.budget == of; };
    std::vector<std::uint64_t> uses;
    for (const auto& item : entries_) {
      if (counts(*item.second)) uses.push_back(item.second->last_use);
    }
    if (uses.empty()) return;
    const auto median = uses.begin() + static_cast<std::ptrdiff_t>((uses.size() - 1) / 2);
    std::nth_element(uses.begin(), median, uses.end());
    std::erase_if(entries_, [&](const auto& item) {
      return counts(*item.second) && item.second->last_use <= *median;
    });
  }

  mutable std::mutex mutex_;
  std::unordered_map<Key, std::shared_ptr<Entry>, Hash> entries_;
  std::uint64_t clock_ = 0;
  ShedOnDemand shedding_{[this](const MemoryBudget* of) { drop_older_half(of); }};
};

}  // namespace switchback
