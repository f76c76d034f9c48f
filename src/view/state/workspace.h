#pragma once

#include "view/scene/ground_scene.h"
#include "view/state/files.h"
#include "view/state/replay.h"

namespace switchback::view {

enum class Tool : std::uint8_t { stops, wall, erase };

inline constexpr Color reached_color{255, 140, 40, 120};

/// The state of the viewer, and the actions that both keys and buttons trigger.
class Workspace {
 public:
  /// `draft` takes the place of the study, the stops and the routes of the settings.
  Workspace(ViewerSettings opened, Draft draft, bool fine_filtering, const Control& control);

  const ViewerSettings settings;
  Editor editor;
  Files files;
  GroundScene scene;
  Replay replay;

  Tool tool = Tool::stops;
  int brush_cells = 1;
  bool show_panel;
  bool is_watching = false;
  /// Which route the figures describe: the number of a kept one, or else the planned one.
  std::optional<std::size_t> selected;
  std::optional<GridPoint> under_cursor;
  /// Metres along the selected route: where the cursor is on the profile, and where the marker is.
  std::optional<double> hovered_m, travelled_m;

  /// Takes in finished background work and moves animations on. Returns true if the picture
  /// changed.
  bool update(double seconds);
  [[nodiscard]] bool is_busy() const;
  /// The first error in reading the ground to draw it.
  [[nodiscard]] const std::string& read_error() const { return read_error_; }

  [[nodiscard]] const Study& study() const { return editor.draft().study; }
  [[nodiscard]] const std::vector<KeptLine>& kept() const { return editor.draft().kept; }
  /// It has no route if there is none to describe.
  [[nodiscard]] const std::shared_ptr<const Line>& selected_line() const;
  [[nodiscard]] const Route* selected_route() const;
  /// Several lines are shown, each in a colour of its own.
  [[nodiscard]] bool is_comparing() const {
    return kept().size() + (editor.stops().size() > 1 ? 1 : 0) > 1;
  }
  /// A board has none, nor has a cost raster without a DEM.
  [[nodiscard]] bool has_heights() const;
  /// During a replay a stop's marker stands at the top of its cell, clear of the numbers.
  [[nodiscard]] GridPoint pin_place(const Stop& stop) const {
    return is_watching ? centre_of(cell_at(stop.point)) + GridPoint{-0.38, -0.38} : stop.point;
  }
  /// The search's sets, or the ground that a failed plan reached; or null.
  [[nodiscard]] const CellWash* wash() const;

  void set_surface(Surface surface);
  void set_watching(bool watching);
  void frame_routes();
  void toggle_top_down();
  void toggle_travel();
  /// Runs an edit, and shows the message of an InputError.
  void attempt(const std::function<void()>& edit);

 private:
  void aim_first_view();
  void take_edits();

  std::optional<CellWash> reached_;
  std::shared_ptr<const DesignResult> drawn_design_;
  std::string read_error_;
  bool plan_is_new_ = false;
  std::optional<MapCamera> first_view_;
};

/// The draft that the settings describe, with their files of routes read. Throws Error.
Opened first_draft(const ViewerSettings& settings, const Control& control);

}  // namespace switchback::view
