#include "design/polish/descent.h"

#include "design/polish/band_matrix.h"

namespace switchback {
namespace {

/// In units of PiecePricer::damping_unit().
constexpr double least_damping = 0.05;
constexpr double most_damping = 1e6;
constexpr double fresh_damping = 300;
/// What a step multiplies it by: where it went well, where it did not, and all over after a loss.
constexpr double easing = 0.5;
constexpr double most_growth = 3.5;
constexpr double growth_after_loss = 1.6;
/// In steps of the search.
constexpr double farthest_move = 0.6;

/// A bend's numbers, in the order of their derivatives.
std::array<double*, numbers_per_bend> numbers_of(Bend& bend) {
  return {&bend.at.x, &bend.at.y, &bend.height_m, &bend.tangent_m};
}
constexpr std::array<double, numbers_per_bend> damping_shares{1, 1, 2, 0.5};

}  // namespace

Descent::Descent(const PiecePricer& pricer, std::span<Joint> joints, int first, int last)
    : pricer_(&pricer),
      joints_(joints),
      first_(std::max(first, 1)),
      last_(std::min(last, static_cast<int>(joints.size()) - 2)),
      first_piece_(std::max(first_ - 2, 0)) {
  const int last_piece = std::min(last_ + 2, static_cast<int>(joints.size()) - 2);
  charge_.add((last_piece - first_piece_ + 1) * 3 * sizeof(PieceCost));
  pieces_.resize(last_piece - first_piece_ + 1);
  straighten();
  for (int piece = first_piece_; piece <= last_piece; ++piece) pricer.prepare(joints, piece);
  cost_ = price_into(pieces_);
}

double Descent::price_into(std::vector<PieceCost>& pieces) const {
  double sum = 0;
  for (int i = 0; i < std::ssize(pieces); ++i) {
    pricer_->price(joints_, first_piece_ + i, pieces[i]);
    sum += pieces[i].value;
  }
  return sum;
}

std::vector<double> Descent::solve() const {
  const int size = (last_ - first_ + 1) * numbers_per_bend;
  BandMatrix<piece_numbers> matrix(size);
  std::vector<double> moves(size);
  for (int i = 0; i < std::ssize(pieces_); ++i) {
    const int base = first_row(first_piece_ + i);
    const int end = std::min(piece_numbers, size - base);
    for (int row = std::max(0, -base); row < end; ++row) {
      moves[base + row] -= pieces_[i].gradient[row];
      for (int col = row; col < end; ++col)
        matrix.at(base + row, base + col) += pieces_[i].hessian[row][col];
    }
  }
  for (int row = 0; row < size; ++row) {
    matrix.at(row, row) *= 1 + 1e-5;  // More than the rounding of floats takes away.
    matrix.at(row, row) +=
        joints_[first_ + row / numbers_per_bend].damping * damping_shares[row % numbers_per_bend];
  }
  matrix.solve(moves);
  return moves;
}

bool Descent::holds_back(const std::vector<double>& moves) {
  const double farthest = farthest_move * pricer_->rules().step_m;
  bool is_too_far = false;
  for (int row = 0; row < std::ssize(moves); ++row) {
    const double share = std::abs(moves[row]) / farthest;
    if (share <= 1) continue;
    is_too_far = true;
    joints_[first_ + row / numbers_per_bend].damping *= share < 5 ? 2 * share : 10;
  }
  return is_too_far;
}

void Descent::straighten() {
  for (int from = first_ - 1, to = first_; from < last_; from = to++) {
    while (to <= last_ && joints_[to].bend.is_straight) ++to;
    for (int i = from + 1; i < to; ++i) {
      PlanePoint& at = joints_[i].bend.at;
      at = nearest_on_segment(at, joints_[from].bend.at, joints_[to].bend.at);
    }
  }
}

double Descent::step() {
  if (last_ < first_) return 0;
  std::vector<double> moves = solve();
  for (int tries = 0; holds_back(moves); moves = solve()) {
    if (++tries == 8) return 0;
  }
  std::vector<Bend> before;
  std::vector<double> moved;  // Squared, as the damping weighs it.
  for (int i = first_; i <= last_; ++i) {
    before.push_back(joints_[i].bend);
    moved.push_back(0);
    const double* move = &moves[(i - first_) * numbers_per_bend];
    for (int k = 0; k < numbers_per_bend; ++k) {
      *numbers_of(joints_[i].bend)[k] += move[k];
      moved.back() += damping_shares[k] * move[k] * move[k];
    }
    Bend& bend = joints_[i].bend;
    bend.tangent_m =
        std::max(bend.tangent_m, std::min(before.back().tangent_m, pricer_->rules().radius_m / 20));
  }
  straighten();
  tried_.resize(pieces_.size());
  const double cost = price_into(tried_);

  // A piece that cost more than its model said, by more than the step could gain there, holds back
  // the bends that shape it.
  std::vector<double> factors(before.size(), cost < cost_ ? easing : 1.0);
  double promised = 0;
  double blamed = 0;
  for (int i = 0; i < std::ssize(pieces_); ++i) {
    const int piece = first_piece_ + i;
    const int base = first_row(piece);
    Dual::Slopes move{};
    for (int k = std::max(0, -base); k < piece_numbers && base + k < std::ssize(moves); ++k)
      move[k] = static_cast<float>(moves[base + k]);
    Dual::Slopes bent{};
    double linear = 0;
    double square = 0;
    for (int row = 0; row < piece_numbers; ++row) {
      for (int col = 0; col < piece_numbers; ++col)
        bent[col] += pieces_[i].hessian[row][col] * move[row];
    }
    for (int k = 0; k < piece_numbers; ++k) {
      linear += pieces_[i].gradient[k] * move[k];
      square += bent[k] * move[k] / 2;
    }
    promised -= linear + square;
    const int reach = cost < cost_ ? 1 : 2;
    const int from = std::clamp(piece - reach, first_, last_);
    const int to = std::clamp(piece + reach, first_, last_);
    double damped = 1e-9 * pricer_->rate();
    for (int j = from; j <= to; ++j)
      damped += joints_[j].damping * moved[j - first_] / (to - from + 1);
    const double error = tried_[i].value - pieces_[i].value - linear - square;
    const double surplus = (error - square * 0.5) / (damped * 1.2);
    if (surplus < 1) continue;
    blamed += error;
    for (int j = from; j <= to; ++j)
      factors[j - first_] =
          std::max(factors[j - first_], surplus < most_growth ? surplus : most_growth);
  }
  const double unit = pricer_->damping_unit();
  for (int i = first_; i <= last_; ++i) {
    const double factor = factors[i - first_] * (cost - blamed < cost_ ? 1 : growth_after_loss);
    joints_[i].damping =
        std::clamp(joints_[i].damping * factor, least_damping * unit, most_damping * unit);
  }
  if (cost < cost_) {
    cost_ = cost;
    pieces_.swap(tried_);
  } else {
    for (int i = first_; i <= last_; ++i) joints_[i].bend = before[i - first_];
  }
  return promised;
}

void Descent::take_steps(int count) {
  const double most = fresh_damping * pricer_->damping_unit();
  for (int i = first_; i <= last_; ++i)  // What held a bend back before may be gone.
    joints_[i].damping = std::min(joints_[i].damping, std::sqrt(most * joints_[i].damping));
  for (int tries = 3 * count; count > 0 && tries > 0; --tries) {
    const double before = cost_;
    if (step() == 0) break;
    count -= cost_ < before ? 1 : 0;
  }
}

void Descent::update_shifts(bool may_loosen) {
  for (int i = 0; i < std::ssize(pieces_); ++i) {
    for (std::size_t k = 0; k < pieces_[i].excess.values.size(); ++k) {
      const auto limit = static_cast<Limit>(k);
      const double excess = pieces_[i].excess[limit];
      double& shift = joints_[first_piece_ + i].shifts[limit];
      if (limit == Limit::straight) continue;
      if (limit == Limit::via) {
        shift = excess == -infinity ? 0 : shift + excess;
      } else {
        shift = std::max(may_loosen ? 0 : shift, shift + excess);
      }
    }
  }
}

}  // namespace switchback
