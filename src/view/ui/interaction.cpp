#include "view/ui/interaction.h"

#include <imgui.h>
#include "view/ui/gui.h"

namespace switchback::view {
namespace {

std::optional<std::size_t> stop_at(const Workspace& work, osg::Vec2d pixel) {
  std::optional<std::size_t> nearest;
  double least = 14;
  for (std::size_t i = 0; i < work.editor.stops().size(); ++i) {
    const auto foot =
        work.scene.camera.to_screen(work.scene.on_ground(work.pin_place(work.editor.stops()[i])));
    if (!foot) continue;
    const double away =
        std::hypot(pixel.x() - foot->x(),
                   pixel.y() - std::clamp(pixel.y(), foot->y() - pin_height, foot->y()));
    if (away < least) std::tie(least, nearest) = std::pair(away, i);
  }
  return nearest;
}

std::optional<GridPoint> ground_at(const Workspace& work, osg::Vec2d pixel) {
  const auto hit = work.scene.pick(pixel);
  return hit ? std::optional(work.scene.frame.to_grid(*hit)) : std::nullopt;
}

/// How far along the selected route the cursor is, if it is near that.
std::optional<double> distance_at(const Workspace& work, osg::Vec2d pixel) {
  constexpr double reach_pixels = 20;
  const Route* route = work.selected_route();
  if (route == nullptr || !work.under_cursor || work.is_watching || stop_at(work, pixel))
    return std::nullopt;
  const osg::Vec3d cursor = work.scene.frame.to_scene(*work.under_cursor, 0);
  const RoutePoint& nearest =
      *std::ranges::min_element(route->points, {}, [&](const RoutePoint& point) {
        return (work.scene.frame.to_scene(point.at, 0) - cursor).length2();
      });
  const auto at = work.scene.camera.to_screen(work.scene.on_ground(nearest.at));
  return at && std::hypot(at->x() - pixel.x(), at->y() - pixel.y()) < reach_pixels
             ? std::optional(nearest.distance_m)
             : std::nullopt;
}

void apply_replay_keys(Replay& replay) {
  if (is_pressed(' ')) replay.toggle_playing();
  for (const auto& [key, steps] : {std::pair('.', 1), std::pair(',', -1)}) {
    if (!is_pressed(key, true)) continue;
    replay.playing = false;
    replay.seek(replay.step() + steps);
  }
}

void apply_keys(Workspace& work) {
  if (ImGui::GetIO().KeyCtrl) {
    if (is_pressed('s')) work.files.save();
    if (is_pressed('o')) work.files.ask_what_to_open();
    if (is_pressed('z', true)) ImGui::GetIO().KeyShift ? work.editor.redo() : work.editor.undo();
    if (is_pressed('y', true)) work.editor.redo();
    if (is_pressed('q')) work.files.leave();
    return;
  }
  if (is_pressed('p')) work.tool = Tool::stops;
  if (is_pressed('w')) work.tool = Tool::wall;
  if (is_pressed('e')) work.tool = Tool::erase;
  if (is_pressed('f')) work.frame_routes();
  if (is_pressed('t')) work.toggle_top_down();
  if (is_pressed('n')) work.scene.camera.heading_deg = 0;
  if (is_pressed('g')) work.toggle_travel();
  if (is_pressed('k')) work.editor.keep_line();
  if (is_pressed('c')) work.editor.clear_stops();
  if (is_pressed('a')) work.set_watching(!work.is_watching);
  if (is_pressed('h')) work.show_panel = !work.show_panel;
  if (is_pressed('q')) work.files.leave();
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    if (is_pressed(static_cast<int>('1' + i))) work.set_surface(surfaces.at(i).value);
  }
  if (work.is_watching) apply_replay_keys(work.replay);
}

}  // namespace

void Interaction::apply(Workspace& work) {
  const ImGuiIO& io = ImGui::GetIO();
  work.hovered_m.reset();
  if (work.files.question != Question::none) return;
  if (!io.WantTextInput) apply_keys(work);
  const osg::Vec2d pixel(io.MousePos.x, io.MousePos.y);
  const bool is_over_scene = ImGui::IsMousePosValid() && !io.WantCaptureMouse;
  for (int button = 0; button < 3 && is_over_scene && drag_ == Drag::none; ++button) {
    if (ImGui::IsMouseClicked(button)) press(work, pixel, button);
  }
  if (drag_ != Drag::none) drag(work, pixel);
  if (drag_ != Drag::none && !ImGui::IsMouseDown(button_)) release(work);
  if (!is_over_scene) return;
  if (io.MouseWheel != 0) {
    work.scene.anchor_target();
    work.scene.camera.zoom(work.scene.pick_or_level(pixel), std::pow(0.8, io.MouseWheel));
  }
  work.under_cursor = ground_at(work, pixel);
  if (drag_ == Drag::none) work.hovered_m = distance_at(work, pixel);
}

void Interaction::press(Workspace& work, osg::Vec2d pixel, int button) {
  work.editor.set_dragging(true);
  button_ = button;
  has_moved_ = false;
  pressed_at_ = last_pixel_ = pixel;
  last_painted_.reset();
  stop_ = stop_at(work, pixel);
  if (button == ImGuiMouseButton_Right || ImGui::GetIO().KeyCtrl) {
    drag_ = Drag::orbit;
    work.scene.anchor_target();
  } else if (button == ImGuiMouseButton_Left && work.tool != Tool::stops) {
    drag_ = Drag::paint;
  } else if (button == ImGuiMouseButton_Left && stop_) {
    drag_ = Drag::stop;
    const osg::Vec3d foot =
        work.scene.camera.to_screen(work.scene.on_ground(work.editor.stops()[*stop_].point))
            .value_or(osg::Vec3d());
    grip_ = osg::Vec2d(foot.x(), foot.y()) - pixel;
  } else {
    drag_ = Drag::pan;
    grabbed_ = work.scene.pick_or_level(pixel);
  }
}

void Interaction::drag(Workspace& work, osg::Vec2d pixel) {
  constexpr double click_pixels = 4;
  has_moved_ = has_moved_ || (pixel - pressed_at_).length() > click_pixels;
  const osg::Vec2d moved = pixel - std::exchange(last_pixel_, pixel);
  if (drag_ == Drag::paint) {
    const auto place = ground_at(work, pixel);
    if (place)
      work.editor.paint(last_painted_.value_or(*place), *place, work.brush_cells / 2.0,
                        work.tool == Tool::erase);
    last_painted_ = place;
  }
  if (!has_moved_) return;
  if (drag_ == Drag::orbit) work.scene.camera.orbit(moved);
  if (drag_ == Drag::pan) {
    work.scene.camera.pan(grabbed_, pixel);
    work.travelled_m.reset();
  }
  if (drag_ == Drag::stop && stop_ && moved.length() > 0) {
    if (const auto place = ground_at(work, pixel + grip_)) work.editor.move_stop(*stop_, *place);
  }
}

void Interaction::release(Workspace& work) {
  const Drag ended = std::exchange(drag_, Drag::none);
  work.editor.set_dragging(false);
  if (has_moved_) return;
  if (ended == Drag::orbit && stop_) work.editor.remove_stop(*stop_);
  if (ended != Drag::pan || button_ != ImGuiMouseButton_Left) return;
  if (const auto place = ground_at(work, pressed_at_)) work.editor.add_stop(*place);
  work.selected.reset();
}

}  // namespace switchback::view
