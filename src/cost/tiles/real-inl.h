// Many floats that a cost formula can treat as one number. Compiled once for each vector target.
//
// A Real is several vectors. A formula is one long chain of operations that each wait for the last,
// and running a few chains in step keeps the processor busy.

constexpr int chains = 4;

/// An array of `make(i)` for each chain.
template <class Make>
HWY_INLINE auto each(Make make) {
  return std::array{make(0), make(1), make(2), make(3)};
}

using Condition = std::array<Lanes, chains>;

struct Real {
  std::array<Vector, chains> vectors;

  // NOLINTBEGIN(*-explicit-*): it stands in for a number.
  HWY_INLINE Real(const std::array<Vector, chains>& vectors) : vectors(vectors) {}
  HWY_INLINE Real(double value) : vectors(each([=](int) HWY_ATTR { return all(value); })) {}
  // NOLINTEND(*-explicit-*)
  HWY_INLINE Vector operator[](int i) const { return vectors[i]; }
};

// NOLINTNEXTLINE(*-macro-*): a lambda needs the target's attributes, which a template cannot add.
#define SWITCHBACK_EACH(expression) \
  each([&](int i) HWY_ATTR __attribute__((always_inline)) { return expression; })

HWY_INLINE Real operator+(Real a, Real b) { return SWITCHBACK_EACH(hn::Add(a[i], b[i])); }
HWY_INLINE Real operator-(Real a, Real b) { return SWITCHBACK_EACH(hn::Sub(a[i], b[i])); }
HWY_INLINE Real operator*(Real a, Real b) { return SWITCHBACK_EACH(hn::Mul(a[i], b[i])); }
HWY_INLINE Real operator/(Real a, Real b) { return SWITCHBACK_EACH(hn::Div(a[i], b[i])); }
HWY_INLINE Condition operator<(Real a, Real b) { return SWITCHBACK_EACH(hn::Lt(a[i], b[i])); }
HWY_INLINE Condition operator>(Real a, Real b) { return b < a; }
HWY_INLINE Condition operator<=(Real a, Real b) { return SWITCHBACK_EACH(hn::Le(a[i], b[i])); }
HWY_INLINE Condition both(Condition a, Condition b) { return SWITCHBACK_EACH(hn::And(a[i], b[i])); }
/// Nothing in `x` may be negative.
HWY_INLINE bool is_any_above_zero(Real x) {
  return !hn::AllFalse(floats, hn::Gt(hn::Add(hn::Add(x[0], x[1]), hn::Add(x[2], x[3])), all(0)));
}
HWY_INLINE Real abs(Real x) { return SWITCHBACK_EACH(hn::Abs(x[i])); }
HWY_INLINE Real sqrt(Real x) { return SWITCHBACK_EACH(hn::Sqrt(x[i])); }
/// Within about a thousandth.
HWY_INLINE Real rough_inverse(Real x) { return SWITCHBACK_EACH(hn::ApproximateReciprocal(x[i])); }
HWY_INLINE Real atan(Real x) { return SWITCHBACK_EACH(hn::Atan(floats, x[i])); }
HWY_INLINE Real min(Real a, Real b) { return SWITCHBACK_EACH(hn::Min(a[i], b[i])); }
HWY_INLINE Real max(Real a, Real b) { return SWITCHBACK_EACH(hn::Max(a[i], b[i])); }
HWY_INLINE Real select(Condition condition, Real yes, Real no) {
  return SWITCHBACK_EACH(hn::IfThenElse(condition[i], yes[i], no[i]));
}

/// `at` is rounded down.
HWY_INLINE Real item(const TableIndex::Column& column, Real at) {
  const hn::RebindToSigned<Floats> ints;
  return SWITCHBACK_EACH(
      hn::GatherIndex(floats, column.rounded.data(), hn::ConvertTo(ints, at[i])));
}

/// `times` x 2^x, within 3e-7, for a result that is a normal float. It takes half the instructions
/// of Highway's Exp, which also handles overflow.
HWY_INLINE Real exp2(Real x, double times) {
  // Adding this rounds to a whole number and leaves that number in the low bits.
  constexpr double rounder = 1.5 * (1 << 23);
  const Real rounded = x + rounder;
  const Real f = x - (rounded - rounder);
  Real two_to_f = f * (1.32647272e-3 * times) + 9.67151264e-3 * times;
  two_to_f = (two_to_f * f + 5.55073374e-2 * times) * f + 2.40222421e-1 * times;
  two_to_f = (two_to_f * f + 6.93146978e-1 * times) * f + times;
  const hn::RebindToUnsigned<Floats> bits;
  return SWITCHBACK_EACH(hn::BitCast(
      floats,
      hn::Add(hn::BitCast(bits, two_to_f[i]), hn::ShiftLeft<23>(hn::BitCast(bits, rounded[i])))));
}
