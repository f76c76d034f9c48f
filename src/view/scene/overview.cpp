#include "view/scene/overview.h"

#include "base/parallel.h"
#include "switchback/base/error.h"

namespace switchback::view {
namespace {

constexpr int chunk_side = 64;
/// Up to this step, a patch's cells are few enough to read at once.
constexpr int most_direct_step = 2;

/// Writes `from` into a grid whose step is no finer.
void add_means(const HeightGrid& from, HeightGrid& grid) {
  HeightGrid coarse = from;
  while (coarse.step < grid.step) coarse = coarse.halved();
  for_each_cell(coarse.samples.clipped_to(grid.samples),
                [&](Cell at) { grid.heights[grid.samples.index_of(at)] = coarse.sample(at); });
}

}  // namespace

Window Overview::Chunk::cells() const {
  return {col * chunk_side * step, row * chunk_side * step, chunk_side * step, chunk_side * step};
}

Overview::Overview(const Terrain& terrain, const Compass& compass, const Polyline& focus,
                   const Control& control)
    : terrain_(terrain) {
  constexpr std::size_t most_samples = 6'000'000;
  const Window whole = terrain.size().window();
  while (samples_covering(whole, base_step_).cells() > most_samples) base_step_ *= 2;
  if (base_step_ > most_direct_step) {
    sketch(compass, focus, control);
    return;
  }
  levels_.push_back(HeightGrid::read(terrain.elevation(), whole, base_step_, control));
  while (levels_.back().samples.cells() > 1) levels_.push_back(levels_.back().halved());
  style_ = ReliefStyle::fitted(levels_.front(), compass, terrain.geography());
}

void Overview::sketch(const Compass& compass, const Polyline& focus, const Control& control) {
  constexpr std::size_t most_probes = 64;
  const Window whole = terrain_.size().window();
  int step = base_step_;
  while (samples_covering(whole, step).cells() > most_probes) step *= 2;
  HeightGrid grid{samples_covering(whole, step), step, {}};
  std::vector<Window> probes;
  for_each_cell(grid.samples, [&](Cell at) {
    const Window part = Window{at.col * step, at.row * step, step, step}.clipped_to(whole);
    probes.push_back(block_around({part.col + part.cols / 2, part.row + part.rows / 2}, {128, 16})
                         .clipped_to(whole));
  });
  for (std::size_t i = 0; i < focus.size(); i += focus.size() / 4 + 1)
    probes.push_back(window_of(cell_at(focus[i])).grown(128).clipped_to(whole));
  std::vector<ReliefStyle> styles(probes.size());
  std::vector<HeightRange> ranges(probes.size());
  share_out(probes.size(), control, [&](std::size_t i) {
    HeightGrid probe{probes[i], 1, std::vector<float>(probes[i].cells())};
    terrain_.elevation().source().read(probes[i], probe.heights.data(), probes[i].cols);
    styles[i] = ReliefStyle::fitted(probe, compass, terrain_.geography());
    ranges[i] = probe.range();
  });
  std::ranges::sort(styles, {}, &ReliefStyle::shading);
  style_ = styles[styles.size() / 3];
  style_.range = {};
  for (const HeightRange& range : ranges) {
    grid.heights.push_back(
        static_cast<float>((range.lowest + range.highest) / 2));  // NaN if it is empty.
    style_.range = {std::min(style_.range.lowest, range.lowest),
                    std::max(style_.range.highest, range.highest)};
  }
  if (style_.range.empty()) style_.range = {0, 0};
  grid.heights.resize(grid.samples.cells());
  sketch_ = std::make_shared<const HeightGrid>(std::move(grid));
}

Overview::Grid Overview::find(const Chunk& chunk) const {
  const std::lock_guard lock(mutex_);
  const auto found = chunks_.find(chunk);
  return found == chunks_.end() ? nullptr : found->second;
}

Overview::Grid Overview::stand_in_for(Chunk chunk) const {
  while (chunk.step < base_step_) {
    chunk = {2 * chunk.step, chunk.row / 2, chunk.col / 2};
    if (Grid grid = find(chunk)) return grid;
  }
  return sketch_;
}

HeightGrid Overview::heights(Window cells, int step, std::vector<Chunk>& unread,
                             const Control& control) const {
  if (!sketch_ && step >= base_step_)
    return std::ranges::lower_bound(levels_.begin(), levels_.end() - 1, step, {}, &HeightGrid::step)
        ->cut(cells);
  if (step <= most_direct_step) return HeightGrid::read(terrain_.elevation(), cells, step, control);
  HeightGrid grid{samples_covering(cells, step), step, {}};
  grid.heights.assign(grid.samples.cells(), NAN);
  const Window inside = cells.clipped_to(terrain_.size().window());
  const int chunk_step = std::min(step, base_step_);
  if (inside.empty()) return grid;
  for_each_cell(samples_covering(inside, chunk_step * chunk_side), [&](Cell at) {
    const Chunk chunk{chunk_step, at.row, at.col};
    if (const Grid known = find(chunk)) return add_means(*known, grid);
    unread.push_back(chunk);
    const Grid rough = stand_in_for(chunk);
    for_each_cell(samples_covering(chunk.cells().clipped_to(inside), step), [&](Cell sample) {
      grid.heights[grid.samples.index_of(sample)] =
          rough->at((centre_of(sample) + GridPoint{0.5, 0.5}) * step);
    });
  });
  return grid;
}

void Overview::read(const Chunk& chunk, const Control& control) const {
  constexpr std::size_t most_chunks = 8000;  // 16 kB each.
  if (find(chunk)) return;
  auto grid = std::make_shared<const HeightGrid>(
      HeightGrid::read(terrain_.elevation(), chunk.cells(), chunk.step, control));
  const std::lock_guard lock(mutex_);
  if (chunks_.size() > most_chunks)
    std::erase_if(chunks_, [this](const auto& entry) { return entry.first.step < base_step_; });
  chunks_.emplace(chunk, std::move(grid));
}

double Overview::rough_height(GridPoint point) const {
  float height = NAN;
  if (terrain_.size().contains(point) && !sketch_) height = levels_.front().at(point);
  try {
    if (terrain_.size().contains(point) && sketch_)
      terrain_.elevation().read(window_of(cell_at(point)), &height, 1);
  } catch (const InputError&) {  // NOLINT(*-empty-catch): the patch there reports it.
  }
  return std::isnan(height) ? style_.range.lowest : height;
}

}  // namespace switchback::view
