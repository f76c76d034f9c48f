#include "gis/data_source.h"

#include <cpl_string.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "gis/gdal_support.h"
#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> datasets_in(const std::string& folder) {
  constexpr std::array extensions{".shp", ".gpkg", ".geojson", ".fgb", ".gdb", ".kml",
                                  ".kmz", ".gpx",  ".tcx",     ".gml", ".tab", ".mif",
                                  ".dxf", ".tif",  ".tiff",    ".asc", ".img"};
  const CPLStringList listed(VSIReadDirRecursive(folder.c_str()));
  std::vector<std::string> datasets;
  std::vector<std::string> tables;
  for (int i = 0; i < listed.size(); ++i) {
    std::string name = listed[i];
    if (name.ends_with('/')) name.pop_back();
    if (fs::path(name).filename().string().starts_with('.')) continue;
    if (std::ranges::contains(extensions, extension_of(name))) datasets.push_back(name);
    if (extension_of(name) == ".csv") tables.push_back(name);
  }
  if (datasets.empty()) datasets = std::move(tables);
  std::ranges::sort(datasets);
  return datasets;
}

}  // namespace

DataSource DataSource::find(const std::string& path) {
  if (const auto [plain, where] = split_filter(path); !where.empty()) {
    DataSource source = find(plain);
    source.where = where;
    return source;
  }
  const auto [file, layer] = split_layer_name(path);
  std::error_code error;
  const bool is_zip =
      extension_of(file) == ".zip" && !file.starts_with("/vsi") && fs::exists(file, error);
  if (!is_zip && !fs::is_directory(file, error)) return {file, layer};
  const GdalErrors ignored;
  const std::string folder = is_zip ? "/vsizip/" + file : file;
  const std::vector<std::string> datasets = datasets_in(folder);
  if (datasets.empty()) return {file, layer};
  std::vector<std::string> named = datasets;
  std::erase_if(named, [wanted = lower_case(layer)](const std::string& name) {
    return wanted != lower_case(name) && wanted != lower_case(fs::path(name).stem().string());
  });
  if (named.size() == 1) return {folder + "/" + named.front()};
  if (datasets.size() > 1) refuse_ambiguous(path, "files", datasets);
  return {folder + "/" + datasets.front(), layer};
}

void refuse_ambiguous(const std::string& path, std::string_view things,
                      const std::vector<std::string>& names) {
  throw InputError(fmt::format("{}: has the {} {}; name one, as in {}:{}", path, things,
                               fmt::join(names, ", "),
                               split_layer_name(split_filter(path).first).first, names.front()));
}

}  // namespace switchback
