// Every cost model. To add one, write its struct and put it in `Formulas`.
//
// `pace` is the cost of a horizontal metre at grade `s`. The file has no include guard: it is
// compiled once with `Real` as double and once for each vector target, inside a namespace that
// supplies Real, abs, exp2, atan, sqrt, min, max, select and rough_inverse. Keep the argument of
// exp2 within 126 of 0.

struct Formula {
  static constexpr GradeRange grades{};
  static constexpr std::optional<double> jump{};
};

/// c0 + c1 s + c2 s^2 + ...
template <class... Higher>
inline Real polynomial(Real s, double c0, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return c0;
  } else {
    return polynomial(s, higher...) * s + c0;
  }
}

/// Tobler's hiking function: 6 exp(-3.5 |s + 0.05|) km/h.
struct Tobler : Formula {
  static constexpr std::string_view name = "tobler", unit = "s";
  /// Beyond 86 degrees the sum of a few paces no longer fits a float.
  static constexpr GradeRange grades{-15, 15};
  static Real pace(Real s, const ModelParameters& /*parameters*/) {
    constexpr double k = 3.5 * std::numbers::log2e;
    return exp2(abs(s * k + 0.05 * k), 0.6);
  }
};

/// Naismith's rule with Langmuir's correction, with the coefficients of GRASS r.walk.
struct Naismith : Formula {
  static constexpr std::string_view name = "naismith", unit = "s";
  static constexpr std::optional<double> jump = -0.2125 - grade_margin;
  static Real pace(Real s, const ModelParameters& /*parameters*/) {
    return s * select(s > 0.0, 6.0, select(s < jump.value(), -1.9998, 1.9998)) + 0.72;
  }
};

/// Irmischer and Clarke's speed on a path.
struct IrmischerClarke : Formula {
  static constexpr std::string_view name = "irmischer-clarke", unit = "s";
  static Real pace(Real s, const ModelParameters& /*parameters*/) {
    const Real percent = s * 100.0 + 5.0;
    return 1.0 / (exp2(min(percent * percent, 1e5) * (-std::numbers::log2e / 1800), 1) + 0.11);
  }
};

/// Campbell and others' Lorentz curve, at the 5th percentile of speed.
struct Campbell : Formula {
  static constexpr std::string_view name = "campbell", unit = "s";
  static Real pace(Real s, const ModelParameters& /*parameters*/) {
    const Real degrees = atan(s) * (180 / std::numbers::pi);
    const Real offset = (degrees + 1.527) * (1 / 14.041);
    const Real peak = (36.813 / (std::numbers::pi * 14.041)) / (offset * offset + 1.0);
    return 1.0 / (peak + degrees * -0.00273 + 0.320);
  }
};

/// Minetti and others' energy cost of walking, over the grades that they measured.
struct Minetti : Formula {
  static constexpr std::string_view name = "minetti", unit = "J/kg";
  static constexpr GradeRange grades{-0.45, 0.45};
  static Real pace(Real s, const ModelParameters& /*parameters*/) {
    return polynomial(s, 2.5, 19.6, 51.9, -76.8, -58.7, 280.5);
  }
};

/// Herzog's fit to the same measurements, which stays positive at every grade.
struct Herzog : Formula {
  static constexpr std::string_view name = "herzog", unit = "J/kg";
  static constexpr GradeRange grades{-1000, 1000};
  static Real pace(Real s, const ModelParameters& /*parameters*/) {
    return polynomial(s, 1.64, 19.825, 93.419, -78.199, -517.39, 278.19, 1337.8);
  }
};

struct LloberaSluckin : Formula {
  static constexpr std::string_view name = "llobera-sluckin", unit = "J/kg";
  static constexpr GradeRange grades{-1000, 1000};
  static Real pace(Real s, const ModelParameters& /*parameters*/) {
    return polynomial(s, 2.635, 17.37, 42.37, -21.43, 14.93);
  }
};

/// Carts and lorries, in metres of level travel.
struct Wheeled : Formula {
  static constexpr std::string_view name = "wheeled", unit = "m";
  static Real pace(Real s, const ModelParameters& parameters) {
    const Real steepness = s * (1 / parameters.critical_grade);
    return steepness * steepness + 1.0;
  }
};

/// Length along the ground.
struct Distance : Formula {
  static constexpr std::string_view name = "distance", unit = "m";
  static Real pace(Real s, const ModelParameters& /*parameters*/) { return sqrt(s * s + 1.0); }
};

/// Marquez-Perez and others' change to Tobler's function.
struct MarquezPerez : Formula {
  static constexpr std::string_view name = "marquez-perez", unit = "s";
  static constexpr GradeRange grades{-14, 14};
  static Real pace(Real s, const ModelParameters& /*parameters*/) {
    return exp2(abs(s * 0.7 + 0.03) * (5.3 * std::numbers::log2e), 3.6 / 4.8);
  }
};

struct IrmischerClarkeOffPath : Formula {
  static constexpr std::string_view name = "irmischer-clarke-offpath", unit = "s";
  static Real pace(Real s, const ModelParameters& /*parameters*/) {
    const Real percent = s * 100.0 + 2.0;
    return 1.0 / (exp2(min(percent * percent, 1e5) * (-std::numbers::log2e / 1800), 0.67) + 0.11);
  }
};

/// Campbell and others' earlier parabola, within 30 degrees.
struct Campbell2017 : Formula {
  static constexpr std::string_view name = "campbell-2017", unit = "s";
  static constexpr GradeRange grades{-std::numbers::inv_sqrt3, std::numbers::inv_sqrt3};
  static Real pace(Real s, const ModelParameters& /*parameters*/) {
    return 1.0 / polynomial(atan(s) * (180 / std::numbers::pi), 1.662, -0.005191, -0.001127);
  }
};

