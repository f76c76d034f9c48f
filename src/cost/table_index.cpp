#include "switchback/cost/table_index.h"

#include <algorithm>

#include "switchback/terrain/coordinates.h"

namespace switchback {

TableIndex::TableIndex(const std::vector<SpeedRow>& rows)
    : buckets_per_grade(buckets / (rows.back().grade - rows.front().grade)) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool is_last = i + 1 == rows.size();
    grades.add(is_last ? infinity : rows[i].grade);
    values.add(rows[i].metres_per_second);
    if (!is_last) per_span.add(1 / (rows[i + 1].grade - rows[i].grade));
  }
  const auto row_at = [&](double bucket) {
    const double grade = rows.front().grade + bucket / buckets_per_grade;
    return std::max(
        0,
        static_cast<int>(std::ranges::lower_bound(grades.exact, grade) - grades.exact.begin()) - 1);
  };
  constexpr double rounding = 0.1;  // Of a bucket, when floats choose it.
  for (int bucket = 0; bucket <= buckets; ++bucket) {
    first_rows.add(row_at(bucket - rounding));
    steps = std::max(steps, row_at(bucket + 1 + rounding) - row_at(bucket - rounding));
  }
}

}  // namespace switchback
