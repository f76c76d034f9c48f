#pragma once

#include <string>

namespace switchback {

/// Throws InputError if it is missing or over 256 MB.
std::string read_whole_file(const std::string& path);

/// The contents of a text file, without any byte-order mark. Throws InputError if it is missing,
/// over 256 MB or not UTF-8.
std::string read_text_file(const std::string& path);

/// Throws InputError if there is no such file, or it is empty.
void require_file(const std::string& path);

}  // namespace switchback
