#pragma once

#include <vector>

#include "switchback/route/route.h"

namespace switchback {

/// A line to compare others with. Its pieces may come in any order and direction.
class KnownLine {
 public:
  /// The elevation must outlive it. Throws InputError if there is no line.
  KnownLine(const Elevation& elevation, std::vector<Polyline> pieces);

  /// False for a loop, and for pieces that branch or lie apart.
  [[nodiscard]] bool has_two_ends() const { return !whole_.empty(); }
  [[nodiscard]] Deviation deviation_of(const Route& route, double buffer_m) const;

 private:
  [[nodiscard]] double share_within(const Route& route, double metres) const;
  [[nodiscard]] double area_between(const Polyline& there, const Polyline& back) const;

  const Elevation* elevation_;
  std::vector<Polyline> pieces_;
  Polyline whole_;
};

}  // namespace switchback