/// Pandolf and others' energy for walking with a load, with Santee's correction downhill. It is
/// never under that of standing still.
struct Pandolf : Formula {
  static constexpr std::string_view name = "pandolf", unit = "J";
  static constexpr std::optional<double> jump = -grade_margin;
  static Real pace(Real s, const ModelParameters& parameters) {
    const double body = parameters.body_kg;
    const double all = body + parameters.load_kg;
    const double v = parameters.metres_per_second.value_or(1.2);
    const double standing =
        1.5 * body + 2 * all * (parameters.load_kg / body) * (parameters.load_kg / body);
    const Real percent = s * 100.0;
    const Real watts = percent * (0.35 * all * v) + (standing + 1.5 * all * v * v);
    const Real correction =
        percent * (all * v / 3.5) - (percent + 6.0) * (percent + 6.0) * (all / body) + (25 - v * v);
    return max(watts - select(s < jump.value(), correction, 0.0), standing) * (1 / v);
  }
};

/// A cyclist who keeps the power that gives some speed on the level, up to twice that speed.
struct Bicycle : Formula, Cyclist {
  static constexpr std::string_view name = "bicycle", unit = "s";
  static constexpr GradeRange grades{-15, 15};
  static Real pace(Real s, const ModelParameters& parameters) {
    const double level_pace = 1 / parameters.metres_per_second.value_or(15 / 3.6);
    return slowing(s, 1.0, level_pace) * level_pace;
  }

  /// The pace over that on the level, where the speed is `metres` in `seconds`. Power balances when
  /// x = rolling + air / x^2. Halley's method starts from the best of three lower bounds.
  [[gnu::always_inline]] static Real slowing(Real s, Real metres, Real seconds) {
    const Real on_air = metres * metres * drag;
    const Real per_grade = seconds * seconds * weight;
    const Real share = 1.0 / (per_grade * resistance + on_air + 1e-30);
    const Real air = on_air * share;
    const Real rolling =
        (min(max(s, grades.lowest), grades.highest) + resistance) * per_grade * share;
    const Real twice = air + air;
    Real x = max(max(rolling, 0.5), (rolling + air - 1.0) * rough_inverse(twice + 1.0) + 1.0);
    for (int step = 0; step < 2; ++step) {
      const Real excess = x * x * (x - rolling) - air;
      const Real slope = x * x * x + twice;
      const Real divisor = slope * slope + (twice + air) * excess;
      x = max(x - x * excess * slope * (step == 0 ? rough_inverse(divisor) : 1.0 / divisor), 0.5);
    }
    return x;
  }
};

// The rest have no name of their own.

/// One for each metre, whatever the grade: a cost raster then gives the whole cost.
struct Level : Formula {
  static constexpr std::string_view name{}, unit{};
  static Real pace(Real /*s*/, const ModelParameters& /*parameters*/) { return 1.0; }
};

/// Another model, with zigzags: the highest of some lines.
struct Zigzags : Formula {
  static constexpr std::string_view name{}, unit{};
  static Real pace(Real s, const ModelParameters& parameters) {
    Real highest = 0.0;
    for (const PaceLine& line : parameters.lines)
      highest = max(highest, s * line.per_rise + line.per_metre);
    return highest;
  }
};

/// A user's table of speeds, or of costs.
struct SpeedTable : Formula {
  static constexpr std::string_view name{}, unit = "s";
  static Real pace(Real s, const ModelParameters& parameters) {
    const Real value =
        parameters.index ? looked_up(s, *parameters.index) : row_by_row(s, parameters.table);
    return parameters.table_holds_costs ? value : 1.0 / value;
  }
  static Real looked_up(Real s, const TableIndex& index) {
    const Real past = s - index.grades.exact.front();
    const Real bucket = select(past > 0.0, past * index.buckets_per_grade, 0.0);  // Not NaN.
    Real row = item(index.first_rows, min(bucket, 1.0 * TableIndex::buckets));
    for (int step = 0; step < index.steps; ++step)
      row = select(s > item(index.grades, row + 1.0), row + 1.0, row);
    const Real along = (s - item(index.grades, row)) * item(index.per_span, row);
    const Real share = select(along > 0.0, min(along, 1.0), 0.0);
    return share * item(index.values, row + 1.0) + (1.0 - share) * item(index.values, row);
  }
  static Real row_by_row(Real s, const std::vector<SpeedRow>& rows) {
    Real speed = rows.front().metres_per_second;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const SpeedRow& low = rows[i - 1];
      const Real share = min((s - low.grade) * (1 / (rows[i].grade - low.grade)), 1.0);
      const Real between =
          share * rows[i].metres_per_second + (1.0 - share) * low.metres_per_second;
      speed = select(s > low.grade, between, speed);
    }
    return speed;
  }
};

using Formulas = std::tuple<Tobler, Naismith, IrmischerClarke, Campbell, Minetti, Herzog,
                            LloberaSluckin, Wheeled, Distance, MarquezPerez, IrmischerClarkeOffPath,
                            Campbell2017, Pandolf, Bicycle, Level, Zigzags, SpeedTable>;

/// Calls `visit` with the formula at `position` in Formulas.
template <std::size_t first = 0, class Visit>
inline void visit_formula(std::size_t position, Visit&& visit) {
  if (position == first) return visit(std::tuple_element_t<first, Formulas>{});
  if constexpr (first + 1 < std::tuple_size_v<Formulas>) visit_formula<first + 1>(position, visit);
}
