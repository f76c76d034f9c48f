#include "map/scales.h"

#include "switchback/base/units.h"

namespace switchback {

double scale_for(double metres, double points) {
  const double least = std::max(50.0, metres * points_per_metre / points);
  const double decade = std::pow(10, std::floor(std::log10(least)));
  // In feet, those of so many feet to the inch.
  const auto usual = length_unit().size == 1 ? std::array{1.0, 1.5, 2.0, 2.5, 4.0, 5.0, 7.5, 10.0}
                                             : std::array{1.2, 1.8, 2.4, 3.6, 4.8, 6.0, 9.6, 12.0};
  return decade * *std::ranges::lower_bound(usual.begin(), usual.end() - 1, least / decade);
}

double round_length(double span_m, double count) {
  return length_unit().size * round_step(span_m / count / length_unit().size, 1);
}

}  // namespace switchback
