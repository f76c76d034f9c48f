#pragma once

// What a Study's methods return. `notes` are what the user should know about this result, beside
// the study's own notes and each route's.

#include <optional>
#include <string>
#include <vector>

#include "switchback/analysis/coverage.h"
#include "switchback/analysis/matrix.h"
#include "switchback/analysis/network.h"
#include "switchback/analysis/surface.h"
#include "switchback/analysis/uncertainty.h"
#include "switchback/design/design.h"
#include "switchback/gis/survey_system.h"
#include "switchback/render/height_grid.h"

namespace switchback {

struct RouteResult {
  /// One; or the alternatives, the best first; or one for each pair or track.
  std::vector<Plan> plans;
  std::vector<std::string> notes{};
  /// With `dem_error`. The one plan is then that of the heights as they are.
  std::optional<Uncertainty> uncertainty{};
  /// With `against`.
  std::vector<Polyline> known_lines{};
};

struct SurfaceResult {
  SearchSpace space;
  /// Where they ended up.
  std::vector<Source> sources;
  CostValues costs;
  /// The costs of the isochrones that were asked for.
  std::vector<double> levels{};
  std::vector<std::string> notes{};
  /// Where a time has penalties: the times of the same ways. Isochrones are of these.
  std::optional<CostValues> times{};
  bool is_per_source = false;
  /// From `population` and `zones`.
  Census census{};
};

struct CorridorResult {
  SearchSpace space;
  Corridor corridor;
  /// The best route, or why there is none.
  Plan best;
  std::vector<std::string> notes{};
  /// As for a surface.
  std::optional<CostValues> times{};
  /// The share that `within_pct` gave.
  double within = infinity;
};

struct MatrixResult {
  SearchSpace space;
  CostMatrix matrix;
  std::vector<std::string> notes{};
  /// With `part`: it has some of the rows, and else some of the columns.
  bool shares_rows = true;
};

struct NetworkResult {
  SearchSpace space;
  NetworkOptions options;
  Network network;
  std::vector<std::string> notes{};
  /// If NetworkParts::routes asked for them.
  std::vector<Plan> routes{};
  /// The sites are those of `grid`.
  bool is_lattice = false;
};

struct DesignResult : Designs {
  /// Of the designs' plane.
  SurveySystem system;
};

struct DemInfo {
  HeightRange heights;
  /// True if `heights` come from patches of a large DEM.
  bool is_sampled = false;
  /// Two cells with a route between them, unless no open ground was found.
  std::optional<std::pair<Cell, Cell>> suggested_stops{};
};

}  // namespace switchback
