#include "gis/local_sources.h"

#include <cpl_http.h>
#include <cpl_minixml.h>
#include <fmt/format.h>
#include <gdal_priv.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "gis/gdal_support.h"
#include "switchback/base/error.h"
#include "switchback/base/resources.h"
#include "switchback/gis/network.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// These hold their own data, but for VRT, whose sources are checked.
constexpr auto safe_drivers = std::to_array<const char*>({"VRT",
                                                          "GTiff",
                                                          "SRTMHGT",
                                                          "AAIGrid",
                                                          "GRASSASCIIGrid",
                                                          "USGSDEM",
                                                          "DTED",
                                                          "EHdr",
                                                          "ENVI",
                                                          "HFA",
                                                          "AIG",
                                                          "SAGA",
                                                          "GSAG",
                                                          "GSBG",
                                                          "GS7BG",
                                                          "BT",
                                                          "RST",
                                                          "XYZ",
                                                          "netCDF",
                                                          "PNG",
                                                          "JPEG",
                                                          "JP2OpenJPEG",
                                                          "GPKG",
                                                          "ESRI Shapefile",
                                                          "FlatGeobuf",
                                                          "OpenFileGDB",
                                                          "MapInfo File",
                                                          "GeoJSON",
                                                          "GeoJSONSeq",
                                                          "GPX",
                                                          "LIBKML",
                                                          "KML",
                                                          "OSM",
                                                          "DXF",
                                                          "XLSX",
                                                          "XLS",
                                                          "ODS",
                                                          nullptr});

CPLHTTPResult* refuse_fetch(const char* /*url*/, CSLConstList /*options*/,
                            GDALProgressFunc /*progress*/, void* /*progress_data*/,
                            CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/, void* /*data*/) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup("a local file may not reach the network");
  return result;
}

bool exists(const std::string& path) {
  VSIStatBufL status;
  return VSIStatL(path.c_str(), &status) == 0;
}

/// Walks all that a file leads GDAL to open.
class Inspection {
 public:
  explicit Inspection(std::string first) : first_(std::move(first)) { inspect(first_, 0); }

 private:
  void inspect(const std::string& path, int depth) {
    constexpr int deepest = 32;
    if (!seen_.insert(path).second) return;
    GDALDriverH driver = GDALIdentifyDriver(path.c_str(), nullptr);
    if (driver == nullptr) return;  // Raw numbers, or nothing that opens.
    const std::string name = GDALGetDriverShortName(driver);
    // A KML file may look like a picture first; it is then opened only as vectors.
    if (depth == 0 && name == "KMLSUPEROVERLAY") return;
    if (depth > deepest || std::ranges::none_of(safe_drivers, [&](const char* one) {
          return one != nullptr && name == one;
        }))
      refuse(fmt::format("{} is in the format {}, which can name remote sources", excerpt(path),
                         name));
    for (const char* sidecar : {".ovr", ".OVR", ".msk", ".MSK"}) {
      if (exists(path + sidecar)) inspect(path + sidecar, depth + 1);
    }
    if (name == "VRT") {
      const CPLXMLTreeCloser tree(CPLParseXMLFile(path.c_str()));
      if (!tree) refuse(fmt::format("{} is a VRT whose sources cannot be listed", excerpt(path)));
      inspect_xml(tree.get(), path, depth);
    }
    const Dataset raster(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER, safe_drivers.data()));
    if (const char* overviews =
            raster ? raster->GetMetadataItem("OVERVIEW_FILE", "OVERVIEWS") : nullptr)
      follow(overviews, path, depth);
  }

  void inspect_xml(const CPLXMLNode* node, const std::string& path, int depth) {
    for (; node != nullptr; node = node->psNext) {
      if (node->eType != CXT_Element && node->eType != CXT_Attribute) continue;
      // SourceFilename, SourceDataset, DEMPath, and metadata or arguments with such a key.
      for (const char* label :
           {static_cast<const char*>(node->pszValue), CPLGetXMLValue(node, "key", ""),
            CPLGetXMLValue(node, "name", "")}) {
        const std::string name = lower_case(label);
        const std::string value = CPLGetXMLValue(node, nullptr, "");
        if (!value.empty() &&
            (name.contains("filename") || name.ends_with("dataset") || name == "dempath"))
          follow(value, path, depth);
      }
      inspect_xml(node->psChild, path, depth);
    }
  }

  /// The name may be meant from the file's folder, or from the current one.
  void follow(const std::string& name, const std::string& from, int depth) {
    const std::string beside =
        (std::filesystem::path(from).parent_path() / name).lexically_normal();
    const bool is_plain =
        name.find_first_of(":<") == std::string::npos && !is_url(name) && !is_url(beside);
    if (!is_plain) refuse(fmt::format("it names {}", excerpt(name)));
    for (const std::string& path : {beside, name}) {
      if (exists(path)) inspect(path, depth + 1);
    }
  }

  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError(fmt::format(
        "{}: may reach the network, since {}; if you trust it, give `allow_network`", first_, why));
  }

  std::string first_;
  std::set<std::string> seen_;
};

}  // namespace

LocalSources::LocalSources(const std::string& path)
    : is_guarding_(!Resources::current().follows_remote_sources && !is_network_forbidden() &&
                   !is_url(path)) {
  if (!is_guarding_) return;
  CPLHTTPPushFetchCallback(refuse_fetch, nullptr);
  try {
    const GdalErrors ignored;
    const Inspection inspection(path);
  } catch (...) {
    CPLHTTPPopFetchCallback();
    throw;
  }
}

LocalSources::~LocalSources() {
  if (is_guarding_) CPLHTTPPopFetchCallback();
}

const char* const* LocalSources::drivers() const {
  return is_guarding_ ? safe_drivers.data() : nullptr;
}

}  // namespace switchback
