#pragma once

#include <cstdint>

#include "switchback/analysis/cell_values.h"
#include "switchback/route/route.h"
#include "switchback/terrain/cell_map.h"

namespace switchback {

/// How many routes run through each cell. A route counts once in a cell, and not at all in one
/// whose corner it only touches.
class RouteCounts final : public CellValues {
 public:
  void add(const std::vector<Polyline>& legs);
  void add(Cell cell, std::uint32_t routes) { counts_[cell] += routes; }
  void add(const RouteCounts& others);

  [[nodiscard]] Window extent() const override;
  void read(Window window, std::span<float> values) const override;
  [[nodiscard]] bool is_count() const override { return true; }
  [[nodiscard]] std::uint32_t most() const;
  [[nodiscard]] const CellMap<std::uint32_t>::Pages& pages() const { return counts_.pages(); }

 private:
  CellMap<std::uint32_t> counts_;
};

/// Visits the cells that a line runs through, some of them more than once.
template <class Visit>
void for_each_cell_along(const Polyline& line, Visit&& visit) {
  bool has_length = false;
  for (std::size_t i = 1; i < line.size(); ++i) {
    for_each_piece(line[i - 1], line[i], [&](const Piece& piece) {
      for_each_share(piece, [&](Cell cell, double /*share*/) { visit(cell); });
      return has_length = true;
    });
  }
  if (!has_length && !line.empty()) visit(cell_at(line.front()));
}

}  // namespace switchback
