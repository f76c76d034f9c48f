#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace switchback {

/// ASCII letters only.
std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
/// In lower case, with its dot; empty if there is none.
std::string extension_of(const std::string& path);

/// Reads a finite number from the front of `text`, and removes it from there.
std::optional<double> take_number(std::string_view& text);
/// The whole text as one finite number.
std::optional<double> to_number(std::string_view text);

/// Short and on one line, for an error message.
std::string excerpt(std::string_view text);

/// What stands between a path and the SQL that filters its features, as in QGIS.
inline constexpr std::string_view filter_mark = "|subset=";
/// The path, and that SQL or nothing.
std::pair<std::string, std::string> split_filter(const std::string& path);

}  // namespace switchback
