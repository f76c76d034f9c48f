#pragma once

#include "view/scene/ground_scene.h"
#include "view/state/editor.h"
#include "view/state/replay.h"

namespace switchback::view {

enum class Tool : std::uint8_t { stops, wall, erase };
enum class Question : std::uint8_t { none, unsaved, replace };

inline constexpr Color reached_color{255, 140, 40, 120};

/// The state of the viewer, and the actions that both keys and buttons trigger.
class Workspace {
 public:
  Workspace(ViewerSettings opened, bool fine_filtering, const Control& control);

  const ViewerSettings settings;
  Editor editor;
  GroundScene scene;
  Replay replay;
  /// Routes that were loaded or kept, shown beside the one being planned.
  std::vector<Plan> kept;

  Tool tool = Tool::stops;
  int brush_cells = 1;
  bool show_panel;
  bool is_watching = false;
  /// Which route the figures describe: an index into `kept`, or else the planned one.
  std::optional<std::size_t> selected;
  std::optional<GridPoint> under_cursor;
  /// Metres along the selected route: where the cursor is on the profile, and where the marker is.
  std::optional<double> hovered_m, travelled_m;
  std::string save_path;
  std::string message;
  Question question = Question::none;
  std::string to_replace;  ///< The files that the question is about.
  bool is_closed = false;

  /// Takes in finished background work and moves animations on. Returns true if the picture
  /// changed.
  bool update(double seconds);
  [[nodiscard]] bool is_busy() const;
  /// The first error in reading the ground to draw it.
  [[nodiscard]] const std::string& read_error() const { return read_error_; }

  [[nodiscard]] const Route* selected_route() const;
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
  void keep_route();
  /// Waits for planning to finish. Asks first if that would replace a file that the user did not
  /// name.
  void save(bool may_replace = false);
  /// Asks first if there is unsaved work.
  void close();
  /// For the answer "Save" to that question.
  void save_and_close();
  void dismiss_question();

 private:
  void aim_first_view();
  void take_edits();
  void finish_saving();

  std::optional<CellWash> reached_;
  std::string approved_path_;
  std::string read_error_;
  bool plan_is_new_ = false;
  bool save_is_due_ = false;
  bool close_after_saving_ = false;
  std::optional<MapCamera> first_view_;
};

}  // namespace switchback::view
