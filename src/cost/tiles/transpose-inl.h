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

/// Calls `visit` with the first of each `lane_count` lines among which one has its bit set.
HWY_INLINE void for_each_vector(std::uint64_t lines, auto visit) {
  constexpr std::uint64_t lanes = (std::uint64_t{1} << lane_count) - 1;
  while (lines != 0) {
    const int first = std::countr_zero(lines) & -lane_count;
    visit(first);
    lines &= ~(lanes << first);
  }
}

/// Of the blocks of `from` that hold one of these rows and one of these columns.
template <int stride>
HWY_NOINLINE HWY_FLATTEN void transpose(const float* HWY_RESTRICT from, float* HWY_RESTRICT to,
                                        std::uint64_t rows, std::uint64_t cols) {
  for_each_vector(rows, [&](std::ptrdiff_t row) HWY_ATTR {
    for_each_vector(cols, [&](std::ptrdiff_t col) HWY_ATTR {
      const float* const source = from + row * stride + col;
      float* const turned = to + col * stride + row;
      std::array<Vector, lane_count> block;
#pragma GCC unroll 16
      for (int i = 0; i < lane_count; ++i) block[i] = hn::LoadU(floats, source + i * stride);
      transpose_block(block);
#pragma GCC unroll 16
      for (int i = 0; i < lane_count; ++i) hn::StoreU(block[i], floats, turned + i * stride);
    });
  });
}
