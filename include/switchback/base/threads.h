#pragma once

#include <functional>

namespace switchback {

/// Calls `work`, and lets the library use `threads` threads (1 or more) meanwhile. Otherwise it
/// uses the caller's oneTBB arena, which by default has all cores.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace switchback
