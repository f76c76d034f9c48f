#pragma once

#include <string>
#include <vector>

#include "switchback/route/route.h"

namespace switchback {

/// The terrain as these stops have it: a stop on the sea opens the sea, with a note, and a first
/// stop on a board's water puts the traveller afloat.
Terrain terrain_for(const Terrain& terrain, const std::vector<Stop>& stops,
                    std::vector<std::string>& notes);

/// Checks that a stop is on an open cell or by a trail, or moves it to the nearest of those within
/// `snap_m` metres, with a note. Otherwise throws StopError. `role` names it in messages: "the
/// start".
void place_stop(Ground& ground, Stop& stop, const std::string& role, double snap_m,
                std::vector<std::string>& notes);

/// Both of the above, for all the stops; one that can snap off the sea does not open it. Returns
/// the terrain as they have it. `roles` defaults to role_of() each.
Terrain place_stops(const Terrain& terrain, std::vector<Stop>& stops, double snap_m,
                    std::vector<std::string>& notes, const std::vector<std::string>& roles = {});

/// The note for a result that ground below 0 m has shaped.
extern const char* const below_sea_note;

/// "Hut to Summit", or nothing unless both have a name.
std::string name_between(const Stop& start, const Stop& goal);

/// "the start", "via 1", "the goal", followed by the stop's name if it has one.
std::string role_of(const std::vector<Stop>& stops, std::size_t index);

}  // namespace switchback
