#include "switchback/text/recipe.h"

#include <algorithm>

#include <span>

#include "text/strings.h"

namespace switchback {
namespace {

constexpr std::string_view program_name = "switchback";

/// The inverse of for_shell().
std::vector<std::string> shell_words(std::string_view text) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\'') {
      is_quoted = !is_quoted;
    } else if (text[i] == ' ' && !is_quoted) {
      words.emplace_back();
    } else {
      if (text[i] == '\\' && !is_quoted && i + 1 < text.size()) ++i;
      words.back() += text[i];
    }
  }
  return words;
}

}  // namespace

std::string Recipe::text() const {
  if (command.empty()) return {};
  std::string line = std::string(program_name) + " " + for_shell(command);
  for (const std::string& file : dem) line += " " + for_shell(file);
  for (const auto& [name, value] : options) {
    line += " " + for_shell(long_flag(name));
    if (value != "true") line += (value.starts_with("--") ? "=" : " ") + for_shell(value);
  }
  return line;
}

std::optional<Recipe> Recipe::parse(std::string_view text) {
  const std::vector<std::string> words = shell_words(text);
  if (words.size() < 2 || words[0] != program_name || words[1].empty()) return std::nullopt;
  Recipe recipe{words[1]};
  for (const std::string& word : std::span(words).subspan(2)) {
    if (word.starts_with("--")) {
      const std::size_t equals = word.find('=');
      std::string name = word.substr(0, equals).substr(2);
      std::ranges::replace(name, '-', '_');
      recipe.options.emplace_back(name,
                                  equals == std::string::npos ? "true" : word.substr(equals + 1));
    } else {
      (recipe.options.empty() ? recipe.dem.emplace_back() : recipe.options.back().second) = word;
    }
  }
  return recipe;
}

std::string long_flag(std::string name) {
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

std::string for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:%@").contains(static_cast<char>(c));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string public_name(const std::string& path) {
  auto [name, filter] = split_filter(path);
  const bool is_remote =
      name.contains("://") || (name.starts_with("/vsi") && !name.starts_with("/vsimem/"));
  if (is_remote) name.resize(std::min(name.find_first_of("?#"), name.size()));
  while (name.ends_with('/')) name.pop_back();
  // A database's connection string has no part that is surely not its password.
  if (name.find(':') < std::min(name.find('/'), name.find('.')) && name.contains('='))
    return "remote";
  name.erase(0, name.find_last_of(is_remote ? "/@" : "/") + 1);
  return filter.empty() ? name : name.append(filter_mark).append(filter);
}

}  // namespace switchback
