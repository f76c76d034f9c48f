#include "gis/gdal_support.h"

#include <fmt/format.h>
#include <gdal_priv.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <mutex>

#include "gis/local_sources.h"
#include "gis/text_file.h"
#include "switchback/base/error.h"
#include "switchback/gis/network.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// The setting belongs to the process, so the last to let go of it puts it back.
struct {
  std::mutex mutex;
  int holders = 0;
  bool was_on = false;
} proj_setting;

Dataset open_as_named(const std::string& path, unsigned kinds, const char* const* options,
                      const char* const* siblings = nullptr) {
  const LocalSources guard(path);
  return Dataset(GDALDataset::Open(path.c_str(), kinds | GDAL_OF_READONLY, guard.drivers(), options,
                                   siblings));
}

Dataset open_or_unpack(const std::string& path, unsigned kinds,
                       const char* const* options = nullptr,
                       const char* const* siblings = nullptr) {
  register_gdal_drivers();
  if (Dataset view = open_raster_view(path))
    return (kinds & GDAL_OF_RASTER) != 0 ? std::move(view) : nullptr;
  if (Dataset dataset = open_as_named(path, kinds, options, siblings)) return dataset;
  const std::string extension = extension_of(path);
  if (extension == ".gz") return open_as_named("/vsigzip/" + path, kinds, options);
  return extension == ".zip" ? open_as_named("/vsizip/" + path, kinds, options) : nullptr;
}

}  // namespace

GdalErrors::GdalErrors() {
  CPLPushErrorHandlerEx(&GdalErrors::record, this);
  CPLSetCurrentErrorHandlerCatchDebug(FALSE);
}

GdalErrors::~GdalErrors() { CPLPopErrorHandler(); }

void CPL_STDCALL GdalErrors::record(CPLErr level, CPLErrorNum number, const char* message) {
  auto* errors = static_cast<GdalErrors*>(CPLGetErrorHandlerUserData());
  if (level < CE_Failure || errors->failed_) return;
  errors->failed_ = true;
  errors->out_of_memory_ = number == CPLE_OutOfMemory;
  errors->message_ = trimmed(message);
  std::ranges::replace(errors->message_, '\n', ' ');
}

std::string GdalErrors::detail() const {
  return message_.empty() ? "" : fmt::format(" ({})", message_);
}

void GdalErrors::check_read(const std::string& path, CPLErr result) const {
  if (!failed_ && result < CE_Failure) return;
  if (out_of_memory_)
    throw ResourceError(fmt::format("{}: not enough memory to read it{}", path, detail()),
                        ErrorCode::memory_limit);
  throw InputError(fmt::format(
      "{}: cannot be read{}; it may be damaged or cut short, or name a file that is missing{}",
      path, detail(), is_network_forbidden() ? " or remote (see `allow_network`)" : ""));
}

void GdalErrors::check_write(const std::string& path, bool succeeded) const {
  if (succeeded && !failed_) return;
  throw ResourceError(fmt::format("{}: could not be written{}; is the disk full?", path, detail()));
}

InstalledGridsOnly::InstalledGridsOnly() {
  const std::lock_guard lock(proj_setting.mutex);
  if (proj_setting.holders++ == 0) proj_setting.was_on = OSRGetPROJEnableNetwork() != 0;
  if (proj_setting.was_on) OSRSetPROJEnableNetwork(FALSE);
}

InstalledGridsOnly::~InstalledGridsOnly() {
  const std::lock_guard lock(proj_setting.mutex);
  if (--proj_setting.holders == 0 && proj_setting.was_on) OSRSetPROJEnableNetwork(TRUE);
}

void GdalDeleter::operator()(GDALDataset* dataset) const { GDALClose(dataset); }

void GdalDeleter::operator()(OGRCoordinateTransformation* transformation) const {
  OGRCoordinateTransformation::DestroyCT(transformation);
}

void register_gdal_drivers() {
  static std::once_flag registered;
  std::call_once(registered, GDALAllRegister);
}

