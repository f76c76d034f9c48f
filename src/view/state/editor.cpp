#include "view/state/editor.h"

namespace switchback::view {

Editor::Editor(Draft draft, std::vector<double> isochrones)
    : now_{std::move(draft)},
      places_(now_.draft.study.dem().georeference),
      walled_(now_.draft.walled()),
      isochrones_(std::move(isochrones)) {
  replan(true);
}

Draft& Editor::edit() {
  constexpr std::size_t most_steps = 200;
  constexpr std::size_t most_wall_cells = 2'000'000;
  if (drag_ != Drag::recorded) past_.push_back(now_);
  if (drag_ == Drag::begun) drag_ = Drag::recorded;
  // Each step has its own copy of the walls.
  while (past_.size() > std::min(most_steps, 10 + most_wall_cells / (draft().walls.size() + 1)))
    past_.pop_front();
  future_.clear();
  now_.serial = ++last_serial_;
  return now_.draft;
}

void Editor::step_to(std::deque<Step>& from, std::deque<Step>& to) {
  if (from.empty() || drag_ != Drag::none) return;
  to.push_back(std::exchange(now_, std::move(from.back())));
  from.pop_back();
  const Draft& left = to.back().draft;
  news_.look = left.walls != draft().walls ||
               left.study.spec().options.entries() != draft().study.spec().options.entries();
  rebuild_ground();
}

GridPoint Editor::point(std::string_view text) const { return places_.point(text, "the stop"); }

// A stop is exactly what the panel shows, so typing those numbers gives the same route.
GridPoint Editor::as_typed(GridPoint place) const {
  if (walled_.dem().is_board) return centre_of(cell_at(place));
  try {
    return point(terrain().geography().describe(place));
  } catch (const InputError&) {
    return place;  // Rounding took it over the rim.
  }
}

void Editor::add_stop(GridPoint point) {
  std::vector<Stop>& stops = edit().stops;
  std::size_t best = stops.size();
  double least_detour = infinity;
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const GridPoint before = stops[i - 1].point;
    const GridPoint after = stops[i].point;
    const double detour =
        grid_length(point - before) + grid_length(after - point) - grid_length(after - before);
    if (detour < least_detour) std::tie(least_detour, best) = std::pair(detour, i);
  }
  stops.insert(stops.begin() + static_cast<std::ptrdiff_t>(best), {as_typed(point)});
  replan(best == 0);
}

void Editor::move_stop(std::size_t index, GridPoint point) {
  point = as_typed(point);
  if (index >= stops().size() || stops()[index].point == point) return;
  edit().stops[index].point = point;
  replan(index == 0);
}

void Editor::remove_stop(std::size_t index) {
  if (index >= stops().size()) return;
  std::vector<Stop>& stops = edit().stops;
  stops.erase(stops.begin() + static_cast<std::ptrdiff_t>(index));
  replan(index == 0);
}

void Editor::clear_stops() {
  if (stops().empty()) return;
  edit().stops.clear();
  replan(true);
}

void Editor::reverse_stops() {
  std::ranges::reverse(edit().stops);
  replan(true);
}

void Editor::paint(GridPoint from, GridPoint to, double radius, bool erase) {
  CellSet touched;
  const int steps = static_cast<int>(grid_length(to - from) / std::max(0.3, radius / 3)) + 1;
  for (int i = 0; i <= steps; ++i) {
    const GridPoint centre = from + (to - from) * (static_cast<double>(i) / steps);
    const Window near = window_of(cell_at(centre)).grown(static_cast<int>(radius) + 1);
    for_each_cell(near.clipped_to(terrain().size().window()), [&](Cell cell) {
      if ((cell == cell_at(centre) || grid_length(centre_of(cell) - centre) <= radius) &&
          draft().walls.contains(cell) == erase)
        touched.insert(cell);
    });
  }
  if (touched.empty()) return;
  CellSet& walls = edit().walls;
  for (const Cell cell : touched) {
    if (walls.erase(cell) == 0) walls.insert(cell);
    news_.walls = news_.walls.joined_with(window_of(cell).grown(1));
  }
  rebuild_ground();
}

