#include "cost/tile_costs.h"

#include <cstring>

namespace switchback {
namespace {

constexpr float forbidden = std::numeric_limits<float>::infinity();
constexpr double to_centre = (tile_side - 1) / 2.0;

KernelMove for_kernel(const Move& move) {
  KernelMove kernel_move;
  kernel_move.move = &move;
  for (const Move::Part& part : move.parts) {
    KernelMove::Part& made = kernel_move.parts.emplace_back();
    made.low = Padded::offset_of(part.end.low);
    made.high = Padded::offset_of(part.end.high);
    made.weight = static_cast<float>(part.end.weight);
    for (std::size_t i = 0; i < part.shares.size(); ++i) {
      made.friction_cells.at(i) = Padded::offset_of(part.shares[i].cell);
      made.friction_shares.at(i) = static_cast<float>(part.shares[i].share);
    }
    made.middle = part.piece.middle();
    made.share_of_move =
        grid_length(part.piece.to - part.piece.from) / grid_length(centre_of(move.step));
  }
  return kernel_move;
}

/// Fixed sizes let the compiler copy a row in a few instructions, with no call.
template <int cols>
void copy_rows(const float* from, std::ptrdiff_t stride, int rows, float* to) {
  for (std::ptrdiff_t row = 0; row < rows; ++row) {
    std::memcpy(to + row * Padded::stride, from + row * stride, cols * sizeof(float));
  }
}

/// `part` is relative to the middle tile, and `source` is the array of the tile that holds it.
void copy_part(const float* source, std::ptrdiff_t stride, Window part, float* padded) {
  const Cell first{part.col, part.row};
  const float* from = source + row_in_tile(first) * stride + col_in_tile(first);
  float* to = padded + Padded::origin + Padded::offset_of(first);
  if (part.cols == tile_side) return copy_rows<tile_side>(from, stride, part.rows, to);
  if (part.cols == Padded::halo) return copy_rows<Padded::halo>(from, stride, part.rows, to);
  copy_rows<Padded::halo / 2>(from, stride, part.rows, to);
}

void copy_bits(const Tile::RowBits& rows, Window part, TileGround::Bits& padded) {
  const int shift = Padded::halo + (part.col & -tile_side);
  for (int row = part.row; row < part.end_row(); ++row) {
    const std::uint64_t bits = rows[row & (tile_side - 1)];
    padded[Padded::halo + row] |= shift < 0 ? bits >> -shift : bits << shift;
  }
}

}  // namespace

TileCosts::TileCosts(const Terrain& terrain, const Traveller& traveller, const MoveSet& moves,
                     Direction direction)
    : pricer_(terrain, traveller),
      moves_(&moves),
      direction_(direction),
      grades_(allowed_grades(traveller, terrain.rules())),
      ground_(std::make_unique<TileGround>()),
      planes_(moves.size() * tile_cells + 2 * margin) {
  ground_->ignores_heights = traveller.model.is_level() &&
                             !terrain.elevation().source().has_heights() && !terrain.has_speeds() &&
                             grades_.contains(0);
  for (const Move& move : moves.moves()) kernel_moves_.push_back(for_kernel(move));
  std::fill_n(planes_.data(), margin, forbidden);
  std::fill_n(writable_plane(moves.size()), margin, forbidden);
}

void TileCosts::price_gathered(TileIndex index) {
  if (!fit_runs(index)) return price_cell_by_cell(index);
  price_moves(*ground_, kernel_moves_, pricer_.traveller().model, grades_, writable_plane(0));
}

void TileCosts::gather(TileIndex index) {
  const int rows = moves_->reach();
  const int cols = rows <= Padded::halo / 2 ? Padded::halo / 2 : Padded::halo;
  const Window wanted{-cols, -rows, tile_side + 2 * cols, tile_side + 2 * rows};
  if (ground_->any_blocked) ground_->blocked.fill(0);
  ground_->any_blocked = false;
  ground_->any_friction = false;
  ground_->any_added = {};
  std::array<std::pair<const Tile*, Window>, 9> parts;
  auto* next = parts.begin();
  for_each_tile(wanted, [&](TileIndex step) {
    const Tile& tile = pricer_.ground().tile({index.col + step.col, index.row + step.row});
    const Window part = wanted.clipped_to(step.window());
    // All rows are asked for before any is copied, so that they arrive together.
    for (int row = part.row; row < part.end_row(); ++row) {
      const float* first =
          !ground_->ignores_heights || tile.friction.empty()
              ? tile.heights + row_in_tile({0, row}) * tile.stride + col_in_tile({part.col, 0})
              : &tile.friction[index_in_tile({part.col, row})];
      __builtin_prefetch(first, 0, 2);
      __builtin_prefetch(first + part.cols - 1, 0, 2);
    }
    *next++ = {&tile, part};
    ground_->any_friction |= !tile.friction.empty();
    for (std::size_t i = 0; i < tile.added.size(); ++i)
      ground_->any_added.at(i) |= !tile.added.at(i).empty();
  });
  ground_->cycling_speed = 0;
  for (const auto& [tile, part] : parts) {
    if (tile->added[2].empty()) continue;
    if (ground_->cycling_speed == 0) ground_->cycling_speed = tile->cycling_speed;
    if (tile->cycling_speed > 0 &&
        std::abs(tile->cycling_speed / ground_->cycling_speed - 1) < 1e-6F)
      continue;
    ground_->cycling_speed = 0;
    break;
  }
  if (ground_->cycling_speed > 0) ground_->any_added[1] = false;
  for (const auto& [tile, part] : parts) gather_from(*tile, part);
}

void TileCosts::gather_from(const Tile& tile, Window part) {
  if (!ground_->ignores_heights)
    copy_part(tile.heights, tile.stride, part, ground_->heights.data());
  // A tile that lacks a plane which another has gives one row of the plane's usual value.
  const auto copy = [&](const std::vector<float>& given, float usual, float* padded) {
    std::array<float, tile_side> row;  // NOLINT(*-member-init): filled below if it is used.
    if (given.empty()) row.fill(usual);
    copy_part(given.empty() ? row.data() : given.data(), given.empty() ? 0 : tile_side, part,
              padded);
  };
  if (ground_->any_friction) copy(tile.friction, 1, ground_->friction.data());
  for (std::size_t i = 0; i < tile.added.size(); ++i) {
    if (ground_->any_added.at(i)) copy(tile.added.at(i), 0, ground_->added.at(i).data());
  }
  if (tile.any_blocked) copy_bits(tile.blocked, part, ground_->blocked);
  ground_->any_blocked |= tile.any_blocked;
}

// The kernel takes each move's length to change linearly over a tile. Returns false where that
// would err by more than a few parts in 100,000: cells of several kilometres, or close to a pole.
bool TileCosts::fit_runs(TileIndex index) {
  constexpr double most_stretch = 0.006;
  constexpr double most_bend = 3e-5;
  if (runs_are_final_) return true;
  MetricReader& metric = pricer_.ground().metric();
  const GridPoint centre = centre_of(index.origin()) + GridPoint{to_centre, to_centre};
  const Metric middle = metric.at(centre);
  const Metric right = metric.at(centre + GridPoint{to_centre, 0});
  const Metric left = metric.at(centre - GridPoint{to_centre, 0});
  const Metric below = metric.at(centre + GridPoint{0, to_centre});
  const Metric above = metric.at(centre - GridPoint{0, to_centre});
  const Metric by_col = (right - left) * (0.25 / to_centre);
  const Metric by_row = (below - above) * (0.25 / to_centre);
  const Metric bend = (right + left + below + above - middle * 4) * 0.25;
  for (KernelMove& move : kernel_moves_) {
    const GridPoint step = centre_of(move.move->step);
    const double squared = middle.dot(step, step);
    const GridPoint stretch =
        GridPoint{by_col.dot(step, step), by_row.dot(step, step)} * (1 / squared);
    const bool fits = (std::abs(stretch.col) + std::abs(stretch.row)) * to_centre <= most_stretch &&
                      std::abs(bend.dot(step, step)) <= most_bend * squared;
    if (!fits) return false;
    move.stretch_by_col = static_cast<float>(stretch.col);
    move.stretch_by_row = static_cast<float>(stretch.row);
    move.off_trail = static_cast<float>(pricer_.ground().terrain().trails().off_trail);
    move.friction_scale = static_cast<float>(pricer_.friction_scale());
    const double length = std::sqrt(squared);
    const CostModel& model = pricer_.traveller().model;
    for (KernelMove::Part& part : move.parts) {
      const Piece& piece = move.move->parts[&part - move.parts.data()].piece;
      if (model.zigzags()) part.bend = {piece, {}, step, middle, model.parameters()};
      const double run = length * part.share_of_move *
                         (1 + stretch.col * part.middle.col + stretch.row * part.middle.row);
      part.run = static_cast<float>(run * model.scale() * move.friction_scale);
      part.added_run = static_cast<float>(run * move.off_trail);
      part.grade_per_rise = static_cast<float>(rise_sign(direction_) / run);
    }
  }
  runs_are_final_ = pricer_.ground().terrain().geography().is_flat();
  return true;
}

void TileCosts::price_cell_by_cell(TileIndex index) {
  for (int move = 0; move < moves_->size(); ++move) {
    for_each_cell(index.window(), [&](Cell cell) {
      writable_plane(move)[index_in_tile(cell)] =
          static_cast<float>(pricer_.move_cost(cell, moves_->moves()[move], direction_));
    });
  }
}

}  // namespace switchback
