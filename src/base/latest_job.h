#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "switchback/base/control.h"
#include "switchback/base/resources.h"

namespace switchback {

/// Runs work on a thread of its own, with the Resources of whoever made it. A newer request cancels
/// the one before.
template <class Result>
class LatestJob {
 public:
  using Work = std::function<Result(const Control&)>;
  /// The result, or the message of what the work threw.
  struct Outcome {
    std::optional<Result> result;
    std::string error;
  };

  LatestJob() = default;
  ~LatestJob() { request({}); }

  /// Empty work only cancels.
  void request(Work work) {
    const std::lock_guard lock(mutex_);
    running_.request_stop();
    running_ = {};
    busy_ = static_cast<bool>(work);
    next_ = std::move(work);
    outcome_.reset();
    wake_.notify_one();
  }

  /// The outcome of the last request, once.
  std::optional<Outcome> take() {
    const std::lock_guard lock(mutex_);
    if (outcome_) busy_ = false;
    return std::exchange(outcome_, std::nullopt);
  }

  /// True from a request until its outcome is taken. For the requesting thread.
  [[nodiscard]] bool busy() const { return busy_; }

 private:
  void serve(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, closing, [this] { return static_cast<bool>(next_); })) {
      const Work work = std::exchange(next_, {});
      const Control control{running_.get_token(), {}};
      lock.unlock();
      Outcome outcome;
      try {
        outcome.result = resources_.run([&] { return work(control); });
      } catch (const std::exception& error) {
        outcome.error = error.what();
      }
      lock.lock();
      if (!control.stop.stop_requested()) outcome_ = std::move(outcome);
    }
  }

  const Resources resources_ = Resources::current();
  std::mutex mutex_;
  std::condition_variable_any wake_;
  Work next_;
  std::stop_source running_;
  std::optional<Outcome> outcome_;
  bool busy_ = false;
  std::jthread thread_{[this](const std::stop_token& closing) { serve(closing); }};
};

}  // namespace switchback
