#pragma once

#include <deque>

#include "base/latest_job.h"
#include "view/state/draft.h"

namespace switchback::view {

/// The draft that the user edits, its history, and the line that follows from it.
class Editor {
 public:
  Editor(Draft draft, std::vector<double> isochrones);

  [[nodiscard]] const Draft& draft() const { return now_.draft; }
  [[nodiscard]] const std::vector<Stop>& stops() const { return draft().stops; }
  /// With the walls.
  [[nodiscard]] const Terrain& terrain() const { return walled_.terrain(); }
  [[nodiscard]] const RouteOptions& options() const { return walled_.options(); }

  /// The first is the start, the second the goal, and later ones are vias where they fit best.
  void add_stop(GridPoint point);
  void move_stop(std::size_t index, GridPoint point);
  void remove_stop(std::size_t index);
  void clear_stops();
  void reverse_stops();
  /// A typed point. Throws InputError.
  [[nodiscard]] GridPoint point(std::string_view text) const;

  /// Sets or clears the walls within `radius` cells of a stroke.
  void paint(GridPoint from, GridPoint to, double radius, bool erase);
  void clear_walls();

  /// A study's option as text, or empty for its default. Throws InputError, and changes nothing.
  void set_option(const std::string& name, const std::string& value);
  /// Empty to plan routes.
  void set_standard(const std::string& standard);
  void keep_line();
  void drop_kept(std::size_t index);
  /// With one of the same DEM.
  void replace(Draft draft);

  /// While it is on, edits make one step of the history.
  void set_dragging(bool dragging) { drag_ = dragging ? Drag::begun : Drag::none; }
  [[nodiscard]] bool can_undo() const { return !past_.empty(); }
  [[nodiscard]] bool can_redo() const { return !future_.empty(); }
  void undo() { step_to(past_, future_); }
  void redo() { step_to(future_, past_); }

  [[nodiscard]] const std::vector<double>& isochrones() const { return isochrones_; }
  void set_isochrones(std::vector<double> levels);

  /// Never null.
  [[nodiscard]] const std::shared_ptr<const Line>& line() const { return line_; }
  [[nodiscard]] const Plan& plan() const { return line_->plan; }
  [[nodiscard]] const std::shared_ptr<const CostValues>& isochrone_costs() const {
    return isochrone_costs_;
  }
  [[nodiscard]] bool is_busy() const { return planning_.busy() || spreading_.busy(); }
  /// Goes up whenever the line is planned again.
  [[nodiscard]] int revision() const { return revision_; }

  struct News {
    bool plan = false;
    bool look = false;
    Window walls;
  };
  /// What changed since the last call.
  News poll();

  [[nodiscard]] bool has_unsaved_work() const;
  void mark_saved() { saved_serial_ = now_.serial; }

 private:
  enum class Drag : std::uint8_t { none, begun, recorded };
  struct Step {
    Draft draft;
    int serial = 0;
  };

  /// The draft, to be changed, after it has gone into the history.
  Draft& edit();
  void step_to(std::deque<Step>& from, std::deque<Step>& to);
  [[nodiscard]] GridPoint as_typed(GridPoint place) const;
  void rebuild_ground();
  void replan(bool start_or_ground_changed);
  void spread();

  Step now_;
  std::deque<Step> past_, future_;
  Drag drag_ = Drag::none;
  int last_serial_ = 0;
  int saved_serial_ = 0;
  int revision_ = 0;
  PlaceReader places_;
  Study walled_;
  std::vector<double> isochrones_;
  std::shared_ptr<const Line> line_ = std::make_shared<Line>();
  std::shared_ptr<const CostValues> isochrone_costs_;
  bool keep_is_due_ = false;
  News news_;
  LatestJob<Line> planning_;
  LatestJob<std::shared_ptr<const CostValues>> spreading_;
};

}  // namespace switchback::view
