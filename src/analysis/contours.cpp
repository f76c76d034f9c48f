#include "switchback/analysis/contours.h"

#include "base/parallel.h"
#include "switchback/base/memory.h"

namespace switchback {
namespace {

/// Marching squares for one level. The window's rim has no values.
class RingTracer {
 public:
  /// `crossings` are the cells that differ from the one to their right, in order.
  RingTracer(Window window, std::span<const float> values, double level,
             std::span<const std::size_t> crossings)
      : window_(window),
        values_(values),
        level_(level),
        crossings_(crossings),
        owners_(crossings.size(), untraced) {}

  std::vector<Polygon> polygons() {
    std::vector<Polygon> found;
    for (std::size_t i = 0; i < crossings_.size(); ++i) {
      if (owners_[i] != untraced) continue;
      const Cell left{window_.col + static_cast<int>(crossings_[i] % window_.cols),
                      window_.row + static_cast<int>(crossings_[i] / window_.cols)};
      const Cell right = left + Cell{1, 0};
      // A hole is first met from inside, in the polygon of the crossing before.
      if (is_inside(left)) {
        found[owners_[i - 1]].push_back(trace(left, right, owners_[i - 1]));
      } else {
        found.push_back({trace(right, left, found.size())});
      }
    }
    return found;
  }

 private:
  static constexpr std::size_t untraced = std::numeric_limits<std::size_t>::max();

  [[nodiscard]] bool is_inside(Cell cell) const {
    return values_[window_.index_of(cell)] <= level_;
  }
  /// A cell with no value counts as twice the level.
  [[nodiscard]] double excess(Cell cell) const {
    const float value = values_[window_.index_of(cell)];
    return std::isnan(value) ? std::max(level_, 1e-30) : value - level_;
  }

  Polyline trace(const Cell first_in, const Cell first_out, std::size_t owner) {
    constexpr double margin = 1e-3;  // Of a cell. It keeps rings apart when they are rounded.
    Polyline ring;
    for (Cell in = first_in, out = first_out; ring.empty() || in != first_in || out != first_out;) {
      const Cell across = out - in;
      const double share = std::clamp(excess(in) / (excess(in) - excess(out)), margin, 1 - margin);
      ring.push_back(centre_of(in) + centre_of(across) * share);
      if (across.row == 0) {
        const std::size_t left = window_.index_of(across.col > 0 ? in : out);
        owners_[std::ranges::lower_bound(crossings_, left) - crossings_.begin()] = owner;
      }
      const Cell ahead{-across.row, across.col};
      const bool in_goes_on = is_inside(in + ahead);
      const bool turns_out =
          is_inside(out + ahead) &&
          (in_goes_on ||
           (excess(in) + excess(out + ahead)) + (excess(out) + excess(in + ahead)) < 0);
      std::tie(in, out) = turns_out    ? std::pair(out + ahead, out)
                          : in_goes_on ? std::pair(in + ahead, out + ahead)
                                       : std::pair(in, in + ahead);
    }
    ring.push_back(ring.front());
    return ring;
  }

  Window window_;
  std::span<const float> values_;
  double level_;
  std::span<const std::size_t> crossings_;
  /// The polygon that each crossing belongs to.
  std::vector<std::size_t> owners_;
};

/// Adds to the areas of each level. The window's rim has no values.
void trace_island(const CellValues& values, Window window, const std::vector<double>& levels,
                  std::vector<std::vector<Polygon>>& areas, const Control& control) {
  constexpr std::size_t bytes_per_crossing = 4 * sizeof(GridPoint);
  MemoryCharge charge(window.cells() * sizeof(float));
  std::vector<float> cells(window.cells());
  read_in_parallel(values, window, cells);
  std::vector<std::vector<std::size_t>> crossings(levels.size());
  std::size_t last_band = levels.size();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t band =
        std::isnan(cells[i]) ? levels.size()
                             : std::ranges::lower_bound(levels, double{cells[i]}) - levels.begin();
    for (std::size_t level = std::min(band, last_band); level < std::max(band, last_band);
         ++level) {
      crossings[level].push_back(i - 1);
      if (crossings[level].size() % 4096 == 0) charge.add(4096 * bytes_per_crossing);
    }
    last_band = band;
  }
  share_out(levels.size(), control, [&](std::size_t i) {
    std::ranges::move(RingTracer(window, cells, levels[i], crossings[i]).polygons(),
                      std::back_inserter(areas[i]));
  });
}

}  // namespace

std::vector<std::vector<Polygon>> ground_below(const CellValues& values,
                                               const std::vector<double>& levels,
                                               const Control& control) {
  std::vector<std::vector<Polygon>> areas(levels.size());
  const std::vector<Window> islands = values.islands();
  const double share = 1.0 / static_cast<double>(islands.size());
  double done = 0;
  for (const Window island : islands) {
    trace_island(values, island.grown(1), levels, areas,
                 control.part(done, std::min(done + share, 1.0)));
    done += share;
  }
  return areas;
}

}  // namespace switchback
