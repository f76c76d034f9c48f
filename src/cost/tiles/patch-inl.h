// How Reals lie over a tile: one vector wide and a band high. Compiled once for each vector target.

static_assert(chains == Rows::band);
constexpr int real_cells = chains * lane_count;
constexpr int reals_per_band = tile_side / lane_count;

/// Whether the Reals that start at a column hold any of the patch.
HWY_INLINE bool reaches(const Patch& patch, int col) {
  return (patch.cols >> col & ((1U << lane_count) - 1)) != 0;
}

/// Calls `visit` with the first cell of each Real that holds some of the patch.
HWY_INLINE void for_each_real(const Patch& patch, auto visit) {
  for (int row = patch.rows.first; row < patch.rows.end; row += Rows::band) {
    for (int col = 0; col < tile_side; col += lane_count) {
      if (reaches(patch, col)) visit(Cell{col, row});
    }
  }
}

/// The Real's vectors lie `stride` floats apart.
template <int stride = lane_count>
HWY_INLINE Real load(const float* first) {
  return SWITCHBACK_EACH(hn::LoadU(floats, first + i * stride));
}

template <int stride = lane_count>
HWY_INLINE void store(Real x, float* first) {
#pragma GCC unroll 4
  for (int i = 0; i < chains; ++i) hn::StoreU(x[i], floats, first + i * stride);
}

/// One of a TileGround's planes, as seen from the cells of a Real.
class Around {
 public:
  HWY_INLINE Around(const std::array<float, Padded::cells>& plane, Cell first)
      : first_(plane.data() + Padded::origin + Padded::offset_of(first)) {}

  HWY_INLINE Real operator[](int offset) const { return load<Padded::stride>(first_ + offset); }

  /// The sum over a piece's cells, with a weight for each.
  [[nodiscard]] HWY_INLINE Real along(const KernelMove::Part& part,
                                      const KernelMove::ByCell& weights) const {
    Real sum = (*this)[part.cells[0]] * weights[0];
    if (part.cell_count > 1) sum = sum + (*this)[part.cells[1]] * weights[1];
    if (part.cell_count > 2) sum = sum + (*this)[part.cells[2]] * weights[2];
    return sum;
  }

 private:
  const float* first_;
};

/// A move's length from each cell, over that from the tile's centre.
class Stretch {
 public:
  HWY_INLINE explicit Stretch(const KernelMove& move)
      : by_col_(move.stretch_by_col),
        by_row_(move.stretch_by_row),
        first_(SWITCHBACK_EACH(hn::MulAdd(hn::Iota(floats, -to_centre), all(move.stretch_by_col),
                                          all((i - to_centre) * move.stretch_by_row + 1)))) {}

  HWY_INLINE Real operator[](Cell first) const {
    return first_ +
           (by_col_ * static_cast<float>(first.col) + by_row_ * static_cast<float>(first.row));
  }

 private:
  static constexpr float to_centre = (tile_side - 1) / 2.0F;
  float by_col_, by_row_;
  Real first_;
};

/// On a plane.
struct NoStretch {
  HWY_INLINE Real operator[](Cell /*first*/) const { return 1.0; }
};

/// As for_each_real(), and passes the move's stretch too.
HWY_INLINE void for_each_real(const Patch& patch, const KernelMove& move, auto visit) {
  const auto visit_all = [&](const auto& stretch) HWY_ATTR {
    for_each_real(patch, [&](Cell first) HWY_ATTR { visit(first, stretch[first]); });
  };
  move.stretch_by_col == 0 && move.stretch_by_row == 0 ? visit_all(NoStretch{})
                                                       : visit_all(Stretch(move));
}

HWY_INLINE Condition is_within(Real grade, GradeRange range) {
  return both(range.lowest <= grade, grade <= range.highest);
}

/// The largest size among some grades. As bits, floats keep their order and NaN is the largest.
class Steepest {
 public:
  HWY_INLINE Steepest() : bits_(hn::Zero(Ints())) {}

  HWY_INLINE Real note(Real grade) {
    const auto sizes = SWITCHBACK_EACH(hn::BitCast(Ints(), hn::Abs(grade[i])));
    bits_ = hn::Max(bits_, hn::Max(hn::Max(sizes[0], sizes[1]), hn::Max(sizes[2], sizes[3])));
    return grade;
  }
  /// Uphill and downhill.
  [[nodiscard]] HWY_INLINE bool is_within(GradeRange range) const {
    return hn::AllTrue(
        floats, hn::Le(hn::BitCast(floats, bits_), all(std::min(-range.lowest, range.highest))));
  }

 private:
  using Ints = hn::RebindToSigned<Floats>;
  hn::Vec<Ints> bits_;
};
