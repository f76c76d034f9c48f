#pragma once

#include "base/latest_job.h"
#include "switchback/analysis/surface.h"
#include "switchback/places/places.h"
#include "switchback/view/viewer.h"

namespace switchback::view {

/// The stops, walls and options that the user edits, and the route that follows from them.
class Editor {
 public:
  explicit Editor(const ViewerSettings& settings);

  [[nodiscard]] const std::vector<Stop>& stops() const { return stops_; }
  /// The first is the start, the second the goal, and later ones are vias where they fit best.
  void add_stop(GridPoint point);
  void move_stop(std::size_t index, GridPoint point);
  void remove_stop(std::size_t index);
  void clear_stops();
  void reverse_stops();

  /// Sets or clears the walls within `radius` cells of a stroke.
  void paint(GridPoint from, GridPoint to, double radius, bool erase);
  void clear_walls();
  [[nodiscard]] const CellSet& walls() const { return walls_; }

  [[nodiscard]] const RouteOptions& options() const { return study_.options(); }
  void set_options(const RouteOptions& options);
  void set_rules(const TerrainRules& rules);
  [[nodiscard]] const std::vector<double>& isochrones() const { return isochrones_; }
  void set_isochrones(std::vector<double> levels);

  /// With the rules and the walls.
  [[nodiscard]] const Terrain& terrain() const { return study_.terrain(); }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const std::shared_ptr<const CostValues>& isochrone_costs() const {
    return isochrone_costs_;
  }
  [[nodiscard]] bool is_busy() const { return planning_.busy() || spreading_.busy(); }
  /// Goes up with every edit.
  [[nodiscard]] int revision() const { return revision_; }

  struct News {
    bool plan = false;
    bool look = false;
    Window walls;
  };
  /// What changed since the last call.
  News poll();

  [[nodiscard]] bool has_unsaved_work() const;
  /// Where the walls go when the route goes to `path`.
  [[nodiscard]] static std::string walls_path(const std::string& path);
  /// Where this editor last saved walls, if it has.
  [[nodiscard]] const std::string& saved_walls_path() const { return saved_walls_path_; }
  /// Writes the route and any walls, or neither. Returns what to tell the user. Throws Error.
  std::string save(const std::string& path);

 private:
  [[nodiscard]] GridPoint as_typed(GridPoint point) const;
  void rebuild_terrain();
  void replan(bool start_or_ground_changed);

  const ViewerSettings* settings_;
  PlaceReader places_;
  Terrain unwalled_;
  Study study_;
  std::vector<Stop> stops_;
  CellSet walls_;
  std::vector<double> isochrones_;
  Plan plan_;
  std::shared_ptr<const CostValues> isochrone_costs_;
  News news_;
  int revision_ = 0;
  int saved_revision_ = 0;
  std::string saved_walls_path_;
  LatestJob<Plan> planning_;
  LatestJob<std::shared_ptr<const CostValues>> spreading_;
};

}  // namespace switchback::view
