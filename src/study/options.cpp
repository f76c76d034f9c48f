#include "switchback/study/options.h"

#include <fmt/format.h>

#include <algorithm>

#include "switchback/study/commands.h"
#include "text/strings.h"

namespace switchback {
namespace {

const OptionInfo* row_named(const OptionTable& table, const std::string& name) {
  const auto row = std::ranges::find(table, name, &OptionInfo::name);
  return row == table.end() ? nullptr : &*row;
}

/// True for a layer or a file of places, and false for a point, a table or a name.
bool is_file_entry(const Options::Entry& entry) {
  const OptionInfo* row = row_named(study_options(), entry.first);
  for (const Command& command : commands())
    row = row != nullptr ? row : row_named(command.options, entry.first);
  return row != nullptr && row->kind == OptionKind::input &&
         (row->value_name == "FILE" || row->value_name == "P|FILE") && !parse_point(entry.second);
}

}  // namespace

Options::Options(std::initializer_list<Entry> entries) {
  for (const auto& [name, value] : entries) add(name, value);
}

Options& Options::add(std::string name, std::string value) {
  const auto file = name == "where" && !value.empty()
                        ? std::find_if(entries_.rbegin(), entries_.rend(), is_file_entry)
                        : entries_.rend();
  if (file == entries_.rend() || std::ranges::contains(unfiltered_options, file->first)) {
    entries_.emplace_back(std::move(name), std::move(value));
    return *this;
  }
  const auto [path, earlier] = split_filter(file->second);
  file->second =
      fmt::format("{}{}{}", path, filter_mark,
                  earlier.empty() ? value : fmt::format("({}) AND ({})", earlier, value));
  return *this;
}

Options& Options::set(const std::string& name, const std::string& value) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
  return value.empty() ? *this : add(name, value);
}

std::optional<std::string> Options::text(std::string_view name) const {
  const auto entry = std::ranges::find(entries_, name, &Entry::first);
  return entry == entries_.end() ? std::nullopt : std::optional(entry->second);
}

std::string Options::text(const std::string& name, const OptionTable& table) const {
  const OptionInfo* row = row_named(table, name);
  return text(name).value_or(row == nullptr ? "" : row->fallback);
}

std::vector<std::string> Options::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [given, value] : entries_) {
    if (given == name) values.push_back(value);
  }
  return values;
}

Options Options::among(const OptionTable& table) const {
  Options kept = *this;
  std::erase_if(kept.entries_, [&](const Entry& one) { return !row_named(table, one.first); });
  return kept;
}

std::vector<std::string> Options::inputs(const OptionTable& table) const {
  std::vector<std::string> paths;
  for (const auto& [name, value] : entries_) {
    const OptionInfo* row = row_named(table, name);
    if (row != nullptr && row->kind == OptionKind::input)
      paths.push_back(split_filter(value).first);
  }
  return paths;
}

void Options::check(const OptionTable& table) const {
  for (const auto& [name, value] : entries_) {
    const OptionInfo* row = row_named(table, name);
    if (row == nullptr) throw OptionError(fmt::format("there is no option `{}` here", name));
    if (value.empty()) throw OptionError(fmt::format("`{}` needs a value", name));
    if (name == "where")
      throw OptionError("`where` filters a file of features, and must come next after one");
    if (row->kind == OptionKind::flag && value != "true" && value != "false")
      throw OptionError(fmt::format("`{}` is {}; give true or false", name, excerpt(value)));
    if (!row->repeats && row->kind != OptionKind::flag && all(name).size() > 1)
      throw OptionError(fmt::format("`{}` takes one value, and was given several", name));
  }
}

Spelling::Spelling(Spell spell, const OptionTable& own) : spell_(std::move(spell)) {
  const auto learn = [this](const OptionTable& table) {
    for (const OptionInfo& row : table) names_.push_back(row.name);
  };
  learn(own);
  learn(study_options());
  for (const Command& command : commands()) learn(command.options);
}

std::string Spelling::operator()(std::string_view text) const {
  std::string spelled;
  for (std::size_t open = 0; (open = text.find('`')) != std::string_view::npos;) {
    const std::size_t close = text.find('`', open + 1);
    const auto name = std::ranges::find(names_, text.substr(open + 1, close - open - 1));
    const bool is_option = close != std::string_view::npos && name != names_.end();
    spelled.append(text.substr(0, open)).append(is_option ? spell_(*name) : "`");
    text.remove_prefix((is_option ? close : open) + 1);
  }
  return spelled.append(text);
}

}  // namespace switchback