void Editor::clear_walls() {
  if (draft().walls.empty()) return;
  edit().walls.clear();
  news_.look = true;
  rebuild_ground();
}

void Editor::set_option(const std::string& name, const std::string& value) {
  Options options = draft().study.spec().options;
  if (options.text(name).value_or("") == value) return;
  options.set(name, value);
  const auto drop = [&](std::initializer_list<const char*> names) {
    for (const char* other : names) options.set(other, {});
  };
  // What would have no effect beside the new value goes.
  if (name == "model") drop({"critical_grade", "body_mass", "load"});
  if (name == "neighbors") drop({"cut_corners"});
  if (options.has("max_climb") && options.has("max_descent"))
    name == "max_grade" ? drop({"max_climb", "max_descent"}) : drop({"max_grade"});
  Study study = draft().study.with_options(options);
  news_.look = news_.look || study.terrain().rules() != terrain().rules();
  edit().study = std::move(study);
  rebuild_ground();
}

void Editor::set_standard(const std::string& standard) {
  if (draft().design.text("standard").value_or("") == standard) return;
  // A limit that is left over from a route would override the standard's.
  Options options = draft().study.spec().options;
  for (const char* limit : {"max_grade", "max_climb", "max_descent"}) {
    if (!standard.empty()) options.set(limit, {});
  }
  Draft& changed = edit();
  changed.study = changed.study.with_options(options);
  changed.design = Options().set("standard", standard);
  rebuild_ground();
}

void Editor::keep_line() {
  keep_is_due_ = planning_.busy();
  const auto is_this = [this](const KeptLine& kept) { return kept.line == line_; };
  if (keep_is_due_ || !plan().route || std::ranges::any_of(draft().kept, is_this)) return;
  const Options& given = draft().study.spec().options;
  std::string name = line_->design() != nullptr ? line_->design()->standard.name
                                                : options().traveller.model.name();
  for (const char* option : {"max_grade", "max_climb", "speed"})
    name += given.text(option)
                .transform([](const std::string& text) { return " " + text; })
                .value_or("");
  edit().keep(line_, name);
  news_.plan = true;
}

void Editor::drop_kept(std::size_t index) {
  std::vector<KeptLine>& kept = edit().kept;
  kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(index));
  news_.plan = true;
}

void Editor::replace(Draft draft) {
  edit() = std::move(draft);
  news_.look = true;
  rebuild_ground();
}

void Editor::set_isochrones(std::vector<double> levels) {
  isochrones_ = std::move(levels);
  spread();
}

void Editor::rebuild_ground() {
  walled_ = draft().walled();
  replan(true);
}

void Editor::replan(bool start_or_ground_changed) {
  ++revision_;
  planning_.request([draft = draft(), study = walled_](const Control& control) {
    return plan_line(draft, study, control);
  });
  if (start_or_ground_changed) spread();
}

void Editor::spread() {
  if (isochrones_.empty() && !isochrone_costs_ && !spreading_.busy()) return;
  spreading_.request([study = walled_, stops = stops(),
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
    line_ = std::make_shared<const Line>(
        std::move(outcome->result)
            .value_or(Line{{std::nullopt, {walled_.spell(outcome->error), nullptr}}}));
    news_.plan = true;
    if (keep_is_due_) keep_line();
  }
  if (auto outcome = spreading_.take()) {
    isochrone_costs_ = outcome->result.value_or(nullptr);
    news_.look = true;
  }
  return std::exchange(news_, {});
}

bool Editor::has_unsaved_work() const {
  const auto is_new = [](const KeptLine& kept) { return !kept.line->is_from_file; };
  return now_.serial != saved_serial_ && (stops().size() > 1 || !draft().walls.empty() ||
                                          std::ranges::any_of(draft().kept, is_new));
}

}  // namespace switchback::view
