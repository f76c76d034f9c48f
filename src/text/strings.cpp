#include "text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>

namespace switchback {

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
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::pair<std::string, std::string> split_filter(const std::string& path) {
  const std::size_t mark = path.find(filter_mark);
  return {path.substr(0, mark),
          mark == std::string::npos ? "" : path.substr(mark + filter_mark.size())};
}

}  // namespace switchback
