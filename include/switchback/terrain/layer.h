#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "switchback/terrain/coordinates.h"

namespace switchback {

/// Why a cell is blocked. Where several apply, the cell has the first.
enum class Obstacle : std::uint8_t {
  none,
  hole,
  wall,
  barrier,
  outside_area,
  blocked_class,
  uncovered,
  elevation,
  cliff,
  board_water,
  board_land,
  level,
  sea,
  /// Sea by the same rule, but under 0 m, as some land is.
  below_sea,
};

inline bool is_sea(Obstacle obstacle) { return obstacle >= Obstacle::sea; }

/// What the cell is, to follow "on": "a cell with no height".
std::string_view describe(Obstacle obstacle);

/// What a layer says about a window, row by row. An empty array says nothing.
struct Cover {
  std::vector<Obstacle> obstacles;
  /// Cost multipliers, finite and above 0.
  std::vector<float> friction;
  /// Non-zero where the terrain's max_slope does not apply.
  std::vector<std::uint8_t> trails;
};

/// Anything laid over the heights: barriers, land cover, trails. Must be safe to call from several
/// threads.
class Layer {
 public:
  virtual ~Layer() = default;

  /// The window lies inside the raster.
  [[nodiscard]] virtual Cover read(Window window) const = 0;
  /// No friction in the layer is lower. A search that finds otherwise throws InputError. It is
  /// faster the higher this is.
  [[nodiscard]] virtual double least_friction() const { return 1; }
};

using CellSet = std::unordered_set<Cell, GridHash>;

/// Blocked cells that one query lays over a shared terrain.
class Walls final : public Layer {
 public:
  explicit Walls(CellSet cells) : cells_(std::move(cells)) {}

  [[nodiscard]] Cover read(Window window) const override;

 private:
  CellSet cells_;
};

}  // namespace switchback
