#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "switchback/design/standard.h"

namespace switchback {

std::vector<std::string> standard_names();

/// A built-in standard, or a TOML file. Throws InputError, naming the file and the line.
Standard load_standard(const std::string& name_or_path);
Standard parse_standard(std::string_view toml, const std::string& path);

}  // namespace switchback
