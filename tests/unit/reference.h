#pragma once

// The leg rule and Dijkstra's algorithm, written again in the plainest way. They share no code with
// the library but the cost formulas, which are checked against published values.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>
#include <vector>

#include "switchback/cost/model.h"
#include "switchback/cost/moves.h"
#include "switchback/terrain/terrain.h"

namespace switchback::test {

inline constexpr float hole = std::numeric_limits<float>::quiet_NaN();

class ArrayLayer final : public Layer {
 public:
  ArrayLayer(GridSize size, std::vector<float> friction, std::vector<bool> walls,
             std::vector<Going> others = {})
      : whole_(size.window()),
        friction_(std::move(friction)),
        walls_(std::move(walls)),
        others_(std::move(others)) {}

  [[nodiscard]] Cover read(Window window) const override {
    Cover cover;
    for_each_cell(window, [&](Cell cell) {
      cover.friction.push_back(friction_[whole_.index_of(cell)]);
      cover.obstacles.push_back(walls_[whole_.index_of(cell)] ? Obstacle::wall : Obstacle::none);
      for (std::size_t i = 0; i < cover.added.size() && adds_costs(); ++i)
        cover.added.at(i).push_back(
            static_cast<float>(others_[whole_.index_of(cell)].*Going::parts.at(i + 1)));
    });
    return cover;
  }
  [[nodiscard]] double least_friction() const override { return std::ranges::min(friction_); }
  [[nodiscard]] bool adds_costs() const override { return !others_.empty(); }

 private:
  Window whole_;
  std::vector<float> friction_;
  std::vector<bool> walls_;
  std::vector<Going> others_;
};

template <class Height>
std::vector<float> heights_of(GridSize size, Height height) {
  std::vector<float> heights;
  for_each_cell(size.window(), [&](Cell cell) {
    heights.push_back(static_cast<float>(height(cell.col, cell.row)));
  });
  return heights;
}

template <class Height>
Terrain terrain_of(GridSize size, double cell_metres, Height height,
                   const TerrainRules& rules = {}) {
  return {size, heights_of(size, height), cell_metres, rules};
}

/// By bisection on the balance of power.
inline double bicycle_pace(double grade, double level_speed) {
  const auto power = [](double v, double s) {
    return v * (0.249 * v * v + 95 * 9.81 * (s + 0.012));
  };
  double slow = 0;
  double fast = 2 * level_speed;
  for (int i = 0; i < 40; ++i)
    (power((slow + fast) / 2, grade) > power(level_speed, 0) ? fast : slow) = (slow + fast) / 2;
  return 1 / fast;
}

struct World {
  GridSize size;
  double col_metres = 30;
  double row_metres = 30;
  std::vector<float> heights;
  std::vector<float> friction;
  std::vector<bool> walls;
  bool has_layer = false;
  double max_slope = infinity;
  /// Cliffs, by the rule written out in set_max_slope().
  std::vector<bool> cliffs{};
  /// The parts of each cell's going beside its friction, if it has any.
  std::vector<Going> others{};

  /// Gives patches to cars, to bicycles, to an added cost and to no cost at all.
  void mix_modes(unsigned seed, double bicycle_speed) {
    std::mt19937 generator(seed);
    has_layer = true;
    others.assign(heights.size(), {0});
    for (std::size_t i = 0, kind = 0; i < others.size(); ++i) {
      if (generator() % 4 == 0) kind = generator() % 5;
      const double pace = 0.05 + 0.1 * static_cast<double>(generator() % 20);
      if (kind == 1 || kind == 2) others[i].level = static_cast<float>(pace);
      if (kind == 3) others[i] = {0, 0, 1, 1 / bicycle_speed};
      if (kind >= 2) friction[i] = 0;
    }
  }

