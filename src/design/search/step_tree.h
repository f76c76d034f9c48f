#pragma once

#include <deque>

#include "design/rules.h"
#include "switchback/base/memory.h"
#include "switchback/design/plane.h"

namespace switchback {

/// The end of a step.
struct StepEnd {
  static constexpr int none = -1;

  PlanePoint at;
  float heading = 0;
  float height_m = 0;
  float cost = 0;
  float rest = 0;  ///< The guide's estimate.
  float station_m = 0;
  float along_m = 0;
  float grade = 0;
  float tightness = 0;
  float rate = 0;  ///< The cost of a metre here.
  int leg = 0;
  int parent = none;
  /// An earlier ancestor, placed so that a few jumps reach any.
  int jump = none;
  int steps = 0;
  int bin = none;
  bool is_taken = false;
};

/// The tree of lines that a search has drawn.
class StepTree {
 public:
  [[nodiscard]] StepEnd& operator[](int index) { return labels_[index]; }
  [[nodiscard]] const StepEnd& operator[](int index) const { return labels_[index]; }
  [[nodiscard]] int size() const { return static_cast<int>(labels_.size()); }
  [[nodiscard]] bool empty() const { return labels_.empty(); }

  int add(const StepEnd& label);
  /// Frees one that has no children.
  void drop(int index) { spare_.push_back(index); }
  /// Readies one to have children.
  void take(int index);

  /// True if the last step crosses an earlier one, or leaves no room for the slopes between them.
  [[nodiscard]] bool meets_itself(const StepEnd& label, const Rules& rules) const;

 private:
  std::deque<StepEnd> labels_;
  std::vector<int> spare_;
  MemoryCharge charge_;
};

}  // namespace switchback
