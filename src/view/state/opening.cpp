#include "view/state/opening.h"

#include <fmt/format.h>

#include <filesystem>

#include "switchback/layers/standards.h"
#include "switchback/study/commands.h"
#include "switchback/study/restoring.h"
#include "view/state/saving.h"

namespace switchback::view {
namespace {

/// Takes the file's own walls out of a recipe. Returns true if it had them.
bool take_walls(Recipe& recipe, const std::string& path) {
  return std::erase(recipe.options, Options::Entry{"avoid", public_name(walls_path(path))}) > 0;
}

std::vector<Plan> measured(const Study& study, const std::string& lines,
                           std::vector<std::string>& notes) {
  RouteResult result = study.measure({{"track", lines}});
  notes.append_range(result.notes);
  return std::move(result.plans);
}

void keep_from_file(Draft& draft, Line line, const std::string& path) {
  const std::string name = line.plan.name.empty() ? public_name(path) : line.plan.name;
  line.is_from_file = true;
  draft.keep(std::make_shared<const Line>(std::move(line)), name);
}

void add_lines(Opened& opened, const std::string& path) {
  for (Plan& plan : measured(opened.draft.study, path, opened.notes))
    keep_from_file(opened.draft, {std::move(plan)}, path);
}

bool is_same_line(const Plan& a, const Plan& b) {
  const auto is_near = [](double x, double y) { return std::abs(x - y) <= 1e-3 * y; };
  return a.route && b.route && is_near(a.route->total.cost, b.route->total.cost) &&
         is_near(a.route->total.length_m, b.route->total.length_m);
}

/// Each route is priced with its own options. The first is left out if planning gives it again.
void add_saved_lines(Opened& opened, const std::vector<SavedRoute>& saved, const FileToOpen& file,
                     const Control& control) {
  Draft& draft = opened.draft;
  std::vector<std::string> said_already;
  std::vector<Plan> plans = measured(draft.study, file.path, opened.notes);
  Recipe priced_by = saved.front().recipe;
  take_walls(priced_by, file.path);
  for (std::size_t i = 0; i < plans.size(); ++i) {
    control.check();
    Recipe recipe = saved[std::min(i, saved.size() - 1)].recipe;
    const bool had_walls = take_walls(recipe, file.path);
    if (std::exchange(priced_by, recipe) != recipe) {
      const Study study = restore_study(recipe, draft.study, {}, file.path, said_already);
      if (study.dem().georeference == draft.study.dem().georeference)
        plans = measured(study, file.path, said_already);
    }
    if (i == 0 && is_same_line(plans[0], plan_line(draft, draft.walled(), control).plan)) continue;
    keep_from_file(draft, {plans[i], nullptr, recipe, had_walls}, file.path);
  }
}

void restore(Opened& opened, const FileToOpen& file, const Control& control) {
  const std::vector<SavedRoute> saved = read_saved_routes(file.path);
  const std::string command = saved.empty() ? "" : saved.front().recipe.command;
  if (command != "route" && command != "design") return add_lines(opened, file.path);
  Recipe recipe = saved.front().recipe;
  const bool has_walls = take_walls(recipe, file.path);
  Draft& draft = opened.draft =
      Draft{restore_study(recipe, opened.draft.study, file.kept, file.path, opened.notes)};
  const PlaceReader& places = draft.study.places();
  if (std::error_code error; has_walls && std::filesystem::exists(walls_path(file.path), error)) {
    for (const Source& wall : places.sources(walls_path(file.path)))
      draft.walls.insert_range(wall.cells);
  } else if (has_walls) {
    opened.notes.push_back(fmt::format("its walls, {}, are missing", walls_path(file.path)));
  }
  const bool has_layers = command == "design" && file.path.ends_with(".gpkg");
  const Track line = places.tracks(file.path + (has_layers ? ":centre_line" : "")).front();
  draft.stops = restore_stops(saved.front(), line, draft.study, file.path, opened.notes);
  opened.is_restored = true;
  if (command == "route") return add_saved_lines(opened, saved, file, control);
  OptionTable table = command_named("design").options;
  std::erase_if(table, [](const OptionInfo& row) {
    return row.name != "standard" && (row.kind != OptionKind::value || row.name == "alternatives" ||
                                      row.name == "track_offset");
  });
  draft.design = restore_options(recipe, table, draft.study, file.path, opened.notes);
}

/// The traveller stays, and all that belongs to the ground goes.
Draft on_another_dem(const Draft& draft, const std::string& path) {
  OptionTable table = study_options();
  std::erase_if(table, [](const OptionInfo& row) {
    return row.group != "Traveller" &&
           !std::ranges::contains(std::array{"units", "threads", "memory", "allow_network"},
                                  row.name);
  });
  const Study& study = draft.study;
  return {.study = Study({{path}, study.spec().options.among(table)}, study.spelling()),
          .design = draft.design};
}

}  // namespace

Opened open_file(Draft draft, const FileToOpen& file, const Control& control) {
  Opened opened{std::move(draft)};
  Study& study = opened.draft.study;
  const std::vector<std::string> said_before = study.notes();
  if (file.role == FileRole::route) {
    restore(opened, file, control);
  } else if (file.role == FileRole::compare) {
    add_lines(opened, file.path);
  } else if (file.role == FileRole::dem) {
    opened.draft = on_another_dem(opened.draft, file.path);
  } else if (file.role == FileRole::standard) {
    static_cast<void>(load_standard(file.path));
    opened.draft.design = {{"standard", file.path}};
  } else {
    Options options = study.spec().options;
    const std::string name(row_of(file_roles, file.role).name);
    file.role == FileRole::imagery ? options.set(name, file.path) : options.add(name, file.path);
    for (const auto& [option, value] :
         {std::pair("classes", file.classes), {"factor", file.factor}}) {
      if (file.role == FileRole::friction && !value.empty()) options.add(option, value);
    }
    study = study.with_options(options);
  }
  for (const std::string& note : study.notes()) {
    if (!std::ranges::contains(said_before, note)) opened.notes.push_back(note);
  }
  return opened;
}

}  // namespace switchback::view
