// A vector of floats that the cost formulas can treat as a number. Compiled once for each vector
// target, inside that target's namespace.

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
using Lanes = hn::Mask<Floats>;
constexpr Floats floats;
constexpr int lane_count = static_cast<int>(hn::MaxLanes(floats));
constexpr int vectors_per_row = tile_side / lane_count;

struct Real {
  Vector lanes;

  HWY_INLINE Real(Vector lanes) : lanes(lanes) {}  // NOLINT(*-explicit-*): acts as a number.
  HWY_INLINE Real(double value)                    // NOLINT(*-explicit-*)
      : lanes(hn::Set(floats, static_cast<float>(value))) {}
};

HWY_INLINE Real operator+(Real a, Real b) { return hn::Add(a.lanes, b.lanes); }
HWY_INLINE Real operator-(Real a, Real b) { return hn::Sub(a.lanes, b.lanes); }
HWY_INLINE Real operator*(Real a, Real b) { return hn::Mul(a.lanes, b.lanes); }
HWY_INLINE Real operator/(Real a, Real b) { return hn::Div(a.lanes, b.lanes); }
HWY_INLINE Lanes operator<(Real a, Real b) { return hn::Lt(a.lanes, b.lanes); }
HWY_INLINE Lanes operator>(Real a, Real b) { return hn::Gt(a.lanes, b.lanes); }
HWY_INLINE Real abs(Real x) { return hn::Abs(x.lanes); }
HWY_INLINE Real sqrt(Real x) { return hn::Sqrt(x.lanes); }
HWY_INLINE Real atan(Real x) { return hn::Atan(floats, x.lanes); }
HWY_INLINE Real min(Real a, Real b) { return hn::Min(a.lanes, b.lanes); }
HWY_INLINE Real select(Lanes condition, Real yes, Real no) {
  return hn::IfThenElse(condition, yes.lanes, no.lanes);
}

/// Within 3e-7, for x up to 88. It takes half the instructions of Highway's Exp, which also
/// handles overflow.
HWY_INLINE Real exp(Real x) {
  // Adding this rounds to a whole number and leaves that number in the low bits.
  constexpr double rounder = 1.5 * (1 << 23);
  const Real power = Real(hn::Max(x.lanes, hn::Set(floats, -80.0F))) * std::numbers::log2e;
  const Real rounded = power + rounder;
  const Real f = power - (rounded - rounder);
  const Real two_to_f =
      ((((f * 1.32647272e-3 + 9.67151264e-3) * f + 5.55073374e-2) * f + 2.40222421e-1) * f +
       6.93146978e-1) *
          f +
      1.0;
  const hn::RebindToUnsigned<Floats> bits;
  const auto exponent = hn::ShiftLeft<23>(hn::BitCast(bits, rounded.lanes));
  return hn::BitCast(floats, hn::Add(hn::BitCast(bits, two_to_f.lanes), exponent));
}
