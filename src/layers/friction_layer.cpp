#include "layers/friction_layer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gis/vector/coverage.h"
#include "switchback/base/error.h"
#include "switchback/text/quantities.h"
#include "text/strings.h"

namespace switchback {
namespace {

constexpr float blocked = std::numeric_limits<float>::infinity();
constexpr float least_factor = 1e-6F;
constexpr float most_factor = 1e9F;
constexpr std::ptrdiff_t most_shown = 100;
/// Reading this many cells at once takes a few milliseconds.
constexpr std::size_t small_raster = 1 << 18;

bool is_factor(const std::string& text) {
  return lower_case(text) == "blocked" || to_number(text.substr(0, text.find('/')));
}

float factor_in(const std::string& text, const std::string& what) {
  return lower_case(trimmed(text)) == "blocked" ? blocked
                                                : static_cast<float>(parse_factor(text, what));
}

}  // namespace

FrictionLayer::FrictionLayer(const FrictionFile& file, std::shared_ptr<const Georeference> dem,
                             const std::string& table_crs, std::vector<std::string>& notes)
    : dem_(std::move(dem)),
      classes_(file.classes.empty() ? std::nullopt : std::optional(ClassTable::read(file.classes))),
      file_(file.path, dem_, table_crs, notes, is_factor(file.factor) ? "" : file.factor) {
  if (file_.vectors) {
    open_vectors(file.factor);
  } else if (file.factor.empty()) {
    open_raster(notes);
  } else {
    throw InputError(fmt::format(
        "{}: `factor` is for vector files; a raster holds its own factors, or takes `classes`",
        path()));
  }
}

void FrictionLayer::open_raster(std::vector<std::string>& notes) {
  RasterReader& raster = *file_.raster;
  raster.set_decoding({[this](std::span<float> values) {
                         classes_ ? decode_classes(values) : decode_multipliers(values);
                       },
                       [this](float value) { return classes_ && classes_->factor_of(value); }});
  if (raster.file().has_palette && !classes_) {
    throw InputError(fmt::format(
        "{}: holds classes, not multipliers; give `classes` TABLE.csv after it", path()));
  }
  if (!classes_ && GDALDataTypeIsInteger(raster.file().type) != FALSE && raster.file().scale == 1) {
    notes.push_back(
        fmt::format("the whole numbers in {} are taken as cost multipliers; if they are classes, "
                    "give `classes` TABLE.csv",
                    path()));
  }
  least_ = classes_ ? classes_->least_factor() : 0;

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

void FrictionLayer::open_vectors(const std::string& factor) {
  if (factor.empty() || (classes_ && is_factor(factor))) {
    throw InputError(
        fmt::format("{}: a vector file needs `factor` after it, with {}the name of an attribute",
                    path(), classes_ ? "" : "a number or "));
  }
  std::vector<std::string> unlisted;
  for (const std::string& value :
       is_factor(factor) ? std::vector<std::string>{""} : file_.vectors->attribute_values()) {
    if (is_factor(factor)) {
      factor_by_attribute_[value] = factor_in(factor, "`factor`");
    } else if (!classes_) {
      factor_by_attribute_[value] =
          factor_in(value, fmt::format("{}: a feature's {}", path(), excerpt(factor)));
    } else if (const auto listed = classes_->factor_of(value)) {
      factor_by_attribute_[value] = *listed;
    } else {
      unlisted.push_back(excerpt(value));
    }
  }
  if (!unlisted.empty()) refuse_unlisted(unlisted);
  least_ = 1;
  for (const auto& [value, friction] : factor_by_attribute_)
    least_ = std::min<double>(least_, friction);
}

std::vector<float> FrictionLayer::read(Window window) const {
  if (file_.vectors) return read_vectors(window);
  std::vector<float> cells = file_.raster->read(window);
  for_each_cell(window, [&](Cell cell) {
    const float value = cells[window.index_of(cell)];
    if (value <= 0 || (value > most_factor && value != blocked)) refuse_value(window, cell, value);
  });
  return cells;
}

/// A class that the table lacks becomes 0.
void FrictionLayer::decode_classes(std::span<float> values) const {
  struct Known {
    float value = std::numeric_limits<float>::quiet_NaN();
    float factor = 0;
  };
  std::array<Known, 64> known;
  for (float& value : values) {
    if (std::isnan(value)) continue;
    Known& slot = known[static_cast<unsigned>(static_cast<int>(std::clamp(value, -1e9F, 1e9F))) %
                        known.size()];
    if (slot.value != value) {
      slot = {value, classes_->factor_of(value).value_or(0)};
      if (slot.factor == 0) {
        const std::lock_guard lock(unlisted_mutex_);
        if (std::ssize(unlisted_) <= most_shown) unlisted_.insert(value);
      }
    }
    value = slot.factor;
  }
}

void FrictionLayer::decode_multipliers(std::span<float> values) const {
  const RasterFile& file = file_.raster->file();
  for (float& value : values) {
    value = static_cast<float>(value * file.scale + file.offset);
    value = value > 0 && value < least_factor ? 0 : value;
  }
}

void FrictionLayer::refuse_value(Window window, Cell cell, float value) const {
  if (!classes_) {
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
  refuse_unlisted(names);
}

std::vector<float> FrictionLayer::read_vectors(Window window) const {
  Features features = file_.vectors->near(window);
  // Of overlapping polygons, or overlapping lines, the dearest counts. Lines lie over polygons.
  const auto factor_of = [this](const auto& feature) {
    return factor_by_attribute_.at(feature->attribute);
  };
  std::ranges::stable_sort(features, {}, factor_of);
  Shapes thin;
  std::vector<double> thin_factors;
  std::vector<double> sums(window.cells());
  Patchwork polygons(window);
  for (auto feature = features.rbegin(); feature != features.rend(); ++feature) {
    const float factor = factor_of(*feature);
    for (const OGRGeometry* part : parts_of({*feature}, {0, 1, 2})) {
      if (part->getDimension() < 2 || factor == blocked) {
        thin.push_back(part);
        thin_factors.push_back(factor);
        continue;
      }
      const Coverage shown = polygons.lay(*part->toPolygon());
      for_each_cell(shown.window, [&](Cell cell) {
        sums[window.index_of(cell)] += shown.shares[shown.window.index_of(cell)] * factor;
      });
    }
  }
  std::ranges::reverse(thin);
  std::ranges::reverse(thin_factors);
  std::vector<float> cells = rasterize(thin, thin_factors, window);
  for_each_cell(window, [&](Cell cell) {
    const std::size_t i = window.index_of(cell);
    if (cells[i] == 0) cells[i] = static_cast<float>(sums[i] + polygons.uncovered(cell));
  });
  return cells;
}

void FrictionLayer::refuse_unlisted(const std::vector<std::string>& classes) const {
  throw InputError(fmt::format(
      "{}: has classes that {} does not list: {}{}; add a row for each", path(), classes_->path(),
      fmt::join(classes.begin(), classes.begin() + std::min(std::ssize(classes), most_shown), ", "),
      std::ssize(classes) > most_shown ? " and more" : ""));
}

}  // namespace switchback
