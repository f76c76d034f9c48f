#pragma once

#include "map/labels.h"

namespace switchback {

/// Draws what lies on a map's backdrop, in its frame's pixels: lines, marks and labels.
void draw_linework(Canvas& canvas, const Frame& frame, const Backdrop& backdrop,
                   const MapContent& content, std::optional<double> north);
/// Adds what explains it.
void explain_linework(const Frame& frame, const MapContent& content, std::vector<RampKey>& ramps,
                      std::vector<Key>& keys);

}  // namespace switchback
