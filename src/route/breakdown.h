#pragma once

#include <map>

#include "switchback/route/route.h"

namespace switchback {

/// Sums the pieces of a route by the classes that they cross.
class Breakdown {
 public:
  explicit Breakdown(const Terrain& terrain)
      : terrain_(&terrain), samples_(terrain.class_samples()) {}

  struct Paid {
    double cost = 0;
    double penalty = 0;
  };

  /// A piece's cost is shared by the paces of its classes.
  void add_ground(const Piece& piece, const Stride& stride, Paid paid, const CostModel& model);
  /// `kind` may be null.
  void add_trail(const TravelClass* kind, double metres, Paid paid);
  [[nodiscard]] std::vector<ClassShare> shares() const;

 private:
  void add(const std::string& label, double metres, Paid paid);

  const Terrain* terrain_;
  int samples_;
  bool has_classes_ = samples_ > 0;
  std::map<std::string, ClassShare> sums_;
};

}  // namespace switchback
