#include "base/page_pool.h"

#include <sys/mman.h>

#include <iterator>
#include <map>
#include <mutex>
#include <new>

#include "base/platform.h"
#include "switchback/base/large_vector.h"

namespace switchback {
namespace {

constexpr std::size_t region = std::size_t{32} << 20;
/// Freed memory beyond this goes back to the system; up to it, the next search reuses it.
constexpr std::size_t most_kept = 4 * region;

std::size_t whole_pages(std::size_t bytes) {
  static const std::size_t page = page_size();
  return std::max(page, (bytes + page - 1) / page * page);
}

/// First fit over free ranges in address order, so that memory already touched is used first.
/// oneTBB's allocator is as fast, but peaks about 15% higher under a memory limit.
class Pool {
 public:
  /// Null if no freed range is large enough.
  void* take_used(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    for (auto range = free_.begin(); range != free_.end(); ++range) {
      const auto [start, size] = *range;
      if (size < bytes) continue;
      free_.erase(range);
      if (size > bytes) free_.emplace(start + bytes, size - bytes);
      kept_ -= std::min(kept_, bytes);
      return start;
    }
    return nullptr;
  }

  void* take_fresh(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (fresh_bytes_ < bytes) map_region(std::max(region, bytes));
    fresh_ += bytes;
    fresh_bytes_ -= bytes;
    return fresh_ - bytes;
  }

  void give_back(char* start, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (kept_ + bytes > most_kept) {
      madvise(start, bytes, MADV_DONTNEED);
    } else {
      kept_ += bytes;
    }
    auto range = free_.emplace(start, bytes).first;
    merge_with_next(range);
    if (range != free_.begin()) merge_with_next(std::prev(range));
  }

 private:
  using Ranges = std::map<char*, std::size_t>;

  void merge_with_next(Ranges::iterator range) {
    const auto next = std::next(range);
    if (next == free_.end() || range->first + range->second != next->first) return;
    range->second += next->second;
    free_.erase(next);
  }

  void map_region(std::size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    fresh_ = static_cast<char*>(start);
    fresh_bytes_ = bytes;
  }

  std::mutex mutex_;
  Ranges free_;
  std::size_t kept_ = 0;
  char* fresh_ = nullptr;
  std::size_t fresh_bytes_ = 0;
};

Pool& pool() {
  static auto* const instance = new Pool;  // Outlives terrains that are themselves static.
  return *instance;
}

// The sanitizers can only check memory that comes from the system allocator.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool use_pool = false;
#else
constexpr bool use_pool = true;
#endif

}  // namespace

void* take_pages(std::size_t bytes) {
  if (!use_pool) return ::operator new(bytes, std::align_val_t{page_size()});
  bytes = whole_pages(bytes);
  if (void* used = pool().take_used(bytes)) return used;
  void* fresh = pool().take_fresh(bytes);
  if (bytes >= region / 2) {
    expect_writes(fresh, bytes);
    return fresh;
  }
#ifdef MADV_POPULATE_WRITE
  madvise(fresh, bytes, MADV_POPULATE_WRITE);  // One call in place of a fault for each page.
#endif
  return fresh;
}

void return_pages(void* pages, std::size_t bytes) {
  if (!use_pool) return ::operator delete(pages, std::align_val_t{page_size()});
  pool().give_back(static_cast<char*>(pages), whole_pages(bytes));
}

}  // namespace switchback
