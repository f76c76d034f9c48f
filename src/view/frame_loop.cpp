#include "view/frame_loop.h"

#include <fmt/format.h>

#include <osgViewer/GraphicsWindow>

#include "switchback/render/grades.h"
#include "switchback/text/design_summary.h"
#include "switchback/text/summary.h"
#include "view/ui/panels.h"
#include "view/ui/widgets.h"

namespace switchback::view {
namespace {

class ReadPixels final : public osg::Camera::DrawCallback {
 public:
  ReadPixels(osg::Image* image, const osg::GraphicsContext::Traits* traits)
      : image_(image), traits_(traits) {}

  using osg::Camera::DrawCallback::operator();
  void operator()(osg::RenderInfo& /*info*/) const override {
    image_->readPixels(0, 0, traits_->width, traits_->height, GL_RGB, GL_UNSIGNED_BYTE);
  }

 private:
  osg::Image* image_;
  const osg::GraphicsContext::Traits* traits_;
};

template <class TimePoint>
double seconds_since(TimePoint& last) {
  const TimePoint now = TimePoint::clock::now();
  return std::chrono::duration<double>(now - std::exchange(last, now)).count();
}

}  // namespace

FrameLoop::FrameLoop(Display& display, ViewerSettings settings, const Control& control)
    : context_(display.graphics().context),
      fine_filtering_(!display.graphics().is_software),
      root_(new osg::Group),
      viewer_(new osgViewer::Viewer) {
  Opened first = first_draft(settings, control);
  work_ = std::make_unique<Workspace>(std::move(settings), first.draft, fine_filtering_, control);
  if (first.is_restored) work_->files.note_opened(work_->settings.route_files.front(), first);
  for (osg::Node* part :
       std::array<osg::Node*, 3>{work_->scene.node(), ribbons_.node(), gui_.camera()})
    root_->addChild(part);
  root_->setCullingActive(false);
  osg::Camera& camera = *viewer_->getCamera();
  camera.setGraphicsContext(context_);
  camera.setClearColor(sky_color);
  camera.setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
  camera.setCullingMode(osg::CullSettings::NO_CULLING);  // The patch tree has done it, in doubles.
  const GLenum buffer = context_->getTraits()->doubleBuffer ? GL_BACK : GL_FRONT;
  camera.setDrawBuffer(buffer);
  camera.setReadBuffer(buffer);
  viewer_->setThreadingModel(osgViewer::Viewer::SingleThreaded);
  viewer_->setUseConfigureAffinity(false);  // It would pin every later thread to one core.
  viewer_->setSceneData(root_);
  fit_viewport();
  viewer_->realize();
}

// The viewer's own event traversal is not used: it closes the window without asking.
void FrameLoop::take_events() {
  auto* window = dynamic_cast<osgViewer::GraphicsWindow*>(context_.get());
  if (window == nullptr) return;
  window->checkEvents();
  osgGA::EventQueue::Events events;
  window->getEventQueue()->takeEvents(events);
  for (const auto& event : events) {
    osgGA::GUIEventAdapter* input = event->asGUIEventAdapter();
    if (input == nullptr) continue;
    if (input->getEventType() == osgGA::GUIEventAdapter::CLOSE_WINDOW) {
      work_->files.dismiss_question();
      work_->files.leave();
    }
    gui_.queue(input);
  }
}

void FrameLoop::succeed(const Opened& opened) {
  const Study& study = opened.draft.study;
  ViewerSettings settings(study);
  if (study.dem().georeference == work_->study().dem().georeference) {
    settings.costs = work_->settings.costs;
    settings.surface = work_->scene.patches.look().surface;
    settings.exaggeration = work_->scene.frame.exaggeration;
  }
  settings.title = study.inputs().empty() ? "" : public_name(study.inputs().front());
  settings.show_panel = work_->show_panel;
  try {
    auto next =
        std::make_unique<Workspace>(std::move(settings), opened.draft, fine_filtering_, Control{});

    next->files.to_open = work_->files.to_open;
    next->files.note_opened(next->files.to_open.path, opened);
    root_->setChild(0, next->scene.node());
    work_ = std::move(next);
  } catch (const Error& error) {
    work_->files.dismiss_question();
    work_->files.message = work_->study().spell(error.what());
  }
}

void FrameLoop::fit_viewport() {
  const osg::GraphicsContext::Traits& traits = *context_->getTraits();
  MapCamera& camera = work_->scene.camera;
  camera.left = work_->show_panel ? std::min<double>(panel_width, traits.width - 1) : 0;
  camera.width = traits.width - camera.left;
  camera.height = std::max(traits.height, 1);
  camera.covered_right = has_room_for_legends(camera) ? legend_width + 36 : 0;
  camera.covered_top = 66;
  camera.covered_bottom = 56;
  viewer_->getCamera()->setViewport(static_cast<int>(camera.left), 0,
                                    static_cast<int>(camera.width), traits.height);
}

bool FrameLoop::update() {
  take_events();
  fit_viewport();
  const bool changed = work_->update(std::min(seconds_since(last_update_), 0.25));
  if (const std::optional<Opened>& next = work_->files.successor();
      next && work_->files.has_left()) {
    succeed(*next);
    frames_owed_ = 2;
    return update();
  }
  // ImGui needs a second frame to show what the first did. An idle window is still redrawn now and
  // then, since OSG does not report that it was uncovered.
  if (gui_.has_events()) frames_owed_ = 2;
  return changed || frames_owed_ > 0 || Clock::now() - last_frame_ > std::chrono::seconds(1);
}

void FrameLoop::draw() {
  frames_owed_ = std::max(frames_owed_ - 1, 0);
  gui_.begin_frame(context_->getTraits()->width, context_->getTraits()->height,
                   seconds_since(last_frame_));
  interaction_.apply(*work_);
  draw_panel(*work_);
  fit_viewport();
  work_->update(0);
  draw_annotations(*work_);
  Gui::end_frame();

  work_->scene.assemble(work_->wash(), work_->is_watching || work_->settings.study.dem().is_board);
  add_routes();
  viewer_->getCamera()->setViewMatrix(work_->scene.camera.view());
  viewer_->getCamera()->setProjectionMatrix(work_->scene.camera.projection());
  viewer_->advance();
  viewer_->updateTraversal();
  viewer_->renderingTraversals();
  update_title();
}

void FrameLoop::add_routes() {
  ribbons_.clear();
  if (work_->is_watching) return;
  const auto add = [this](const Line& line, std::size_t number) {
    if (!line.plan.route) return;
    const auto core = [&, grades = GradeScale(*line.plan.route)](double grade) {
      return work_->is_comparing()           ? route_color(number)
             : work_->study().dem().is_board ? Replay::path_color
                                             : grades(grade);
    };
    const bool is_selected = &line == work_->selected_line().get();
    // A design's line leaves its roadbed in view.
    ribbons_.add(drape(line.plan.route->points, work_->scene), work_->scene.camera,
                 is_selected ? ink : white, core, is_selected && line.designed ? 0.6 : 1);
  };
  for (const KeptLine& kept : work_->kept()) add(*kept.line, kept.number);
  add(*work_->editor.line(), 0);
}

void FrameLoop::update_title() {
  const Route* route = work_->selected_route();
  const std::string state =
      work_->files.question == Question::open && !work_->files.is_opening() ? "open?"
      : work_->files.question == Question::unsaved || work_->files.question == Question::replace
          ? "save?"
      : work_->is_busy()                            ? "working"
      : work_->selected_line()->design() != nullptr ? headline(*work_->selected_line()->design())
      : route != nullptr                            ? headline(*route)
      : work_->editor.stops().size() > 1            ? "no route"
                                                    : "ready";
  const std::string title =
      fmt::format("{}{} - {} - Switchback", work_->editor.has_unsaved_work() ? "*" : "",
                  work_->settings.title, state);
  auto* window = dynamic_cast<osgViewer::GraphicsWindow*>(context_.get());
  if (window != nullptr && std::exchange(title_, title) != title) window->setWindowName(title);
}

void FrameLoop::settle(const Control& control) {
  while (update(), work_->is_busy()) {
    control.check();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

osg::ref_ptr<osg::Image> FrameLoop::capture() {
  osg::ref_ptr image(new osg::Image);
  viewer_->getCamera()->setFinalDrawCallback(new ReadPixels(image, context_->getTraits()));
  draw();
  viewer_->getCamera()->setFinalDrawCallback(nullptr);
  return image;
}

}  // namespace switchback::view
