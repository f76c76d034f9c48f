// The same request gives the same record, from any front end and in any order.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "switchback/study/saving.h"
#include "switchback/text/quantities.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// "1h", "90min" or "45s".
std::string exact_time(double seconds) {
  return std::fmod(seconds, 3600) == 0 ? fmt::format("{}h", seconds / 3600)
         : std::fmod(seconds, 60) == 0 ? fmt::format("{}min", seconds / 60)
                                       : fmt::format("{}s", seconds);
}

/// "36.70" is "36.7", a distance of "5" is "5m", and a time of "3600" is "1h".
std::string usual_spelling(const OptionInfo& row, const std::string& text, bool costs_are_times) {
  if (row.value_name.starts_with("COST") && costs_are_times) {
    const std::vector<double> times = parse_costs(text, "s", "`" + row.name + "`");
    return fmt::to_string(fmt::join(times | std::views::transform(exact_time), ","));
  }
  if (const auto number = to_number(text);
      number && (row.value_name == "DISTANCE" || row.value_name == "HEIGHT"))
    return fmt::format("{}m", *number);
  if (row.kind != OptionKind::input) return text;
  const std::size_t comma = std::min(text.find(','), text.size());
  const auto x = to_number(text.substr(0, comma));
  const auto y = to_number(text.substr(std::min(comma + 1, text.size())));
  return x && y ? fmt::format("{},{}", *x, *y) : public_name(text);
}

void record(const Options& given, const OptionTable& table, bool costs_are_times, Recipe& recipe) {
  constexpr std::array no_effect{"threads", "memory", "allow_network", "imagery"};
  constexpr std::array in_order{"friction", "penalty", "trails", "classes", "factor"};
  for (const OptionInfo& row : table) {
    if (row.kind == OptionKind::output || std::ranges::contains(no_effect, row.name)) continue;
    for (const auto& [name, value] : given.entries()) {
      if ((std::ranges::contains(in_order, name) ? in_order.front() : name) != row.name ||
          (row.kind == OptionKind::flag && value == "false") ||
          (name == "seed" && value == row.fallback))
        continue;
      recipe.options.emplace_back(
          name, name == "factor" ? value : usual_spelling(row, value, costs_are_times));
    }
  }
}

}  // namespace

Recipe recipe_of(const Study& study, const Command& command, const Options& options) {
  constexpr std::size_t most_files = 8;
  Recipe recipe{command.name};
  for (const std::string& path : study.spec().dem | std::views::take(most_files))
    recipe.dem.push_back(public_name(path));
  if (study.spec().dem.size() > most_files) recipe.dem.emplace_back("...");
  const bool costs_are_times = study.options().traveller.model.is_time();
  record(options, command.options, costs_are_times, recipe);
  record(study.spec().options, study_options(), costs_are_times, recipe);
  return recipe;
}

}  // namespace switchback
