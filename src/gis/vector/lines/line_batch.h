#pragma once

#include <functional>

#include "gis/vector/lines/patched_placement.h"

class OGRGeometry;

namespace switchback {

/// Lines of a file, which go onto the grid many at a time. Use one per thread.
class LineBatch {
 public:
  using Tags = std::vector<std::string>;
  using Visit = std::function<void(Polyline&& line, const Tags& tags)>;

  explicit LineBatch(const Placement& placement) : placement_(placement) {}

  /// Takes the lines of a geometry, and returns how many other shapes it has.
  std::size_t add(const OGRGeometry& geometry, const Tags& tags);
  /// A line is cut at any place that the DEM's system cannot express.
  void place();
  /// Hands over the lines that were placed.
  void deliver(const Visit& visit);

 private:
  struct Added {
    std::size_t end = 0;  ///< Of its coordinates.
    std::size_t tags = 0;
  };

  PatchedPlacement placement_;
  std::vector<double> x_, y_;
  std::vector<Added> added_;
  std::vector<Tags> tags_;  ///< Lines that follow each other and have the same share them.
  /// With the numbers of their tags.
  std::vector<std::pair<Polyline, std::size_t>> placed_;
};

}  // namespace switchback
