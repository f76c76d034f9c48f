#include "layers/closures.h"

#include <utility>

#include "switchback/cost/leg.h"

namespace switchback {

/// The shapes as they concern segments that start in one tile.
struct ShapeClosure::Block {
  static constexpr int line = -1;
  struct Edge : Segment {
    Box box;
    int area = line;
  };

  Metric metric;
  /// Those near the tile, and those of areas that a ray to the right can cross. An area's are
  /// together.
  std::vector<Edge> edges;
  std::vector<GridPoint> points;
  /// Where ways cross a barrier. The clearance is waived around those.
  std::vector<GridPoint> crossings;
  MemoryCharge charge;

  [[nodiscard]] bool is_in_area(GridPoint point) const {
    int area = line;
    bool is_inside = false;
    for (const Edge& edge : edges) {
      if (edge.area == line || !passes_right_of(edge, point)) continue;
      if (std::exchange(area, edge.area) != edge.area && is_inside) return true;
      is_inside = !is_inside;
    }
    return is_inside;
  }

  /// Mappers often give a path and the shore beside it the same vertices.
  [[nodiscard]] bool runs_along_edge(const Segment& segment, GridPoint at) const {
    constexpr double same_line_m = 0.05;
    const GridPoint way = segment.to - segment.from;
    return std::ranges::any_of(edges, [&](const Edge& edge) {
      const GridPoint along = edge.to - edge.from;
      return edge.area != line &&
             std::abs(cross(way, along)) < 0.01 * std::abs(Metric{}.dot(way, along)) &&
             edge.distance(at, metric) < same_line_m;
    });
  }

  /// True if some of the segment is inside the areas, or else if some is outside.
  [[nodiscard]] bool has_part(const Segment& segment, bool inside) const {
    std::vector<double> cuts{0, 1};
    const Box box = Box::around(segment);
    for (const Edge& edge : edges) {
      if (edge.area == line || !edge.box.meets(box)) continue;
      if (const auto shares = crossing(segment, edge)) cuts.push_back(shares->first);
    }
    std::ranges::sort(cuts);
    for (std::size_t i = 1; i < cuts.size(); ++i) {
      const GridPoint middle = segment.at((cuts[i - 1] + cuts[i]) / 2);
      if (cuts[i] - cuts[i - 1] > 1e-7 && is_in_area(middle) == inside &&
          !runs_along_edge(segment, middle))
        return true;
    }
    return false;
  }

  [[nodiscard]] bool has_edge_within(const Segment& segment, double metres) const {
    const Box box = Box::around(segment).grown(span_in_cells(metric, metres));
    return std::ranges::any_of(edges, [&](const Edge& edge) {
      return edge.box.meets(box) && distance_between(segment, edge, metric) < metres;
    });
  }
};

std::shared_ptr<const ShapeClosure::Block> ShapeClosure::read_block(TileIndex tile) const {
  auto block = std::make_shared<Block>();
  block->metric = dem_->metric_at(centre_of(tile.origin()));
  const Window near = tile.window().grown(cells_spanned(block->metric, 3 * clearance_m_ + 1) + 3);
  const Box nearby{centre_of({near.col, near.row}), centre_of({near.end_col(), near.end_row()})};
  const Box rightward{nearby.low, {infinity, nearby.high.row}};
  int areas = 0;
  for (const Outline& shape : read_(near)) {
    const int area = shape.is_area ? areas++ : Block::line;
    for (const Polyline& line : shape.lines) {
      if (line.size() == 1) block->points.push_back(line.front());
      for (std::size_t i = 1; i < line.size(); ++i) {
        const Segment edge{line[i - 1], line[i]};
        if (Box::around(edge).meets(shape.is_area ? rightward : nearby))
          block->edges.push_back({edge, Box::around(edge), area});
      }
    }
  }
  for (const int link : clearance_m_ > 0 ? trails_->links_near(near) : std::vector<int>{}) {
    const std::span<const GridPoint> shape = trails_->shape(link);
    const Box box = Box::around(shape);
    for (const Block::Edge& edge : block->edges) {
      if (!edge.box.meets(box) || (edge.area != Block::line && !trails_->way(link).is_structure()))
        continue;
      for (std::size_t i = 1; i < shape.size(); ++i) {
        if (const auto shares = crossing(edge, {shape[i - 1], shape[i]}))
          block->crossings.push_back(edge.at(shares->first));
      }
    }
  }
  block->charge.add(sizeof(Block) + block->edges.capacity() * sizeof(Block::Edge) +
                    block->points.capacity() * sizeof(GridPoint));
  return block;
}

Obstacle ShapeClosure::on(const Segment& segment, Passage passage) const {
  // So that a trail which ends on a river, give or take rounding, is not on its far side.
  constexpr double least_clearance_m = 0.5;
  if (passage == Passage::tunnel) return Obstacle::none;
  const TileIndex tile = tile_of(cell_at(segment.from));
  const auto block = blocks_.get(tile, [&] { return read_block(tile); });
  const auto is_within = [&](double metres) {
    return [&, metres](GridPoint point) { return segment.distance(point, block->metric) < metres; };
  };
  bool is_closed = std::ranges::any_of(block->points, [&](GridPoint point) {
    return touches({segment.from, segment.to}, cell_at(point)) || is_within(clearance_m_)(point);
  });
  if (passage == Passage::bridge) return is_closed ? obstacle_ : Obstacle::none;
  const bool is_allowed_area = obstacle_ == Obstacle::outside_area;
  is_closed = is_closed || block->has_part(segment, !is_allowed_area);
  if (passage == Passage::ground && !is_allowed_area) {
    is_closed =
        is_closed || block->has_edge_within(segment, std::max(clearance_m_, least_clearance_m));
  } else if (clearance_m_ > 0) {
    is_closed = is_closed || (block->has_edge_within(segment, clearance_m_) &&
                              std::ranges::none_of(block->crossings, is_within(2 * clearance_m_)));
  }
  return is_closed ? obstacle_ : Obstacle::none;
}

Obstacle RasterClosure::on(const Segment& segment, Passage passage) const {
  constexpr GridSize block_shape{128, 128};
  if (passage >= Passage::bridge) return Obstacle::none;
  const Piece piece{on_finer_grid(segment.from, fineness_), on_finer_grid(segment.to, fineness_)};
  const Window cells = Box::around(Segment{piece.from, piece.to}).grown(1e-6).cells();
  Obstacle found = Obstacle::none;
  for_each_block(cells.clipped_to(whole_), block_shape, [&](Window window) {
    window = window.clipped_to(whole_);
    const auto block = blocks_.get({window.col, window.row}, [&] {
      return std::make_shared<Block>(
          Block{layer_->read(window).obstacles, MemoryCharge(window.cells())});
    });
    for_each_cell(cells.clipped_to(window), [&](Cell cell) {
      const Obstacle obstacle = block->obstacles[window.index_of(cell)];
      if (obstacle != Obstacle::none && touches(piece, cell)) found = obstacle;
    });
  });
  return found;
}

}  // namespace switchback
