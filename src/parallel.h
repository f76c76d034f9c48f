#pragma once

#include <cstddef>
#include <functional>

#include "switchback/control.h"

namespace switchback {

/// The threads that share_out can use from here: 1 inside a job that it is running.
std::size_t thread_count();

/// Runs job(0) to job(count - 1) on the threads of the current oneTBB arena. Neighbouring jobs tend
/// to share a thread. If jobs throw, the exception of the lowest is rethrown, whatever the thread
/// count.
void share_out(std::size_t count, const std::function<void(std::size_t)>& job);

/// As above, and reports the share of jobs done.
void share_out(std::size_t count, const Control& control,
               const std::function<void(std::size_t)>& job);

}  // namespace switchback
