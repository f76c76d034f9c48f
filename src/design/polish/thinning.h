#pragma once

#include "design/polish/piece.h"

namespace switchback {

/// Merges each bend with the next, or takes its turn away, where that costs less than `share` of
/// the curve that it saves.
void thin_out(const PiecePricer& pricer, std::vector<Joint>& joints, double share);

}  // namespace switchback
