// Paces for many grades at once. Compiled once for each vector target.

/// Writes the pace at each grade or, with `scales`, multiplies what is there by it. No other
/// routine is compiled for each model.
template <class Chosen, bool scales>
HWY_NOINLINE HWY_FLATTEN void apply_formula(const ModelParameters& parameters,
                                            std::span<const float> grades,
                                            float* HWY_RESTRICT paces) {
  for (std::size_t first = 0; first < grades.size(); first += real_cells) {
    const Real pace = Chosen::pace(load(&grades[first]), parameters);
    store(scales ? pace * load(paces + first) : pace, paces + first);
  }
}

template <bool scales>
HWY_INLINE void apply_model(const CostModel& model, std::span<const float> grades, float* paces) {
  static constexpr auto routines =
      std::apply([]<class... Each>(Each...) { return std::array{&apply_formula<Each, scales>...}; },
                 Formulas{});
  routines[model.formula()](model.parameters(), grades, paces);
}

/// Sets infinity where a grade is not allowed.
HWY_INLINE void forbid_steep(std::span<const float> grades, GradeRange allowed, float* costs) {
  for (std::size_t i = 0; i < grades.size(); i += real_cells)
    store(select(is_within(load(&grades[i]), allowed), load(costs + i), infinity), costs + i);
}

// Bicycle::slowing() for one speed, in two steps. In units of the root of `air` it is the same
// curve at any speed. A hyperbola takes out its bend, and a minimax fit to the rest is within 1e-6.

HWY_INLINE Real hyperbola_at(Real grade, PowerBalance power) {
  const Real from_bend =
      min(grade, Bicycle::grades.highest) * power.per_grade + (power.on_level - 0.9459114F);
  const Real v = max(from_bend, -4.5);
  return sqrt(v * v + 2.6683539) + v;
}

HWY_INLINE Real slowing_at(Real hyperbola, PowerBalance power, float scale = 1) {
  const Real curve = polynomial(hyperbola, 0.102671177, 3.53589597, 10.8637841, 6.75441296, 1.0) /
                     polynomial(hyperbola, 0.529339907, 4.32194286, 4.86282357, 1.0);
  return max(curve * (scale * power.root_of_air / 2), scale / 2);
}

/// Replaces a piece's grade with its slowing, whatever speeds its cyclists have.
HWY_NOINLINE HWY_FLATTEN void find_slowing(Real& grade, const KernelMove::Part& part,
                                           const TileGround& ground, Cell first) {
  const Real seconds = Around(ground.added[2], first).along(part, part.shares);
  if (!is_any_above_zero(seconds)) {
    grade = 1.0;
  } else if (ground.cycling_speed > 0) {
    grade = slowing_at(hyperbola_at(grade, ground.cycling), ground.cycling);
  } else {
    grade =
        Bicycle::slowing(grade, Around(ground.added[1], first).along(part, part.shares), seconds);
  }
}
