#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "switchback/analysis/surface.h"

namespace switchback {

/// Who lives where. Each function is null if that is not known, gives a window row by row, and is
/// safe to call from several threads.
struct Census {
  std::function<std::vector<double>(Window)> people{};
  /// With those beyond the terrain. NaN if they were not counted.
  double all_people = std::numeric_limits<double>::quiet_NaN();
  /// Any number that tells zones apart, or NaN for a cell in none.
  std::function<std::vector<float>(Window)> zones{};
  std::function<std::string(float)> zone_name{};
};

enum class Access : std::uint8_t {
  in_band,
  beyond_bands,
  /// Open ground that has no route, or is past the surface's limit.
  unreached,
  blocked,
  /// Off the terrain, or in a hole of it. It has no area.
  outside,
};

struct CoverageRow {
  std::string zone;
  Access access = Access::in_band;
  /// The cheapest, counting from 1; 0 for none.
  int source = 0;
  std::string source_name{};
  /// Where there is a source: the costs are over the first, or 0, and up to the second.
  double cost_from = 0;
  double cost_to = infinity;
  double people = 0;
  double area_m2 = 0;
};

/// Each cell and each person is in one row.
struct CoverageTable {
  /// By zone, access, source and cost.
  std::vector<CoverageRow> rows;
  bool has_zones = false;
  bool has_people = false;
};

/// `levels` rise, and end the bands; with none there is one band. `nearest` is the
/// nearest_source() among `sources`.
CoverageTable tally_coverage(const Terrain& terrain, const CellValues& costs,
                             const std::vector<double>& levels, const CellValues& nearest,
                             const std::vector<Source>& sources, const Census& census,
                             const Control& control = {});

}  // namespace switchback