  /// Rolling hills with noise, holes, and friction from `least` to `most` if they differ.
  static World random(unsigned seed, GridSize size, double holes = 0.03, double least = 1,
                      double most = 1) {
    std::mt19937 generator(seed);
    const auto uniform = [&](double low, double high) {
      return std::uniform_real_distribution(low, high)(generator);
    };
    World world{size, uniform(10, 40), uniform(10, 40), {}, {}, {}, least != most};
    const double phase = uniform(0, 6);
    const double base = uniform(0, 4000);
    world.heights = heights_of(size, [&](int col, int row) {
      const double height =
          base + 25 * std::sin(col / 7.0 + phase) * std::cos(row / 9.0) + uniform(0, 3);
      return uniform(0, 1) < holes ? hole : height;
    });
    for (std::int64_t i = 0; i < size.cells(); ++i) {
      world.friction.push_back(static_cast<float>(least * std::pow(most / least, uniform(0, 1))));
      world.walls.push_back(world.has_layer && uniform(0, 1) < holes);
    }
    return world;
  }

  /// Returns false if some cell is so near the limit that rounding decides it.
  bool set_max_slope(double limit) {
    max_slope = limit;
    cliffs.clear();
    const auto height = [this](Cell cell) -> double {
      return size.contains(cell) ? heights[index(cell)] : hole;
    };
    const auto horn = [&](Cell cell, Cell along, Cell side) {
      double sum = 0;
      double weights = 0;
      for (const Cell middle : {cell - side, cell, cell, cell + side}) {
        double rise = (height(middle + along) - height(middle - along)) / 2;
        if (std::isnan(rise)) rise = height(middle + along) - height(middle);
        if (std::isnan(rise)) rise = height(middle) - height(middle - along);
        sum += std::isnan(rise) ? 0 : rise;
        weights += std::isnan(rise) ? 0 : 1;
      }
      return weights > 0 ? sum / weights : 0;
    };
    bool is_clear_cut = true;
    for_each_cell(size.window(), [&](Cell cell) {
      double slope = std::hypot(horn(cell, {1, 0}, {0, 1}) / col_metres,
                                horn(cell, {0, 1}, {1, 0}) / row_metres);
      for (const Cell step : {Cell{1, 0}, {-1, 0}, {0, 1}, {0, -1}})
        slope = std::fmax(slope, std::abs(height(cell + step) - height(cell)) /
                                     (step.row == 0 ? col_metres : row_metres));
      cliffs.push_back(slope > limit + 1e-5);
      is_clear_cut = is_clear_cut && std::abs(slope - limit - 1e-5) > 1e-7;
    });
    return is_clear_cut;
  }

  [[nodiscard]] Terrain terrain() const {
    const Terrain bare(
        std::make_shared<const Elevation>(std::make_shared<HeightArray>(size, heights),
                                          std::make_shared<FlatGeography>(col_metres, row_metres)),
        {.max_slope = max_slope});
    return has_layer ? bare.with_layer(std::make_shared<ArrayLayer>(size, friction, walls, others))
                     : bare;
  }

  [[nodiscard]] std::size_t index(Cell cell) const { return size.window().index_of(cell); }
  [[nodiscard]] bool is_open(Cell cell) const {
    return size.contains(cell) && !std::isnan(heights[index(cell)]) && !walls[index(cell)] &&
           (cliffs.empty() || !cliffs[index(cell)]);
  }

  [[nodiscard]] Cell open_cell(unsigned seed) const {
    for (std::size_t i = seed % heights.size(), left = heights.size(); left > 0;
         --left, i = (i + 1) % heights.size()) {
      const Cell cell{static_cast<int>(i % size.cols), static_cast<int>(i / size.cols)};
      if (is_open(cell)) return cell;
    }
    return {};
  }

  [[nodiscard]] bool is_clear(Cell from, Cell step, CornerRule corners) const {
    int closed = 0;
    for_each_cell(window_of({}).joined_with(window_of(step)), [&](Cell at) {
      const bool touched = 2 * std::abs(step.col * at.row - step.row * at.col) <=
                           std::abs(step.col) + std::abs(step.row);
      closed += static_cast<int>(touched && !is_open(from + at));
    });
    return is_open(from) && is_open(from + step) && closed <= static_cast<int>(corners);
  }

