#include "view/state/workspace.h"

#include <fmt/format.h>

#include <filesystem>

namespace switchback::view {
namespace {

GroundLook first_look(const ViewerSettings& settings, bool fine_filtering) {
  GroundLook look{settings.study.terrain(), settings.surface, settings.study.dem().is_board,
                  settings.study.imagery(), settings.costs.values};
  look.fine_filtering = fine_filtering;
  if (look.costs) {
    const GridSize size = settings.study.terrain().size();
    const double cells = std::max(1.0, std::max(size.cols, size.rows) / 1024.0);
    const Picture whole{static_cast<int>(size.cols / cells) + 1,
                        static_cast<int>(size.rows / cells) + 1,
                        {},
                        {cells, 0},
                        {0, cells}};
    look.cost_range = sample_values(whole, *look.costs).range();
  }
  return look;
}

CellWash wash_over(const CostField& reached) {
  Window window;
  for (const auto& [tile, page] : reached.pages()) window = window.joined_with(tile.window());
  CellWash wash(window.empty() ? Window{0, 0, 1, 1} : window);
  for (const auto& entry : reached.pages()) {
    for_each_cell(entry.first.window(), [&](Cell cell) {
      if (entry.second.at(cell) < infinity) wash.set(cell, reached_color);
    });
  }
  return wash;
}

}  // namespace

Workspace::Workspace(ViewerSettings opened, bool fine_filtering, const Control& control)
    : settings(std::move(opened)),
      editor(settings),
      scene(settings, first_look(settings, fine_filtering), control),
      kept(settings.routes),
      show_panel(settings.show_panel),
      save_path(settings.save_path.empty() ? "route.geojson" : settings.save_path),
      approved_path_(settings.save_path) {
  scene.camera.heading_deg = settings.camera.heading_deg;
  scene.camera.pitch_deg = settings.camera.pitch_deg;
  replay.choice = {settings.study.options().neighbors == 4 ? 4 : 8,
                   settings.study.options().corners, settings.replay};
  if (!settings.replay_steps) return;
  is_watching = true;
  replay.restart(editor, *settings.replay_steps);
}

bool Workspace::update(double seconds) {
  const MapCamera before = scene.camera;
  const bool was_busy = is_busy();
  // The view is framed again when the first route arrives, unless the user has moved on.
  const bool reframes = !first_view_ || (first_view_->target == before.target &&
                                         editor.revision() == 1 && editor.is_busy());
  take_edits();
  if (reframes) aim_first_view();
  bool changed = is_watching && replay.update(editor, seconds);
  if (const Route* route = selected_route();
      route != nullptr && travelled_m && *travelled_m < route->total.length_m) {
    constexpr double travel_seconds = 25;
    *travelled_m += route->total.length_m * seconds / travel_seconds;
    scene.camera.target +=
        (scene.on_ground(point_along(*route, *travelled_m).at) - scene.camera.target) *
        std::min(1.0, 4 * seconds);
  } else {
    changed = std::exchange(travelled_m, std::nullopt).has_value() || changed;
  }
  if (save_is_due_ && !editor.is_busy()) {
    finish_saving();
    changed = true;
  }
  try {
    changed = scene.update() || changed;
  } catch (const Error& error) {
    message = settings.study.spell(error.what());
    if (read_error_.empty()) read_error_ = message;
    scene.update();
  }
  return changed || plan_is_new_ || was_busy != is_busy() || scene.camera != before;
}

void Workspace::aim_first_view() {
  frame_routes();
  if (const auto at = settings.camera.look_at)
    scene.camera.target = scene.frame.to_scene(*at, scene.overview.rough_height(*at));
  scene.camera.distance = std::max(settings.camera.distance_m.value_or(scene.camera.distance),
                                   scene.camera.least_distance);
  first_view_ = scene.camera;
}

void Workspace::take_edits() {
  const Editor::News news = editor.poll();
  plan_is_new_ = news.plan;
  if (news.plan) {
    reached_.reset();
    if (editor.plan().failure.reached) reached_ = wash_over(*editor.plan().failure.reached);
  }
  if (!news.look && news.walls.empty()) return;
  GroundLook look = scene.patches.look();
  look.terrain = editor.terrain();
  look.isochrone_costs = editor.isochrone_costs();
  look.isochrones = editor.isochrones();
  scene.patches.set_look(std::move(look), news.look ? std::nullopt : std::optional(news.walls));
}

bool Workspace::is_busy() const {
  return editor.is_busy() || scene.patches.is_loading() || (is_watching && replay.is_busy());
}

bool Workspace::has_heights() const {
  const Dem& dem = settings.study.dem();
  return !dem.is_board && dem.terrain.elevation().source().has_heights();
}

const Route* Workspace::selected_route() const {
  const std::optional<Route>& planned = editor.plan().route;
  if (planned && !selected) return &*planned;
  const std::size_t index = selected.value_or(editor.stops().size() < 2 ? 0 : kept.size());
  if (index >= kept.size()) return nullptr;
  const std::optional<Route>& route = kept[index].route;
  return route ? &*route : nullptr;
}

const CellWash* Workspace::wash() const {
  if (is_watching) return &replay.wash();
  return reached_ ? &*reached_ : nullptr;
}

void Workspace::set_surface(Surface surface) {
  if (surface == Surface::imagery && !settings.study.imagery()) {
    message = settings.study.spell("There is no imagery; start with `imagery` FILE.");
    return;
  }
  GroundLook look = scene.patches.look();
  look.surface = surface;
  scene.patches.set_look(std::move(look));
}

void Workspace::set_watching(bool watching) {
  is_watching = replay.playing = watching;
  if (watching) replay.restart(editor);
}

void Workspace::frame_routes() {
  std::vector<GridPoint> points;
  const auto add = [&points](const Plan& plan) {
    for (std::size_t i = 0; plan.route && i < plan.route->points.size(); ++i)
      points.push_back(plan.route->points[i].at);
  };
  std::ranges::for_each(kept, add);
  add(editor.plan());
  for (const Stop& stop : editor.stops()) points.push_back(stop.point);
  const bool is_small_board =
      settings.study.dem().is_board && settings.study.terrain().size().cells() <= 10'000;
  scene.frame_on(points.size() < 2 || is_small_board ? std::vector<GridPoint>{} : points);
}

void Workspace::toggle_top_down() {
  scene.anchor_target();
  const bool is_top_down = scene.camera.pitch_deg == MapCamera::top_down;
  scene.camera.pitch_deg = is_top_down ? CameraSettings{}.pitch_deg : MapCamera::top_down;
  if (!is_top_down) scene.camera.heading_deg = 0;
}

void Workspace::toggle_travel() {
  const Route* route = selected_route();
  travelled_m = travelled_m || route == nullptr ? std::nullopt : std::optional(0.0);
  if (!travelled_m) return;
  scene.camera.distance =
      std::min(scene.camera.distance,
               std::max(0.6 * route->total.length_m, 8 * scene.camera.least_distance));
}

void Workspace::keep_route() {
  if (!editor.plan().route) return;
  kept.push_back(
      {editor.plan().route,
       {},
       fmt::format("Kept {} ({})", kept.size() + 1, editor.options().traveller.model.name())});
}

void Workspace::save(bool may_replace) {
  std::error_code error;
  const auto would_replace = [&error](const std::string& path, const std::string& approved) {
    return path != approved && std::filesystem::exists(path, error);
  };
  to_replace = would_replace(save_path, approved_path_) ? save_path : "";
  if (const std::string walls = Editor::walls_path(save_path);
      !editor.walls().empty() && would_replace(walls, editor.saved_walls_path())) {
    to_replace += (to_replace.empty() ? "" : " and ") + walls;
  }
  const auto is_target = [&](const std::string& input) {
    return std::filesystem::equivalent(input, save_path, error);
  };
  // There is no point in asking about an input: saving refuses it.
  const bool asks =
      !to_replace.empty() && !may_replace && std::ranges::none_of(settings.inputs, is_target);
  question = asks ? Question::replace : Question::none;
  save_is_due_ = question == Question::none;
}

void Workspace::finish_saving() {
  save_is_due_ = false;
  const bool closes = std::exchange(close_after_saving_, false);
  try {
    message = editor.save(save_path);
    approved_path_ = save_path;
    is_closed = closes;
  } catch (const Error& error) {
    message = fmt::format("Not saved: {}", settings.study.spell(error.what()));
  }
}

void Workspace::close() {
  is_closed = !editor.has_unsaved_work();
  if (!is_closed) question = Question::unsaved;
}

void Workspace::save_and_close() {
  close_after_saving_ = true;
  save();
}

void Workspace::dismiss_question() {
  question = Question::none;
  close_after_saving_ = false;
}

}  // namespace switchback::view
