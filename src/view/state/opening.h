#pragma once

#include "view/state/draft.h"

namespace switchback::view {

/// What a file is opened as. Most are the study's option of that name.
enum class FileRole : std::uint8_t {
  route,
  compare,
  avoid,
  within,
  trails,
  friction,
  imagery,
  standard,
  dem
};
inline constexpr Names<FileRole, 9> file_roles{{{FileRole::route, "route", "Saved route"},
                                                {FileRole::compare, "compare", "Line to compare"},
                                                {FileRole::avoid, "avoid", "Barriers"},
                                                {FileRole::within, "within", "Area to stay in"},
                                                {FileRole::trails, "trails", "Trails"},
                                                {FileRole::friction, "friction", "Friction"},
                                                {FileRole::imagery, "imagery", "Imagery"},
                                                {FileRole::standard, "standard", "Standard"},
                                                {FileRole::dem, "dem", "DEM"}}};

struct FileToOpen {
  FileRole role = FileRole::route;
  std::string path;
  /// For friction: as the options of those names.
  std::string classes{}, factor{};
  /// For a route: the options that stay as they are.
  Options kept{};
};

struct Opened {
  /// Its study may be on another DEM.
  Draft draft;
  std::vector<std::string> notes{};
  /// The draft is what a saved route holds, so Save may offer to replace that file.
  bool is_restored = false;
};

/// The draft with the file in it. Throws Error.
Opened open_file(Draft draft, const FileToOpen& file, const Control& control);

}  // namespace switchback::view
