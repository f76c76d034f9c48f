#include "trails/builder/clipping.h"

#include <ranges>
#include <utility>

#include "base/parallel.h"
#include "switchback/base/error.h"
#include "terrain/segments.h"
#include "trails/builder/meetings.h"

namespace switchback {
namespace {

constexpr double longest_segment = 16;

bool needs_no_change(const Polyline& line, const Box& box) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    const GridPoint step = i == 0 ? GridPoint{1, 0} : line[i] - line[i - 1];
    const double cells = std::max(std::abs(step.col), std::abs(step.row));
    if (!box.meets({line[i], line[i]}) || cells == 0 || cells > longest_segment) return false;
  }
  return line.size() > 1;
}

}  // namespace

bool leaves(GridSize size, const Polyline& line) {
  const Box box = Box::around(line);
  return std::min(box.low.col, box.low.row) < -1 || box.high.col > size.cols ||
         box.high.row > size.rows;
}

std::vector<Way> clipped_to(GridSize size, std::vector<Way> ways) {
  const Box box = Box{{}, {size.cols - 1.0, size.rows - 1.0}}.grown(0.5 - 2 * same_place);
  std::vector<std::uint8_t> is_fine(ways.size());
  share_ranges(ways.size(), [&](int way, int end) {
    for (; way < end; ++way) is_fine[way] = needs_no_change(ways[way].points, box) ? 1 : 0;
  });
  std::vector<Way> kept;
  for (auto&& [way, stays] : std::views::zip(ways, is_fine)) {
    if (stays != 0) continue;
    const Polyline line = std::exchange(way.points, {});
    if (std::ranges::any_of(line, [](GridPoint p) { return !std::isfinite(p.col + p.row); }))
      throw InputError("a trail has coordinates that are not numbers");
    if (way.is_structure() && leaves(size, line)) continue;
    const std::size_t known = kept.size();
    for (std::size_t i = 1; i < line.size(); ++i) {
      const std::optional<Segment> part = clipped({line[i - 1], line[i]}, box);
      if (!part || part->from == part->to) continue;
      if (kept.size() == known || kept.back().points.back() != part->from)
        kept.emplace_back(way).points = {part->from};
      const int steps =
          static_cast<int>(std::ceil(grid_length(part->to - part->from) / longest_segment));
      for (int step = 1; step < steps; ++step)
        kept.back().points.push_back(part->at(static_cast<double>(step) / steps));
      kept.back().points.push_back(part->to);
    }
  }
  std::erase_if(ways, [](const Way& way) { return way.points.empty(); });
  ways.append_range(kept | std::views::as_rvalue);
  return ways;
}

}  // namespace switchback
