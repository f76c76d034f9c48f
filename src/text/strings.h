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

/// The contents of a text file, without any byte-order mark. Throws InputError if it is missing,
/// over 256 MB or not UTF-8.
std::string read_text_file(const std::string& path);

/// Throws InputError if there is no such file, or it is empty.
void require_file(const std::string& path);

/// Escapes text for XML content or attributes, and drops what XML cannot hold.
std::string xml_text(const std::string& text);
/// Quotes a CSV field where needed, and keeps a spreadsheet from running it as a formula.
std::string csv_text(const std::string& text);

}  // namespace switchback
