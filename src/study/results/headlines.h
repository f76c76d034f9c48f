#pragma once

#include <string>

#include "switchback/analysis/network.h"

namespace switchback {

/// "tobler, 32 neighbours".
std::string describe(const SearchSpace& space);
/// The note for a network that has several.
std::string describe_groups(const Network& network);

}  // namespace switchback
