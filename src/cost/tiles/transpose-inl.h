// Transposes squares of floats. Compiled once for each vector target, after vectors-inl.h.

/// Each round of dealing out even and odd lanes moves one bit of the index from column to row.
template <int rounds>
HWY_INLINE void deal(std::array<Vector, lane_count>& block) {
  if constexpr (rounds > 0) {
#if HWY_TARGET != HWY_SCALAR
    std::array<Vector, lane_count> dealt;
#pragma GCC unroll 8
    for (int i = 0; i < lane_count / 2; ++i) {
      dealt[i] = hn::ConcatEven(floats, block[2 * i + 1], block[2 * i]);
      dealt[i + lane_count / 2] = hn::ConcatOdd(floats, block[2 * i + 1], block[2 * i]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < lane_count; ++i) block[i] = dealt[i];
#endif
    deal<rounds - 1>(block);
  }
}

HWY_INLINE void transpose_block(std::array<Vector, lane_count>& block) {
#if HWY_TARGET == HWY_AVX2
  // Dealing takes two shuffles here, one of them across the halves. These take one each.
#pragma GCC unroll 2
  for (int round = 0; round < 2; ++round) {
    const std::array<Vector, lane_count> before = block;
#pragma GCC unroll 4
    for (const int i : {0, 1, 4, 5}) {
      block[i + i % 4] = hn::InterleaveLower(floats, before[i], before[i + 2]);
      block[i + i % 4 + 1] = hn::InterleaveUpper(floats, before[i], before[i + 2]);
    }
  }
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    const Vector lower = hn::ConcatLowerLower(floats, block[i + 4], block[i]);
    block[i + 4] = hn::ConcatUpperUpper(floats, block[i + 4], block[i]);
    block[i] = lower;
  }
#else
  deal<std::countr_zero(unsigned{lane_count})>(block);
#endif
}

/// `side` is whole vectors.
template <int stride>
HWY_NOINLINE void transpose(const float* HWY_RESTRICT from, float* HWY_RESTRICT to,
                            int side = tile_side) {
  for (int row = 0; row < side; row += lane_count) {
    for (int col = 0; col < side; col += lane_count) {
      std::array<Vector, lane_count> block;
#pragma GCC unroll 16
      for (int i = 0; i < lane_count; ++i)
        block[i] = hn::LoadU(floats, from + (row + i) * stride + col);
      transpose_block(block);
#pragma GCC unroll 16
      for (int i = 0; i < lane_count; ++i)
        hn::StoreU(block[i], floats, to + (col + i) * stride + row);
    }
  }
}
