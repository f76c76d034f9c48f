#pragma once

#include "route/free/refine.h"

namespace switchback {

/// A stand-in for a traveller with a grade limit. It may go straight up or down ground several
/// times too steep, for what the switchbacks would cost. Its best route shows where a graded trail
/// should run, however few grid moves are legal there. Its costs are in metres of level travel.
/// Unset if the limits leave no room for switchbacks.
std::optional<Traveller> zigzagging_stand_in(const Traveller& traveller);

/// Pegs a legal line for the real traveller along the stand-in's route. Empty if that fails.
PricedLine peg_along(const Terrain& terrain, const Traveller& traveller, const Polyline& rough,
                     const Control& control);

}  // namespace switchback
