#include "switchback/text/quantities.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <initializer_list>
#include <numbers>
#include <set>

#include "switchback/base/error.h"
#include "switchback/terrain/coordinates.h"
#include "text/strings.h"

namespace switchback {
namespace {

using Units = std::initializer_list<std::pair<std::string_view, double>>;

constexpr double largest = 1e15;
const Units lengths{{"", 1},      {"m", 1},       {"km", 1000},
                    {"cm", 0.01}, {"ft", 0.3048}, {"mi", 1609.344}};

[[noreturn]] void refuse(std::string_view option, std::string_view text, std::string_view wanted) {
  throw OptionError(fmt::format("{} is {}; give {}", option, excerpt(text), wanted));
}

std::optional<double> with_unit(std::string_view text, Units units) {
  text = trimmed(text);
  const std::optional<double> number = take_number(text);
  const std::string unit = lower_case(trimmed(text));
  for (const auto& [name, size] : units) {
    if (number && unit == name && std::abs(*number * size) <= largest) return *number * size;
  }
  return std::nullopt;
}

/// One or more terms, as in "1h30min".
std::optional<double> duration(std::string_view text) {
  double seconds = 0;
  for (text = trimmed(text); !text.empty();) {
    std::string_view rest = text;
    if (!take_number(rest)) return std::nullopt;
    const std::size_t end =
        text.size() - rest.size() + std::min(rest.find_first_of("0123456789."), rest.size());
    const auto term =
        with_unit(text.substr(0, end),
                  {{"s", 1}, {"sec", 1}, {"min", 60}, {"h", 3600}, {"hr", 3600}, {"d", 86400}});
    if (!term || *term < 0) return std::nullopt;
    seconds += *term;
    text.remove_prefix(end);
  }
  return seconds;
}

}  // namespace

double parse_grade(std::string_view text, std::string_view option) {
  if (const auto bare = to_number(text)) {
    throw OptionError(
        fmt::format("{0} {1:g} needs a unit: write {1:g}% or {1:g}deg", option, *bare));
  }
  if (const auto grade = with_unit(text, {{"%", 0.01}}); grade && *grade >= 0) return *grade;
  const auto degrees = with_unit(text, {{"deg", 1}, {"°", 1}, {"degrees", 1}});
  if (!degrees || *degrees < 0 || *degrees > 90)
    refuse(option, text, "a grade such as 12%, or an angle from 0deg to 90deg");
  if (*degrees == 45) return 1;
  return *degrees == 90 ? infinity : std::tan(*degrees * std::numbers::pi / 180);
}

double parse_height(std::string_view text, std::string_view option) {
  const auto metres = with_unit(text, lengths);
  if (!metres || std::abs(*metres) > 1e8)
    refuse(option, text, "a length such as 100m, 1.5km or 300ft");
  return *metres;
}

double parse_distance(std::string_view text, std::string_view option) {
  const double metres = parse_height(text, option);
  if (metres < 0) refuse(option, text, "a distance of 0 or more");
  return metres;
}

double parse_speed(std::string_view text, std::string_view option) {
  const auto speed = with_unit(
      text, {{"km/h", 1 / 3.6}, {"kmh", 1 / 3.6}, {"kph", 1 / 3.6}, {"m/s", 1}, {"mph", 0.44704}});
  if (!speed || *speed <= 0)
    refuse(option, text, "a speed with its unit, such as 4km/h, 1.2m/s or 3mph");
  return *speed;
}

double parse_cost(std::string_view text, std::string_view unit, std::string_view option) {
  const std::string own_unit = lower_case(unit);
  auto cost = with_unit(text, {{"", 1}, {own_unit, 1}});
  if (!cost && unit == "s") cost = duration(text);
  if (!cost && unit == "m") cost = with_unit(text, lengths);
  if (!cost || *cost <= 0 || *cost > largest) {
    refuse(option, text,
           unit == "s" ? "a time such as 90s, 30min or 1h30min"
                       : fmt::format("a cost above 0 in the model's unit, {}", unit));
  }
  return *cost;
}

std::vector<double> parse_costs(std::string_view text, std::string_view unit,
                                std::string_view option) {
  if (std::ranges::count(text, ',') >= 100) refuse(option, text, "at most 100 values");
  std::set<double> costs;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    costs.insert(parse_cost(text.substr(start, end - start), unit, option));
    start = end + 1;
  }
  return {costs.begin(), costs.end()};
}

