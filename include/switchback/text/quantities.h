#pragma once

// Numbers with units, as people type them. Each parser throws OptionError, naming `option`.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "switchback/base/job_share.h"
#include "switchback/base/names.h"
#include "switchback/base/units.h"

namespace switchback {

/// "12%" or "7deg", as rise over run. 90deg is infinity. A bare number is refused.
double parse_grade(std::string_view text, std::string_view option);
/// "100m", "1.5km", "30ft", "2mi", or a bare number of metres; may be negative.
double parse_height(std::string_view text, std::string_view option);
/// The same, but not negative.
double parse_distance(std::string_view text, std::string_view option);
/// "5km/h", "1.4m/s" or "3mph", in metres a second.
double parse_speed(std::string_view text, std::string_view option);
/// A cost above 0, in a model's `unit`: "1h30min" or "90s" for a time, "5km" for metres, or a bare
/// number.
double parse_cost(std::string_view text, std::string_view unit, std::string_view option);
/// Up to 100 costs with commas between them, in rising order.
std::vector<double> parse_costs(std::string_view text, std::string_view unit,
                                std::string_view option);
/// "70kg", "154lb", or a bare number of kilograms.
double parse_mass(std::string_view text, std::string_view option);

/// What a cost for each metre is in.
struct CostUnit {
  /// "s" for any time.
  std::string name;
  /// Turns a number into `name` for each metre.
  double scale = 1;
  bool is_per_cell = false;
};
/// "min/m", "h/km", "EUR/m", or "s/cell" for cells of `cell_m` metres.
CostUnit parse_cost_unit(std::string_view text, double cell_m, std::string_view option);
/// "5" or "5%", as a share of 0 or more.
double parse_percent(std::string_view text, std::string_view option);
/// "512MB" or "2G", in bytes, with 1024 to the K.
std::size_t parse_size(std::string_view text, std::string_view option);
/// A finite number above 0, or a fraction such as "5/3".
double parse_factor(std::string_view text, std::string_view option);

/// "2/8": the second of eight.
JobShare parse_share(std::string_view text, std::string_view option);
/// A whole number in the range.
int parse_count(std::string_view text, std::string_view option, int least, int most);
/// The position of the text among `names`, in any letter case.
std::size_t parse_choice(std::string_view text, std::string_view option,
                         const std::vector<std::string>& names);
template <class Value, std::size_t count>
Value parse_choice(std::string_view text, std::string_view option,
                   const Names<Value, count>& table) {
  return table.at(parse_choice(text, option, names_in(table))).value;
}

/// "2 h 05 min", "3.4 km", "1204 J/kg".
std::string format_cost(double cost, std::string_view unit);

}  // namespace switchback
