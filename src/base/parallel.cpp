#include "base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <limits>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "switchback/base/resources.h"

namespace switchback {
namespace {

thread_local bool inside_job = false;
thread_local const Resources* current_resources = nullptr;

/// Gives a variable a value until the end of the scope.
template <class Value>
class Meanwhile {
 public:
  Meanwhile(Value& variable, Value value)
      : variable_(&variable), before_(std::exchange(variable, value)) {}
  Meanwhile(const Meanwhile&) = delete;
  Meanwhile& operator=(const Meanwhile&) = delete;
  ~Meanwhile() { *variable_ = before_; }

 private:
  Value* variable_;
  Value before_;
};

/// Jobs that threads claim one at a time. Each thread has a run of them to itself, and helps with
/// the others' runs when that is done. A whole field is about 4% slower on tbb::parallel_for.
class Jobs {
 public:
  Jobs(std::size_t count, std::size_t workers, const WorkerJob& job) : job_(&job), runs_(workers) {
    for (std::size_t i = 0; i < workers; ++i) {
      runs_[i].end = count * (i + 1) / workers;
      runs_[i].next = count * i / workers;
    }
  }

  void work(std::size_t worker) {
    const Meanwhile inside(inside_job, true);
    const Meanwhile lent(current_resources, resources_);
    for (std::size_t turn = 0; turn < runs_.size(); ++turn) {
      Run& run = runs_[(worker + turn) % runs_.size()];
      for (std::size_t i = run.next++; i < std::min(run.end, first_failed_.load()); i = run.next++)
        attempt(i, worker);
    }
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
  const Resources* resources_ = current_resources;
  std::vector<Run> runs_;
  std::mutex mutex_;
  std::atomic<std::size_t> first_failed_ = std::numeric_limits<std::size_t>::max();
  std::exception_ptr error_;
};

}  // namespace

std::size_t thread_count() {
  if (inside_job) return 1;
  if (Resources::current().threads > 0) return Resources::current().threads;
  return std::min<std::size_t>(
      tbb::this_task_arena::max_concurrency(),
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

void share_out(std::size_t count, const std::function<void(std::size_t)>& job) {
  share_among(thread_count(), count, [&job](std::size_t i, std::size_t /*worker*/) { job(i); });
}

void share_ranges(std::size_t count, const std::function<void(int, int)>& job, std::size_t size) {
  share_out(count_ranges(count, size), [&](std::size_t i) {
    job(static_cast<int>(i * size), static_cast<int>(std::min(count, (i + 1) * size)));
  });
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

void share_stream(std::size_t workers, const Stages& stages) {
  std::mutex taking;
  std::size_t taken = 0;
  std::atomic<bool> has_ended = false;
  std::mutex delivering;
  std::condition_variable turn;
  std::size_t delivered = 0;
  std::exception_ptr first_error;
  share_among(workers, workers, [&](std::size_t /*job*/, std::size_t worker) {
    while (true) {
      std::exception_ptr error;
      const auto attempt = [&](const auto& stage) {
        try {
          if (!error) stage();
        } catch (...) {
          error = std::current_exception();
          has_ended = true;
        }
      };
      std::unique_lock lock(taking);
      if (has_ended) return;
      bool has_piece = false;
      attempt([&] { has_piece = stages.take(worker); });
      if (!has_piece) has_ended = true;
      const std::size_t number = taken++;
      lock.unlock();
      if (has_piece) attempt([&] { stages.work(worker); });
      lock = std::unique_lock(delivering);
      turn.wait(lock, [&] { return delivered == number; });
      if (has_piece && !first_error) attempt([&] { stages.deliver(worker); });
      if (!first_error) first_error = error;
      ++delivered;
      turn.notify_all();
    }
  });
  if (first_error) std::rethrow_exception(first_error);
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

const Resources& Resources::current() {
  static const Resources unlimited;
  return current_resources == nullptr ? unlimited : *current_resources;
}

void Resources::enter(const std::function<void()>& work) const {
  const auto lend = [&] {
    const Meanwhile lent(current_resources, this);
    work();
  };
  if (threads <= 0 || threads == current().threads || inside_job) return lend();
  tbb::task_arena(std::min(threads, tbb::info::default_concurrency())).execute(lend);
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads < 1) throw InputError("there must be at least one thread");
  Resources resources = Resources::current();
  resources.threads = threads;
  resources.run(work);
}

}  // namespace switchback
