// Preloaded, it gives a program the pages of a kernel whose page size is PAGE_BYTES. Such a kernel
// applies advice to whole pages, so advice on part of one would reach a neighbour's buffer.

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::size_t page_bytes() { return std::strtoul(std::getenv("PAGE_BYTES"), nullptr, 10); }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
long sysconf(int name) noexcept {
  return name == _SC_PAGESIZE ? static_cast<long>(page_bytes())
                              : original<long(int)>("sysconf")(name);
}

void* mmap(void* at, std::size_t bytes, int access, int flags, int file, off_t offset) noexcept {
  const std::size_t spare = at == nullptr && (flags & MAP_ANONYMOUS) != 0 ? page_bytes() : 0;
  void* start = original<decltype(mmap)>("mmap")(at, bytes + spare, access, flags, file, offset);
  if (start == MAP_FAILED || spare == 0) return start;
  return static_cast<char*>(start) + -reinterpret_cast<std::uintptr_t>(start) % spare;
}

int madvise(void* start, std::size_t bytes, int advice) noexcept {
  const bool is_whole = (reinterpret_cast<std::uintptr_t>(start) | bytes) % page_bytes() == 0;
  std::fputs(is_whole ? "advice on whole pages\n" : "advice on part of a page\n", stderr);
  return original<decltype(madvise)>("madvise")(start, bytes, advice);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
