#include "view/state/workspace.h"

namespace switchback::view {
namespace {

GroundLook first_look(const ViewerSettings& settings, const Editor& editor, bool fine_filtering) {
  const Study& study = editor.draft().study;
  GroundLook look{editor.terrain(), settings.surface, study.dem().is_board, study.imagery(),
                  settings.costs.values};
  look.fine_filtering = fine_filtering;
  if (look.costs) {
    const GridSize size = study.terrain().size();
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

/// The stops, and the vertices of the lines.
Polyline places_in(const Editor& editor) {
  Polyline places;
  const auto add = [&places](const Plan& plan) {
    for (std::size_t i = 0; plan.route && i < plan.route->points.size(); ++i)
      places.push_back(plan.route->points[i].at);
  };
  for (const KeptLine& kept : editor.draft().kept) add(kept.line->plan);
  add(editor.plan());
  for (const Stop& stop : editor.stops()) places.push_back(stop.point);
  return places;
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

Opened first_draft(const ViewerSettings& settings, const Control& control) {
  Opened all{{.study = settings.study, .stops = settings.stops}};
  const bool restores = settings.stops.empty() && settings.route_files.size() == 1;
  for (const std::string& path : settings.route_files) {
    const FileToOpen file{.role = restores ? FileRole::route : FileRole::compare,
                          .path = path,
                          .kept = settings.study.spec().options};
    all = open_file(std::move(all.draft), file, control);
    if (settings.say_notes) settings.say_notes(all.notes);
  }
  if (settings.design.has("standard")) all.draft.design = settings.design;
  return all;
}

Workspace::Workspace(ViewerSettings opened, Draft draft, bool fine_filtering,
                     const Control& control)
    : settings(std::move(opened)),
      editor(std::move(draft), settings.isochrones),
      files(editor, settings.save_path, settings.inputs),
      scene(study().georeference(), first_look(settings, editor, fine_filtering), places_in(editor),
            control),
      show_panel(settings.show_panel) {
  scene.frame.exaggeration = settings.exaggeration;
  scene.camera.heading_deg = settings.camera.heading_deg;
  scene.camera.pitch_deg = settings.camera.pitch_deg;
  replay.choice = {editor.options().neighbors == 4 ? 4 : 8, editor.options().corners,
                   settings.replay};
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
  const Question asked = files.question;
  if (files.update()) {
    if (files.to_open.role == FileRole::imagery) set_surface(Surface::imagery);
    if (files.to_open.role <= FileRole::compare) frame_routes();
    take_edits();
  }
  changed = changed || asked != files.question;
  try {
    changed = scene.update() || changed;
  } catch (const Error& error) {
    files.message = study().spell(error.what());
    if (read_error_.empty()) read_error_ = files.message;
    changed = true;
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
  const bool has_new_design = drawn_design_ != selected_line()->designed;
  drawn_design_ = selected_line()->designed;
  if (!news.look && news.walls.empty() && !has_new_design) return;
  GroundLook look = scene.patches.look();
  if (const Design* design = selected_line()->design(); has_new_design)
    look.roadbed = design != nullptr
                       ? std::make_shared<const std::vector<RoadbedPart>>(roadbed_of(*design))
                       : nullptr;
  look.imagery = study().imagery();
  look.terrain = editor.terrain();
  look.isochrone_costs = editor.isochrone_costs();
  look.isochrones = editor.isochrones();
  scene.patches.set_look(std::move(look),
                         news.look || has_new_design ? std::nullopt : std::optional(news.walls));
}

bool Workspace::is_busy() const {
  return editor.is_busy() || files.is_busy() || scene.patches.is_loading() ||
         (is_watching && replay.is_busy());
}

bool Workspace::has_heights() const {
  const Dem& dem = study().dem();
  return !dem.is_board && dem.terrain.elevation().source().has_heights();
}

const std::shared_ptr<const Line>& Workspace::selected_line() const {
  if (const auto chosen = std::ranges::find(kept(), selected.value_or(0), &KeptLine::number);
      chosen != kept().end())
    return chosen->line;
  return editor.stops().size() < 2 && !kept().empty() ? kept().front().line : editor.line();
}

const Route* Workspace::selected_route() const {
  const std::optional<Route>& route = selected_line()->plan.route;
  return route ? &*route : nullptr;
}

const CellWash* Workspace::wash() const {
  if (is_watching) return &replay.wash();
  return reached_ ? &*reached_ : nullptr;
}

void Workspace::set_surface(Surface surface) {
  if (surface == Surface::imagery && !study().imagery()) {
    files.message = "There is no imagery; Open takes a georeferenced picture.";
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
  const Polyline points = places_in(editor);
  const bool is_small_board = study().dem().is_board && study().terrain().size().cells() <= 10'000;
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

void Workspace::attempt(const std::function<void()>& edit) {
  try {
    edit();
    files.message.clear();
  } catch (const InputError& error) {
    files.message = study().spell(error.what());
  }
}

}  // namespace switchback::view
