#pragma once

#include <string>
#include <vector>

#include "switchback/text/recipe.h"

namespace switchback {

/// What one of our own files says about a line, beyond its course.
struct SavedRoute {
  /// Where the file records none, it has only the route's `model`.
  Recipe recipe;
  /// Names and typed points, if it lists them.
  std::vector<std::pair<std::string, std::string>> stops{};
};

/// One for each line that a GeoJSON, GeoPackage or GPX file has. Empty for a file that is not
/// ours, or cannot be read.
std::vector<SavedRoute> read_saved_routes(const std::string& path);

}  // namespace switchback