double parse_mass(std::string_view text, std::string_view option) {
  const auto kilograms = with_unit(text, {{"", 1}, {"kg", 1}, {"lb", 0.45359237}});
  if (!kilograms) refuse(option, text, "a mass such as 70kg or 154lb");
  return *kilograms;
}

CostUnit parse_cost_unit(std::string_view text, double cell_m, std::string_view option) {
  const std::size_t slash = text.rfind('/');
  const std::string name(trimmed(text.substr(0, slash)));
  const std::string per =
      slash == std::string_view::npos ? "" : lower_case(trimmed(text.substr(slash + 1)));
  const auto metres = per == "cell" ? cell_m
                      : per.empty() ? std::nullopt
                                    : with_unit("1" + per, lengths);
  if (!metres || name.empty() || name.size() > 20)
    refuse(option, text, "a cost for a length, such as min/m, h/km, EUR/m or s/cell");
  const auto seconds = with_unit("1 " + name, {{"s", 1},
                                               {"sec", 1},
                                               {"seconds", 1},
                                               {"min", 60},
                                               {"mins", 60},
                                               {"minutes", 60},
                                               {"h", 3600},
                                               {"hr", 3600},
                                               {"hours", 3600},
                                               {"d", 86400},
                                               {"days", 86400}});
  return {seconds ? "s" : name, seconds.value_or(1) / *metres, per == "cell"};
}

double parse_percent(std::string_view text, std::string_view option) {
  const auto share = with_unit(text, {{"", 0.01}, {"%", 0.01}});
  if (!share || *share < 0) refuse(option, text, "a percentage of 0 or more, such as 5");
  return *share;
}

std::size_t parse_size(std::string_view text, std::string_view option) {
  constexpr double m = 1 << 20;
  constexpr double g = 1024 * m;
  const auto bytes = with_unit(text, {{"m", m},
                                      {"mb", m},
                                      {"mib", m},
                                      {"g", g},
                                      {"gb", g},
                                      {"gib", g},
                                      {"t", 1024 * g},
                                      {"tb", 1024 * g}});
  if (!bytes || *bytes < 1) refuse(option, text, "a size such as 500MB or 4GB");
  return static_cast<std::size_t>(*bytes);
}

double parse_factor(std::string_view text, std::string_view option) {
  const std::size_t slash = text.find('/');
  const auto above = to_number(text.substr(0, slash));
  const auto below = slash == std::string_view::npos ? 1 : to_number(text.substr(slash + 1));
  const double factor = above && below && *below > 0 ? *above / *below : 0;
  if (!(factor >= 1e-6 && factor <= 1e9))
    refuse(option, text, "a number above 0, from 0.000001 to 1000000000");
  return factor;
}

JobShare parse_share(std::string_view text, std::string_view option) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos)
    refuse(option, text, "a part such as 2/8, the second of eight");
  const int count = parse_count(text.substr(slash + 1), option, 1, 1'000'000);
  return {static_cast<std::size_t>(parse_count(text.substr(0, slash), option, 1, count) - 1),
          static_cast<std::size_t>(count)};
}

int parse_count(std::string_view text, std::string_view option, int least, int most) {
  const std::optional<double> count = to_number(text);
  if (!count || *count != std::floor(*count) || *count < least || *count > most)
    refuse(option, text, fmt::format("a whole number from {} to {}", least, most));
  return static_cast<int>(*count);
}

std::size_t parse_choice(std::string_view text, std::string_view option,
                         const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, lower_case(text));
  if (found == names.end()) {
    throw OptionError(
        fmt::format("{} is {}; use one of {}", option, excerpt(text), fmt::join(names, ", ")));
  }
  return found - names.begin();
}

std::string format_cost(double cost, std::string_view unit) {
  if (unit == "m") return format_distance(cost);
  if (unit != "s") return fmt::format("{:.{}f} {}", cost, cost < 100 ? 1 : 0, unit);
  const auto in_two = [](double small_units, std::string_view large, std::string_view small) {
    const double rest = std::fmod(small_units, 60);
    const std::string whole = fmt::format("{:.0f} {}", std::floor(small_units / 60), large);
    return rest == 0 ? whole : fmt::format("{} {:02.0f} {}", whole, rest, small);
  };
  if (cost < 59.5) return fmt::format("{:.0f} s", cost);
  return cost < 3599.5 ? in_two(std::round(cost), "min", "s")
                       : in_two(std::round(cost / 60), "h", "min");
}

}  // namespace switchback
