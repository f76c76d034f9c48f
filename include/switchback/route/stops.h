#pragma once

#include <string>
#include <vector>

#include "switchback/route/route.h"

namespace switchback {

/// The terrain as these stops have it: a stop on the sea opens the sea, with a note, and a first
/// stop on a board's water puts the traveller afloat.
Terrain terrain_for(const Terrain& terrain, const std::vector<Stop>& stops,
                    std::vector<std::string>& notes);

/// Checks that a stop is on an open cell, or moves it to the nearest within `snap_m` metres, with a
/// note. Otherwise throws StopError. `role` names it in messages: "the start".
void place_stop(Ground& ground, Stop& stop, const std::string& role, double snap_m,
                std::vector<std::string>& notes);

/// "Hut to Summit", or nothing unless both have a name.
std::string name_between(const Stop& start, const Stop& goal);

/// "the start", "via 1", "the goal", followed by the stop's name if it has one.
std::string role_of(const std::vector<Stop>& stops, std::size_t index);

}  // namespace switchback
