#pragma once

#include <cstddef>

namespace switchback {

/// In bytes. The system takes memory back only in whole pages.
std::size_t page_size();

}  // namespace switchback
