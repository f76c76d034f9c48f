#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace switchback {

/// The command that made a result, as outputs record it.
struct Recipe {
  /// Empty if it is not known.
  std::string command;
  std::vector<std::string> dem{};
  /// Names and values, as in Options.
  std::vector<std::pair<std::string, std::string>> options{};

  /// A line for a shell: "switchback route dem.tif --max-grade 8%". Empty with no command.
  [[nodiscard]] std::string text() const;
  /// Unset for any other text.
  static std::optional<Recipe> parse(std::string_view text);

  friend bool operator==(const Recipe&, const Recipe&) = default;
};

/// "--max-grade" for max_grade.
std::string long_flag(std::string name);
/// In quotes, if a shell needs them.
std::string for_shell(const std::string& word);
/// A path or URL without its folders, host and query, which may be private. A filter stays.
std::string public_name(const std::string& path);

}  // namespace switchback
