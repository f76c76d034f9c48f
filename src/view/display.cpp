#include "view/display.h"

#include <cstdlib>
#include <osg/GL>
#include <osg/Notify>
#include <string_view>

namespace switchback::view {
namespace {

/// Failures reach the user as exceptions, in our words.
class Silence final : public osg::NotifyHandler {
  void notify(osg::NotifySeverity /*severity*/, const char* /*message*/) override {}
};

osg::ref_ptr<osg::GraphicsContext> open_context(int width, int height, bool off_screen,
                                                unsigned samples) {
  const osg::ref_ptr traits(new osg::GraphicsContext::Traits);
  // With no DISPLAY, OSG would try display 0, which may be someone else's.
  const char* name = std::getenv("DISPLAY");
  if (name == nullptr || *name == 0) return nullptr;
  traits->readDISPLAY();
  traits->setUndefinedScreenDetailsToDefaultScreen();
  traits->width = width;
  traits->height = height;
  traits->windowName = "Switchback";
  traits->pbuffer = off_screen;
  traits->windowDecoration = traits->doubleBuffer = !off_screen;
  traits->sampleBuffers = samples > 0 ? 1 : 0;
  traits->samples = samples;
  osg::ref_ptr<osg::GraphicsContext> context = osg::GraphicsContext::createGraphicsContext(traits);
  return context && context->realize() ? context : nullptr;
}

bool is_software(osg::GraphicsContext& context) {
  context.makeCurrent();
  const auto* name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  const bool found = name != nullptr && std::string_view(name).find("pipe") !=
                                            std::string_view::npos;  // llvmpipe, softpipe.
  context.releaseContext();
  return found;
}

}  // namespace

Display::Display(int width, int height, bool off_screen) : graphics_(std::make_unique<Graphics>()) {
  osg::setNotifyHandler(new Silence);
  const osg::ref_ptr<osg::GraphicsContext> probe = open_context(16, 16, true, 0);
  graphics_->is_software = probe && is_software(*probe);
  // Smooth edges take a software renderer four times as long.
  if (!graphics_->is_software && !off_screen)
    graphics_->context = open_context(width, height, off_screen, 4);
  if (!graphics_->context) graphics_->context = open_context(width, height, off_screen, 0);
  if (!graphics_->context) {
    throw ResourceError(
        "there is no display with OpenGL to draw on; to make a picture without one, run: xvfb-run "
        "-a switchback-view DEM `screenshot` FILE.png",
        ErrorCode::unavailable);
  }
}

Display::~Display() = default;

}  // namespace switchback::view