  [[nodiscard]] double move_cost(Cell from, Cell step, const Traveller& traveller,
                                 CornerRule corners) const {
    if (!is_clear(from, step, corners)) return infinity;
    // The move in `ticks` equal parts. Every cut and every cell border falls on a tick.
    const int across = std::max(std::abs(step.col), 1);
    const int down = std::max(std::abs(step.row), 1);
    const int ticks = 2 * across * down;
    const double length = std::hypot(step.col * col_metres, step.row * row_metres);
    const auto place = [&](double tick) {
      return GridPoint{from.col + step.col * tick / ticks, from.row + step.row * tick / ticks};
    };
    double cost = 0;
    double frictions = 0;
    Going sum{0};
    for (int tick = 1, last = 0; tick <= ticks; ++tick) {
      frictions += friction[index(cell_at(place(tick - 0.5)))];
      if (!others.empty()) sum = sum + others[index(cell_at(place(tick - 0.5)))];
      if (tick % (2 * down) != 0 && tick % (2 * across) != 0) continue;
      const double run = length * (tick - last) / ticks;
      const double grade = (height_at(place(tick)) - height_at(place(last))) / run;
      if (!traveller.grades().widened(1e-5).contains(grade) || std::abs(grade) > max_slope + 1e-5)
        return infinity;
      cost += run * traveller.model.pace(grade) * frictions / (tick - last);
      if (sum.cycled > 0) sum.level += sum.cycled * bicycle_pace(grade, sum.cycled / sum.cycled_s);
      cost += run * sum.level / (tick - last);
      sum = {0};
      frictions = 0;
      last = tick;
    }
    return cost;
  }

  [[nodiscard]] double height_at(GridPoint point) const {
    double height = 0;
    for_each_cell(
        {static_cast<int>(std::floor(point.col)), static_cast<int>(std::floor(point.row)), 2, 2},
        [&](Cell cell) {
          const double weight =
              (1 - std::abs(point.col - cell.col)) * (1 - std::abs(point.row - cell.row));
          if (weight > 1e-9) height += weight * heights[index(cell)];
        });
    return height;
  }

  /// The least cost from `seed` to each cell, or from each cell to it.
  [[nodiscard]] std::vector<double> dijkstra(Cell seed, const Traveller& traveller, int neighbors,
                                             CornerRule corners = CornerRule::never,
                                             bool toward = false) const {
    const int reach = neighbors <= 8    ? 1
                      : neighbors == 16 ? 2
                      : neighbors == 32 ? 3
                      : neighbors == 48 ? 4
                                        : 5;
    std::vector<Cell> steps;
    for_each_cell(window_of({}).grown(reach), [&](Cell step) {
      if (std::gcd(step.col, step.row) == 1 && (neighbors > 4 || step.col * step.row == 0))
        steps.push_back(step);
    });
    return dijkstra({{seed, 0}}, traveller, steps, corners, toward, size.window());
  }

  /// The same from seeds that have costs of their own, over any steps, which end only in `region`.
  [[nodiscard]] std::vector<double> dijkstra(const std::vector<std::pair<Cell, double>>& seeds,
                                             const Traveller& traveller,
                                             const std::vector<Cell>& steps, CornerRule corners,
                                             bool toward, Window region) const {
    std::vector<double> costs(heights.size(), infinity);
    std::set<std::tuple<double, int, int>> open;
    for (const auto& [seed, cost] : seeds) {
      open.emplace(cost, seed.col, seed.row);
      costs[index(seed)] = std::min(costs[index(seed)], cost);
    }
    while (!open.empty()) {
      const double cost = std::get<0>(*open.begin());
      const Cell cell{std::get<1>(*open.begin()), std::get<2>(*open.begin())};
      open.erase(open.begin());
      if (cost > costs[index(cell)]) continue;
      for (const Cell step : steps) {
        const Cell next = cell + step;
        if (!region.contains(next) || !is_open(next) || costs[index(next)] <= cost) continue;
        const double total = cost + (toward ? move_cost(next, cell - next, traveller, corners)
                                            : move_cost(cell, step, traveller, corners));
        if (total >= costs[index(next)]) continue;
        costs[index(next)] = total;
        open.emplace(total, next.col, next.row);
      }
    }
    return costs;
  }
};

/// Within 0.01%, or both infinite.
inline bool agree(double a, double b, double share = 1e-4) {
  return a == b || std::abs(a - b) <= share * std::min(a, b);
}

}  // namespace switchback::test
