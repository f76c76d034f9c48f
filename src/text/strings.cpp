#include "text/strings.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <memory>

#include "gis/gdal_support.h"
#include "switchback/base/error.h"

namespace switchback {
namespace {

std::string escaped(const std::string& text, int scheme) {
  const std::unique_ptr<char, void (*)(void*)> result(CPLEscapeString(text.c_str(), -1, scheme),
                                                      VSIFree);
  return result.get();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = std::string_view::npos; text.size() != before;) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\u00A0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

std::optional<double> take_number(std::string_view& text) {
  constexpr std::string_view typeset_minus = "\u2212";
  std::string_view rest = text;
  const bool negative = rest.starts_with('-') || rest.starts_with(typeset_minus);
  if (negative || rest.starts_with('+'))
    rest.remove_prefix(rest.starts_with(typeset_minus) ? typeset_minus.size() : 1);
  double value = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
  if (error != std::errc() || !std::isfinite(value) || rest.starts_with('-')) return std::nullopt;
  text = rest.substr(end - rest.data());
  return negative ? -value : value;
}

std::optional<double> to_number(std::string_view text) {
  text = trimmed(text);
  const std::optional<double> number = take_number(text);
  return text.empty() ? number : std::nullopt;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

void require_file(const std::string& path) {
  VSIStatBufL status;
  if (VSIStatL(path.c_str(), &status) != 0)
    throw InputError(fmt::format("{}: no such file; check the path", path));
  if (VSI_ISREG(status.st_mode) && status.st_size == 0)
    throw InputError(fmt::format("{}: the file is empty", path));
}

std::string read_text_file(const std::string& path) {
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
  std::string text(bytes, bytes + size);
  if (text.find('\0') != std::string::npos || CPLIsUTF8(text.c_str(), -1) == FALSE) {
    throw InputError(
        fmt::format("{}: not UTF-8 text; save it as UTF-8 (\"CSV UTF-8\" in a spreadsheet)", path));
  }
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
  return text;
}

std::string xml_text(const std::string& text) { return escaped(text, CPLES_XML); }

std::string csv_text(const std::string& text) {
  const bool runs = text.find_first_of("=+-@\t\r") == 0 && !to_number(text);
  return escaped(runs ? "'" + text : text, CPLES_CSV);
}

}  // namespace switchback
