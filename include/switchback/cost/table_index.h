#pragma once

#include <vector>

namespace switchback {

struct SpeedRow {
  double grade = 0;
  double metres_per_second = 0;
};

/// Finds the two rows around a grade in a long table, in a few lookups.
struct TableIndex {
  /// The same numbers for scalar code and for vectors.
  struct Column {
    std::vector<double> exact;
    std::vector<float> rounded;

    void add(double value) {
      exact.push_back(value);
      rounded.push_back(static_cast<float>(value));
    }
  };

  TableIndex() = default;
  /// Two or more rows, by rising grade.
  explicit TableIndex(const std::vector<SpeedRow>& rows);

  /// The table's grades are cut into so many equal buckets.
  static constexpr int buckets = 8192;
  double buckets_per_grade = 0;
  /// For each bucket, a row at or below all its grades. Theirs is at most `steps` further on.
  Column first_rows;
  int steps = 0;
  /// By row. The last grade is infinity, so that no step passes the last pair.
  Column grades, values;
  /// 1 over the grades from each row to the next.
  Column per_span;
};

}  // namespace switchback
