#include <osgDB/Registry>
#include <sstream>

#include "view/frame_loop.h"

namespace switchback::view {

void show(Display& display, ViewerSettings settings, const Control& control) {
  FrameLoop loop(display, std::move(settings), control);
  while (!loop.workspace().files.has_left() || loop.workspace().files.successor()) {
    control.check();
    if (loop.update()) {
      loop.draw();
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
  }
}

std::string take_screenshot(Display& display, ViewerSettings settings, const OutputFile& file,
                            const Control& control) {
  FrameLoop loop(display, std::move(settings), control);
  loop.settle(control);
  if (!loop.workspace().read_error().empty()) throw InputError(loop.workspace().read_error());
  loop.draw();  // ImGui sizes its tables from the frame before.
  const osgDB::ReaderWriter* writer =
      osgDB::Registry::instance()->getReaderWriterForExtension("png");
  std::ostringstream png;
  if (writer == nullptr || !writer->writeImage(*loop.capture(), png).success()) {
    throw ResourceError(file.path() + ": OpenSceneGraph's PNG plugin is missing or failed",
                        ErrorCode::unavailable);
  }
  file.write(png.str());
  return loop.workspace().editor.plan().failure.reason;
}

}  // namespace switchback::view
