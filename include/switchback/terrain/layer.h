#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "switchback/terrain/coordinates.h"
#include "switchback/terrain/going.h"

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
  /// Cost multipliers, finite and not below 0. They multiply all that earlier layers cost.
  std::vector<float> friction;
  /// Then these parts of a Going are added: level, cycled and cycled_s.
  std::array<std::vector<float>, 3> added{};
  /// The friction and the level part of a Going on trails, for a layer that is no penalty.
  std::array<std::vector<float>, 2> on_trails{};
};

/// How a line passes over the ground.
enum class Passage : std::uint8_t { ground, trail, bridge, tunnel };

/// A line, or the rings of an area, for a map to draw.
struct Outline {
  std::vector<Polyline> lines;
  bool is_area = false;
  /// None for a trail.
  Obstacle obstacle = Obstacle::none;
  Passage passage = Passage::trail;
};

class TrailNetwork;

/// Lines that are travelled as they are drawn.
struct Trails {
  std::shared_ptr<const TrailNetwork> network;
  /// The friction of all other ground.
  double off_trail = 5.0 / 3;
  /// Leave them only to reach a stop.
  bool stay_on = false;
  /// No class of its ways has a lower TravelClass::least_friction().
  double least_friction = 1;
  /// True if some of them have speeds.
  bool has_speeds = false;
};

/// Anything laid over the heights: barriers, land cover, trails. Must be safe to call from several
/// threads.
class Layer {
 public:
  virtual ~Layer() = default;

  /// The window lies inside the raster.
  [[nodiscard]] virtual Cover read(Window window) const = 0;
  /// No friction in the layer is lower, or with speeds, no TravelClass::least_friction(). A search
  /// that finds otherwise throws InputError. It is faster the higher this is.
  [[nodiscard]] virtual double least_friction() const { return 1; }

  /// They take the place of any that the terrain has.
  [[nodiscard]] virtual std::optional<Trails> trails() const { return std::nullopt; }
  /// A penalty only steers: it counts in a cost, also on trails, but not in a time.
  [[nodiscard]] virtual bool is_penalty() const { return false; }
  /// True if its friction is in units of `walking_pace`, whatever the model's own speed.
  [[nodiscard]] virtual bool has_speeds() const { return false; }
  /// True if its covers have `added` or `on_trails`.
  [[nodiscard]] virtual bool adds_costs() const { return false; }
  /// Appends its classes at a point. A piece is sampled so many times in a cell.
  virtual void find_classes(GridPoint /*point*/, std::vector<const TravelClass*>& /*found*/) const {
  }
  [[nodiscard]] virtual int class_samples() const { return 0; }
  /// What closes a line of a few cells, if the layer knows its shapes better than its cells. Asked
  /// only with trails, and where the line touches a blocked cell. By default a blocked cell closes
  /// all but bridges and tunnels.
  [[nodiscard]] virtual std::optional<Obstacle> obstacle_on(std::span<const GridPoint> /*line*/,
                                                            Passage /*passage*/) const {
    return std::nullopt;
  }
  /// Those shapes, near a window.
  [[nodiscard]] virtual std::vector<Outline> outlines(Window /*window*/) const { return {}; }
  /// False if some cell that it blocks in this way has no outline. For outside_area, true means
  /// that it blocks all that its outlines do not enclose.
  [[nodiscard]] virtual bool outlines_show(Obstacle obstacle) const {
    return obstacle == Obstacle::none;
  }
};

using CellSet = std::unordered_set<Cell, GridHash>;

/// Blocked cells that one query lays over a shared terrain.
class Walls final : public Layer {
 public:
  explicit Walls(CellSet cells) : cells_(std::move(cells)) {}

  [[nodiscard]] Cover read(Window window) const override;
  [[nodiscard]] bool outlines_show(Obstacle obstacle) const override {
    return obstacle != Obstacle::wall && obstacle != Obstacle::outside_area;
  }

 private:
  CellSet cells_;
};

}  // namespace switchback
