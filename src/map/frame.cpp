#include "map/frame.h"

namespace switchback {
namespace {

GridPoint anchor(const Georeference& dem, const MapContent& content) {
  for (const Plan& plan : content.plans) {
    if (plan.route) return plan.route->points[plan.route->points.size() / 2].at;
  }
  const Window shown = content.costs != nullptr ? content.costs->extent() : dem.size().window();
  return {shown.col + shown.cols / 2.0, shown.row + shown.rows / 2.0};
}

/// Where a length starts that is centred on half of `sum`, or as near as it can be between two
/// bounds.
double start_within(double sum, double size, double low, double high) {
  return size >= high - low ? (low + high - size) / 2
                            : std::clamp((sum - size) / 2, low, std::max(low, high - size));
}

/// The cells that have a value, to within a few. An extent is of whole tiles.
Window cells_with_values(const CellValues& values) {
  const Window extent = values.extent();
  const double cells = std::max(1.0, std::max(extent.cols, extent.rows) / 256.0);
  const HeightGrid grid = sample_values({static_cast<int>(extent.cols / cells) + 1,
                                         static_cast<int>(extent.rows / cells) + 1,
                                         centre_of({extent.col, extent.row}),
                                         {cells, 0},
                                         {0, cells}},
                                        values);
  Window found;
  for_each_cell(grid.samples, [&](Cell at) {
    if (!std::isnan(grid.sample(at)))
      found = found.joined_with({at.col * grid.step, at.row * grid.step, grid.step, grid.step});
  });
  return found.empty() || values.is_count() ? extent : found;
}

}  // namespace

Frame::Frame(const Georeference& dem, const MapContent& content, double margin)
    : origin_(anchor(dem, content)),
      compass_(dem.compass_at(origin_)),
      metric_(dem.metric_at(origin_)),
      ground_(bounds_of(content)) {
  for (const GridPoint corner : outline_of(dem.size().window(), 1)) add(whole_, corner);
  if (ground_.min_x > ground_.max_x) ground_ = whole_;
  const double span = std::max({width_m(), height_m(), 24 * metric_.cell_size()});
  const auto widen = [&](double& low, double& high, double outer_low, double outer_high) {
    const double size =
        std::min(std::max(high - low + 2 * margin * span, (0.55 + 2.6 * margin) * span),
                 outer_high - outer_low);
    low = start_within(low + high, size, outer_low, outer_high);
    high = low + size;
  };
  widen(ground_.min_x, ground_.max_x, whole_.min_x, whole_.max_x);
  widen(ground_.min_y, ground_.max_y, whole_.min_y, whole_.max_y);
}

Bounds Frame::bounds_of(const MapContent& content) const {
  Bounds bounds;
  for (const Plan& plan : content.plans) {
    if (!plan.route) continue;
    for (const RoutePoint& point : plan.route->points) add(bounds, point.at);
  }
  for (const CellValues* wash :
       std::array<const CellValues*, 3>{content.costs, content.counts, content.catchments}) {
    if (wash == nullptr || wash->extent().empty()) continue;
    for (const GridPoint corner : outline_of(cells_with_values(*wash), 1)) add(bounds, corner);
  }
  for (const Stop& site : content.sites) add(bounds, site.point);
  for (const Polyline& line : content.known_lines) {
    for (const GridPoint point : line) add(bounds, point);
  }
  return bounds;
}

void Frame::add(Bounds& bounds, GridPoint point) const {
  bounds.add(metric_.dot(point - origin_, compass_.east),
             metric_.dot(point - origin_, compass_.north));
}

void Frame::lay_out(double width, double height, double metres_per_pixel) {
  area_ = {0, 0, std::round(width), std::round(height)};
  metres_per_pixel_ = metres_per_pixel;
  west_ = start_within(ground_.min_x + ground_.max_x, area_.width * metres_per_pixel, whole_.min_x,
                       whole_.max_x);
  north_ = -start_within(-ground_.min_y - ground_.max_y, area_.height * metres_per_pixel,
                         -whole_.max_y, -whole_.min_y);
}

Picture Frame::picture(double density) const {
  const double side = metres_per_pixel_ / density;
  return {static_cast<int>(area_.width * density),
          static_cast<int>(area_.height * density),
          place_of({0.5 / density, 0.5 / density}),
          compass_.east * side,
          compass_.north * -side,
          {},
          density};
}

Pixel Frame::pixel_of(GridPoint point) const {
  return {(metric_.dot(point - origin_, compass_.east) - west_) / metres_per_pixel_,
          (north_ - metric_.dot(point - origin_, compass_.north)) / metres_per_pixel_};
}

std::vector<Pixel> Frame::pixels_of(const Polyline& line) const {
  std::vector<Pixel> pixels(line.size());
  std::ranges::transform(line, pixels.begin(), [this](GridPoint at) { return pixel_of(at); });
  return pixels;
}

GridPoint Frame::place_of(Pixel pixel) const {
  return origin_ + compass_.east * (west_ + pixel.x * metres_per_pixel_) +
         compass_.north * (north_ - pixel.y * metres_per_pixel_);
}

}  // namespace switchback
