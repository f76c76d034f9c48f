#pragma once

#include <deque>
#include <osg/Camera>
#include <osgGA/GUIEventAdapter>

namespace switchback::view {

/// True in the frame in which a key goes down: a lower-case character, or one of OpenSceneGraph's.
bool is_pressed(int key, bool counts_repeats = false);

/// Joins Dear ImGui to OpenSceneGraph: events in, triangles out. There can be one at a time.
class Gui {
 public:
  Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// Draws the last frame that was ended, over everything else.
  [[nodiscard]] osg::Camera* camera() const { return camera_.get(); }

  void queue(osg::ref_ptr<osgGA::GUIEventAdapter> event) { events_.push_back(std::move(event)); }
  [[nodiscard]] bool has_events() const { return !events_.empty(); }

  /// Takes events up to the next press or release. ImGui only sees the state at each frame, so a
  /// quick click would be lost if both came in one.
  void begin_frame(int width, int height, double seconds);
  static void end_frame();

 private:
  osg::ref_ptr<osg::Camera> camera_;
  int resting_frames_ = 0;
  std::deque<osg::ref_ptr<osgGA::GUIEventAdapter>> events_;
};

}  // namespace switchback::view
