#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>

#include "switchback/base/units.h"

namespace switchback {

class MemoryBudget;

/// What some work may use. It holds for the calls inside run() and for the threads that help with
/// them, and for nothing else in the process.
struct Resources {
  /// For one call. With 0, those of the caller's oneTBB arena, which by default has all cores.
  int threads = 0;
  /// From make_memory_budget(). With none, only the process's limit holds.
  std::shared_ptr<MemoryBudget> memory{};
  /// Whether a local file, such as a VRT, may name a source on the network.
  bool follows_remote_sources = true;
  /// Of summaries, notes, pictures and sheets.
  Units units = Units::metric;

  /// Those of the calling thread's innermost run().
  static const Resources& current();

  /// Returns what `work` does.
  template <class Work>
  auto run(const Work& work) const {
    if constexpr (std::is_void_v<decltype(work())>) {
      enter(work);
    } else {
      std::optional<decltype(work())> result;
      enter([&] { result.emplace(work()); });
      return std::move(*result);  // NOLINT(*-optional-access): enter() ran the work, or threw.
    }
  }

 private:
  void enter(const std::function<void()>& work) const;
};

/// Calls `work`, and lets the library use `threads` threads meanwhile. Throws InputError for fewer
/// than 1.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace switchback
