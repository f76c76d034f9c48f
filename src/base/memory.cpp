#include "switchback/base/memory.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <mutex>
#include <set>
#include <utility>

#include "base/page_pool.h"
#include "switchback/base/error.h"
#include "terrain/block_cache.h"

namespace switchback {
namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20;
/// What the process uses beside its counted arrays: libraries, GDAL's cache, scratch space.
constexpr std::size_t uncounted_bytes = 112 * megabyte;
constexpr double uncounted_share = 0.05;

struct Budget {
  std::atomic<std::size_t> limit = available_memory() / 5 * 4;
  std::atomic<std::size_t> used = 0;
  std::mutex mutex;
  std::set<const ShedOnDemand*> caches;

  [[nodiscard]] bool exceeded() const {
    return static_cast<double>(used) * (1 + uncounted_share) + uncounted_bytes >
           static_cast<double>(limit);
  }
};

Budget& budget() {
  static auto* const instance = new Budget;  // Outlives terrains that are themselves static.
  return *instance;
}

bool make_room() {
  constexpr int halvings_to_empty = 32;
  const std::lock_guard lock(budget().mutex);
  for (int i = 0; i < halvings_to_empty && budget().exceeded(); ++i) {
    for (const ShedOnDemand* cache : budget().caches) cache->shed();
  }
  return !budget().exceeded();
}

}  // namespace

std::size_t available_memory() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
  const auto lower_to = [&bytes](const std::string& file) {
    if (std::size_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  };
  lower_to("/sys/fs/cgroup/memory/memory.limit_in_bytes");
  // A limit can sit on the process's own control group or on any above it.
  std::ifstream groups("/proc/self/cgroup");
  std::string group;
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::/")) group = line.substr(3);
  }
  for (; !group.empty(); group.resize(group.rfind('/'))) {
    lower_to("/sys/fs/cgroup" + group + "/memory.max");
  }
  lower_to("/sys/fs/cgroup/memory.max");
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

bool memory_is_short() { return 2 * budget().used + uncounted_bytes > budget().limit; }

void set_memory_limit(std::size_t process_bytes) { budget().limit = process_bytes; }

MemoryCharge::MemoryCharge(MemoryCharge&& other) noexcept
    : bytes_(std::exchange(other.bytes_, 0)) {}

MemoryCharge& MemoryCharge::operator=(MemoryCharge&& other) noexcept {
  std::swap(bytes_, other.bytes_);
  return *this;
}

MemoryCharge::~MemoryCharge() { budget().used -= bytes_; }

void MemoryCharge::add(std::size_t bytes) {
  budget().used += bytes;
  if (budget().exceeded() && !make_room()) {
    budget().used -= bytes;
    throw ResourceError(fmt::format(
        "this job needs more than the memory limit of {} MB; raise --memory, or search less "
        "ground (closer stops, --max-cost, --within, a coarser DEM)",
        budget().limit / megabyte));
  }
  bytes_ += bytes;
}

FloatBuffer::FloatBuffer(std::size_t count)
    : charge_(count * sizeof(float)),
      floats_(static_cast<float*>(take_pages(count * sizeof(float))),
              Release{count * sizeof(float)}) {}

void FloatBuffer::Release::operator()(float* floats) const { return_pages(floats, bytes); }

ShedOnDemand::ShedOnDemand(std::function<void()> shed) : shed_(std::move(shed)) {
  const std::lock_guard lock(budget().mutex);
  budget().caches.insert(this);
}

ShedOnDemand::~ShedOnDemand() {
  const std::lock_guard lock(budget().mutex);
  budget().caches.erase(this);
}

}  // namespace switchback
