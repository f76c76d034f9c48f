#pragma once

#include <memory>

#include "switchback/analysis/cell_values.h"
#include "switchback/route/planner.h"
#include "switchback/search/space.h"

namespace switchback {

/// The graph for surfaces, corridors and matrices. Where the options name no move set it has 32
/// neighbours, or is SearchSpace::free() if needs_wide_moves().
SearchSpace analysis_space(const Terrain& terrain, const RouteOptions& options);

/// The sum of one or more cost fields, up to a limit. A cell whose centre has none takes the least
/// along its trails; in a sum of several, any cell does if that is lower.
class CostValues final : public CellValues {
 public:
  CostValues(std::vector<std::shared_ptr<const CostField>> fields, GridSize size, double limit,
             std::shared_ptr<const TrailNetwork> trails = nullptr);

  [[nodiscard]] Window extent() const override { return extent_; }
  [[nodiscard]] std::vector<Window> islands() const override;
  void read(Window window, std::span<float> values) const override;

  [[nodiscard]] double limit() const { return limit_; }
  [[nodiscard]] const CostField& field() const { return *fields_.front(); }
  [[nodiscard]] const std::vector<std::shared_ptr<const CostField>>& fields() const {
    return fields_;
  }
  /// With the costs just past the limit too, which place a contour at the limit. They may be too
  /// high.
  [[nodiscard]] CostValues with_fringe() const;

 private:
  void read_trails(const std::vector<const CostPage*>& pages, Window window,
                   std::span<float> values) const;

  std::vector<std::shared_ptr<const CostField>> fields_;
  Window extent_;
  double limit_;
  std::shared_ptr<const TrailNetwork> trails_;
};

/// One place that a surface spreads from: a point's cell, or all the cells of a line or an area.
struct Source {
  std::string name;
  std::vector<Cell> cells;
  bool is_point = true;
  /// Of a point: where it is in its cell, for free directions. By default at the centre.
  std::optional<GridPoint> place{};
  /// Of any other feature: its points, lines or rings. Those that come with `is_area` enclose it.
  std::vector<Outline> outline{};
  /// What it costs to start or end there.
  double cost = 0;
  /// Its place among the features of its file, from 1, if that is known.
  int number = 0;

  [[nodiscard]] GridPoint point() const { return place.value_or(centre_of(cells.at(0))); }
  /// Where a search in `direction` starts.
  [[nodiscard]] std::vector<Terminal> seeds(const SearchSpace& space, Direction direction) const;
};

inline Source source_at(const Stop& stop) {
  return {stop.name, {cell_at(stop.point)}, true, stop.point};
}

std::vector<Terminal> seeds_of(const std::vector<Source>& sources, const SearchSpace& space,
                               Direction direction);

struct SurfaceOptions {
  /// `toward_seeds` gives the cost of travel to the sources.
  Direction direction = Direction::from_seeds;
  double max_cost = infinity;
};

/// The least cost between the sources and each cell. Throws InputError if every source is blocked.
CostValues cost_surface(const SearchSpace& space, const std::vector<Source>& sources,
                        const SurfaceOptions& options = {}, const Control& control = {});

/// For each cell of a surface, the number of the cheapest source, counting from 1.
std::unique_ptr<CellValues> nearest_source(const SearchSpace& space,
                                           const std::vector<Source>& sources,
                                           const CostValues& surface, const Control& control = {});

/// The cost, or time, of the same cheapest ways without their penalties. `sources` are those of
/// each of the fields.
CostValues without_penalties(const SearchSpace& space, const CostValues& costs,
                             const std::vector<std::vector<Source>>& sources,
                             const Control& control = {});

struct Corridor {
  /// Infinity if there is no route; then no cell has a value.
  double best_cost = infinity;
  CostValues costs;
};

/// For each cell, the cost of the best route from start to goal through it. Cells that cost more
/// than the best by over the share `within` are left out, and not searched.
Corridor find_corridor(const SearchSpace& space, Cell start, Cell goal, double within = infinity,
                       const Control& control = {});

/// The same from any of some sources to any of others.
Corridor find_corridor_between(const SearchSpace& space, const std::vector<Source>& start,
                               const std::vector<Source>& goal, double within = infinity,
                               const Control& control = {});

}  // namespace switchback
