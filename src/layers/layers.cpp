#include "switchback/layers/layers.h"

#include <fmt/format.h>

#include <deque>

#include "layers/closures.h"
#include "layers/friction_layer.h"
#include "layers/mixing.h"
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
    for (const FrictionFile& file : files.friction) {
      concerning(file.cost_scale    ? "cost"
                 : files.is_penalty ? "penalty"
                                    : "friction",
                 [&] { friction_.emplace_back(file, dem, files.table_crs, notes); });
    }
    if (!files.has_trails()) return;
    trails_ = concerning("trails", [&] { return read_trails(files, dem, notes); });
    if (files.off_trail_is_default && has_speeds()) trails_->off_trail = 1;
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
    double multiplied = 1;
    double by_speed = 1;
    for (std::size_t i = 0; i < friction_.size(); ++i) {
      const FrictionLayer& layer = friction_[i];
      if (layer.has_speeds()) {
        by_speed = std::min(by_speed, layer.least());
      } else if (!is_added(i)) {
        multiplied *= layer.least();
      }
    }
    return multiplied * by_speed;
  }
  [[nodiscard]] bool is_penalty() const override { return files_.is_penalty; }
  [[nodiscard]] bool has_speeds() const override {
    return std::ranges::any_of(friction_, &FrictionLayer::has_speeds);
  }
  [[nodiscard]] bool adds_costs() const override {
    const bool has_costs = std::ranges::any_of(
        files_.friction, [](const FrictionFile& file) { return file.cost_scale.has_value(); });
    return has_speeds() || (has_costs && (trails_ || !files_.cost_is_whole));
  }

  [[nodiscard]] int class_samples() const override {
    int most = 0;
    for (const FrictionLayer& layer : friction_)
      most = std::max(most, files_.is_penalty ? 0 : layer.class_samples());
    return most;
  }
  void find_classes(GridPoint point, std::vector<const TravelClass*>& found) const override {
    std::optional<std::size_t> with_speed;
    for (const FrictionLayer& layer : friction_) {
      const TravelClass* kind = files_.is_penalty ? nullptr : layer.class_at(point);
      if (kind == nullptr) continue;
      if (layer.has_speeds() && !with_speed) with_speed = found.size();
      layer.has_speeds() && with_speed < found.size() ? void(found[with_speed.value()] = kind)
                                                      : found.push_back(kind);
    }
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
    // Speeds come first, then what multiplies them, and last what is added.
    const std::vector<Obstacle> before_speeds =
        has_speeds() ? cover.obstacles : std::vector<Obstacle>{};
    for (const int turn : {0, 1, 2}) {
      for (std::size_t i = 0; i < friction_.size(); ++i) {
        if (turn != (friction_[i].has_speeds() ? 0 : is_added(i) ? 2 : 1)) continue;
        FrictionLayer::Cells cells = friction_[i].read(window);
        for (std::size_t at = 0; turn == 0 && at < before_speeds.size(); ++at) {
          if (cells.left.empty() || cells.left[at] == 0) cover.obstacles[at] = before_speeds[at];
        }
        take_obstacles(cells, static_cast<float>(std::clamp(friction_[i].least(), 1.0, 1e9)),
                       cover);
        if (trails_ && files_.friction[i].cost_scale)
          cover.on_trails.at(is_added(i) ? 1 : 0) = cells.parts[0];
        turn == 0   ? replace_speeds(std::move(cells), cover)
        : turn == 1 ? multiply(std::move(cells), cover)
                    : add(cells.parts[0], trails_ ? 1 / trails_->off_trail : 1, cover);
      }
    }
    return cover;
  }

  [[nodiscard]] std::optional<Trails> trails() const override { return trails_; }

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

  [[nodiscard]] bool is_added(std::size_t file) const {
    return files_.friction[file].cost_scale && !files_.cost_is_whole;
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
        std::ranges::contains(files_.opened_by_trails, split_filter(file.path).first) ||
        (friction != nullptr && friction->has_speeds() && trails_.value().has_speeds);
    if (file.vectors) {
      const auto read = [&file, obstacle, friction](Window window) {
        return shapes_of(file, obstacle, friction, window);
      };
      closures_.emplace_back(std::make_unique<ShapeClosure>(read, obstacle, alone.clearance_m, dem_,
                                                            trails_.value().network),
                             lets_trails_pass);
      return;
    }
    const GridSize size = dem_->size();
    const int for_clearance =
        100 / std::max(1, cells_spanned(dem_->metric_at(size.centre()), alone.clearance_m));
    const int fineness =
        finest_useful(*dem_, std::min<double>(for_clearance, file.raster->fineness()));
    std::vector<std::string> said_before;
    closures_.emplace_back(
        std::make_unique<RasterClosure>(
            std::make_shared<FileLayers>(alone, finer_grid(dem_, fineness), said_before), fineness,
            size),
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
  std::optional<Trails> trails_;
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
    if (listed == 0 || !files.has_trails()) {
      throw OptionError(
          fmt::format("`trails_open` {} needs `trails`, and the same path after `avoid`, `within` "
                      "or `friction`",
                      path));
    }
  }
  return std::make_shared<FileLayers>(files, dem, notes);
}

}  // namespace switchback
