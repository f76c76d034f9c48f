#include "switchback/gis/deviation.h"

#include <ogr_geometry.h>

#include <unordered_map>

#include "gis/vector/rasterize.h"
#include "gis/vector/vector_file.h"
#include "switchback/gis/areas.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

double cells_along(const Polyline& line) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += grid_length(line[i] - line[i - 1]);
  return length;
}

bool is_loop(const Polyline& line) {
  return grid_length(line.back() - line.front()) <= 0.05 * cells_along(line);
}

Polyline corners_of(const Route& route) {
  Polyline line;
  for (const RoutePoint& point : route.points) {
    if (!point.is_cut) line.push_back(point.at);
  }
  return line;
}

/// The pieces end to end, the smallest gap first. Empty for a loop, and for a gap of over 2 cells
/// and 1% of the length.
Polyline end_to_end(const std::vector<Polyline>& pieces) {
  constexpr std::size_t most_pieces = 10'000;
  if (pieces.size() > most_pieces) return {};
  Polyline whole = pieces.front();
  std::vector<const Polyline*> left;
  for (const Polyline& piece : std::span(pieces).subspan(1)) left.push_back(&piece);
  double widest_gap = 0;
  while (!left.empty()) {
    const auto gap_from = [](GridPoint end, const Polyline* piece) {
      return std::min(grid_length(piece->front() - end), grid_length(piece->back() - end));
    };
    const auto next = std::ranges::min_element(left, {}, [&](const Polyline* piece) {
      return std::min(gap_from(whole.front(), piece), gap_from(whole.back(), piece));
    });
    const Polyline& piece = **next;
    if (gap_from(whole.front(), &piece) < gap_from(whole.back(), &piece))
      std::ranges::reverse(whole);
    widest_gap = std::max(widest_gap, gap_from(whole.back(), &piece));
    if (grid_length(piece.front() - whole.back()) <= grid_length(piece.back() - whole.back())) {
      whole.append_range(piece);
    } else {
      whole.insert(whole.end(), piece.rbegin(), piece.rend());
    }
    left.erase(next);
  }
  return is_loop(whole) || widest_gap > std::max(2.0, 0.01 * cells_along(whole)) ? Polyline{}
                                                                                 : whole;
}

/// Tells whether a point is within some metres of any of the lines.
class Surroundings {
 public:
  Surroundings(const std::vector<Polyline>& lines, const Metric& metric, double metres)
      : metres_(metres), side_(1.5 * span_in_cells(metric, metres) + 1) {
    for (const Polyline& line : lines) {
      for (std::size_t i = 1; i < line.size(); ++i) {
        const int parts = 1 + static_cast<int>(grid_length(line[i] - line[i - 1]) / (side_ / 4));
        const GridPoint step = (line[i] - line[i - 1]) * (1.0 / parts);
        for (int part = 0; part < parts; ++part)
          squares_[square_of(line[i - 1] + step * (part + 0.5))].push_back(
              {line[i - 1] + step * part, line[i - 1] + step * (part + 1)});
      }
    }
  }

  bool holds(GridPoint point, const Metric& metric) {
    const auto is_near = [&](const Segment& segment) {
      return segment.distance(point, metric) <= metres_;
    };
    if (last_ != nullptr && is_near(*last_)) return true;
    last_ = nullptr;
    for_each_cell(window_of(square_of(point)).grown(1), [&](Cell square) {
      const auto here = squares_.find(square);
      if (last_ != nullptr || here == squares_.end()) return;
      const auto near = std::ranges::find_if(here->second, is_near);
      if (near != here->second.end()) last_ = &*near;
    });
    return last_ != nullptr;
  }

 private:
  [[nodiscard]] Cell square_of(GridPoint point) const { return cell_at(point * (1 / side_)); }

  double metres_;
  double side_;  ///< In cells.
  std::unordered_map<Cell, std::vector<Segment>, GridHash> squares_;
  const Segment* last_ = nullptr;
};

}  // namespace

KnownLine::KnownLine(const Elevation& elevation, std::vector<Polyline> pieces)
    : elevation_(&elevation), pieces_(std::move(pieces)) {
  std::erase_if(pieces_, [](const Polyline& piece) { return piece.size() < 2; });
  if (pieces_.empty()) throw InputError("there is no line to compare with");
  whole_ = end_to_end(pieces_);
}

double KnownLine::share_within(const Route& route, double metres) const {
  MetricReader metric(*elevation_);
  Surroundings near(pieces_, metric.at(route.points.front().at), metres);
  double within = 0;
  double length = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    const RoutePoint& from = route.points[i - 1];
    const RoutePoint& to = route.points[i];
    const double run = to.after_gap ? 0 : to.distance_m - from.distance_m;
    const Metric here = metric.at(to.at);
    const auto samples =
        static_cast<int>(std::min(std::ceil(50 * run / std::max(metres, 1e-9)), 100.0));
    for (int sample = 0; sample < samples; ++sample) {
      length += run / samples;
      if (near.holds(from.at + (to.at - from.at) * ((sample + 0.5) / samples), here))
        within += run / samples;
    }
  }
  return length > 0 ? within / length : 0;
}

double KnownLine::area_between(const Polyline& there, const Polyline& back) const {
  OGRLinearRing ring;
  for (const Polyline* line : {&there, &back}) {
    for (const GridPoint point : *line) ring.addPoint(point.col, point.row);
  }
  ring.addPoint(there.front().col, there.front().row);
  OGRPolygon tangle;
  tangle.addRing(&ring);
  const GdalErrors errors;
  const std::unique_ptr<OGRGeometry> lobes(tangle.MakeValid());
  errors.check_read("the lines to compare", lobes ? CE_None : CE_Failure);
  CostArea between;
  for (Outline& part : lines_of(*lobes)) {
    if (part.is_area) between.polygons.push_back(std::move(part.lines));
  }
  return measured({between}, *elevation_).front().area_m2;
}

Deviation KnownLine::deviation_of(const Route& route, double buffer_m) const {
  Deviation deviation{.share_within = share_within(route, buffer_m), .buffer_m = buffer_m};
  const Polyline there = corners_of(route);
  if (!has_two_ends() || is_loop(there)) return deviation;
  MetricReader metric(*elevation_);
  const auto gaps_to = [&](GridPoint start, GridPoint goal) {
    return metric.distance(there.front(), start) + metric.distance(there.back(), goal);
  };
  Polyline back = whole_;
  if (gaps_to(back.front(), back.back()) < gaps_to(back.back(), back.front()))
    std::ranges::reverse(back);
  const double straight = metric.distance(back.front(), back.back());
  deviation.has_other_ends = gaps_to(back.back(), back.front()) > 0.1 * straight;
  deviation.index_m = area_between(there, back) / straight;
  deviation.index_share = deviation.index_m / straight;
  return deviation;
}

}  // namespace switchback
