#include "base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <exception>
#include <limits>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "switchback/base/threads.h"

namespace switchback {
namespace {

thread_local bool inside_job = false;

/// Jobs that threads claim one at a time. Each thread has a run of them to itself, and helps with
/// the others' runs when that is done.
class Jobs {
 public:
  Jobs(std::size_t count, std::size_t workers, const WorkerJob& job) : job_(&job), runs_(workers) {
    for (std::size_t i = 0; i < workers; ++i) {
      runs_[i].end = count * (i + 1) / workers;
      runs_[i].next = count * i / workers;
    }
  }

  void work(std::size_t worker) {
    const bool was_inside = std::exchange(inside_job, true);
    for (std::size_t turn = 0; turn < runs_.size(); ++turn) {
      Run& run = runs_[(worker + turn) % runs_.size()];
      for (std::size_t i = run.next++; i < std::min(run.end, first_failed_.load()); i = run.next++)
        attempt(i, worker);
    }
    inside_job = was_inside;
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  struct alignas(64) Run {
    std::atomic<std::size_t> next = 0;
    std::size_t end = 0;
  };

  void attempt(std::size_t i, std::size_t worker) {
    try {
      (*job_)(i, worker);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (i > first_failed_) return;
      first_failed_ = i;
      error_ = std::current_exception();
    }
  }

  const WorkerJob* job_;
  std::vector<Run> runs_;
  std::mutex mutex_;
  std::atomic<std::size_t> first_failed_ = std::numeric_limits<std::size_t>::max();
  std::exception_ptr error_;
};

}  // namespace

std::size_t thread_count() {
  if (inside_job) return 1;
  return std::min<std::size_t>(
      tbb::this_task_arena::max_concurrency(),
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

void share_out(std::size_t count, const std::function<void(std::size_t)>& job) {
  share_among(thread_count(), count, [&job](std::size_t i, std::size_t /*worker*/) { job(i); });
}

void share_among(std::size_t workers, std::size_t count, const WorkerJob& job) {
  workers = std::min(workers, count);
  if (workers <= 1) {
    for (std::size_t i = 0; i < count; ++i) job(i, 0);
    return;
  }
  Jobs jobs(count, workers, job);
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see the synchronisation inside a prebuilt oneTBB.
  std::vector<std::jthread> helpers;
  for (std::size_t i = 1; i < workers; ++i) helpers.emplace_back([&jobs, i] { jobs.work(i); });
  jobs.work(0);
  helpers.clear();
#else
  tbb::task_group helpers;
  for (std::size_t i = 1; i < workers; ++i) helpers.run([&jobs, i] { jobs.work(i); });
  jobs.work(0);
  helpers.wait();
#endif
  jobs.rethrow();
}

void share_out(std::size_t count, const Control& control,
               const std::function<void(std::size_t)>& job) {
  std::mutex reporting;
  std::size_t done = 0;
  share_out(count, [&](std::size_t i) {
    control.check();
    job(i);
    const std::lock_guard lock(reporting);
    control.report(static_cast<double>(++done) / static_cast<double>(count));
  });
}

void with_threads(int threads, const std::function<void()>& work) {
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

}  // namespace switchback
