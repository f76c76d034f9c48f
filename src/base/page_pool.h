#pragma once

#include <cstddef>

namespace switchback {

/// Page-aligned memory for large arrays, kept for the next search when it is returned: with malloc,
/// each of a batch of routes would fault its pages in again. It does not ask for huge pages, which
/// a virtual machine can take ten times as long to supply. Throws std::bad_alloc.
void* take_pages(std::size_t bytes);
void return_pages(void* pages, std::size_t bytes);

/// A base for a large struct that `new` should take from those pages.
struct InPages {
  static void* operator new(std::size_t bytes) { return take_pages(bytes); }
  static void operator delete(void* pages, std::size_t bytes) { return_pages(pages, bytes); }
};

}  // namespace switchback
