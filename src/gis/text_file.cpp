#include "gis/text_file.h"

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <fmt/format.h>

#include "gis/gdal_support.h"
#include "switchback/base/error.h"

namespace switchback {

void require_file(const std::string& path) {
  VSIStatBufL status;
  if (VSIStatL(path.c_str(), &status) != 0)
    throw InputError(fmt::format("{}: no such file; check the path", path));
  if (VSI_ISREG(status.st_mode) && status.st_size == 0)
    throw InputError(fmt::format("{}: the file is empty", path));
}

std::string read_whole_file(const std::string& path) {
  constexpr GIntBig most_bytes = 256 << 20;
  const GdalErrors errors;
  require_file(path);
  GByte* bytes = nullptr;
  vsi_l_offset size = 0;
  if (VSIIngestFile(nullptr, path.c_str(), &bytes, &size, most_bytes) == FALSE) {
    throw InputError(
        fmt::format("{}: cannot be read as a text file of up to 256 MB{}", path, errors.detail()));
  }
  const std::unique_ptr<GByte, void (*)(void*)> owner(bytes, VSIFree);
  return {bytes, bytes + size};
}

std::string read_text_file(const std::string& path) {
  std::string text = read_whole_file(path);
  if (text.contains('\0') || CPLIsUTF8(text.c_str(), -1) == FALSE) {
    throw InputError(
        fmt::format("{}: not UTF-8 text; save it as UTF-8 (\"CSV UTF-8\" in a spreadsheet)", path));
  }
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
  return text;
}

}  // namespace switchback
