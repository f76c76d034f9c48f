// The vector types of one target. Compiled once for each, inside that target's namespace.

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
using Lanes = hn::Mask<Floats>;
constexpr Floats floats;
constexpr int lane_count = static_cast<int>(hn::MaxLanes(floats));

HWY_INLINE Vector all(double value) { return hn::Set(floats, static_cast<float>(value)); }
