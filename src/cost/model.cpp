#include "switchback/cost/model.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>
#include <tuple>

#include "cost/cycling.h"
#include "switchback/base/error.h"

namespace switchback {
namespace {

using Real = double;
using std::abs, std::atan, std::max, std::min, std::sqrt;
double select(bool condition, double yes, double no) { return condition ? yes : no; }
double exp2(double x, double times) { return times * std::exp2(x); }
double rough_inverse(double x) { return 1 / x; }
double item(const TableIndex::Column& column, double at) {
  return column.exact[static_cast<std::size_t>(at)];
}

#include "cost/formulas-inl.h"

constexpr std::size_t table_formula = std::tuple_size_v<Formulas> - 1;
constexpr std::size_t zigzag_formula = table_formula - 1;
constexpr std::size_t level_formula = zigzag_formula - 1;
constexpr double slowest = 1e-4;  // m/s
constexpr double fastest = 1e3;

/// A short table is quicker to go through row by row.
std::shared_ptr<const TableIndex> index_of(const std::vector<SpeedRow>& rows) {
  return rows.size() > 12 ? std::make_shared<const TableIndex>(rows) : nullptr;
}

void check_speed(double metres_per_second, std::string_view what) {
  if (!(metres_per_second >= slowest && metres_per_second <= fastest)) {
    throw InputError(fmt::format("{} is {:g} km/h; it must be from {:g} to {:g} km/h", what,
                                 metres_per_second * 3.6, slowest * 3.6, fastest * 3.6));
  }
}

}  // namespace

CostModel::CostModel(std::size_t formula, ModelParameters parameters)
    : formula_(formula), parameters_(std::move(parameters)) {
  visit_formula(formula, [this]<class Chosen>(Chosen /*formula*/) {
    pace_ = &Chosen::pace;
    name_ = Chosen::name;
    unit_ = Chosen::unit;
    grades_ = Chosen::grades;
    jump_ = Chosen::jump;
  });
}

std::vector<std::string> CostModel::names() {
  std::vector<std::string> names;
  names.reserve(level_formula);
  for (std::size_t i = 0; i < level_formula; ++i) names.push_back(CostModel(i, {}).name());
  return names;
}

CostModel CostModel::named(std::string_view name) {
  const std::vector<std::string> known = names();
  const auto found = std::ranges::find(known, name);
  if (found == known.end()) {
    throw OptionError(fmt::format("there is no model '{}'; use {}, or a .csv table of speeds", name,
                                  fmt::join(known, ", ")));
  }
  return {static_cast<std::size_t>(found - known.begin()), {}};
}

CostModel CostModel::from_table(std::string name, std::vector<SpeedRow> rows) {
  if (rows.size() < 2 || rows.size() > max_table_rows) {
    throw InputError(fmt::format("{}: a speed table needs 2 to {} rows, and has {}", name,
                                 max_table_rows, rows.size()));
  }
  for (const SpeedRow& row : rows) {
    if (!(std::abs(row.grade) <= 1000)) {
      throw InputError(fmt::format("{}: a grade of {:g}% is not possible", name, row.grade * 100));
    }
    check_speed(row.metres_per_second,
                fmt::format("{}: the speed at {:g}%", name, row.grade * 100));
  }
  std::ranges::sort(rows, {}, &SpeedRow::grade);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].grade - rows[i - 1].grade < grade_margin) {
      throw InputError(fmt::format("{}: the grade {:g}% has two rows", name, rows[i].grade * 100));
    }
  }
  const GradeRange grades{rows.front().grade, rows.back().grade};
  CostModel model(table_formula, {.table = std::move(rows)});
  model.name_ = std::move(name);
  model.grades_ = grades;
  model.parameters_.index = index_of(model.parameters_.table);
  return model;
}

CostModel CostModel::from_costs(std::string name,
                                const std::vector<std::pair<double, double>>& rows,
                                std::string unit) {
  std::vector<SpeedRow> grades;
  for (const auto& [grade, cost] : rows) {
    if (!(cost >= 1e-9 && cost <= 1e12))
      throw InputError(fmt::format("{}: the cost at {:g}% is {:g}; it must be above 0", name,
                                   grade * 100, cost));
    grades.push_back({grade, 1});
  }
  CostModel model = from_table(std::move(name), std::move(grades));
  for (SpeedRow& row : model.parameters_.table)
    row.metres_per_second =
        std::ranges::find(rows, row.grade, &std::pair<double, double>::first)->second;
  model.parameters_.table_holds_costs = true;
  model.parameters_.index = index_of(model.parameters_.table);
  model.unit_ = std::move(unit);
  return model;
}

