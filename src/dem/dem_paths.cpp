#include "dem/dem_paths.h"

#include <fmt/format.h>
#include <gdal_priv.h>

#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "gis/gdal_support.h"
#include "gis/raster/raster_file.h"
#include "gis/table.h"
#include "gis/text_file.h"
#include "gis/vector/vector_file.h"
#include "switchback/base/error.h"
#include "switchback/dem/dem.h"
#include "switchback/gis/network.h"
#include "text/strings.h"

namespace switchback {
namespace {

// Going by extension, not by what opens, keeps a damaged tile from being passed over.
bool is_tile_name(const std::string& name) {
  constexpr std::array extensions{".tif", ".tiff", ".hgt", ".zip",  ".gz",  ".asc", ".dem",
                                  ".dt0", ".dt1",  ".dt2", ".img",  ".bil", ".flt", ".nc",
                                  ".xyz", ".bt",   ".grd", ".sdat", ".jp2"};
  const bool hidden = std::filesystem::path(name).filename().string().starts_with('.');
  return !hidden && std::ranges::contains(extensions, extension_of(name));
}

void expand(const std::string& path, std::vector<std::string>& rasters, int depth) {
  const GdalErrors ignored;
  VSIStatBufL status;
  const bool is_folder = VSIStatL(path.c_str(), &status) == 0 && VSI_ISDIR(status.st_mode);
  const bool is_zip = extension_of(path) == ".zip";
  if ((!is_folder && !is_zip) || depth > 2 || try_open_dataset(path, GDAL_OF_RASTER)) {
    rasters.push_back(path);
    return;
  }
  require_file(path);
  const std::string folder = is_folder ? path : "/vsizip/" + path;
  const CPLStringList listed(VSIReadDirRecursive(folder.c_str()));
  std::vector<std::string> names(listed.List(), listed.List() + listed.size());
  std::erase_if(names, [&](const std::string& name) {
    const std::string file =
        fmt::format("{}/{}", folder, name);  // These two hold other things as often.
    if (extension_of(name) == ".txt") return !is_ascii_grid(file);
    return extension_of(name) == ".gpkg" ? !try_open_dataset(file, GDAL_OF_RASTER)
                                         : !is_tile_name(name);
  });
  if (names.empty())
    throw InputError(fmt::format("{}: holds no elevation files, or is damaged", path));
  std::ranges::sort(names);
  for (const std::string& name : names)
    expand(fmt::format("{}/{}", folder, name), rasters, depth + 1);
}

/// "astgtmv003_n36w085" and "num", from a name that ends in _num.tif.
std::pair<std::string, std::string> tile_and_kind(const std::string& path) {
  const std::string name = lower_case(std::filesystem::path(path).filename().string());
  const std::string stem = name.substr(0, name.find('.', name.rfind('_') + 1));
  const std::size_t split = std::min(stem.rfind('_'), stem.size());
  return {stem.substr(0, split), stem.substr(std::min(split + 1, stem.size()))};
}

void drop_companions(std::vector<std::string>& rasters, std::vector<std::string>& notes) {
  // As ASTER, ALOS, Copernicus, TanDEM-X and ArcticDEM name them.
  constexpr std::array kinds{"num",   "att",     "msk", "stk",      "edm",     "flm",
                             "hem",   "wbm",     "acm", "amp",      "am2",     "cov",
                             "com",   "lsm",     "wam", "matchtag", "bitmask", "datamask",
                             "count", "countmt", "mad", "mindate",  "maxdate", "browse"};
  const auto is_companion = [&](const std::string& path) {
    return std::ranges::contains(kinds, tile_and_kind(path).second);
  };
  std::set<std::string> tiles;
  for (const std::string& path : rasters) {
    const auto [tile, kind] = tile_and_kind(path);
    if (!is_companion(path)) tiles.insert({tile, fmt::format("{}_{}", tile, kind)});
  }
  std::vector<std::string> dropped;
  std::erase_if(rasters, [&](const std::string& path) {
    if (!is_companion(path) || !tiles.contains(tile_and_kind(path).first)) return false;
    dropped.push_back(path);
    return true;
  });
  if (dropped.empty()) return;
  notes.push_back(fmt::format(
      "{}{} is left out: by its name it describes a tile, and holds no heights", dropped.front(),
      dropped.size() > 1 ? fmt::format(" (like {} more)", dropped.size() - 1) : ""));
}

}  // namespace

std::vector<std::string> expand_dem_paths(const std::vector<std::string>& paths,
                                          std::vector<std::string>& notes) {
  constexpr std::size_t most_files = 100'000;
  std::vector<std::string> rasters;
  for (const std::string& path : paths) {
    expand(is_url(path) && !path.starts_with('/') ? "/vsicurl/" + path : path, rasters, 0);
    if (rasters.size() > most_files)
      throw InputError(fmt::format("a mosaic can have at most {} files", most_files));
  }
  drop_companions(rasters, notes);
  return rasters;
}

std::vector<std::vector<std::string>> siblings_of(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  const auto key_of = [](const fs::path& path) {
    const std::string name = path.filename();
    return std::pair(path.parent_path().string(), lower_case(name.substr(0, name.find('.'))));
  };
  std::set<std::string> listed;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> names;
  std::vector<std::vector<std::string>> siblings(paths.size());
  for (std::size_t i = 0; i < paths.size() && paths.size() > 16; ++i) {
    if (!extension_of(paths[i]).starts_with(".tif") || is_url(paths[i])) continue;
    const fs::path folder = fs::path(paths[i]).parent_path();
    const CPLStringList all(
        listed.insert(folder).second ? VSIReadDir(folder.empty() ? "." : folder.c_str()) : nullptr);
    for (int k = 0; k < all.size(); ++k) names[key_of(folder / all[k])].emplace_back(all[k]);
    if (const auto& same = names[key_of(paths[i])]; same.size() <= 16) siblings[i] = same;
  }
  return siblings;
}

std::vector<std::string> files_behind(const std::vector<std::string>& paths) {
  const GdalErrors ignored;
  std::set<std::string> files;
  std::vector<std::string> unopened;
  unopened.reserve(paths.size());
  for (const std::string& path : paths) unopened.push_back(split_layer_name(path).first);
  std::set<std::string> opened;
  while (!unopened.empty()) {
    const std::string path = std::move(unopened.back());
    unopened.pop_back();
    files.insert(path);
    std::error_code error;
    if (is_url(path) || !opened.insert(std::filesystem::weakly_canonical(path, error)).second)
      continue;
    // GDAL never reads a table of ours, and a guarded one would refuse to.
    const bool is_own_format = is_table(path) && !is_ascii_grid(path);
    const Dataset dataset =
        is_own_format ? nullptr : try_open_dataset(path, GDAL_OF_RASTER | GDAL_OF_VECTOR);
    const CPLStringList listed(dataset ? dataset->GetFileList() : nullptr);
    for (int i = 0; i < listed.size(); ++i) {
      files.insert(listed[i]);
      if (extension_of(listed[i]) == ".vrt") unopened.emplace_back(listed[i]);
    }
    const CPLStringList inside(
        std::filesystem::is_directory(path, error) ? VSIReadDirRecursive(path.c_str()) : nullptr);
    for (int i = 0; i < inside.size(); ++i) {
      if (is_tile_name(inside[i])) files.insert(fmt::format("{}/{}", path, inside[i]));
    }
  }
  return {files.begin(), files.end()};
}

}  // namespace switchback
