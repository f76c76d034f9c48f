#include "layers/friction_layer.h"

#include <fmt/format.h>

#include <numeric>
#include <ranges>

#include "gis/vector/coverage.h"
#include "switchback/base/error.h"

namespace switchback {
namespace {

constexpr float blocked = std::numeric_limits<float>::infinity();
constexpr float least_factor = 1e-6F;
constexpr float most_factor = 1e9F;
/// Stands for 0 while a raster is resampled, since there 0 marks a fault.
constexpr float nothing = 1e-30F;
/// Reading this many cells at once takes a few milliseconds.
constexpr std::size_t small_raster = 1 << 18;

/// Replaces the numbers of classes, from 1, with the parts that any of those cells has.
void look_up_parts(const std::vector<const TravelClass*>& classes, FrictionLayer::Cells& cells) {
  std::vector<int> numbers(cells.parts[0].size());
  std::ranges::transform(cells.parts[0], numbers.begin(),
                         [](float number) { return static_cast<int>(number > 0 ? number : 0); });
  for (std::size_t i = 0; i < Going::parts.size(); ++i) {
    std::vector<float> by_number{std::numeric_limits<float>::quiet_NaN()};
    for (const TravelClass* kind : classes)
      by_number.push_back(static_cast<float>(kind->going.*Going::parts.at(i)));
    const auto parts =
        numbers | std::views::transform([&](int number) { return by_number[number]; });
    if (i == 0 || std::ranges::any_of(parts, [](float part) { return part > 0; }))
      cells.parts.at(i).assign_range(parts);
  }
}

}  // namespace

FrictionLayer::FrictionLayer(const FrictionFile& file, std::shared_ptr<const Georeference> dem,
                             const std::string& table_crs, std::vector<std::string>& notes)
    : dem_(std::move(dem)),
      cost_scale_(file.cost_scale),
      classes_(file),
      file_(file.path, dem_, table_crs, notes, classes_.attribute()) {
  if (file_.vectors && cost_scale_)
    throw InputError(fmt::format("{}: `cost` takes a raster; for shapes, use `friction`", path()));
  if (file_.vectors && file.factor.empty() && !classes_.table())
    throw InputError(fmt::format(
        "{}: a vector file needs `factor` after it, with a number or the name of an attribute",
        path()));
  if (file_.raster && !file.factor.empty())
    throw InputError(fmt::format(
        "{}: `factor` is for vector files; a raster holds its own factors, or takes `classes`",
        path()));
  if (cost_scale_ && file.is_per_cell) *cost_scale_ *= file_.raster->fineness();
  file_.vectors ? open_vectors() : open_raster(notes);
}

void FrictionLayer::open_raster(std::vector<std::string>& notes) {
  RasterReader& raster = *file_.raster;
  if (const std::optional<ClassTable>& table = classes_.table()) {
    open_classes(*table);
  } else if (raster.file().has_palette && !cost_scale_) {
    throw InputError(fmt::format(
        "{}: holds classes, not multipliers; give `classes` TABLE.csv after it", path()));
  } else {
    raster.set_decoding({[this](std::span<float> values) { decode_numbers(values); }});
  }
  if (cost_scale_ && raster.is_resampled() && raster.fineness() > 0.9)
    notes.push_back(path() +
                    " is averaged onto another grid, so a cheap line one cell wide, such as a "
                    "road, becomes dearer");
  if (cost_scale_) return;
  if (!classes_.table() && GDALDataTypeIsInteger(raster.file().type) != FALSE &&
      raster.file().scale == 1) {
    notes.push_back(
        fmt::format("the whole numbers in {} are taken as cost multipliers; if they are classes, "
                    "give `classes` TABLE.csv",
                    path()));
  }
  note_gaps(notes);
}

void FrictionLayer::open_classes(const ClassTable& table) {
  RasterReader& raster = *file_.raster;
  least_ = table.least_factor();
  fineness_ = raster.is_resampled() ? finest_useful(*dem_, 2 * raster.fineness()) : 1;
  if (table.has_speeds() && !raster.is_resampled()) {
    for (const auto& [value, kind] : table.classes()) numbered_.push_back(kind.get());
    return raster.set_decoding(decoding_by([this](const TravelClass& kind) {
      return static_cast<float>(std::ranges::find(numbered_, &kind) - numbered_.begin() + 1);
    }));
  }
  for (std::size_t i = 0; i < Going::parts.size(); ++i) {
    const auto part = Going::parts.at(i);
    const auto has_part = [part](const auto& entry) { return entry.second->going.*part > 0; };
    if (i > 0 && std::ranges::none_of(table.classes(), has_part)) continue;
    if (i > 0)
      part_readers_.at(i) =
          std::make_unique<RasterReader>(raster.file(), dem_, Resampling::factors);
    (i > 0 ? *part_readers_.at(i) : raster)
        .set_decoding(decoding_by([part](const TravelClass& kind) {
          return std::max(static_cast<float>(kind.going.*part), nothing);
        }));
  }
}

void FrictionLayer::note_gaps(std::vector<std::string>& notes) const {
  const RasterReader& raster = *file_.raster;
  const Window whole = dem_->size().window();
  bool has_gaps = raster.footprint() != whole;
  if (static_cast<double>(whole.cells()) * std::pow(std::max(raster.fineness(), 1.0), 2) <=
      small_raster) {
    const std::vector<float> values = raster.read(whole);
    has_gaps = std::ranges::any_of(values, [](float value) { return std::isnan(value); });
  } else {
    for (const GridPoint point : outline_of(whole.grown(-1), 1)) {
      has_gaps =
          has_gaps || std::isnan(raster.read(window_of(cell_at(point)).clipped_to(whole)).at(0));
    }
  }
  if (has_gaps)
    notes.push_back(fmt::format(
        "{} does not cover all of the DEM; ground beyond it, or with no value, is blocked",
        path()));
}

void FrictionLayer::open_vectors() {
  least_ = 1;
  fineness_ = finest_useful(*dem_, 8);
  for (const std::string& value : classes_.attribute().empty()
                                      ? std::vector<std::string>{""}
                                      : file_.vectors->attribute_values()) {
    if (const auto& kind = by_attribute_[value] = classes_.of(value))
      least_ = std::min(least_, kind->least_friction());
  }
  classes_.require_all_listed();
}

FrictionLayer::Cells FrictionLayer::read(Window window) const {
  if (file_.vectors) return read_vectors(window);
  Cells cells{{read_checked(*file_.raster, window)}, {}};
  for (std::size_t i = 1; i < Going::parts.size(); ++i) {
    if (part_readers_.at(i)) cells.parts.at(i) = read_checked(*part_readers_.at(i), window);
  }
  if (!numbered_.empty()) look_up_parts(numbered_, cells);
  return cells;
}

std::vector<float> FrictionLayer::read_checked(const RasterReader& raster, Window window) const {
  std::vector<float> cells = raster.read(window);
  const auto is_wrong = [](float value) {
    return static_cast<int>(value <= 0) |
           (static_cast<int>(value > most_factor) & static_cast<int>(value != blocked));
  };
  int wrong = 0;
  for (const float value : cells) wrong += is_wrong(value);
  for_each_cell(wrong > 0 && !cost_scale_ ? window : Window{}, [&](Cell cell) {
    if (const float value = cells[window.index_of(cell)]; is_wrong(value) != 0)
      refuse_value(window, cell, value);
  });
  for (float& value : cells) value = value < 2 * nothing ? 0 : value;
  return cells;
}

Decoding FrictionLayer::decoding_by(std::function<float(const TravelClass&)> number) const {
  const ClassTable& table = classes_.table().value();
  const auto decode = [this, &table, number = std::move(number)](std::span<float> values) {
    struct Known {
      float value = std::numeric_limits<float>::quiet_NaN();
      float number = 0;
    };
    std::array<Known, 64> known;
    for (float& value : values) {
      if (std::isnan(value)) continue;
      Known& slot = known[static_cast<unsigned>(static_cast<int>(std::clamp(value, -1e9F, 1e9F))) %
                          known.size()];
      if (slot.value != value) {
        const TravelClass* kind = table.find(value);
        slot = {value, kind == nullptr ? 0 : number(*kind)};
        if (kind == nullptr) {
          const std::lock_guard lock(unlisted_mutex_);
          if (std::ssize(unlisted_) <= AttributeClasses::most_shown) unlisted_.insert(value);
        }
      }
      value = slot.number;
    }
  };
  return {decode, [&table](float value) { return table.find(value) != nullptr; }};
}

void FrictionLayer::decode_numbers(std::span<float> values) const {
  const RasterFile& file = file_.raster->file();
  const auto scale = static_cast<float>(file.scale * cost_scale_.value_or(1));
  const auto offset = static_cast<float>(file.offset * cost_scale_.value_or(1));
  for (float& value : values) value = value * scale + offset;
  if (cost_scale_) {
    for (float& value : values) value = value < 0 ? blocked : value == 0 ? nothing : value;
  } else {
    for (float& value : values) value = value > 0 && value < least_factor ? 0 : value;
  }
}

void FrictionLayer::refuse_value(Window window, Cell cell, float value) const {
  if (!classes_.table()) {
    throw InputError(
        fmt::format("{}: the friction is {:g} at {}; it must be above 0 (from 0.000001 to 1e9), "
                    "and nodata where blocked",
                    path(), value, dem_->describe(centre_of(cell))));
  }
  // The classes around are listed too, so that one edit of the table is usually enough.
  const int around = static_cast<int>(1024 / std::max(1.0, file_.raster->fineness()));
  static_cast<void>(file_.raster->read(window.grown(around).clipped_to(dem_->size().window())));
  const std::lock_guard lock(unlisted_mutex_);
  std::vector<std::string> names(unlisted_.size());
  std::ranges::transform(unlisted_, names.begin(), [](float code) { return fmt::to_string(code); });
  classes_.refuse_unlisted(names);
}

FrictionLayer::Cells FrictionLayer::read_vectors(Window window) const {
  Features features = file_.vectors->near(window);
  // Of overlapping polygons, or overlapping lines, the dearest counts. Lines lie over polygons.
  std::ranges::stable_sort(features, std::greater{}, [this](const auto& feature) {
    return class_of(*feature).level_friction();
  });
  Shapes thin;
  std::vector<const Going*> thin_goings;
  std::vector<Going> sums(window.cells(), {0});
  Patchwork polygons(window);
  for (const auto& feature : features) {
    const TravelClass& kind = class_of(*feature);
    for (const OGRGeometry* part : parts_of({feature}, {0, 1, 2})) {
      if (part->getDimension() < 2 || kind.is_blocked()) {
        thin.push_back(part);
        thin_goings.push_back(&kind.going);
        continue;
      }
      const Coverage shown = polygons.lay(*part->toPolygon());
      for_each_cell(shown.window, [&](Cell cell) {
        Going& sum = sums[window.index_of(cell)];
        sum = sum + kind.going * shown.shares[shown.window.index_of(cell)];
      });
    }
  }
  std::ranges::reverse(thin);
  std::vector<double> numbers(thin.size());
  std::iota(numbers.rbegin(), numbers.rend(), 1);
  const std::vector<float> top = rasterize(thin, numbers, window);
  Cells cells;
  for_each_cell(window, [&](Cell cell) {
    const std::size_t at = window.index_of(cell);
    const Going& going =
        top[at] > 0 ? *thin_goings[static_cast<std::size_t>(top[at]) - 1] : sums[at];
    for (std::size_t i = 0; i < (has_speeds() ? Going::parts.size() : 1); ++i)
      cells.parts.at(i).push_back(static_cast<float>(going.*Going::parts.at(i)));
    cells.left.push_back(top[at] > 0 ? 0 : static_cast<float>(polygons.uncovered(cell)));
  });
  return cells;
}

}  // namespace switchback