CostModel CostModel::level(std::string unit) {
  CostModel model(level_formula, {});
  model.name_ = "cost";
  model.unit_ = std::move(unit);
  return model;
}

bool CostModel::is_level() const { return formula_ == level_formula; }

double cycling_slowdown(double grade, double level_metres_per_second) {
  return Bicycle::slowing(grade, level_metres_per_second, 1);
}

CostModel CostModel::with_masses(double body_kg, double load_kg) const {
  if (name_ != Pandolf::name)
    throw OptionError(fmt::format("`body_mass` and `load` need `model` pandolf, not '{}'", name_));
  if (!(body_kg >= 10 && body_kg <= 500 && load_kg >= 0 && load_kg <= 500))
    throw OptionError("`body_mass` must be from 10 to 500 kg, and `load` from 0 to 500 kg");
  CostModel changed = *this;
  changed.parameters_.body_kg = body_kg;
  changed.parameters_.load_kg = load_kg;
  return changed;
}

CostModel CostModel::with_level_speed(double metres_per_second) const {
  if (name_ == Pandolf::name || name_ == Bicycle::name) {
    check_speed(metres_per_second, "`speed`");
    CostModel changed = *this;
    changed.parameters_.metres_per_second = metres_per_second;
    return changed;
  }
  if (is_level()) throw OptionError("`speed` has no effect where `cost` gives the whole cost");
  if (!is_time()) {
    throw OptionError(fmt::format("`speed` scales a time model, and '{}' is in {}", name_, unit_));
  }
  check_speed(metres_per_second, "`speed`");
  CostModel scaled = *this;
  scaled.scale_ /= metres_per_second * pace(0);
  return scaled;
}

CostModel CostModel::with_critical_grade(double grade) const {
  if (name_ != Wheeled::name) {
    throw OptionError(fmt::format("`critical_grade` needs `model` wheeled, not '{}'", name_));
  }
  if (!(grade >= 0.001 && grade <= 100)) {
    throw OptionError(
        fmt::format("`critical_grade` is {:g}%; it must be from 0.1% to 10000%", grade * 100));
  }
  CostModel changed = *this;
  changed.parameters_.critical_grade = grade;
  return changed;
}

double CostModel::best_grade(double steepest) const {
  constexpr int samples = 400;
  double best = steepest;
  for (int i = 1; i < samples; ++i) {
    const double grade = steepest * i / samples;
    if (pace(grade) / std::abs(grade) < pace(best) / std::abs(best)) best = grade;
  }
  return best;
}

// Zigzags mix grades, so they give the lower hull of the pace. Past the best grade on each side,
// that is a line through 0: each metre of height costs the same.
CostModel CostModel::with_zigzags(GradeRange allowed) const {
  constexpr double least_slope = 0.001;
  constexpr double tolerance = 0.004;
  constexpr std::size_t most_chords = 8;
  allowed = allowed.within(grades_).within({-2, 2});
  CostModel zigzagging(zigzag_formula, {});
  zigzagging.name_ = name_;
  zigzagging.unit_ = unit_;
  zigzagging.parameters_.zigzag_grades = {std::min(allowed.lowest, -least_slope),
                                          std::max(allowed.highest, least_slope)};
  std::vector<PaceLine>& lines = zigzagging.parameters_.lines;
  const auto end_at = [&](double steepest, double& open_to) {
    if (std::abs(steepest) < least_slope) return open_to = steepest;
    const double best = best_grade(steepest);
    lines.push_back({0, pace(best) / best});
    return best;
  };
  std::vector<double> corners{end_at(allowed.lowest, zigzagging.grades_.lowest),
                              end_at(allowed.highest, zigzagging.grades_.highest)};
  zigzagging.parameters_.gentlest_zigzag =
      std::max(least_slope, std::min(-corners.front(), corners.back()));
  const auto chord = [&](std::size_t i) {
    const double slope =
        (pace(corners[i + 1]) - pace(corners[i])) / std::max(corners[i + 1] - corners[i], 1e-12);
    return PaceLine{pace(corners[i]) - slope * corners[i], slope};
  };
  while (corners.size() <= most_chords) {
    std::pair<double, double> worst{tolerance,
                                    infinity};  // How far below a chord, and at what grade.
    for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
      const PaceLine line = chord(i);
      for (int step = 1; step < 200; ++step) {
        const double grade = std::lerp(corners[i], corners[i + 1], step / 200.0);
        worst =
            std::max(worst, {(line.per_metre + line.per_rise * grade) / pace(grade) - 1, grade});
      }
    }
    if (worst.second == infinity) break;
    corners.insert(std::ranges::lower_bound(corners, worst.second), worst.second);
  }
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) lines.push_back(chord(i));
  return zigzagging;
}

}  // namespace switchback
