#pragma once

#include <optional>
#include <string>
#include <string_view>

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

}  // namespace switchback
