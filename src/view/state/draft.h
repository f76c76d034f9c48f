#pragma once

#include "switchback/study/study.h"
#include "switchback/text/recipe.h"

namespace switchback::view {

/// A route or a design, or why there is none.
struct Line {
  Plan plan;
  /// The plan is then its centre line.
  std::shared_ptr<const DesignResult> designed{};
  /// Unknown for a line from another program.
  Recipe recipe{};
  bool had_walls = false;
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
};

/// The line through the stops. `walled` is the draft's.
Line plan_line(const Draft& draft, const Study& walled, const Control& control);

}  // namespace switchback::view
