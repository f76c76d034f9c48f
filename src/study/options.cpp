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

bool names_features(const Options::Entry& entry) {
  constexpr std::array options{"avoid", "within",     "friction", "trails", "penalty",
                               "from",  "via",        "to",       "points", "to_points",
                               "pairs", "to_nearest", "track",    "zones",  "against"};
  return std::ranges::contains(options, entry.first) && !parse_point(entry.second);
}

}  // namespace

Options::Options(std::initializer_list<Entry> entries) {
  for (const auto& [name, value] : entries) add(name, value);
}

Options& Options::add(std::string name, std::string value) {
  const auto file = std::find_if(entries_.rbegin(), entries_.rend(), names_features);
  if (name != "where" || value.empty() || file == entries_.rend()) {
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
      throw OptionError("`where` filters the file of features before it, and follows none");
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
