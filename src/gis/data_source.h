#pragma once

#include <string>
#include <vector>

namespace switchback {

/// What a path to points, lines, polygons or a layer's raster stands for.
struct DataSource {
  /// As GDAL opens it.
  std::string file;
  /// The layer or sheet that was named in it, if any.
  std::string layer{};
  /// The SQL that its features must meet, if the path ends in "|subset=" and that.
  std::string where{};

  /// Looks into a zip file or a folder, where "name.zip:roads" picks one of several files. Throws
  /// InputError, listing them, if it does not say which.
  static DataSource find(const std::string& path);
};

/// Throws InputError: the path could mean any of these `things`, such as "layers".
[[noreturn]] void refuse_ambiguous(const std::string& path, std::string_view things,
                                   const std::vector<std::string>& names);

}  // namespace switchback
