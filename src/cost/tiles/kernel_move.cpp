#include "cost/tiles/kernel_move.h"

namespace switchback {
namespace {

constexpr double to_centre = (tile_side - 1) / 2.0;

}  // namespace

TileMetric::TileMetric(MetricReader& metric, TileIndex index) {
  const GridPoint centre = centre_of(index.origin()) + GridPoint{to_centre, to_centre};
  const Metric right = metric.at(centre + GridPoint{to_centre, 0});
  const Metric left = metric.at(centre - GridPoint{to_centre, 0});
  const Metric below = metric.at(centre + GridPoint{0, to_centre});
  const Metric above = metric.at(centre - GridPoint{0, to_centre});
  middle = metric.at(centre);
  by_col = (right - left) * (0.25 / to_centre);
  by_row = (below - above) * (0.25 / to_centre);
  bend = (right + left + below + above - middle * 4) * 0.25;
}

GridPoint TileMetric::stretch_of(Cell step) const {
  const GridPoint way = centre_of(step);
  return GridPoint{by_col.dot(way, way), by_row.dot(way, way)} * (1 / middle.dot(way, way));
}

bool TileMetric::is_linear_for(Cell step) const {
  constexpr double most_stretch = 0.006;
  constexpr double most_bend = 3e-5;
  const GridPoint way = centre_of(step);
  const double squared = middle.dot(way, way);
  return (std::abs(by_col.dot(way, way)) + std::abs(by_row.dot(way, way))) * to_centre <=
             most_stretch * squared &&
         std::abs(bend.dot(way, way)) <= most_bend * squared;
}

KernelMove::KernelMove(const Move& move, Layout layout) : move(&move), layout(layout) {
  const auto offset_of = [layout](Cell cell) { return Padded::offset_of(laid_out(cell, layout)); };
  parts.reserve(move.parts.size());
  for (const Move::Part& part : move.parts) {
    Part& made = parts.emplace_back();
    made.low = offset_of(part.end.low);
    made.high = offset_of(part.end.high);
    made.weight = static_cast<float>(part.end.weight);
    made.cell_count = static_cast<int>(part.shares.size());
    for (std::size_t i = 0; i < part.shares.size(); ++i) {
      made.cells.at(i) = offset_of(part.shares[i].cell);
      if (crossed.empty() || crossed.back().offset != made.cells.at(i))
        crossed.emplace_back(made.cells.at(i));
      made.shares.at(i) = static_cast<float>(part.shares[i].share);
    }
    made.middle = part.piece.middle();
    made.share_of_move =
        grid_length(part.piece.to - part.piece.from) / grid_length(centre_of(move.step));
  }
}

void KernelMove::fit(const TileMetric& metric, Pricer& pricer, Direction direction) {
  const GridPoint step = centre_of(move->step);
  const GridPoint stretch = metric.stretch_of(move->step);
  const double length = metric.middle.length(step);
  const CostModel& model = pricer.traveller().model;
  stretch_by_col = static_cast<float>(layout == upright ? stretch.col : stretch.row);
  stretch_by_row = static_cast<float>(layout == upright ? stretch.row : stretch.col);
  off_trail = static_cast<float>(pricer.ground().terrain().trails().off_trail);
  friction_scale = static_cast<float>(pricer.friction_scale());
  added_per_run = static_cast<float>(off_trail / (model.scale() * friction_scale));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Part& part = parts[i];
    if (model.zigzags())
      part.bend = {move->parts[i].piece, {}, step, metric.middle, model.parameters()};
    const double metres = length * part.share_of_move *
                          (1 + stretch.col * part.middle.col + stretch.row * part.middle.row);
    part.run = static_cast<float>(metres * model.scale() * friction_scale);
    for (std::size_t cell = 0; cell < part.runs.size(); ++cell)
      part.runs[cell] = part.shares[cell] * part.run;
    part.grade_per_rise = static_cast<float>(rise_sign(direction) / metres);
  }
  if (!model.is_level() && !pricer.ground().terrain().has_layers()) return;
  Crossed* cell = crossed.data();
  cell->run = 0;
  for (const Part& part : parts) {
    for (int i = 0; i < part.cell_count; ++i) {
      if (cell->offset != part.cells[i]) (++cell)->run = 0;
      cell->run += part.runs[i];
    }
  }
}

}  // namespace switchback
