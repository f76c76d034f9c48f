#pragma once

#include "design/rules.h"
#include "switchback/design/alignment.h"

namespace switchback {

/// Cuts landings or reversals into each run of the profile that is too long without one, and makes
/// up their height in between. Returns the stations of their middles.
std::vector<double> cut_in(const Breaks& breaks, Profile& profile);

}  // namespace switchback
