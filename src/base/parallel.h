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

inline constexpr std::size_t range_size = 2048;
/// For many small jobs: runs `job(first, end)` on ranges of that size, which cover the numbers
/// below `count`.
void share_ranges(std::size_t count, const std::function<void(int first, int end)>& job,
                  std::size_t size = range_size);
inline std::size_t count_ranges(std::size_t count, std::size_t size = range_size) {
  return (count + size - 1) / size;
}

/// For work that comes as a stream. Each worker loops: `take` gets it a piece, or returns false
/// at the end; `work` runs beside the others'; and `deliver` passes the piece on. Only one worker
/// takes at a time, and only one delivers, in the order of taking.
struct Stages {
  std::function<bool(std::size_t worker)> take;
  std::function<void(std::size_t worker)> work, deliver;
};
void share_stream(std::size_t workers, const Stages& stages);

/// As share_out above, and reports the share of jobs done.
void share_out(std::size_t count, const Control& control,
               const std::function<void(std::size_t)>& job);

}  // namespace switchback
