#pragma once

#include <chrono>
#include <osgViewer/Viewer>

#include "view/display.h"
#include "view/scene/ribbons.h"
#include "view/ui/gui.h"
#include "view/ui/interaction.h"

namespace switchback::view {

/// Turns events and background work into frames.
class FrameLoop {
 public:
  FrameLoop(Display& display, ViewerSettings settings, const Control& control);

  [[nodiscard]] Workspace& workspace() { return *work_; }

  /// Takes in events and finished work. Returns true if a frame is worth drawing.
  bool update();
  void draw();
  /// Updates until no background work is left.
  void settle(const Control& control);
  /// Draws a frame and returns its pixels.
  osg::ref_ptr<osg::Image> capture();

 private:
  using Clock = std::chrono::steady_clock;

  void take_events();
  /// Moves on to the work that the user has opened in place of this.
  void succeed(const Opened& opened);
  void fit_viewport();
  void add_routes();
  void update_title();

  osg::ref_ptr<osg::GraphicsContext> context_;
  bool fine_filtering_;
  std::unique_ptr<Workspace> work_;
  osg::ref_ptr<osg::Group> root_;
  Gui gui_;
  Interaction interaction_;
  Ribbons ribbons_;
  osg::ref_ptr<osgViewer::Viewer> viewer_;
  Clock::time_point last_update_ = Clock::now();
  Clock::time_point last_frame_ = Clock::now();
  int frames_owed_ = 1;
  std::string title_;
};

}  // namespace switchback::view
