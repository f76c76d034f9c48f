#pragma once

#include <cstddef>

namespace switchback {

/// In bytes. The system takes memory back only in whole pages.
std::size_t page_size();
/// Says that all of this memory is about to be written, so that it may come in large pages.
void expect_writes(void* start, std::size_t bytes);

}  // namespace switchback
