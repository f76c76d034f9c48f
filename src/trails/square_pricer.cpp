#include "trails/square_pricer.h"

#include "cost/tiles/kernels.h"

namespace switchback {

SquarePricer::SquarePricer(Pricer& pricer)
    : pricer_(&pricer),
      is_able_(!pricer.traveller().model.zigzags() && !pricer.traveller().model.jump() &&
               !pricer.ground().terrain().adds_costs()),
      has_layers_(pricer.ground().terrain().has_layers()) {}

bool SquarePricer::add(const Tile& tile, GridPoint point) {
  const Cell first{floor_to_int(point.col), floor_to_int(point.row)};
  const auto [across, down] = point - centre_of(first);
  if (!is_able_ || std::max(std::abs(across - 0.5), std::abs(down - 0.5)) >= 0.5 - snap_tolerance)
    return false;
  if (grades_.empty()) costs_.clear();

  // Relative to the first corner, as a float at 4000 m is too coarse for a grade.
  const float* above = tile.heights + row_in_tile(first) * tile.stride + col_in_tile(first);
  const std::array heights{0.0F, above[1] - above[0], above[tile.stride] - above[0],
                           above[tile.stride + 1] - above[0]};
  const double upper = across * heights[1];
  const auto own =
      static_cast<float>(upper + down * (heights[2] + across * (heights[3] - heights[2]) - upper));
  const Metric metric = pricer_->ground().metric().at(point);
  std::array<float, square_corners.size()> runs{}, grades{};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const GridPoint leg = centre_of(square_corners[i]) - GridPoint{across, down};
    runs[i] = static_cast<float>(metric.dot(leg, leg));
  }
  const auto scale = static_cast<float>(pricer_->traveller().model.scale() *
                                        (has_layers_ ? 1 : pricer_->friction_scale()));
  SquareCosts& both = grades_.emplace_back();
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i] = std::sqrt(runs[i]);
    grades[i] = (heights[i] - own) / runs[i];
    both[1][i] = -grades[i];
    runs[i] *= scale;
  }
  both[0] = grades;
  for (std::size_t i = 0; i < runs.size() && has_layers_; ++i)
    runs[i] *= static_cast<float>(
        pricer_->going(Piece{point, centre_of(first + square_corners[i])}).friction);
  costs_.push_back({runs, runs});
  return true;
}

std::span<const SquareCosts> SquarePricer::price() {
  constexpr std::size_t per_square = 2 * square_corners.size();
  constexpr std::size_t batch = piece_batch / per_square;
  const std::size_t count = grades_.size();
  if (count == 0) return {};
  grades_.resize((count + batch - 1) / batch * batch);
  costs_.resize(grades_.size());
  const Traveller& traveller = pricer_->traveller();
  price_pieces(traveller.model, allowed_grades(traveller, pricer_->ground().terrain().rules()),
               {grades_[0][0].data(), grades_.size() * per_square}, costs_[0][0].data());
  grades_.clear();
  return std::span(costs_).first(count);
}

}  // namespace switchback
