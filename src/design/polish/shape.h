#pragma once

#include "design/ground/site.h"
#include "design/polish/dual.h"
#include "design/polish/joint.h"

namespace switchback {

struct ShapeEdge {
  PlanePoint way;
  Dual length;
  Dual heading;
};

struct ShapeCorner {
  Dual turn;
  Dual tangent;
  Dual arc;  ///< Its length.
  Dual tan_half_turn;
};

/// A place on a piece.
struct Spot {
  Dual x, y, heading, height, grade;
  PlanePoint way;

  [[nodiscard]] PlanePoint at() const { return {x.value, y.value}; }
  /// Of a field on the plane.
  [[nodiscard]] Dual reading(const Sloped& field) const {
    return x.mapped(field.value, field.gradient.x).lean(field.gradient.y, y);
  }
};

/// A piece's geometry, as functions of its numbers.
class Shape {
 public:
  Shape(std::span<const Joint> joints, int index) : joints_(joints), index_(index) {
    const std::array<ShapeEdge, 4> edges{edge(-2), edge(-1), edge(0), edge(1)};
    const ShapeCorner before = corner(-1, edges[0], edges[1]);
    own = corner(0, edges[1], edges[2]);
    next = corner(1, edges[2], edges[3]);
    out = edges[2];
    in_ = index == 0 ? out : edges[1];
    straight = out.length - own.tangent - next.tangent;
    grade_out = (number(1, 2) - number(0, 2)) / (straight + (own.arc + next.arc) * 0.5);
    grade_in = index == 0
                   ? grade_out
                   : (number(0, 2) - number(-1, 2)) /
                         (in_.length - before.tangent - own.tangent + (before.arc + own.arc) * 0.5);
    curve_start_ = from_corner(in_, own.tangent * -1, own.arc * -0.5, grade_in);
  }

  [[nodiscard]] Spot on_curve(double share) const {
    const Dual run = own.arc * share;
    const Dual half = own.turn * (share / 2);
    const double h = std::abs(half.value) < 1e-4 ? 1e-4 : half.value;
    const double sinc = std::sin(h) / h;
    const Dual chord = run * half.mapped(sinc, (std::cos(h) - sinc) / h);
    Spot spot = curve_start_;
    const Dual bearing = spot.heading + half;
    advance(spot, towards(bearing.value), bearing, chord);
    spot.heading = bearing + half;
    spot.way = towards(spot.heading.value);
    spot.grade = grade_in + (grade_out - grade_in) * share;
    spot.height = spot.height + run * (grade_in + spot.grade) * 0.5;
    return spot;
  }

  [[nodiscard]] Spot on_tangent(double share) const {
    const Dual run = straight * share;
    return from_corner(out, own.tangent + run, own.arc * 0.5 + run, grade_out);
  }

  [[nodiscard]] Spot nearest_to(PlanePoint point) const {
    const double along = dot(point - bend(0).at, out.way) - own.tangent.value;
    if (along >= 0 || index_ == 0)
      return on_tangent(std::clamp(along / std::max(straight.value, 1e-6), 0.0, 1.0));
    const PlanePoint offset = point - curve_start_.at();
    const double curvature = own.turn.value / own.arc.value;
    const double ahead = dot(offset, in_.way);
    const double metres =
        curvature == 0
            ? ahead
            : std::atan2(ahead * curvature, 1 - cross(in_.way, offset) * curvature) / curvature;
    return on_curve(std::clamp(metres / own.arc.value, 0.0, 1.0));
  }

  ShapeCorner own, next;
  ShapeEdge out;
  Dual straight;  ///< The tangent's length.
  Dual grade_in, grade_out;

 private:
  [[nodiscard]] bool has(int offset) const {
    return index_ + offset >= 0 && index_ + offset < std::ssize(joints_);
  }
  [[nodiscard]] const Bend& bend(int offset) const { return joints_[index_ + offset].bend; }
  [[nodiscard]] Dual number(int offset, int which) const {
    const Bend& one = bend(offset);
    Dual value{std::array{one.at.x, one.at.y, one.height_m, one.tangent_m}[which]};
    value.slopes[(offset + 2) * numbers_per_bend + which] = 1;
    return value;
  }

  [[nodiscard]] ShapeEdge edge(int offset) const {
    if (!has(offset) || !has(offset + 1)) return {};
    const PlanePoint span = bend(offset + 1).at - bend(offset).at;
    const double metres = std::max(length(span), 1e-6);
    ShapeEdge edge{span * (1 / metres), {metres}, {heading_of(span)}};
    const auto set = [offset](Dual& dual, PlanePoint by_end) {
      float* from = &dual.slopes[(offset + 2) * numbers_per_bend];
      from[0] = -(from[numbers_per_bend] = by_end.x);
      from[1] = -(from[numbers_per_bend + 1] = by_end.y);
    };
    set(edge.length, edge.way);
    set(edge.heading, left_of(edge.way) * (1 / metres));
    return edge;
  }

  [[nodiscard]] ShapeCorner corner(int offset, const ShapeEdge& in, const ShapeEdge& on) const {
    if (!has(offset - 1) || !has(offset + 1)) return {};
    ShapeCorner corner{on.heading - in.heading, number(offset, 3)};
    const double turn = corner.turn.value = std::remainder(corner.turn.value, 2 * std::numbers::pi);
    const double tan = std::tan(turn / 2);
    const bool is_slight = std::abs(turn) < 1e-4;
    corner.tan_half_turn = abs(corner.turn.mapped(tan, (1 + tan * tan) / 2));
    const Dual tangents_in_arc = corner.turn.mapped(
        is_slight ? 2 : turn / tan, is_slight ? 0 : (1 - turn * (1 + tan * tan) / (2 * tan)) / tan);
    corner.arc = corner.tangent * tangents_in_arc;
    return corner;
  }

  static void advance(Spot& spot, PlanePoint way, const Dual& heading, const Dual& metres) {
    spot.x.value += way.x * metres.value;
    spot.y.value += way.y * metres.value;
    spot.x.lean(way.x, metres).lean(-way.y * metres.value, heading);
    spot.y.lean(way.y, metres).lean(way.x * metres.value, heading);
  }

  /// So far from the bend's corner along an edge, and by stations.
  [[nodiscard]] Spot from_corner(const ShapeEdge& along, const Dual& metres, const Dual& stations,
                                 const Dual& grade) const {
    Spot spot{number(0, 0), number(0, 1), along.heading, number(0, 2) + grade * stations,
              grade,        along.way};
    advance(spot, along.way, along.heading, metres);
    return spot;
  }

  std::span<const Joint> joints_;
  int index_;
  ShapeEdge in_;
  Spot curve_start_;
};

}  // namespace switchback
