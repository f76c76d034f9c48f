#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "switchback/base/memory.h"
#include "switchback/design/plane.h"

namespace switchback {

/// A value for each node of a square lattice on the plane, made when it is first used. References
/// to them stay valid.
template <class Value>
class Lattice {
 public:
  Lattice(PlanePoint origin, double spacing_m) : origin_(origin), spacing_(spacing_m) {}

  [[nodiscard]] double spacing() const { return spacing_; }
  [[nodiscard]] PlanePoint place_of(Cell node) const {
    return origin_ + PlanePoint{node.col * spacing_, node.row * spacing_};
  }
  /// With nodes at whole numbers.
  [[nodiscard]] GridPoint position_of(PlanePoint point) const {
    return GridPoint{point.x - origin_.x, point.y - origin_.y} * (1 / spacing_);
  }
  [[nodiscard]] Cell node_near(PlanePoint point) const { return cell_at(position_of(point)); }

  Value& operator[](Cell node) {
    const Cell index{node.col >> bits, node.row >> bits};
    auto& [recent_index, block] = recent_[(index.row & 15) * 16 + (index.col & 15)];
    if (block == nullptr || recent_index != index) {
      std::unique_ptr<Block>& held = blocks_[index];
      if (!held) {
        charge_.add(sizeof(Block));
        held = std::make_unique<Block>();
      }
      std::tie(recent_index, block) = std::pair(index, held.get());
    }
    return (*block)[(node.row & (side - 1)) * side + (node.col & (side - 1))];
  }

 private:
  static constexpr int bits = 3;
  static constexpr int side = 1 << bits;
  using Block = std::array<Value, std::size_t{side} * side>;

  PlanePoint origin_;
  double spacing_;
  std::unordered_map<Cell, std::unique_ptr<Block>, GridHash> blocks_;
  std::array<std::pair<Cell, Block*>, 256> recent_{};
  MemoryCharge charge_;
};

}  // namespace switchback
