#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "switchback/terrain/coordinates.h"

namespace switchback {

/// True once half of the memory limit is in use.
bool memory_is_short();

/// While it lives, `shed` is called whenever the memory limit is reached.
class ShedOnDemand {
 public:
  explicit ShedOnDemand(std::function<void()> shed);
  ShedOnDemand(const ShedOnDemand&) = delete;
  ShedOnDemand& operator=(const ShedOnDemand&) = delete;
  ~ShedOnDemand();

  void shed() const { shed_(); }

 private:
  std::function<void()> shed_;
};

/// Blocks that are loaded once, on first use by any thread, and dropped when memory runs short.
/// A block is named by its first cell.
template <class Block>
class BlockCache {
 public:
  /// A load that throws leaves nothing behind, so the next caller meets the same error.
  template <class Load>
  std::shared_ptr<Block> get(Cell origin, Load&& load) {
    const std::shared_ptr<Entry> entry = entry_at(origin);
    const std::lock_guard loading(entry->mutex);
    if (!entry->block) entry->block = load();
    return entry->block;
  }

  /// True once some thread has asked for the block.
  bool has(Cell origin) const {
    const std::lock_guard lock(mutex_);
    return entries_.contains(origin);
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::shared_ptr<Block> block;
    std::uint64_t last_use = 0;
  };

  std::shared_ptr<Entry> entry_at(Cell origin) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Entry>& entry = entries_[origin];
    if (!entry) entry = std::make_shared<Entry>();
    entry->last_use = ++clock_;
    return entry;
  }

  void drop_older_half() {
    const std::lock_guard lock(mutex_);
    if (entries_.empty()) return;
    std::vector<std::uint64_t> uses;
    uses.reserve(entries_.size());
    for (const auto& [origin, entry] : entries_) uses.push_back(entry->last_use);
    const auto median = uses.begin() + static_cast<std::ptrdiff_t>((uses.size() - 1) / 2);
    std::nth_element(uses.begin(), median, uses.end());
    std::erase_if(entries_, [&](const auto& item) { return item.second->last_use <= *median; });
  }

  mutable std::mutex mutex_;
  std::unordered_map<Cell, std::shared_ptr<Entry>, GridHash> entries_;
  std::uint64_t clock_ = 0;
  ShedOnDemand shedding_{[this] { drop_older_half(); }};
};

/// The block of `shape` that holds `cell`. Both sides of `shape` are powers of two.
inline Window block_around(Cell cell, GridSize shape) {
  return {cell.col & -shape.cols, cell.row & -shape.rows, shape.cols, shape.rows};
}

/// Visits the blocks of `shape` that overlap a window.
template <class Visit>
void for_each_block(Window window, GridSize shape, Visit&& visit) {
  if (window.empty()) return;
  const Window first = block_around({window.col, window.row}, shape);
  for (int row = first.row; row < window.end_row(); row += shape.rows) {
    for (int col = first.col; col < window.end_col(); col += shape.cols) {
      visit(Window{col, row, shape.cols, shape.rows});
    }
  }
}

}  // namespace switchback
