#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

struct SpeedRow {
  double grade = 0;
  double metres_per_second = 0;
};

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

  /// Scales a time model to a speed on the level. Throws InputError for any other model.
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
  /// "s", "J/kg" or "m".
  [[nodiscard]] std::string_view unit() const { return unit_; }
  [[nodiscard]] bool is_time() const { return unit_ == "s"; }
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
  std::string_view unit_;
  GradeRange grades_;
  std::optional<double> jump_;
};

/// Who travels: a cost model, and the steepest climb and descent that they accept.
struct Traveller {
  CostModel model;
  double max_climb = infinity;  ///< Rise over run, at least 0.
  double max_descent = infinity;

  [[nodiscard]] GradeRange grades() const {
    return model.grades().within({-max_descent, max_climb});
  }
};

}  // namespace switchback
