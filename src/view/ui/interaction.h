#pragma once

#include <array>

#include "view/state/workspace.h"

namespace switchback::view {

/// What the mouse and the keys do outside the panel. It reads them from Dear ImGui, once a frame.
class Interaction {
 public:
  void apply(Workspace& work);

 private:
  enum class Drag : std::uint8_t { none, pan, orbit, stop, paint };

  void press(Workspace& work, osg::Vec2d pixel, int button);
  void drag(Workspace& work, osg::Vec2d pixel);
  void release(Workspace& work);

  Drag drag_ = Drag::none;
  int button_ = 0;
  bool has_moved_ = false;
  osg::Vec2d pressed_at_, last_pixel_, grip_;
  osg::Vec3d grabbed_;
  std::optional<std::size_t> stop_;
  std::optional<GridPoint> last_painted_;
};

/// Each input and what it does, for the screen.
inline constexpr std::array<std::pair<const char*, const char*>, 13> key_list{{
    {"Click", "start, goal, then vias"},
    {"Drag", "pan, or move a stop"},
    {"Right drag", "orbit; on a stop, click removes"},
    {"Wheel", "zoom to the cursor"},
    {"P  W  E", "place stops, wall, erase"},
    {"F  T  N", "frame, top-down, north up"},
    {"1 to 5", "surface"},
    {"G  K  C", "travel, keep, clear stops"},
    {"A", "watch A*"},
    {"Space  .  ,", "play, step on, step back"},
    {"Ctrl+Z  Y", "undo, redo"},
    {"Ctrl+O  S", "open, save"},
    {"H  Q", "hide the panel, quit"},
}};

/// A stop's marker stands this many pixels above its place.
inline constexpr float pin_height = 20;

}  // namespace switchback::view