std::pair<std::string, std::string> split_layer_name(const std::string& path) {
  std::error_code error;
  if (std::filesystem::exists(path, error)) return {path, {}};
  for (std::size_t colon = path.find(':'); colon != std::string::npos;
       colon = path.find(':', colon + 1)) {
    if (std::filesystem::exists(path.substr(0, colon), error))
      return {path.substr(0, colon), path.substr(colon + 1)};
  }
  return {path, {}};
}

Dataset vectors_in_memory() {
  register_gdal_drivers();
  const char* driver = GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 11, 0) ? "MEM" : "Memory";
  return Dataset(
      GetGDALDriverManager()->GetDriverByName(driver)->Create("", 0, 0, 0, GDT_Unknown, nullptr));
}

void add_field(OGRLayer& layer, const std::string& name, OGRFieldType type) {
  OGRFieldDefn field(name.c_str(), type);
  if (layer.CreateField(&field) != OGRERR_NONE) throw std::bad_alloc();
}

Dataset try_open_dataset(const std::string& path, unsigned kinds) {
  const GdalErrors ignored;
  return open_or_unpack(path, kinds);
}

Dataset open_dataset(const std::string& path, unsigned kinds, std::string_view wanted,
                     const char* const* options, const std::vector<std::string>& siblings) {
  const GdalErrors errors;
  CPLStringList names;
  for (const std::string& name : siblings) names.AddString(name.c_str());
  if (Dataset dataset = open_or_unpack(path, kinds, options, names.List())) return dataset;
  // GDAL hands some formats to the program gpsbabel, and knows nothing of others.
  if (errors.detail().contains("spawn") || extension_of(path) == ".fit") {
    require_file(path);
    throw InputError(
        fmt::format("{}: is in a device's own format; export it as GPX or TCX, or install gpsbabel "
                    "and convert it",
                    path));
  }
  // A name with a colon may be a URL or part of a file, such as NETCDF:"file.nc":height.
  if (!path.contains(':')) require_file(path);
  throw InputError(
      fmt::format("{}: cannot be opened as {}{}; check that it exists, is whole and is in a format "
                  "that GDAL reads",
                  path, wanted, errors.detail()));
}

Crs copy_crs(const OGRSpatialReference* crs) {
  if (crs == nullptr || crs->IsEmpty()) return nullptr;
  const std::shared_ptr<OGRSpatialReference> copy(
      crs->Clone(), [](OGRSpatialReference* held) { held->Release(); });
  copy->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return copy;
}

Crs parse_crs(const std::string& text, std::string_view option) {
  const GdalErrors errors;
  OGRSpatialReference crs;
  const std::string named = to_number(text) ? "EPSG:" + text : text;
  if (crs.SetFromUserInput(named.c_str(),
                           OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) !=
          OGRERR_NONE ||
      (crs.IsProjected() == 0 && crs.IsGeographic() == 0)) {
    throw OptionError(
        fmt::format("{} {} is not a map's coordinate system; give a code such as EPSG:32611, WKT "
                    "or a PROJ string",
                    option, excerpt(text)));
  }
  return copy_crs(&crs);
}

Crs wgs84() {
  OGRSpatialReference crs;
  crs.importFromEPSG(4326);
  return copy_crs(&crs);
}

bool is_earth_crs(const Crs& crs) {
  if (!crs || (crs->IsProjected() == 0 && crs->IsGeographic() == 0)) return false;
  return std::abs(crs->GetSemiMajor() - 6.37e6) < 0.05e6;
}

Transformation transformation_between(const Crs& from, const Crs& to) {
  const GdalErrors errors;
  if (from->IsSame(to.get()) != 0) return nullptr;
  const InstalledGridsOnly offline;
  Transformation transformation(OGRCreateCoordinateTransformation(from.get(), to.get()));
  if (!transformation) {
    throw InputError(fmt::format("there is no way from '{}' coordinates to '{}'{}", from->GetName(),
                                 to->GetName(), errors.detail()));
  }
  return transformation;
}

}  // namespace switchback
