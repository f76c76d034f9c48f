#include "view/state/saving.h"

#include <fmt/format.h>

#include <filesystem>

#include "switchback/io/writers.h"
#include "switchback/places/saved_routes.h"
#include "switchback/study/saving.h"

namespace switchback::view {
namespace {

std::string beside(const std::string& path, const std::string& suffix) {
  return fmt::format("{}-{}.geojson", std::filesystem::path(path).replace_extension().string(),
                     suffix);
}

Recipe recipe_saved(const Line& line, const Draft& draft, const std::string& path) {
  Recipe recipe = line.recipe;
  if (line.walls == 0) return recipe;
  if (line.walls == draft.walls_mark()) {
    recipe.options.emplace_back("avoid", public_name(walls_path(path)));
  } else if (line.design() == nullptr) {
    // Its walls are gone, so no command plans it any more, though one still prices it.
    recipe.command = "measure";
    std::erase_if(recipe.options, [](const auto& option) {
      return std::ranges::contains(stop_options(), option.first, &OptionInfo::name);
    });
  }
  return recipe;
}

}  // namespace

std::string walls_path(const std::string& path) { return beside(path, "walls"); }

std::vector<std::string> kept_files(const std::string& path) {
  constexpr int most_designs = 200;
  std::vector<std::string> paths{beside(path, "kept")};
  for (int i = 1; i <= most_designs; ++i)
    paths.push_back(beside(path, fmt::format("design-{}", i)));
  std::erase_if(paths, [](const std::string& one) {
    std::error_code error;
    return !std::filesystem::exists(one, error) || read_saved_routes(one).empty();
  });
  return paths;
}

std::vector<FileToSave> files_to_save(const Draft& draft, const Line& planned,
                                      const std::string& path, bool replaces_walls) {
  std::vector<FileToSave> files;
  std::vector<Plan> routes;
  Recipe first_recipe;
  const auto add = [&](const Line& line, const std::string& name, const std::string& design_path) {
    const Recipe recipe = recipe_saved(line, draft, path);
    if (line.design() != nullptr) {
      files.push_back({design_path, recipe, [&](const OutputFile& file) {
                         write_result(file, draft.study, *line.designed);
                       }});
    } else if (line.plan.route) {
      if (routes.empty()) first_recipe = recipe;
      routes.push_back({line.plan.route, {}, name, {}, {}, recipe.text()});
    }
  };
  add(planned, draft.kept.empty() ? "" : "planned", path);
  int designs = 0;
  for (const KeptLine& kept : draft.kept) {
    designs += kept.line->design() != nullptr ? 1 : 0;
    add(*kept.line, kept.name, beside(path, fmt::format("design-{}", designs)));
  }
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
