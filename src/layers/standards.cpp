#include "switchback/layers/standards.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <filesystem>
#include <set>

#include <cpl_string.h>
#include "gis/text_file.h"
#include "layers/built_in.h"
#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {
namespace {

struct Key {
  std::string_view name;
  double Standard::* member;
  double least = 0;
  double most = 1e4;
  /// The key that it means nothing without.
  std::string_view needs{};
};

constexpr double dearest = 1e12;
constexpr std::array keys{
    Key{"width_m", &Standard::width_m, 0.2, 100},
    Key{"cut_slope", &Standard::cut_slope, 0, 20},
    Key{"fill_slope", &Standard::fill_slope, 0, 20},
    Key{"reach_m", &Standard::reach_m},
    Key{"full_bench_above_pct", &Standard::full_bench_slope, 1},
    Key{"max_cut_m", &Standard::max_cut_m, 0.05},
    Key{"max_fill_m", &Standard::max_fill_m, 0.05},
    Key{"min_radius_m", &Standard::min_radius_m},
    Key{"max_grade_pct", &Standard::max_climb, 0.1, 200},
    Key{"hairpin_grade_pct", &Standard::hairpin_grade, 0.1, 1e4, "hairpin_radius_m"},
    Key{"hairpin_radius_m", &Standard::hairpin_radius_m, 0, 1e4, "hairpin_grade_pct"},
    Key{"side_slope_share", &Standard::side_slope_share, 0.01, 100, "side_slope_free_grade_pct"},
    Key{"side_slope_free_grade_pct", &Standard::side_slope_free_grade, 0.1, 1e4,
        "side_slope_share"},
    Key{"vertical_curve_k", &Standard::vertical_curve_k, 0, 1000},
    Key{"reversal_spacing_m", &Standard::reversal_spacing_m, 1, 1e5, "reversal_length_m"},
    Key{"reversal_length_m", &Standard::reversal_length_m, 0.5, 1e4, "reversal_grade_pct"},
    Key{"reversal_grade_pct", &Standard::reversal_grade, 0.1, 100, "reversal_spacing_m"},
    Key{"landing_length_m", &Standard::landing_length_m, 0.5, 1e4, "grade_lengths"},
    Key{"landing_grade_pct", &Standard::landing_grade, 0, 100, "grade_lengths"},
    Key{"cost_per_m", &Standard::cost_per_m, 0, dearest},
    Key{"cost_per_m3_cut", &Standard::cost_per_m3_cut, 0, dearest},
    Key{"cost_per_m3_fill", &Standard::cost_per_m3_fill, 0, dearest},
    Key{"cost_per_m2_wall", &Standard::cost_per_m2_wall, 0, dearest},
    Key{"cost_per_curve", &Standard::cost_per_curve, 0, dearest},
    Key{"cost_per_turn_deg", &Standard::cost_per_turn_deg, 0, dearest},
    Key{"cost_per_grade_change_pct", &Standard::cost_per_grade_change_pct, 0, dearest},
};

class StandardReader {
 public:
  explicit StandardReader(std::string path) : path_(std::move(path)) {}

  Standard read(const toml::table& table) {
    const std::string stem = std::filesystem::path(path_).stem().string();
    Standard standard{CPLIsUTF8(stem.c_str(), -1) == FALSE ? "standard" : stem};
    std::set<std::string, std::less<>> given;
    for (const auto& [typed, node] : table) {
      const std::string name = lower_case(typed.str());
      const auto* key = std::ranges::find(keys, name, &Key::name);
      if (!given.insert(name).second) refuse(node, name + " is given twice");
      if (key != keys.end()) {
        standard.*key->member = number(node, *key);
      } else if (name == "grade_lengths") {
        standard.grade_lengths = grade_lengths(node);
      } else if (name == "name") {
        if (!node.is_string()) refuse(node, "name must be text in quotes");
        standard.name = node.value_or(std::string());
      } else if (node.is_table()) {
        refuse(node,
               fmt::format("a standard has no sections; take away the heading {}", excerpt(name)));
      } else {
        std::vector<std::string_view> names{"name", "grade_lengths"};
        std::ranges::transform(keys, std::back_inserter(names), &Key::name);
        refuse(node,
               fmt::format("there is no key {}; use {}", excerpt(name), fmt::join(names, ", ")));
      }
    }
    const auto require = [&](std::string_view name, std::string_view needs) {
      if (given.contains(name) && !needs.empty() && !given.contains(needs))
        throw InputError(fmt::format("{}: {} needs {} too", path_, name, needs));
    };
    for (const Key& key : keys) require(key.name, key.needs);
    require("grade_lengths", "landing_length_m");
    if (std::ranges::any_of(standard.grade_lengths, [&](const GradeLength& row) {
          return row.above < standard.landing_grade;
        }))
      throw InputError(fmt::format(
          "{}: landing_grade_pct is steeper than an above_pct, so a landing is no rest", path_));
    standard.max_descent = standard.max_climb;
    return standard;
  }

 private:
  [[noreturn]] void refuse(const toml::node& node, const std::string& why) const {
    throw InputError(fmt::format("{}, line {}: {}", path_, node.source().begin.line, why));
  }

  [[nodiscard]] double number(const toml::node& node, const Key& key) const {
    const double value = node.is_number() ? node.value_or(-1.0) : -1;
    if (!(value >= key.least && value <= key.most)) {
      refuse(node, fmt::format("{} must be a number from {:g} to {:g}, with no quotes or unit",
                               key.name, key.least, key.most));
    }
    return key.name.ends_with("_pct") && !key.name.starts_with("cost") ? value / 100 : value;
  }

  [[nodiscard]] std::vector<GradeLength> grade_lengths(const toml::node& node) const {
    const std::string form =
        "grade_lengths must be a list such as [{above_pct = 5, max_length_m = 60}]";
    if (!node.is_array_of_tables()) refuse(node, form);
    std::vector<GradeLength> rows;
    for (const toml::node& row : *node.as_array()) {
      GradeLength& read = rows.emplace_back();
      for (const auto& [typed, value] : *row.as_table()) {
        if (lower_case(typed.str()) == "above_pct")
          read.above = number(value, {"above_pct", nullptr, 0.1});
        if (lower_case(typed.str()) == "max_length_m")
          read.max_length_m = number(value, {"max_length_m", nullptr});
      }
      if (read.above == 0 || read.max_length_m == infinity || row.as_table()->size() != 2)
        refuse(row, form);
    }
    return rows;
  }

  std::string path_;
};

}  // namespace

std::vector<std::string> standard_names() {
  std::vector<std::string> names;
  names.reserve(standard_files.size());
  for (const auto& file : standard_files) names.emplace_back(file.first);
  return names;
}

Standard parse_standard(std::string_view toml, const std::string& path) {
  try {
    return StandardReader(path).read(toml::parse(toml));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}, line {}: not TOML, whose lines are like width_m = 4.5 ({})",
                                 path, error.source().begin.line, error.description()));
  }
}

Standard load_standard(const std::string& name_or_path) {
  for (const auto& [name, toml] : standard_files) {
    if (name == lower_case(name_or_path)) return parse_standard(toml, std::string(name));
  }
  if (std::error_code error;
      extension_of(name_or_path).empty() && !std::filesystem::exists(name_or_path, error)) {
    throw OptionError(fmt::format("`standard` is {}; use one of {}, or a TOML file",
                                  excerpt(name_or_path), fmt::join(standard_names(), ", ")));
  }
  return parse_standard(read_text_file(name_or_path), name_or_path);
}

}  // namespace switchback
