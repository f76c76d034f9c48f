#pragma once

#include <osg/GraphicsContext>

#include "switchback/view/viewer.h"

namespace switchback::view {

struct Display::Graphics {
  osg::ref_ptr<osg::GraphicsContext> context;
  /// True if there is no graphics card behind it.
  bool is_software = false;
};

}  // namespace switchback::view
