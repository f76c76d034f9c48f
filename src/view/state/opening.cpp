#include "view/state/opening.h"

#include <fmt/format.h>

#include "switchback/layers/standards.h"
#include "switchback/study/commands.h"
#include "switchback/study/restoring.h"
#include "switchback/study/saving.h"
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

/// `layer` is what a file of several needs after its path.
void add_lines(Opened& opened, const std::string& path, const std::string& layer = {}) {
  const Study& study = opened.draft.study;
  const Recipe recipe = recipe_of(study, command_named("measure"), {});
  for (Plan& plan : measured(study, path + layer, opened.notes))
    keep_from_file(opened.draft, {std::move(plan), nullptr, recipe}, path);
}

/// Each is priced with its own options. Their walls are those of the saved file `main`.
void add_saved_lines(Opened& opened, const std::string& path, const std::string& main,
                     const Control& control) {
  Draft& draft = opened.draft;
  const std::vector<SavedRoute> saved = read_saved_routes(path);
  std::vector<std::string> unsaid;
  std::vector<Plan> plans;
  Recipe priced_by;
  for (std::size_t i = 0; i < saved.size(); ++i) {
    control.check();
    Recipe recipe = saved[i].recipe;
    const bool had_walls = take_walls(recipe, main);
    if (std::exchange(priced_by, recipe) != recipe) {
      const Study study = restore_study(recipe, draft.study, {}, path, unsaid);
      plans =
          measured(study.dem().georeference == draft.study.dem().georeference ? study : draft.study,
                   path, unsaid);
    }
    if (i < plans.size())
      keep_from_file(draft, {plans[i], nullptr, recipe, had_walls ? draft.walls_mark() : 0}, path);
  }
}

bool is_same_line(const Line& planned, const Plan& saved) {
  const std::optional<Route>& route = planned.plan.route;
  if (!route || !saved.route ||
      std::abs(route->total.length_m - saved.route->total.length_m) > 1e-3 * route->total.length_m)
    return false;
  return std::ranges::all_of(std::array{0.2, 0.4, 0.6, 0.8}, [&](double share) {
    const double metres = share * route->total.length_m;
    return grid_length(point_along(*route, metres).at - point_along(*saved.route, metres).at) < 1;
  });
}

std::string design_layer(const std::string& path) {
  return path.ends_with(".gpkg") ? ":centre_line" : "";
}

/// The study, walls, stops and design that the first line of a file was made from.
Draft restored(const Study& study, const SavedRoute& saved, const FileToOpen& file,
               const std::string& main, std::vector<std::string>& notes) {
  Recipe recipe = saved.recipe;
  const bool has_walls = take_walls(recipe, main);
  const bool is_design = recipe.command == "design";
  Draft draft{restore_study(recipe, study, file.kept, file.path, notes)};
  const PlaceReader& places = draft.study.places();
  try {
    for (const Source& wall : has_walls ? places.sources(walls_path(main)) : std::vector<Source>{})
      draft.walls.insert_range(wall.cells);
  } catch (const InputError& error) {
    notes.push_back(fmt::format("its walls are missing: {}", error.what()));
  }
  const Track line = places.tracks(file.path + (is_design ? design_layer(file.path) : "")).front();
  draft.stops = restore_stops(saved, line, draft.study, file.path, notes);
  OptionTable table = command_named("design").options;
  std::erase_if(table, [](const OptionInfo& row) {
    return row.name != "standard" && (row.kind != OptionKind::value || row.name == "alternatives" ||
                                      row.name == "track_offset");
  });
  if (is_design) draft.design = restore_options(recipe, table, draft.study, file.path, notes);
  return draft;
}

/// A design is made again, since its file has no standard's prices or cross-sections.
void add_kept_file(Opened& opened, const std::string& path, const std::string& main,
                   const Control& control) {
  const std::vector<SavedRoute> saved = read_saved_routes(path);
  if (saved.empty()) return;
  if (saved.front().recipe.command != "design") return add_saved_lines(opened, path, main, control);
  const Draft own = restored(opened.draft.study, saved.front(), {.path = path}, main, opened.notes);
  Line line = plan_line(own, own.walled(), control);
  const bool is_same = own.study.dem().georeference == opened.draft.study.dem().georeference &&
                       is_same_line(line, measured(own.study, path, opened.notes).front());
  if (!is_same) return add_lines(opened, path);
  line.plan.name = line.design()->standard.name;
  keep_from_file(opened.draft, std::move(line), path);
}

void restore(Opened& opened, const FileToOpen& file, const Control& control) {
  const std::vector<SavedRoute> saved = read_saved_routes(file.path);
  const std::string command = saved.empty() ? "" : saved.front().recipe.command;
  if (command.empty()) return add_lines(opened, file.path);
  if (command != "route" && command != "design")
    return add_saved_lines(opened, file.path, file.path, control);
  Draft& draft = opened.draft =
      restored(opened.draft.study, saved.front(), file, file.path, opened.notes);
  opened.is_restored = true;
  command == "route" ? add_saved_lines(opened, file.path, file.path, control)
                     : add_lines(opened, file.path, design_layer(file.path));
  // The saved line stays in view only if planning now gives another.
  if (!draft.kept.empty() &&
      is_same_line(plan_line(draft, draft.walled(), control), draft.kept.front().line->plan)) {
    draft.kept.erase(draft.kept.begin());
    for (KeptLine& kept : draft.kept) --kept.number;
  }
  for (const std::string& path : kept_files(file.path))
    add_kept_file(opened, path, file.path, control);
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
