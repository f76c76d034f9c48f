#pragma once

#include <cstddef>
#include <functional>

#include "switchback/base/control.h"

namespace switchback {

/// The threads that share_out can use from here: 1 inside a job that it is running.
std::size_t thread_count();

/// Runs job(0) to job(count - 1) on the threads of the current Resources. Neighbouring jobs tend
/// to share a thread. If jobs throw, the exception of the lowest is rethrown, whatever the thread
/// count.
void share_out(std::size_t count, const std::function<void(std::size_t)>& job);

/// As above, for jobs that need scratch space. Each is also told which of the `workers` runs it.
using WorkerJob = std::function<void(std::size_t job, std::size_t worker)>;
void share_among(std::size_t workers, std::size_t count, const WorkerJob& job);

/// As share_out above, and reports the share of jobs done.
void share_out(std::size_t count, const Control& control,
               const std::function<void(std::size_t)>& job);

}  // namespace switchback
