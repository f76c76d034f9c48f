#pragma once

#include "switchback/study/study.h"
#include "switchback/text/recipe.h"

namespace switchback::view {

/// A route or a design, or why there is none.
struct Line {
  Plan plan;
  /// The plan is then its centre line.
  std::shared_ptr<const DesignResult> designed{};

  Recipe recipe{};
  /// The walls_mark() that it was planned with.
  std::size_t walls = 0;
  bool is_from_file = false;

  [[nodiscard]] const Design* design() const {
    return designed && !designed->designs.empty() ? &designed->designs.front() : nullptr;
  }
};

struct KeptLine {
  std::shared_ptr<const Line> line;
  std::string name;
  /// From 1. It gives the colour, which stays when others go.
  std::size_t number = 0;
};

/// All that the user has made: one step of the history.
struct Draft {
  /// Without the walls.
  Study study;
  std::vector<Stop> stops{};
  CellSet walls{};
  /// As for ViewerSettings.
  Options design{};
  std::vector<KeptLine> kept{};

  void keep(std::shared_ptr<const Line> line, std::string name);
  [[nodiscard]] Study walled() const;
  /// Tells one set of walls from another. 0 with none.
  [[nodiscard]] std::size_t walls_mark() const;
};

/// The line through the stops. `walled` is the draft's.
Line plan_line(const Draft& draft, const Study& walled, const Control& control);

}  // namespace switchback::view
