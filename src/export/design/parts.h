#pragma once

// What the formats of a design share.

#include "export/route_formats.h"
#include "switchback/export/design_writers.h"

namespace switchback {

std::string name_of(const Design& design);

/// Degrees clockwise from grid north.
double bearing_of(double heading);

/// Positions whose x and y are on the design's plane, in the coordinates of a file.
Path written(const DesignSet& set, Path on_plane, Coordinates coordinates);

PlainFeature centre_line_of(const DesignSet& set, const Design& design, Coordinates coordinates);
/// The formation, the cut slopes and the fill slopes, as valid polygons; none that is empty.
std::vector<PlainFeature> footprint_of(const DesignSet& set, const Design& design,
                                       Coordinates coordinates);
/// Thin polygons. Their first properties are those of a footprint.
std::vector<PlainFeature> walls_of(const DesignSet& set, const Design& design,
                                   Coordinates coordinates);

/// In the units of the current Resources, which end each name.
std::vector<Property> stake_properties(const Design& design, const Station& stake);
/// `number` counts the arcs from 1.
std::vector<Property> curve_properties(const Design& design, const Element& arc, int number);

}  // namespace switchback
