// The price of a leg for one who zigzags. On a hillside a straight leg dips into each gully, and a
// line under a grade limit goes round it. So each cut slides along its side toward the height that
// an even grade would have there, and the bent line is priced.
//
// Like formulas-inl.h, this is compiled with `Real` as double and for each vector target.

/// Takes the pieces of one leg in order. Heights are above its start.
class Bend {
 public:
  [[gnu::always_inline]] Bend(const ModelParameters& parameters, Real net_rise, double sign)
      : parameters_(&parameters), net_rise_(net_rise), sign_(sign) {}

  /// The cost of the next piece, without friction. Unbent it would end at `height`, on a side that
  /// rises by `climb`. Its run is `stretch` times what `piece` says.
  [[gnu::always_inline]] Real next(const BendPiece& piece, Real height, Real climb, Real stretch) {
    const Real wanted = net_rise_ * piece.share_done - height;
    const Real slide =
        min(max(wanted * climb / (climb * climb + piece.stiffness), Real(piece.least_slide)),
            Real(piece.most_slide));
    const Real along = slide * piece.side_along;
    const Real across = slide * piece.side_across;
    const Real forward = along - along_ + piece.run;
    const Real aside = across - across_;
    const Real run = sqrt(forward * forward + aside * aside) * stretch;
    const Real reached = height + slide * climb;
    const Real rise = (reached - height_) * sign_;
    along_ = along;
    across_ = across;
    height_ = reached;
    run_ = run;
    rise_ = rise;
    Real cost = 0.0;
    for (const PaceLine& line : parameters_->lines)
      cost = max(cost, run * line.per_metre + rise * line.per_rise);
    return cost;
  }

  /// The length of that piece with its zigzags, and their grade.
  [[nodiscard, gnu::always_inline]] Real walked() const {
    const GradeRange grades = parameters_->zigzag_grades;
    return max(run_, max(rise_ * (1 / grades.lowest), rise_ * (1 / grades.highest)));
  }
  [[nodiscard, gnu::always_inline]] Real walked_grade() const {
    return rise_ / max(walked(), Real(1e-9));
  }

 private:
  const ModelParameters* parameters_;
  Real net_rise_;
  double sign_;
  /// Where the last piece ended: metres off its unbent end, and its height.
  Real along_ = 0.0;
  Real across_ = 0.0;
  Real height_ = 0.0;
  Real run_ = 0.0;
  Real rise_ = 0.0;
};
