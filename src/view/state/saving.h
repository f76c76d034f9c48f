#pragma once

#include "switchback/export/output_file.h"
#include "view/state/draft.h"

namespace switchback::view {

/// Where the walls go when the route goes to `path`.
std::string walls_path(const std::string& path);

/// The files beside `path` that hold kept lines. Another program's file of such a name is not one.
std::vector<std::string> kept_files(const std::string& path);

struct FileToSave {
  std::string path;
  Recipe recipe;
  std::function<void(const OutputFile&)> write;
};

/// The planned line goes to `path`, with the kept routes unless it is a design. The rest go beside
/// it, and with `replaces_walls` even no walls do. The draft and the line must outlive the result.
std::vector<FileToSave> files_to_save(const Draft& draft, const Line& planned,
                                      const std::string& path, bool replaces_walls);

/// All of them or none. Throws Error.
void save_files(const std::vector<FileToSave>& files, const std::vector<std::string>& inputs);

}  // namespace switchback::view
