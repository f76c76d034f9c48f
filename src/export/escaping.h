#pragma once

#include <string>

namespace switchback {

/// Escapes text for XML content or attributes, and drops what XML cannot hold.
std::string xml_text(const std::string& text);
/// Quotes a CSV field where needed, and keeps a spreadsheet from running it as a formula.
std::string csv_text(const std::string& text);

}  // namespace switchback
