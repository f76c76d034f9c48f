#include "switchback/design/plane.h"

namespace switchback {
namespace {

using Cubic = std::array<GridPoint, 4>;

/// The terms of the cubic that `value` gives at four places within `half_side` of 0.
Cubic cubic_through(const std::function<GridPoint(double)>& value, double half_side) {
  const double a = 0.38 * half_side;  // Chebyshev's places, which keep the error even.
  const double b = 0.92 * half_side;
  const Cubic at{value(a), value(-a), value(b), value(-b)};
  const GridPoint even = (at[0] + at[1]) * 0.5;
  const GridPoint odd = (at[0] - at[1]) * (0.5 / a);
  const GridPoint square = ((at[2] + at[3]) * 0.5 - even) * (1 / (b * b - a * a));
  const GridPoint cube = ((at[2] - at[3]) * (0.5 / b) - odd) * (1 / (b * b - a * a));
  return {even - square * (a * a), odd - cube * (a * a), square, cube};
}

GridPoint value_of(const Cubic& terms, double at) {
  return terms[0] + (terms[1] + (terms[2] + terms[3] * at) * at) * at;
}

}  // namespace

Plane::Plane(const std::function<GridPoint(PlanePoint)>& exact, PlanePoint centre, double half_side)
    : centre_(centre) {
  for (std::size_t power = 0; power < terms_.size(); ++power) {
    const auto term_in_x = [&](double y) {
      return cubic_through([&](double x) { return exact(centre + PlanePoint{x, y}); },
                           half_side)[power];
    };
    terms_[power] = cubic_through(term_in_x, half_side);
  }
  const GridPoint east = terms_[1][0];
  const GridPoint north = terms_[0][1];
  const double area = east.col * north.row - east.row * north.col;
  per_col_ = PlanePoint{north.row, -east.row} * (1 / area);
  per_row_ = PlanePoint{-north.col, east.col} * (1 / area);
  const PlanePoint corner{half_side, half_side};
  is_affine_ = std::ranges::all_of(std::array{corner, left_of(corner)}, [&](PlanePoint offset) {
    return length(metres_in(cubic(offset) - terms_[0][0] - cells_in(offset))) < 1e-6;
  });
}

GridPoint Plane::cubic(PlanePoint offset) const {
  Cubic in_x;
  std::ranges::transform(terms_, in_x.begin(),
                         [&](const Cubic& terms) { return value_of(terms, offset.y); });
  return value_of(in_x, offset.x);
}

PlanePoint Plane::to_plane(GridPoint point) const {
  PlanePoint found = centre_;
  for (int i = 0; i < (is_affine_ ? 1 : 12); ++i) found = found + metres_in(point - to_grid(found));
  return found;
}

}  // namespace switchback
