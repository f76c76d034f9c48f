#include "export/escaping.h"

#include <cpl_string.h>

#include <memory>

#include "text/strings.h"

namespace switchback {
namespace {

std::string escaped(const std::string& text, int scheme) {
  const std::unique_ptr<char, void (*)(void*)> result(CPLEscapeString(text.c_str(), -1, scheme),
                                                      VSIFree);
  return result.get();
}

}  // namespace

std::string xml_text(const std::string& text) { return escaped(text, CPLES_XML); }

std::string csv_text(const std::string& text) {
  const bool runs = text.find_first_of("=+-@\t\r") == 0 && !to_number(text);
  return escaped(runs ? "'" + text : text, CPLES_CSV);
}

}  // namespace switchback
