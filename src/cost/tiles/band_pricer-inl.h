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
    apply_model<false>(model, grades(), paces_.data());
    if (ground_.any_added[2]) find_slowings();
    ground_.has_added_parts() ? add_up<true>(plane) : add_up<false>(plane);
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

  HWY_INLINE void find_slowings() {
    const std::size_t size = grades().size();
    if (const PowerBalance power = ground_.cycling; ground_.cycling_speed > 0) {
      for (std::size_t i = 0; i < size; i += real_cells)
        store(hyperbola_at(load(&grades_[i]), power), &slowings_[i]);
      for (std::size_t i = 0; i < size; i += real_cells)
        store(slowing_at(load(&slowings_[i]), power), &slowings_[i]);
      return;
    }
    for (std::size_t i = 0; const Cell first : firsts()) {
      for (const KernelMove::Part& part : move_.parts) {
        Real slowing = load(&grades_[i]);
        find_slowing(slowing, part, ground_, first);
        store(slowing, &slowings_[i]);
        i += real_cells;
      }
    }
  }

  template <bool adds>
  HWY_INLINE void add_up(float* plane) {
    const bool any_friction = ground_.any_friction;
    const std::array any_added = ground_.any_added;
    const std::span parts(move_.parts);
    const float* stretches = stretches_.data();
    for (std::size_t i = 0; const Cell first : firsts()) {
      const Around friction(ground_.friction, first);
      const Around level(ground_.added[0], first);
      const Around cycled(ground_.added[2], first);
      Real cost = 0.0;
      Real added = 0.0;
      for (const KernelMove::Part& part : parts) {
        cost =
            cost + load(&paces_[i]) * (any_friction ? friction.along(part, part.runs) : part.run);
        if (adds && any_added[0]) added = added + level.along(part, part.runs);
        if (adds && any_added[2])
          added = added + load(&slowings_[i]) * cycled.along(part, part.runs);
        i += real_cells;
      }
      if (adds) cost = cost + added * move_.added_per_run;
      store<tile_side>(cost * load(stretches), plane + index_in_tile(first));
      stretches += real_cells;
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

  static constexpr std::size_t band_cells = std::size_t{reals_per_band} * real_cells;
  /// For each Real of the band in turn, a Real for each piece of the move.
  using ByPiece = std::array<float, band_cells * 2 * MoveSet::max_reach>;

  alignas(64) std::array<float, band_cells> stretches_;
  alignas(64) ByPiece grades_;
  alignas(64) ByPiece paces_;
  alignas(64) ByPiece slowings_;
  const TileGround& ground_;
  const KernelMove& move_;
  std::array<Cell, reals_per_band> firsts_;
  std::size_t count_ = 0;
};
