#include "view/state/editor.h"

#include <fmt/format.h>

#include <filesystem>

#include "switchback/io/writers.h"

namespace switchback::view {

Editor::Editor(const ViewerSettings& settings)
    : settings_(&settings),
      places_(settings.study.dem().georeference),
      unwalled_(settings.study.terrain()),
      study_(settings.study),
      stops_(settings.stops),
      isochrones_(settings.isochrones) {
  replan(true);
  saved_revision_ = revision_;  // The command line can make this route again.
}

// A stop is exactly what the panel shows, so typing those numbers gives the same route.
GridPoint Editor::as_typed(GridPoint point) const {
  if (settings_->study.dem().is_board) return centre_of(cell_at(point));
  try {
    return places_.point(terrain().geography().describe(point), "the stop");
  } catch (const InputError&) {
    return point;  // Rounding took it over the rim.
  }
}

void Editor::add_stop(GridPoint point) {
  std::size_t best = stops_.size();
  double least_detour = infinity;
  for (std::size_t i = 1; i < stops_.size(); ++i) {
    const GridPoint before = stops_[i - 1].point;
    const GridPoint after = stops_[i].point;
    const double detour =
        grid_length(point - before) + grid_length(after - point) - grid_length(after - before);
    if (detour < least_detour) std::tie(least_detour, best) = std::pair(detour, i);
  }
  stops_.insert(stops_.begin() + static_cast<std::ptrdiff_t>(best), {as_typed(point)});
  replan(best == 0);
}

void Editor::move_stop(std::size_t index, GridPoint point) {
  point = as_typed(point);
  if (index < stops_.size() && std::exchange(stops_[index].point, point) != point)
    replan(index == 0);
}

void Editor::remove_stop(std::size_t index) {
  if (index >= stops_.size()) return;
  stops_.erase(stops_.begin() + static_cast<std::ptrdiff_t>(index));
  replan(index == 0);
}

void Editor::clear_stops() {
  stops_.clear();
  replan(true);
}

void Editor::reverse_stops() {
  std::ranges::reverse(stops_);
  replan(true);
}

void Editor::paint(GridPoint from, GridPoint to, double radius, bool erase) {
  Window changed;
  const int steps = static_cast<int>(grid_length(to - from) / std::max(0.3, radius / 3)) + 1;
  for (int i = 0; i <= steps; ++i) {
    const GridPoint centre = from + (to - from) * (static_cast<double>(i) / steps);
    for_each_cell(window_of(cell_at(centre))
                      .grown(static_cast<int>(radius) + 1)
                      .clipped_to(terrain().size().window()),
                  [&](Cell cell) {
                    if (cell != cell_at(centre) && grid_length(centre_of(cell) - centre) > radius)
                      return;
                    if (erase ? walls_.erase(cell) > 0 : walls_.insert(cell).second)
                      changed = changed.joined_with(window_of(cell));
                  });
  }
  if (changed.empty()) return;
  news_.walls = news_.walls.joined_with(changed.grown(1));
  rebuild_terrain();
}

void Editor::clear_walls() {
  walls_.clear();
  news_.look = true;
  rebuild_terrain();
}

void Editor::set_options(const RouteOptions& options) {
  study_ = study_.with(options);
  replan(true);
}

void Editor::set_rules(const TerrainRules& rules) {
  unwalled_ = unwalled_.with_rules(rules);
  news_.look = true;
  rebuild_terrain();
}

void Editor::set_isochrones(std::vector<double> levels) {
  const bool was_saved = saved_revision_ == revision_;
  isochrones_ = std::move(levels);
  replan(true);
  if (was_saved) saved_revision_ = revision_;
}

void Editor::rebuild_terrain() {
  study_ = study_.with(walls_.empty() ? unwalled_
                                      : unwalled_.with_layer(std::make_shared<Walls>(walls_)));
  replan(true);
}

void Editor::replan(bool start_or_ground_changed) {
  ++revision_;
  planning_.request([study = study_, stops = stops_](const Control& control) {
    return stops.size() < 2 ? Plan{} : study.plan(stops, control);
  });
  if (!start_or_ground_changed || (isochrones_.empty() && !isochrone_costs_ && !spreading_.busy()))
    return;
  spreading_.request([study = study_, stops = stops_,
                      levels = isochrones_](const Control& control) {
    if (stops.empty() || levels.empty()) return std::shared_ptr<const CostValues>();
    const SurfaceResult surface = study.spread(
        {{"", {cell_at(stops.front().point)}, true, stops.front().point}},
        {.max_cost = study.terrain().has_penalties() ? infinity : 1.05 * levels.back()}, control);
    return std::make_shared<const CostValues>(surface.times.value_or(surface.costs).with_fringe());
  });
}

Editor::News Editor::poll() {
  if (auto outcome = planning_.take()) {
    plan_ = std::move(outcome->result)
                .value_or(Plan{std::nullopt, {study_.spell(outcome->error), nullptr}});
    news_.plan = true;
  }
  if (auto outcome = spreading_.take()) {
    isochrone_costs_ = outcome->result.value_or(nullptr);
    news_.look = true;
  }
  return std::exchange(news_, {});
}

bool Editor::has_unsaved_work() const {
  return revision_ != saved_revision_ && (stops_.size() > 1 || !walls_.empty());
}

std::string Editor::walls_path(const std::string& path) {
  return std::filesystem::path(path).replace_extension().string() + "-walls.geojson";
}

std::string Editor::save(const std::string& path) {
  const Georeference& dem = *settings_->study.dem().georeference;
  const bool with_walls = !walls_.empty() || saved_walls_path_ == walls_path(path);
  if (!plan_.route && !with_walls) throw InputError("there is no route and no wall to save");
  const std::vector<std::string> inputs = files_behind(settings_->inputs);
  std::vector<OutputFile> files;
  if (plan_.route) write_routes(files.emplace_back(path, inputs), dem, terrain(), {&plan_, 1});
  if (with_walls) write_walls(files.emplace_back(walls_path(path), inputs), dem, walls_);
  for (OutputFile& file : files) file.commit();
  saved_revision_ = revision_;
  if (with_walls) saved_walls_path_ = walls_path(path);
  if (!plan_.route) return fmt::format("Saved {}; there is no route to save", saved_walls_path_);
  return fmt::format("Saved {}{}", files.front().path(),
                     files.size() > 1 ? " and " + files.back().path() : "");
}

}  // namespace switchback::view
