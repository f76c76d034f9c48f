#pragma once

#include <functional>
#include <stop_token>

#include "switchback/base/error.h"

namespace switchback {

/// How a caller watches and stops long work.
struct Control {
  std::stop_token stop;
  /// Receives an estimate of the share done, from 0 to 1. Never called from two threads at once.
  std::function<void(double)> progress;

  /// Throws Cancelled if a stop was requested.
  void check() const {
    if (stop.stop_requested()) throw Cancelled();
  }

  void report(double share_done) const {
    check();
    if (progress) progress(share_done);
  }

  /// The control for a step that covers the shares `from` to `to` of this work.
  [[nodiscard]] Control part(double from, double to) const {
    if (!progress) return *this;
    return {stop, [whole = progress, from, to](double done) { whole(from + done * (to - from)); }};
  }

  /// The control for a step that can be stopped but reports nothing.
  [[nodiscard]] Control silent() const { return {stop, {}}; }
};

}  // namespace switchback
