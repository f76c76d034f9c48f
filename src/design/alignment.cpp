#include "switchback/design/alignment.h"

namespace switchback {

PlanePoint Element::point_after(double metres) const {
  const double half_turn = curvature * metres / 2;
  const double chord = half_turn == 0 ? metres : metres * std::sin(half_turn) / half_turn;
  return start + towards(heading + half_turn) * chord;
}

Knot knot_at(const Profile& profile, double station_m) {
  const auto next = std::ranges::upper_bound(profile.begin() + 1, profile.end() - 1, station_m, {},
                                             &Knot::station_m);
  const Knot& last = next[-1];
  const double run = station_m - last.station_m;
  const double grade = std::lerp(last.grade, next->grade, run / (next->station_m - last.station_m));
  return {station_m, last.height_m + run * (last.grade + grade) / 2, grade};
}

const Element& Alignment::element_at(double station_m) const {
  return std::ranges::upper_bound(elements.begin() + 1, elements.end(), station_m, {},
                                  &Element::station_m)[-1];
}

PlanePoint Alignment::point_at(double station_m) const {
  const Element& element = element_at(station_m);
  return element.point_after(station_m - element.station_m);
}

}  // namespace switchback
