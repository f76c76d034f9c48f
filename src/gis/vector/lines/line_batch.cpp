#include "gis/vector/lines/line_batch.h"

#include "gis/vector/vector_file.h"

namespace switchback {

std::size_t LineBatch::add(const OGRGeometry& geometry, const Tags& tags) {
  if (tags_.empty() || tags_.back() != tags) tags_.push_back(tags);
  const std::unique_ptr<OGRGeometry> linear(
      geometry.hasCurveGeometry() != 0 ? geometry.getLinearGeometry() : nullptr);
  std::size_t others = 0;
  for_each_part(linear ? *linear : geometry, [&](const OGRGeometry& part) {
    if (wkbFlatten(part.getGeometryType()) != wkbLineString) return void(++others);
    const std::size_t first = x_.size();
    x_.resize(first + part.toLineString()->getNumPoints());
    y_.resize(x_.size());
    part.toLineString()->getPoints(&x_[first], sizeof(double), &y_[first], sizeof(double));
    added_.push_back({x_.size(), tags_.size() - 1});
  });
  return others;
}

void LineBatch::place() {
  const auto is_lost = [](GridPoint point) {
    return !(std::abs(point.col) + std::abs(point.row) < 1e12);
  };
  const Polyline points = placement_.to_grid(x_, y_);
  const GridPoint* first = points.data();
  for (const auto [end, tags] : added_) {
    for (const GridPoint* const last = points.data() + end; first != last;) {
      const GridPoint* const lost = std::find_if(first, last, is_lost);
      placed_.emplace_back(Polyline(first, lost), tags);
      first = std::find_if_not(lost, last, is_lost);
    }
  }
  x_.clear();
  y_.clear();
  added_.clear();
}

void LineBatch::deliver(const Visit& visit) {
  for (auto& [line, tags] : placed_) visit(std::move(line), tags_[tags]);
  placed_.clear();
  tags_.clear();
}

}  // namespace switchback
