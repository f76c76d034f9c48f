#include "switchback/base/memory.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <set>
#include <utility>

#include "base/block_cache.h"
#include "base/page_pool.h"
#include "switchback/base/error.h"
#include "switchback/base/resources.h"

namespace switchback {

class MemoryBudget {
 public:
  explicit MemoryBudget(std::size_t bytes) : limit(bytes) {}

  [[nodiscard]] bool is_short() const { return 2 * used + uncounted_bytes > limit; }
  [[nodiscard]] bool is_exceeded() const {
    return static_cast<double>(used) * (1 + uncounted_share) + uncounted_bytes >
           static_cast<double>(limit);
  }

  std::atomic<std::size_t> limit;
  std::atomic<std::size_t> used = 0;

 private:
  /// What a process uses beside its counted arrays: libraries, GDAL's cache, scratch space.
  static constexpr std::size_t uncounted_bytes = std::size_t{112} << 20;
  static constexpr double uncounted_share = 0.05;
};

namespace {

struct Process {
  MemoryBudget budget{available_memory() / 5 * 4};
  std::mutex mutex;
  std::set<const ShedOnDemand*> caches;
};

Process& process() {
  static auto* const instance = new Process;  // Outlives terrains that are themselves static.
  return *instance;
}

/// Drops cached blocks until the budget holds. Throws if that is not enough.
void make_room(const MemoryBudget& budget) {
  constexpr int halvings_to_empty = 32;
  if (!budget.is_exceeded()) return;
  const std::lock_guard lock(process().mutex);
  for (int i = 0; i < halvings_to_empty && budget.is_exceeded(); ++i) {
    for (const ShedOnDemand* cache : process().caches)
      cache->shed(&budget == &process().budget ? nullptr : &budget);
  }
  if (!budget.is_exceeded()) return;
  throw ResourceError(
      fmt::format("this job needs more than the memory limit of {} MB; raise `memory`, or search "
                  "less ground (closer stops, `max_cost`, `within`, a coarser DEM)",
                  budget.limit >> 20),
      ErrorCode::memory_limit);
}

}  // namespace

void set_memory_limit(std::size_t process_bytes) { process().budget.limit = process_bytes; }

std::shared_ptr<MemoryBudget> make_memory_budget(std::size_t bytes) {
  return std::make_shared<MemoryBudget>(bytes);
}

bool memory_is_short() {
  const auto& own = Resources::current().memory;
  return process().budget.is_short() || (own && own->is_short());
}

MemoryCharge::MemoryCharge(MemoryCharge&& other) noexcept
    : bytes_(std::exchange(other.bytes_, 0)), budget_(std::move(other.budget_)) {}

MemoryCharge& MemoryCharge::operator=(MemoryCharge&& other) noexcept {
  std::swap(bytes_, other.bytes_);
  std::swap(budget_, other.budget_);
  return *this;
}

MemoryCharge::~MemoryCharge() {
  if (bytes_ == 0) return;
  process().budget.used -= bytes_;
  if (budget_) budget_->used -= bytes_;
}

void MemoryCharge::add(std::size_t bytes) {
  if (bytes == 0) return;
  if (bytes_ == 0) budget_ = Resources::current().memory;
  MemoryCharge trial;  // Gives the bytes back if they do not fit.
  trial.bytes_ = bytes;
  trial.budget_ = budget_;
  process().budget.used += bytes;
  if (budget_) {
    budget_->used += bytes;
    make_room(*budget_);
  }
  make_room(process().budget);
  bytes_ += std::exchange(trial.bytes_, 0);
}

FloatBuffer::FloatBuffer(std::size_t count)
    : charge_(count * sizeof(float)),
      floats_(static_cast<float*>(take_pages(count * sizeof(float))),
              Release{count * sizeof(float)}) {}

void FloatBuffer::Release::operator()(float* floats) const { return_pages(floats, bytes); }

ShedOnDemand::ShedOnDemand(Shed shed) : shed(std::move(shed)) {
  const std::lock_guard lock(process().mutex);
  process().caches.insert(this);
}

ShedOnDemand::~ShedOnDemand() {
  const std::lock_guard lock(process().mutex);
  process().caches.erase(this);
}

}  // namespace switchback
