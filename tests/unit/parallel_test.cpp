#include "base/parallel.h"

#include <gtest/gtest.h>

#include "switchback/base/resources.h"

namespace switchback::test {
namespace {

/// Streams the numbers below 500, squared. From `bad` on, the work fails.
void stream_squares(int bad, std::vector<int>& delivered) {
  std::array<int, 4> held{};
  int next = 0;
  const auto square = [&](std::size_t worker) {
    if (held.at(worker) >= bad) throw InputError(std::to_string(held.at(worker)));
    held.at(worker) *= held.at(worker);
  };
  with_threads(4, [&] {
    share_stream(held.size(),
                 {[&](std::size_t worker) { return (held.at(worker) = next++) < 500; }, square,
                  [&](std::size_t worker) { delivered.push_back(held.at(worker)); }});
  });
}

TEST(Parallel, AStreamKeepsItsOrderAndEndsAtItsFirstError) {
  for (const int bad : {0, 137, 500}) {
    std::vector<int> expected(bad);
    for (int i = 0; i < bad; ++i) expected[i] = i * i;
    std::vector<int> delivered;
    std::string error;
    try {
      stream_squares(bad, delivered);
    } catch (const InputError& thrown) {
      error = thrown.what();
    }
    EXPECT_EQ(delivered, expected);
    EXPECT_EQ(error, bad < 500 ? std::to_string(bad) : "");
  }
}

TEST(Parallel, RangesCoverEachNumberOnce) {
  for (const std::size_t count : {std::size_t{0}, range_size, 3 * range_size + 1}) {
    std::vector<int> times(count);
    share_ranges(count, [&](int first, int end) {
      for (; first < end; ++first) ++times.at(first);
    });
    EXPECT_EQ(times, std::vector<int>(count, 1));
  }
}

}  // namespace
}  // namespace switchback::test
