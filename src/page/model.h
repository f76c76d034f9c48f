#pragma once

// What a page's script shows; web/model.d.ts gives its types. Places are metres east and north of
// the middle of the frame.

#include <nlohmann/json.hpp>

#include "map/scene.h"

namespace switchback {

/// The heights, as a mesh over the frame.
nlohmann::json describe_ground(const Frame& frame, const Backdrop& backdrop,
                               const Terrain& terrain);

/// Routes, marks, labels and the legend. Lines have about `most_points` in all.
nlohmann::json describe_result(const Frame& frame, const Backdrop& backdrop,
                               const MapContent& content, std::size_t most_points);

}  // namespace switchback
