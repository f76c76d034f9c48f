#pragma once

#include "design/polish/polish.h"

namespace switchback {

/// A brief as the search takes it.
struct Task {
  Plane plane;
  Rules rules;
  std::vector<Places> stops{};
  /// Empty, or the line to follow.
  std::vector<PlanePoint> track{};
  double track_offset_m = 0;

  [[nodiscard]] Task reversed() const;
};

/// One search, from the first stop or back from the last, and its polish.
struct Attempt {
  Sketch sketch;
  /// If the sketch arrived.
  std::optional<Polished> line{};

  [[nodiscard]] double cost() const {
    return line && line->breaches.empty() ? line->cost : infinity;
  }
};

Sketch sketch_for(const Terrain& terrain, const Task& task, int effort, const Control& control);

/// Searches from both ends at once, and again with more effort until a line keeps every limit.
/// Returns the best of them, or else the one that came nearest.
Attempt best_attempt(const Terrain& terrain, const Task& task, const Control& control);

}  // namespace switchback
