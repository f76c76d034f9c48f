// What differs between systems. Each has an answer where its source is missing.

#include "base/platform.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include <sys/mman.h>
#include <memory>
#include "switchback/base/large_vector.h"
#include "switchback/base/memory.h"

namespace switchback {
namespace {

/// Where Linux keeps the limits of the process's control group and of each above it.
std::vector<std::string> memory_limit_files() {
  std::vector<std::string> files{"/sys/fs/cgroup/memory/memory.limit_in_bytes",
                                 "/sys/fs/cgroup/memory.max"};
  std::ifstream groups("/proc/self/cgroup");
  std::string group;
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::/")) group = line.substr(3);
  }
  for (; !group.empty(); group.resize(group.rfind('/')))
    files.push_back("/sys/fs/cgroup" + group + "/memory.max");
  return files;
}

}  // namespace

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGE_SIZE)); }

void expect_writes([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = 2 << 20;
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

std::size_t available_memory() {
  std::size_t bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
  for (const std::string& file : memory_limit_files()) {
    if (std::size_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
  return bytes;
}

}  // namespace switchback
