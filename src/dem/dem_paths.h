#pragma once

#include <string>
#include <vector>

namespace switchback {

/// The rasters that the user's paths stand for: a folder or zip file gives those inside it, and a
/// URL becomes a path that GDAL reads in pieces. The quality rasters that come with a tile are left
/// out, with a note.
std::vector<std::string> expand_dem_paths(const std::vector<std::string>& paths,
                                          std::vector<std::string>& notes);

/// For each GeoTIFF among many, the names in its folder that start as its own does. GDAL would else
/// list the whole folder each time that it opens one.
std::vector<std::vector<std::string>> siblings_of(const std::vector<std::string>& paths);

}  // namespace switchback
