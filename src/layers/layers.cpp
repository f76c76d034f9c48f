#include "switchback/layers/layers.h"

#include <fmt/format.h>

#include <deque>

#include "layers/closures.h"
#include "layers/friction_layer.h"
#include "layers/trail_files.h"
#include "switchback/base/error.h"
#include "switchback/terrain/elevation.h"
#include "text/strings.h"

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
    if (files.trails.empty()) return;
    trails_ = concerning("trails", [&] { return read_trails(files, dem, notes); });
    for (const LayerFile& file : avoid_)
      add_closure(file, Obstacle::barrier,
                  {.avoid = {file.path}, .clearance_m = files.clearance_m});
    for (const LayerFile& file : within_)
      add_closure(file, Obstacle::outside_area, {.within = {file.path}});
    for (std::size_t i = 0; i < friction_.size(); ++i)
      add_closure(friction_[i].file(), Obstacle::blocked_class, {.friction = {files.friction[i]}},
                  &friction_[i]);
  }

  [[nodiscard]] double least_friction() const override {
    double least = 1;
    for (const FrictionLayer& layer : friction_) least *= layer.least();
    return least;
  }

  [[nodiscard]] Cover read(Window window) const override {
    Cover cover;
    if (!files_.covers_ground()) return cover;
    const Metric metric =
        dem_->metric_at({window.col + window.cols / 2.0, window.row + window.rows / 2.0});
    cover.obstacles.resize(window.cells());
    const auto block_where = [&](Obstacle obstacle, auto is_blocked) {
      for (std::size_t i = 0; i < cover.obstacles.size(); ++i) {
        if (is_blocked(i) && cover.obstacles[i] == Obstacle::none) cover.obstacles[i] = obstacle;
      }
    };
    for (const LayerFile& file : avoid_) {
      const Mask barrier = file.barrier_cells(window, metric, files_.clearance_m);
      block_where(Obstacle::barrier, [&](std::size_t i) { return barrier[i] != 0; });
    }
    for (const LayerFile& file : within_) {
      const Mask outside = cells_outside(file, window);
      block_where(Obstacle::outside_area, [&](std::size_t i) { return outside[i] != 0; });
    }
    if (!friction_.empty()) cover.friction.assign(window.cells(), 1);
    for (const FrictionLayer& layer : friction_) {
      const std::vector<float> factors = layer.read(window);
      block_where(Obstacle::blocked_class, [&](std::size_t i) { return std::isinf(factors[i]); });
      block_where(Obstacle::uncovered, [&](std::size_t i) { return std::isnan(factors[i]); });
      const auto where_blocked = static_cast<float>(std::clamp(layer.least(), 1.0, 1e9));
      for (std::size_t i = 0; i < factors.size(); ++i)
        cover.friction[i] *= std::isfinite(factors[i]) ? factors[i] : where_blocked;
    }
    return cover;
  }

  [[nodiscard]] std::optional<Trails> trails() const override {
    if (!trails_) return std::nullopt;
    return Trails{trails_, files_.off_trail, files_.stay_on_trails};
  }

  [[nodiscard]] std::optional<Obstacle> obstacle_on(std::span<const GridPoint> line,
                                                    Passage passage) const override {
    if (!trails_) return std::nullopt;
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Segment whole{line[i - 1], line[i]};
      const int steps = static_cast<int>(grid_length(whole.to - whole.from) / 2) + 1;
      for (const auto& [closure, lets_trails_pass] : closures_) {
        for (int step = 0; step < steps && (passage == Passage::ground || !lets_trails_pass);
             ++step) {
          const Obstacle obstacle =
              closure->on({whole.at(1.0 * step / steps), whole.at((step + 1.0) / steps)}, passage);
          if (obstacle != Obstacle::none) return obstacle;
        }
      }
    }
    return Obstacle::none;
  }

  [[nodiscard]] std::vector<Outline> outlines(Window window) const override {
    std::vector<Outline> all;
    const auto add = [&](const LayerFile& file, Obstacle obstacle, const FrictionLayer* friction) {
      if (file.vectors)
        std::ranges::move(shapes_of(file, obstacle, friction, window), std::back_inserter(all));
    };
    for (const LayerFile& file : avoid_) add(file, Obstacle::barrier, nullptr);
    for (const LayerFile& file : within_) add(file, Obstacle::outside_area, nullptr);
    for (const FrictionLayer& layer : friction_) add(layer.file(), Obstacle::blocked_class, &layer);
    return all;
  }

  [[nodiscard]] bool outlines_show(Obstacle obstacle) const override {
    const auto is_drawn = [](const LayerFile& file) { return file.vectors != nullptr; };
    if (obstacle == Obstacle::barrier)
      return files_.clearance_m == 0 && std::ranges::all_of(avoid_, is_drawn);
    if (obstacle == Obstacle::outside_area) return within_.size() == 1 && is_drawn(within_.front());
    return obstacle == Obstacle::blocked_class &&
           std::ranges::all_of(friction_, is_drawn, &FrictionLayer::file);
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

  /// Those that block, or that bound an allowed area.
  static std::vector<Outline> shapes_of(const LayerFile& file, Obstacle obstacle,
                                        const FrictionLayer* friction, Window window) {
    std::vector<Outline> shapes;
    for (const auto& feature : file.vectors->near(window)) {
      if (friction != nullptr && !friction->blocks(*feature)) continue;
      for (Outline& shape : lines_of(*feature->geometry)) {
        shape.obstacle = obstacle;
        if (shape.is_area || obstacle != Obstacle::outside_area) shapes.push_back(std::move(shape));
      }
    }
    return shapes;
  }

  /// `alone` lists only that file.
  void add_closure(const LayerFile& file, Obstacle obstacle, const LayerFiles& alone,
                   const FrictionLayer* friction = nullptr) {
    const bool lets_trails_pass =
        std::ranges::count(files_.opened_by_trails, split_filter(file.path).first) > 0;
    if (file.vectors) {
      const auto read = [&file, obstacle, friction](Window window) {
        return shapes_of(file, obstacle, friction, window);
      };
      closures_.emplace_back(
          std::make_unique<ShapeClosure>(read, obstacle, alone.clearance_m, dem_, trails_),
          lets_trails_pass);
      return;
    }
    const GridSize size = dem_->size();
    const int most = std::min(
        {16, Elevation::max_side / std::max(size.cols, size.rows),
         100 / std::max(1, cells_spanned(dem_->metric_at(size.centre()), alone.clearance_m))});
    const int fineness =
        std::max(1, static_cast<int>(std::min<double>(most, std::round(file.raster->fineness()))));
    GeoTransform transform = dem_->transform();
    for (const int term : {1, 2, 4, 5}) transform.at(term) /= fineness;
    const auto grid = fineness == 1 ? dem_
                                    : std::make_shared<const Georeference>(
                                          GridSize{size.cols * fineness, size.rows * fineness},
                                          transform, dem_->crs().get());
    std::vector<std::string> said_before;
    closures_.emplace_back(
        std::make_unique<RasterClosure>(std::make_shared<FileLayers>(alone, grid, said_before),
                                        fineness, size),
        lets_trails_pass);
  }

  /// A cell must be wholly inside, so that no part of a route strays over the boundary.
  static Mask cells_outside(const LayerFile& file, Window window) {
    if (file.raster) return file.blocked_cells(window);
    const Features features = file.vectors->near(window);
    return cells_partly_outside(parts_of(features, {2}), window);
  }

  LayerFiles files_;
  std::shared_ptr<const Georeference> dem_;
  std::vector<LayerFile> avoid_, within_;
  std::deque<FrictionLayer> friction_;
  std::shared_ptr<const TrailNetwork> trails_;
  /// Each with whether trails pass it.
  std::vector<std::pair<std::unique_ptr<Closure>, bool>> closures_;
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
  for (const std::string& path : files.opened_by_trails) {
    const auto plain = [](const std::string& given) { return split_filter(given).first; };
    const auto listed = std::ranges::count(files.avoid, path, plain) +
                        std::ranges::count(files.within, path, plain) +
                        std::ranges::count(files.friction, path, [&](const FrictionFile& file) {
                          return plain(file.path);
                        });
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
