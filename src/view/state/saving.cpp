#include "view/state/saving.h"

#include <fmt/format.h>

#include <filesystem>

#include "switchback/io/writers.h"
#include "switchback/study/saving.h"

namespace switchback::view {
namespace {

std::string beside(const std::string& path, const std::string& suffix) {
  return fmt::format("{}-{}.geojson", std::filesystem::path(path).replace_extension().string(),
                     suffix);
}

Recipe recipe_saved(const Line& line, const std::string& path) {
  Recipe recipe = line.recipe;
  if (line.had_walls) recipe.options.emplace_back("avoid", public_name(walls_path(path)));
  return recipe;
}

}  // namespace

std::string walls_path(const std::string& path) { return beside(path, "walls"); }

std::vector<FileToSave> files_to_save(const Draft& draft, const Line& planned,
                                      const std::string& path, bool replaces_walls) {
  std::vector<FileToSave> files;
  std::vector<Plan> routes;
  Recipe first_recipe;
  const auto add = [&](const Line& line, const std::string& name, const std::string& design_path) {
    const Recipe recipe = recipe_saved(line, path);
    if (line.design() != nullptr) {
      files.push_back({design_path, recipe, [&](const OutputFile& file) {
                         write_result(file, draft.study, *line.designed);
                       }});
    } else if (line.plan.route) {
      if (routes.empty()) first_recipe = recipe;
      routes.push_back({line.plan.route,
                        {},
                        name,
                        {},
                        {},
                        recipe.command.empty() ? "switchback measure" : recipe.text()});
    }
  };
  add(planned, draft.kept.empty() ? "" : "planned", path);
  for (const KeptLine& kept : draft.kept)
    add(*kept.line, kept.name, beside(path, fmt::format("design-{}", kept.number)));
  if (routes.size() == 1) routes[0].recipe.clear();  // The file's own is enough.
  if (!routes.empty()) {
    files.push_back({planned.design() != nullptr ? beside(path, "kept") : path, first_recipe,
                     [&draft, routes](const OutputFile& file) {
                       write_routes(file, draft.study.georeference(), draft.walled().terrain(),
                                    routes, {}, draft.study.imagery());
                     }});
  }
  if (!draft.walls.empty() || replaces_walls) {
    files.push_back({walls_path(path), {}, [&draft](const OutputFile& file) {
                       write_walls(file, draft.study.georeference(), draft.walls);
                     }});
  }
  return files;
}

void save_files(const std::vector<FileToSave>& files, const std::vector<std::string>& inputs) {
  if (files.empty()) throw InputError("there is no route and no wall to save");
  const std::vector<std::string> protected_files = files_behind(inputs);
  std::vector<OutputFile> written;
  written.reserve(files.size());
  for (const FileToSave& file : files)
    file.write(written.emplace_back(file.path, protected_files, file.recipe));
  for (OutputFile& file : written) file.commit();
}

}  // namespace switchback::view
