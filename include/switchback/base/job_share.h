#pragma once

#include <cstddef>

namespace switchback {

/// One of some equal shares of a list of jobs, counting from 0.
struct JobShare {
  std::size_t index = 0;
  std::size_t count = 1;

  [[nodiscard]] std::size_t begin(std::size_t jobs) const { return jobs * index / count; }
  [[nodiscard]] std::size_t end(std::size_t jobs) const { return jobs * (index + 1) / count; }
  [[nodiscard]] std::size_t size(std::size_t jobs) const { return end(jobs) - begin(jobs); }
};

}  // namespace switchback
