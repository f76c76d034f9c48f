#pragma once

#include <cstddef>

namespace switchback {

/// Page-aligned memory for large arrays, backed by huge pages where the system has them. With
/// malloc's 4 KiB pages, a long search spends a fifth of its time in page faults.
/// Throws std::bad_alloc.
void* take_pages(std::size_t bytes);
void return_pages(void* pages, std::size_t bytes);

}  // namespace switchback
