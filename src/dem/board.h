#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "switchback/dem/dem.h"
#include "switchback/route/route.h"

namespace switchback {

/// A Moving AI map, as level ground with walls. `path` names it in errors.
Dem parse_board(std::string_view text, const std::string& path);

/// The start and goal of each line of a Moving AI scenario.
std::vector<Journey> parse_scenario(std::string_view text, GridSize board, const std::string& path);

}  // namespace switchback
