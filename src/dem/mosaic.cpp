#include "dem/mosaic.h"

#include <fmt/format.h>

#include "base/median.h"
#include "switchback/base/error.h"

namespace switchback {
namespace {

constexpr float no_height = std::numeric_limits<float>::quiet_NaN();

void require_earthly(std::span<const float> metres, const std::string& path) {
  const auto is_absurd = [](float height) {
    return static_cast<int>(height > 9'000) | static_cast<int>(height < -11'500);
  };
  int count = 0;
  for (const float height : metres) count += is_absurd(height);
  if (count == 0) return;
  throw InputError(
      fmt::format("{}: has a height of {:g} m, which Earth does not; give its unit with `z_unit` "
                  "(m, ft, us-ft, dm, cm), "
                  "or declare that value as nodata",
                  path, *std::ranges::find_if(metres, is_absurd)));
}

}  // namespace

void Mosaic::add(std::unique_ptr<RasterReader> reader, double metres_per_unit,
                 bool must_fit_earth) {
  const double scale = reader->file().scale * metres_per_unit;
  const double offset = reader->file().offset * metres_per_unit;
  const auto to_metres = [=, path = reader->file().path](std::span<float> values) {
    constexpr float absurd = 1e9;
    for (float& value : values) value = std::abs(value) < absurd ? value : no_height;
    if (scale != 1 || offset != 0) {
      for (float& value : values) value = static_cast<float>(value * scale + offset);
    }
    if (must_fit_earth) require_earthly(values, path);
  };
  // With a scale, an offset or a small unit, the usual fillers can be heights.
  const bool is_plain =
      offset == 0 && (std::abs(scale) == 1 || std::abs(std::abs(scale) - 0.3048) < 1e-4);
  reader->set_decoding(
      {to_metres, [is_plain](float value) { return !is_plain && value != -32768; }});
  parts_.push_back(std::move(reader));
}

void Mosaic::require_agreement() const {
  std::vector<const Part*> sorted;
  sorted.reserve(parts_.size());
  for (const Part& part : parts_) sorted.push_back(&part);
  std::ranges::stable_sort(sorted, {}, [](const Part* part) { return (*part)->footprint().col; });
  for (auto first = sorted.begin(); first != sorted.end(); ++first) {
    for (auto second = first + 1;
         second != sorted.end() && (**second)->footprint().col < (**first)->footprint().end_col();
         ++second)
      require_agreement(**first, **second);
  }
}

void Mosaic::require_agreement(const Part& first, const Part& second) const {
  constexpr int samples = 5;  // To a side.
  const Window shared = first->footprint().clipped_to(second->footprint());
  const auto [smaller, larger] =
      std::minmax({first->footprint().cells(), second->footprint().cells()});
  if (4 * shared.cells() < smaller || shared.empty()) return;
  std::vector<float> differences;
  std::vector<float> magnitudes;
  for_each_cell({0, 0, samples, samples}, [&](Cell step) {
    const Window cell =
        window_of({shared.col + static_cast<int>((step.col + 0.5) * shared.cols / samples),
                   shared.row + static_cast<int>((step.row + 0.5) * shared.rows / samples)});
    std::array<float, 2> heights{};
    read_part(first, cell, {&heights[0], 1});
    read_part(second, cell, {&heights[1], 1});
    if (std::isnan(heights[0] + heights[1])) return;
    differences.push_back(std::abs(heights[0] - heights[1]));
    magnitudes.push_back(std::max(std::abs(heights[0]), std::abs(heights[1])));
  });
  if (differences.empty()) return;
  // Vertical datums differ by up to about 100 m. Another unit or quantity differs in proportion.
  const float difference = median_of(differences);
  const bool is_far = difference > 110;
  const bool is_out_of_proportion = difference > 5 && difference > 0.5 * median_of(magnitudes);
  const bool is_same_ground = 2 * shared.cells() >= larger;
  const bool one_is_picture =
      (first->file().type == GDT_Byte) != (second->file().type == GDT_Byte) && difference > 2;
  if (is_same_ground ? one_is_picture || is_far || is_out_of_proportion
                     : is_far && is_out_of_proportion) {
    throw InputError(fmt::format(
        "{} and {} cover the same ground but differ by about {:.0f} m, so they cannot both be its "
        "heights; give only the elevation files",
        first->file().path, second->file().path, difference));
  }
}

GridSize Mosaic::natural_block() const {
  const RasterFile& file = parts_.front()->file();
  return file.driver == "VRT" ? HeightSource::natural_block() : file.block;
}

// A resampled cell that is partly missing is a hole, unless other parts make up for that.
void Mosaic::read(Window window, float* heights, std::ptrdiff_t stride) const {
  constexpr float enough_between_parts = 0.8;
  if (parts_.size() == 1) return read_part(parts_.front(), window, {heights, stride});
  const CellBuffer out{heights, stride};
  for (int row = 0; row < window.rows; ++row)
    std::fill_n(out.from({0, row}).values, window.cols, no_height);
  std::vector<float> values, known, known_before;
  const auto height_at = [&](Cell cell) -> float& {
    return *out.from(cell - Cell{window.col, window.row}).values;
  };
  for (const Part& part : parts_) {
    const Window shared = window.clipped_to(part->footprint());
    if (shared.empty()) continue;
    values.resize(shared.cells());
    known.assign(part->is_resampled() ? shared.cells() : 0, 1);
    read_part(part, shared, {values.data(), shared.cols, known.empty() ? nullptr : known.data()});
    for (std::size_t i = 0; i < known.size(); ++i) {
      if (known[i] == 1 || std::isnan(values[i])) continue;
      const Cell cell{shared.col + static_cast<int>(i % shared.cols),
                      shared.row + static_cast<int>(i / shared.cols)};
      known_before.resize(window.cells());
      float& before = known_before[window.index_of(cell)];
      if (before == 0 || before + known[i] < enough_between_parts) values[i] = no_height;
      before += known[i];
    }
    for (int row = shared.row; row < shared.end_row(); ++row) {
      const float* from = &values[shared.index_of({shared.col, row})];
      float* to = &height_at({shared.col, row});
      for (int col = 0; col < shared.cols; ++col)
        to[col] = std::isnan(from[col]) ? to[col] : from[col];
    }
  }
}

void Mosaic::read_part(const Part& part, Window window, CellBuffer out) const {
  constexpr std::size_t most_awake = 48;  // Keeps well under the usual limit of 1024 open files.
  part->read(window, out);
  const std::lock_guard lock(mutex_);
  std::erase(awake_, &part);
  awake_.push_back(&part);
  if (awake_.size() <= most_awake) return;
  awake_.front()->get()->rest();
  awake_.pop_front();
}

}  // namespace switchback
