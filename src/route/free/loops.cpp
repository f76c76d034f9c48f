#include "route/free/loops.h"

#include <unordered_map>

#include "route/free/pegging.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

/// Whether the pieces that end at vertices `i` and `j`, a later one, cross, touch or double back.
bool meet(const Polyline& line, std::size_t i, std::size_t j) {
  constexpr double touching = 1e-4;
  const auto [a, b, c, d] = std::tuple(line[i - 1], line[i], line[j - 1], line[j]);
  if (std::min(grid_distance(a, c, d), grid_distance(d, a, b)) < touching) return true;
  if (j == i + 1) return false;
  return std::min(grid_distance(b, c, d), grid_distance(c, a, b)) < touching ||
         (cross(b - a, c - a) * cross(b - a, d - a) < 0 &&
          cross(d - c, a - c) * cross(d - c, b - c) < 0);
}

/// The last vertex before the first loop, and the first after it. `line` has a vertex at every cut.
std::optional<std::pair<std::size_t, std::size_t>> first_loop(const Polyline& line) {
  std::unordered_multimap<Cell, std::size_t, GridHash> pieces;
  for (std::size_t j = 1; j < line.size(); ++j) {
    const Window around = window_of(cell_at(line[j - 1])).joined_with(window_of(cell_at(line[j])));
    std::size_t earliest = j;
    for_each_cell(around, [&](Cell cell) {
      for (auto [piece, end] = pieces.equal_range(cell); piece != end; ++piece) {
        if (meet(line, piece->second, j)) earliest = std::min(earliest, piece->second);
      }
    });
    if (earliest < j) return std::pair(earliest - 1, j);
    for_each_cell(around, [&](Cell cell) { pieces.emplace(cell, j); });
  }
  return std::nullopt;
}

Polyline with_cuts(const Polyline& line) {
  Polyline cut{line.front()};
  for (std::size_t i = 1; i < line.size(); ++i) {
    for_each_piece(line[i - 1], line[i], [&](const Piece& piece) {
      cut.push_back(piece.to);
      return true;
    });
  }
  return cut;
}

}  // namespace

Polyline without_loops(const Terrain& terrain, const Traveller& traveller, Polyline line,
                       const Control& control) {
  constexpr std::size_t most_tries = 12;  // For one loop, each from further back.
  Polyline cut = with_cuts(line);
  std::size_t tries = 0;
  std::size_t mended_to = 0;
  for (auto loop = first_loop(cut); loop && tries < most_tries; loop = first_loop(cut)) {
    if (loop->first > mended_to + 2 * most_tries)
      std::tie(mended_to, tries) = std::pair(loop->first, 0);
    const std::size_t from = loop->first - std::min(loop->first, tries);
    const std::size_t to = std::min(loop->second + tries, cut.size() - 1);
    const auto least = [](GridPoint /*at*/, double /*height*/, double bound) { return bound; };
    const double cell_cost =
        MetricReader(terrain.elevation()).at(cut[from]).cell_size() * traveller.model.pace(0);
    const Pegged way = peg_line(
        terrain, traveller, {cut[from], cut[to], least, 0.3, 100, 200 * cell_cost, true}, control);
    ++tries;
    if (!way.arrives) continue;
    Polyline mended(cut.data(), &cut[from]);
    mended.insert(mended.end(), way.line.points.begin(), way.line.points.end() - 1);
    mended.insert(mended.end(), &cut[to], cut.data() + cut.size());
    line = cut = with_cuts(mended);
  }
  return line;
}

}  // namespace switchback
