#include "switchback/analysis/cell_values.h"

#include "base/parallel.h"

namespace switchback {

void read_in_parallel(const CellValues& values, Window window, std::span<float> cells) {
  share_out((window.rows + tile_side - 1) / tile_side, [&](std::size_t i) {
    const int row = window.row + static_cast<int>(i) * tile_side;
    const Window band = Window{window.col, row, window.cols, tile_side}.clipped_to(window);
    values.read(band, cells.subspan(window.index_of({window.col, row}), band.cells()));
  });
}

}  // namespace switchback
