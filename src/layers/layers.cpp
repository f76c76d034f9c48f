#include "switchback/layers/layers.h"

#include <fmt/format.h>

#include <deque>

#include "layers/barriers.h"
#include "layers/friction_layer.h"
#include "switchback/base/error.h"

namespace switchback {
namespace {

constexpr int most_clearance_cells = 500;

class FileLayers final : public Layer {
 public:
  FileLayers(const LayerFiles& files, const std::shared_ptr<const Georeference>& dem,
             std::vector<std::string>& notes)
      : files_(files), dem_(dem) {
    concerning("avoid", [&] {
      for (const std::string& path : files.avoid)
        avoid_.emplace_back(path, dem, files.table_crs, notes).block_where(true);
    });
    concerning("within", [&] { open_allowed_areas(notes); });
    concerning("friction", [&] {
      for (const FrictionFile& file : files.friction)
        friction_.emplace_back(file, dem, files.table_crs, notes);
    });
    concerning("trails", [&] { open_trails(notes); });
  }

  [[nodiscard]] double least_friction() const override {
    double least = trails_.empty() ? 1 : std::min(1.0, files_.off_trail);
    for (const FrictionLayer& layer : friction_) least *= layer.least();
    return least;
  }

  [[nodiscard]] Cover read(Window window) const override {
    const Metric metric =
        dem_->metric_at({window.col + window.cols / 2.0, window.row + window.rows / 2.0});
    const Trails trails = read_trails(
        window, std::min(cells_spanned(metric, files_.clearance_m), most_clearance_cells) + 1);
    Cover cover{
        .obstacles = std::vector<Obstacle>(window.cells()), .friction = {}, .trails = trails.cells};
    const auto block_where = [&](const std::string& path, Obstacle obstacle, auto is_blocked) {
      const bool trails_pass = std::ranges::count(files_.opened_by_trails, path) > 0;
      for (std::size_t i = 0; i < cover.obstacles.size(); ++i) {
        if (!is_blocked(i) || (trails_pass && trails.cells[i] != 0)) continue;
        if (cover.obstacles[i] == Obstacle::none) cover.obstacles[i] = obstacle;
      }
    };
    for (const LayerFile& file : avoid_) {
      const Mask barrier = barrier_cells(file, window, metric, files_.clearance_m, trails);
      block_where(file.path, Obstacle::barrier, [&](std::size_t i) { return barrier[i] != 0; });
    }
    for (const LayerFile& file : within_) {
      const Mask outside = cells_outside(file, window);
      block_where(file.path, Obstacle::outside_area,
                  [&](std::size_t i) { return outside[i] != 0; });
    }
    if (!friction_.empty() || !trails_.empty()) cover.friction.assign(window.cells(), 1);
    for (const FrictionLayer& layer : friction_) {
      const std::vector<float> factors = layer.read(window);
      block_where(layer.path(), Obstacle::blocked_class,
                  [&](std::size_t i) { return std::isinf(factors[i]); });
      block_where(layer.path(), Obstacle::uncovered,
                  [&](std::size_t i) { return std::isnan(factors[i]); });
      const auto on_opened_trail = static_cast<float>(std::clamp(layer.least(), 1.0, 1e9));
      for (std::size_t i = 0; i < factors.size(); ++i)
        cover.friction[i] *= std::isfinite(factors[i]) ? factors[i] : on_opened_trail;
    }
    for (std::size_t i = 0; i < trails.cells.size(); ++i) {
      cover.friction[i] *= trails.cells[i] != 0 ? 1 : static_cast<float>(files_.off_trail);
    }
    return cover;
  }

 private:
  void open_allowed_areas(std::vector<std::string>& notes) {
    for (const std::string& path : files_.within) {
      LayerFile& file = within_.emplace_back(path, dem_, files_.table_crs, notes);
      file.block_where(false);
      if (file.vectors && !file.vectors->meets(dem_->size().window(), 2))
        throw InputError(fmt::format(
            "{}: has no polygon on the DEM, and `within` takes polygons or a raster", path));
      if (file.vectors && (file.vectors->meets(dem_->size().window(), 0) ||
                           file.vectors->meets(dem_->size().window(), 1)))
        notes.push_back(fmt::format("{}: only its polygons are used for `within`", path));
    }
  }

  void open_trails(std::vector<std::string>& notes) {
    for (const std::string& path : files_.trails) {
      const LayerFile& file = trails_.emplace_back(path, dem_, files_.table_crs, notes);
      if (file.raster || !file.vectors->meets(dem_->size().window(), 1)) {
        throw InputError(fmt::format(
            "{}: has no line on the DEM, and `trails` takes lines; for a raster, use `friction`",
            path));
      }
      if (file.vectors->meets(dem_->size().window(), 0) ||
          file.vectors->meets(dem_->size().window(), 2))
        notes.push_back(fmt::format("{}: only its lines are used for `trails`", path));
    }
  }

  [[nodiscard]] Trails read_trails(Window window, int margin) const {
    Trails trails;
    if (trails_.empty()) return trails;
    for (const LayerFile& file : trails_) {
      const Features near = file.vectors->near(window.grown(margin));
      trails.features.insert(trails.features.end(), near.begin(), near.end());
    }
    trails.shapes = parts_of(trails.features, {1});
    trails.cells = rasterize(trails.shapes, window);
    return trails;
  }

  /// A cell must be wholly inside, so that no part of a route strays over the boundary.
  static Mask cells_outside(const LayerFile& file, Window window) {
    if (file.raster) return file.blocked_cells(window);
    const Features features = file.vectors->near(window);
    return cells_partly_outside(parts_of(features, {2}), window);
  }

  LayerFiles files_;
  std::shared_ptr<const Georeference> dem_;
  std::vector<LayerFile> avoid_, within_, trails_;
  std::deque<FrictionLayer> friction_;
};

}  // namespace

std::shared_ptr<const Layer> open_layers(const LayerFiles& files,
                                         const std::shared_ptr<const Georeference>& dem,
                                         std::vector<std::string>& notes) {
  if (!(files.clearance_m >= 0) || cells_spanned(dem->metric_at(dem->size().centre()),
                                                 files.clearance_m) > most_clearance_cells) {
    throw OptionError(fmt::format("`clearance` of {:g} m is not within the limit of {} cells",
                                  files.clearance_m, most_clearance_cells));
  }
  if (!(files.off_trail >= 1e-6 && files.off_trail <= 1e9))
    throw OptionError("`off_trail` must be a number above 0");
  for (const std::string& path : files.opened_by_trails) {
    const auto listed = std::ranges::count(files.avoid, path) +
                        std::ranges::count(files.within, path) +
                        std::ranges::count(files.friction, path, &FrictionFile::path);
    if (listed == 0 || files.trails.empty()) {
      throw OptionError(
          fmt::format("`trails_open` {} needs `trails`, and the same path after `avoid`, `within` "
                      "or `friction`",
                      path));
    }
  }
  return std::make_shared<FileLayers>(files, dem, notes);
}

}  // namespace switchback
