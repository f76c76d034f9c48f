#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "switchback/cost/table_index.h"
#include "switchback/terrain/coordinates.h"

namespace switchback {

/// Grades are rise over horizontal run, positive uphill in the direction of travel.
struct GradeRange {
  double lowest = -infinity;
  double highest = infinity;

  [[nodiscard]] bool contains(double grade) const { return grade >= lowest && grade <= highest; }
  [[nodiscard]] GradeRange widened(double margin) const {
    return {lowest - margin, highest + margin};
  }
  [[nodiscard]] GradeRange within(GradeRange other) const {
    return {std::max(lowest, other.lowest), std::min(highest, other.highest)};
  }
};

/// Added to every grade limit. Whole-metre heights often hit a limit exactly, and the margin keeps
/// float and double arithmetic on the same side of it.
inline constexpr double grade_margin = 1e-5;

/// A pace of `per_metre + per_rise * grade`.
struct PaceLine {
  double per_metre = 0;
  double per_rise = 0;
};

/// The numbers that a formula takes beside the grade.
struct ModelParameters {
  double critical_grade = 0.12;
  std::vector<SpeedRow> table;  ///< By rising grade.
  /// With zigzags: the pace is the highest of these, and they begin at this grade, up or down.
  std::vector<PaceLine> lines{};
  double gentlest_zigzag = 0;
  /// With zigzags: the grades that they keep to.
  GradeRange zigzag_grades{};
  /// The table's rows have costs for a metre in place of speeds.
  bool table_holds_costs = false;
  /// For `pandolf`, and the last for `bicycle` too.
  double body_kg = 70;
  double load_kg = 0;
  std::optional<double> metres_per_second{};
  /// Null unless the table is long.
  std::shared_ptr<const TableIndex> index{};
};

/// The cost of one horizontal metre at each grade. The default is Tobler's hiking function.
class CostModel {
 public:
  static constexpr std::size_t max_table_rows = 1000;

  CostModel() : CostModel(0, {}) {}
  /// Throws InputError, listing names(), if there is no such model.
  static CostModel named(std::string_view name);
  static std::vector<std::string> names();
  /// Speed is linear between rows, and grades outside them are forbidden. Throws InputError unless
  /// there are two or more rows, with different grades and speeds above 0.
  static CostModel from_table(std::string name, std::vector<SpeedRow> rows);
  /// The same with pairs of a grade and the cost of a metre, which is linear between them.
  static CostModel from_costs(std::string name, const std::vector<std::pair<double, double>>& rows,
                              std::string unit);
  /// A metre costs 1 at any grade, so that friction is the whole cost. Its name is "cost".
  static CostModel level(std::string unit);

  /// For `pandolf`. Throws InputError for any other model.
  [[nodiscard]] CostModel with_masses(double body_kg, double load_kg) const;
  /// Scales a time model to a speed on the level, or sets that of `pandolf`. Throws InputError for
  /// any other model.
  [[nodiscard]] CostModel with_level_speed(double metres_per_second) const;
  /// For `wheeled`: the grade at which a metre costs double. Throws InputError for any other model.
  [[nodiscard]] CostModel with_critical_grade(double grade) const;

  /// The same model for one who zigzags wherever the direct way is steeper than `allowed`, which
  /// holds 0. Such ground costs what the zigzags do, and is not forbidden. On a side where
  /// `allowed` leaves next to no slope, it still is.
  [[nodiscard]] CostModel with_zigzags(GradeRange allowed) const;
  /// The grade, up or down as `steepest` is and no steeper, that changes height most cheaply.
  [[nodiscard]] double best_grade(double steepest) const;

  /// Cost per horizontal metre. Beyond grades() it is the pace at the nearer end.
  [[nodiscard]] double pace(double grade) const {
    return scale_ * pace_(std::clamp(grade, grades_.lowest, grades_.highest), parameters_);
  }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// "s", "J", "J/kg", "m", or the user's own.
  [[nodiscard]] std::string_view unit() const { return unit_; }
  [[nodiscard]] bool is_time() const { return unit_ == "s"; }
  [[nodiscard]] bool is_level() const;
  [[nodiscard]] bool zigzags() const { return !parameters_.lines.empty(); }
  /// The grades that the model allows.
  [[nodiscard]] GradeRange grades() const { return grades_; }
  /// The grade at which the pace jumps, if it does.
  [[nodiscard]] std::optional<double> jump() const { return jump_; }

  /// For the vector kernel: the position in the list of formulas, and what the formula needs.
  [[nodiscard]] std::size_t formula() const { return formula_; }
  [[nodiscard]] const ModelParameters& parameters() const { return parameters_; }
  [[nodiscard]] double scale() const { return scale_; }

 private:
  CostModel(std::size_t formula, ModelParameters parameters);

  std::size_t formula_;
  ModelParameters parameters_;
  double (*pace_)(double, const ModelParameters&) = nullptr;
  double scale_ = 1;
  std::string name_;
  std::string unit_;
  GradeRange grades_;
  std::optional<double> jump_;
};

/// The pace of the `bicycle` model over its pace on the level.
double cycling_slowdown(double grade, double level_metres_per_second);

/// Who travels: a cost model, and the steepest climb and descent that they accept.
struct Traveller {
  CostModel model;
  double max_climb = infinity;  ///< Rise over run, at least 0.
  double max_descent = infinity;

  [[nodiscard]] GradeRange grades() const {
    return model.grades().within({-max_descent, max_climb});
  }
};

/// For asking only where one can go: no grade is forbidden, and any ground can be priced.
inline Traveller any_traveller() { return {CostModel::level("s")}; }

}  // namespace switchback
