#include "parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include "switchback/threads.h"

namespace switchback {
namespace {

thread_local bool inside_job = false;

/// Jobs that threads claim one at a time.
class Jobs {
 public:
  Jobs(std::size_t count, const std::function<void(std::size_t)>& job)
      : count_(count), job_(&job) {}

  void work() {
    const bool was_inside = std::exchange(inside_job, true);
    for (std::size_t i = next_++; i < count_; i = next_++) {
      try {
        (*job_)(i);
      } catch (...) {
        next_ = count_;
        const std::lock_guard lock(mutex_);
        if (!error_ || i < failed_)
          std::tie(failed_, error_) = std::pair(i, std::current_exception());
      }
    }
    inside_job = was_inside;
    ++workers_done_;
  }

  void finish(std::size_t workers) {
    // oneTBB has waited already. ThreadSanitizer cannot see inside it, but it sees this.
    while (workers_done_ < workers) {
    }
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::size_t count_;
  const std::function<void(std::size_t)>* job_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> workers_done_ = 0;
  std::mutex mutex_;
  std::size_t failed_ = 0;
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
  const std::size_t workers = count < 2 ? 1 : std::min(count, thread_count());
  if (workers == 1) {
    for (std::size_t i = 0; i < count; ++i) job(i);
    return;
  }
  Jobs jobs(count, job);
  tbb::task_group helpers;
  for (std::size_t i = 1; i < workers; ++i) helpers.run([&jobs] { jobs.work(); });
  jobs.work();
  helpers.wait();
  jobs.finish(workers);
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
