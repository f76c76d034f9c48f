// What a study says about its DEM.

#include "switchback/search/tile_search.h"
#include "switchback/study/study.h"

namespace switchback {
namespace {

constexpr std::int64_t most_read_cells = 8 << 20;

/// The whole of a small raster, or patches spread over a large one. The most central come first.
std::vector<Window> patches_of(GridSize size) {
  constexpr int side = 128;
  const bool is_small = size.cells() <= most_read_cells;
  const auto starts = [is_small](int cells) {
    const int all = (cells + side - 1) / side;
    const int count = is_small ? all : std::min(all, 9);
    std::vector<int> firsts(count);
    for (int i = 0; i < count; ++i) firsts[i] = side * static_cast<int>((i + 0.5) * all / count);
    return firsts;
  };
  std::vector<Window> patches;
  for (const int row : starts(size.rows)) {
    for (const int col : starts(size.cols))
      patches.push_back(Window{col, row, side, side}.clipped_to(size.window()));
  }
  std::ranges::stable_sort(patches, {}, [size](Window patch) {
    return grid_length(GridPoint{patch.col + patch.cols / 2.0, patch.row + patch.rows / 2.0} -
                       size.centre());
  });
  return patches;
}

/// Two cells, as far apart as a short search finds, with a route between them.
std::optional<std::pair<Cell, Cell>> find_joined_cells(const SearchSpace& space,
                                                       const std::vector<Window>& patches,
                                                       const Control& control) {
  constexpr int reach = 96;
  Ground ground(space.terrain());
  std::optional<std::pair<Cell, Cell>> best;
  double longest = -1;
  int tries = 0;
  for (const Window patch : patches) {
    std::vector<Cell> open;
    for_each_cell(patch, [&](Cell cell) {
      if (!ground.blocked(cell)) open.push_back(cell);
    });
    for (std::size_t part = 1; part <= 3 && !open.empty(); ++part) {
      const Cell start = open[open.size() * part / 4 + open.size() / 37];
      SearchRequest request{.seeds = {{start}}, .control = control.silent()};
      const Window around =
          window_of(start).grown(reach).clipped_to(space.terrain().size().window());
      for_each_tile(around, [&](TileIndex tile) { request.region.insert(tile); });
      const CostField field = search_tiles(space, request);
      FieldReader cost_at(field);
      for_each_cell(around, [&](Cell cell) {
        const double apart = grid_length(centre_of(cell - start));
        if (apart > longest && cost_at(cell) < infinity)
          std::tie(longest, best) = std::pair(apart, std::pair(start, cell));
      });
      if (longest >= reach / 2.0 || ++tries == 12) return best;
    }
  }
  return best;
}

}  // namespace

DemInfo Study::info(const Control& control) const {
  return resources_.run([&] {
    DemInfo info{.heights = {}, .is_sampled = terrain_.size().cells() > most_read_cells};
    const std::vector<Window> patches = patches_of(terrain_.size());
    for (const Window patch : patches) {
      control.check();
      for (const float height : terrain_.elevation().read(patch)) info.heights.add(height);
    }
    const MoveSet moves(options_.neighbors.value_or(16), options_.corners);
    info.suggested_stops =
        find_joined_cells({terrain_, options_.traveller, moves}, patches, control);
    return info;
  });
}

}  // namespace switchback
