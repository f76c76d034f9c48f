// The price of any straight move. Compiled once for each vector target.

/// Prices a band in stages, each a short loop over all of its pieces. In one long loop the
/// processor would mostly wait for one operation to feed the next.
class BandPricer {
 public:
  // NOLINTNEXTLINE(*-member-init): each stage fills what the next one reads.
  HWY_INLINE BandPricer(const TileGround& ground, const KernelMove& move, const Patch& band)
      : ground_(ground), move_(move) {
    for_each_real(band, [&](Cell first) { firsts_[count_++] = first; });
  }

  HWY_INLINE void price(const CostModel& model, GradeRange allowed, float* plane) {
    const Steepest steepest = find_grades();
    apply_model<false>(model, grades(), factors_.data());

    ground_.any_added[0] ? add_up<true>(plane) : add_up<false>(plane);
    if (ground_.any_added[2]) add_cycling(plane);
    if (!steepest.is_within(allowed)) keep_within(allowed, plane);
  }

 private:
  [[nodiscard]] std::span<const Cell> firsts() const { return {firsts_.data(), count_}; }
  [[nodiscard]] std::span<const float> grades() const {
    return {grades_.data(), count_ * move_.parts.size() * real_cells};
  }

  HWY_INLINE Steepest find_grades() {
    const Stretch stretch(move_);
    const std::span cuts(move_.parts.data(), move_.parts.size() - 1);
    const int end = move_.parts.back().low;
    const float last_per_rise = move_.parts.back().grade_per_rise;
    Steepest steepest;
    float* grades = grades_.data();
    float* stretches = stretches_.data();
    for (const Cell first : firsts()) {
      const Around heights(ground_.heights, first);
      store(stretch[first], stretches);
      const Real shrink = 2.0 - stretch[first];
      // Heights are taken relative to the start: a float at 4000 m is too coarse for a grade.
      const Real start = heights[0];
      Real risen = 0.0;
      for (const KernelMove::Part& part : cuts) {
        const Real low = heights[part.low];
        const Real at_cut = (heights[part.high] - low) * part.weight + (low - start);
        store(steepest.note((at_cut - risen) * (shrink * part.grade_per_rise)), grades);
        risen = at_cut;
        grades += real_cells;
      }
      store(steepest.note((heights[end] - start - risen) * (shrink * last_per_rise)), grades);
      grades += real_cells;
      stretches += real_cells;
    }
    return steepest;
  }

  template <bool has_level>
  HWY_INLINE void add_up(float* plane) {
    const bool any_friction = ground_.any_friction;
    const std::span parts(move_.parts);
    const std::span crossed(move_.crossed.data(), has_level ? move_.crossed.size() : 0);
    const float per_run = move_.added_per_run;
    const float* stretches = stretches_.data();
    for (const float* paces = factors_.data(); const Cell first : firsts()) {
      const Around friction(ground_.friction, first);
      const Around level(ground_.added[0], first);
      Real cost = 0.0;
      for (const KernelMove::Part& part : parts) {
        cost = cost + load(paces) * (any_friction ? friction.along(part, part.runs) : part.run);
        paces += real_cells;
      }
      for (const auto [offset, run] : crossed) cost = cost + level[offset] * (run * per_run);
      store<tile_side>(cost * load(stretches), plane + index_in_tile(first));
      stretches += real_cells;
    }
  }

  /// A Real of pieces on which someone cycles.
  struct Ride {
    const KernelMove::Part* part;
    const float* grades;
    std::size_t real;  ///< Its place in `firsts_`.
  };

  /// Leaves the time of each on the level in `seconds_`. It takes no branch on what it finds.
  HWY_INLINE std::span<const Ride> find_rides() {
    const std::span parts(move_.parts);
    const float* grades = grades_.data();
    std::size_t found = 0;
    for (std::size_t real = 0; real < count_; ++real) {
      const Around cycled(ground_.added[2], firsts_[real]);
      for (const KernelMove::Part& part : parts) {
        const Real seconds = cycled.along(part, part.runs);
        store(seconds, &seconds_[found * real_cells]);
        rides_[found] = {&part, grades, real};
        found += is_any_above_zero(seconds) ? 1 : 0;
        grades += real_cells;
      }
    }
    return {rides_.data(), found};
  }

  HWY_INLINE void add_cycling(float* plane) {
    const std::span<const Ride> rides = find_rides();
    const auto add = [&](std::size_t i, Real slowing) HWY_ATTR {
      float* const costs = plane + index_in_tile(firsts_[rides[i].real]);
      const Real seconds =
          load(&seconds_[i * real_cells]) * load(&stretches_[rides[i].real * real_cells]);
      store<tile_side>(seconds * slowing + load<tile_side>(costs), costs);
    };
    const float per_run = move_.added_per_run;
    if (const PowerBalance power = ground_.cycling; ground_.cycling_speed > 0) {
      for (std::size_t i = 0; i < rides.size(); ++i)
        store(hyperbola_at(load(rides[i].grades), power), &factors_[i * real_cells]);
      for (std::size_t i = 0; i < rides.size(); ++i)
        add(i, slowing_at(load(&factors_[i * real_cells]), power, per_run));
      return;
    }
    for (std::size_t i = 0; i < rides.size(); ++i) {
      Real slowing = load(rides[i].grades);
      find_slowing(slowing, *rides[i].part, ground_, firsts_[rides[i].real]);
      add(i, slowing * per_run);
    }
  }

  HWY_INLINE void keep_within(GradeRange allowed, float* plane) {
    for (const float* grades = grades_.data(); const Cell first : firsts()) {
      Real cost = load<tile_side>(plane + index_in_tile(first));
      for (std::size_t part = 0; part < move_.parts.size(); ++part, grades += real_cells)
        cost = select(is_within(load(grades), allowed), cost, infinity);
      store<tile_side>(cost, plane + index_in_tile(first));
    }
  }

  static constexpr std::size_t most_pieces = std::size_t{reals_per_band} * 2 * MoveSet::max_reach;
  using ByPiece = std::array<float, most_pieces * real_cells>;

  alignas(64) std::array<float, std::size_t{reals_per_band} * real_cells> stretches_;
  /// For each Real of the band in turn, a Real for each piece of the move.
  alignas(64) ByPiece grades_;
  /// The pace at each of those grades, and later each ride's hyperbola.
  alignas(64) ByPiece factors_;
  alignas(64) ByPiece seconds_;
  std::array<Ride, most_pieces> rides_;
  const TileGround& ground_;
  const KernelMove& move_;
  std::array<Cell, reals_per_band> firsts_;
  std::size_t count_ = 0;
};
