#include "gis/vector/rasterize.h"

#include <gdal_alg.h>
#include <gdal_priv.h>
#include <ogr_geometry.h>

#include <deque>
#include <numbers>

#include "gis/gdal_support.h"
#include "gis/vector/vector_file.h"
#include "switchback/base/memory.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

bool is_sliver(const OGRGeometry& shape) {
  if (wkbFlatten(shape.getGeometryType()) != wkbPolygon || shape.IsEmpty() != 0) return false;
  return shape.toPolygon()->get_Area() < 0.03 * shape.toPolygon()->getExteriorRing()->get_Length();
}

template <class Value>
void burn_into(std::vector<Value>& cells, GDALDataType type, const Shapes& shapes,
               const std::vector<double>& values, Window window, bool all_touched = true) {
  if (shapes.empty()) return;
  register_gdal_drivers();
  const GdalErrors errors;
  const Dataset canvas(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
      "", window.cols, window.rows, 1, type, nullptr));
  errors.check_read("a layer", canvas ? CE_None : CE_Failure);
  // Off the exact cell borders, where GDAL would burn neither side of a line that runs along one.
  constexpr double nudge = 1e-6;
  GeoTransform transform{window.col - 0.5 - nudge, 1, 0, window.row - 0.5 - nudge, 0, 1};
  canvas->SetGeoTransform(transform.data());
  const auto transfer = [&](GDALRWFlag way) {
    errors.check_read("a layer", canvas->GetRasterBand(1)->RasterIO(
                                     way, 0, 0, window.cols, window.rows, cells.data(), window.cols,
                                     window.rows, type, 0, 0, nullptr));
  };
  std::vector<OGRGeometryH> handles;
  std::vector<double> burned;
  std::deque<OGRLineString> outlines;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    handles.push_back(OGRGeometry::ToHandle(const_cast<OGRGeometry*>(shapes[i])));
    // GDAL passes over a polygon's edges that lie along a cell border, and a sliver has no others.
    if (all_touched && is_sliver(*shapes[i])) {
      handles.push_back(OGRGeometry::ToHandle(
          &outlines.emplace_back(*shapes[i]->toPolygon()->getExteriorRing())));
    }
    burned.resize(handles.size(), values[i]);
  }
  const int band = 1;
  const std::array<const char*, 2> options{all_touched ? "ALL_TOUCHED=TRUE" : nullptr, nullptr};
  transfer(GF_Write);
  errors.check_read(
      "a layer", GDALRasterizeGeometries(canvas.get(), 1, &band, static_cast<int>(handles.size()),
                                         handles.data(), nullptr, nullptr, burned.data(),
                                         options.data(), nullptr, nullptr));
  transfer(GF_Read);
}

/// Maps x and y by an upper triangular matrix.
class Shear final : public OGRDefaultGeometryVisitor {
 public:
  Shear(double xx, double xy, double yy) : xx_(xx), xy_(xy), yy_(yy) {}

  /// From cells to metres.
  explicit Shear(const Metric& metric)
      : Shear(std::sqrt(metric.col_col), metric.col_row / std::sqrt(metric.col_col),
              std::sqrt(metric.determinant() / metric.col_col)) {}
  [[nodiscard]] Shear inverse() const { return {1 / xx_, -xy_ / (xx_ * yy_), 1 / yy_}; }

  using OGRDefaultGeometryVisitor::visit;
  void visit(OGRPoint* point) override {
    point->setX(xx_ * point->getX() + xy_ * point->getY());
    point->setY(yy_ * point->getY());
  }

 private:
  double xx_, xy_, yy_;
};

}  // namespace

Mask rasterize(const Shapes& shapes, Window window) {
  Mask mask(window.cells());
  burn_into(mask, GDT_Byte, shapes, std::vector<double>(shapes.size(), 1), window);
  return mask;
}

std::vector<float> rasterize(const Shapes& shapes, const std::vector<double>& values,
                             Window window) {
  std::vector<float> cells(window.cells());
  burn_into(cells, GDT_Float32, shapes, values, window);
  return cells;
}

std::vector<float> rasterize_centres(const Shapes& polygons, const std::vector<double>& values,
                                     Window window) {
  std::vector<float> cells(window.cells());
  burn_into(cells, GDT_Float32, polygons, values, window, false);
  return cells;
}

Mask cells_partly_outside(const Shapes& polygons, Window window) {
  const GdalErrors errors;
  // What the polygons leave of the window, shrunk a little so that a shared border touches nothing.
  std::unique_ptr<OGRGeometry> outside = rectangle(
      {window.col - 1.5, window.row - 1.5, window.end_col() + 0.5, window.end_row() + 0.5});
  for (const OGRGeometry* polygon : polygons) {
    const GdalErrors invalid;
    const std::unique_ptr<OGRGeometry> valid(polygon->MakeValid());
    if (outside && valid) outside.reset(outside->Difference(valid.get()));
  }
  if (outside) outside.reset(outside->Buffer(-1e-4, 1));
  errors.check_read("`within`", outside ? CE_None : CE_Failure);
  return outside->IsEmpty() != 0 ? Mask(window.cells()) : rasterize({outside.get()}, window);
}

int cells_spanned(const Metric& metric, double metres) {
  return static_cast<int>(std::min(std::ceil(span_in_cells(metric, metres)), 1e9));
}

Mask rasterize_around(const Shapes& shapes, Window window, const Metric& metric, double metres) {
  if (metres == 0) return rasterize(shapes, window);
  constexpr int segments = 6;  // To a quarter circle. Their chords must not cut inside it.
  const double radius = metres / std::cos(std::numbers::pi / 4 / segments);
  const GdalErrors errors;
  Shear to_metres(metric);
  Shear to_cells = to_metres.inverse();
  std::vector<std::unique_ptr<OGRGeometry>> buffers;
  Shapes all = shapes;  // Buffering can drop a part of a polygon that crosses itself.
  for (const OGRGeometry* shape : shapes) {
    const std::unique_ptr<OGRGeometry> in_metres(shape->clone());
    in_metres->accept(&to_metres);
    buffers.emplace_back(in_metres->Buffer(radius, segments));
    errors.check_read("a layer", buffers.back() ? CE_None : CE_Failure);
    buffers.back()->accept(&to_cells);
    all.push_back(buffers.back().get());
  }
  return rasterize(all, window);
}

Mask widen(const Mask& mask, Window wider, Window window, const Metric& metric, double metres) {
  const int reach = window.col - wider.col;
  const auto gap = [](int cells) { return static_cast<double>(cells - std::clamp(cells, -1, 1)); };
  std::vector<int> before(mask.size() + 1);  // How many cells are set before each.
  for (std::size_t i = 0; i < mask.size(); ++i)
    before[i + 1] = before[i] + static_cast<int>(mask[i] != 0);
  Mask widened(window.cells());
  for (int row = -reach; row <= reach && before.back() > 0; ++row) {
    int left = reach + 1;
    int right = -reach - 1;
    for (int col = -reach; col <= reach; ++col) {
      if (metric.length({gap(col), gap(row)}) >= metres) continue;
      left = std::min(left, col);
      right = col;
    }
    if (left > right) continue;
    for_each_cell(window, [&](Cell cell) {
      const bool any = before[wider.index_of(cell + Cell{right, row}) + 1] >
                       before[wider.index_of(cell + Cell{left, row})];
      widened[window.index_of(cell)] |= static_cast<std::uint8_t>(any);
    });
  }
  return widened;
}

std::vector<Outline> lines_of(const OGRGeometry& shape) {
  std::vector<Outline> outlines;
  for_each_part(shape, [&](const OGRGeometry& part) {
    Outline& outline = outlines.emplace_back(Outline{{}, part.getDimension() == 2});
    const auto add = [&](const OGRSimpleCurve& curve) {
      Polyline& line = outline.lines.emplace_back(curve.getNumPoints());
      for (int i = 0; i < curve.getNumPoints(); ++i) line[i] = {curve.getX(i), curve.getY(i)};
    };
    if (part.getDimension() == 0)
      outline.lines = {{{part.toPoint()->getX(), part.toPoint()->getY()}}};
    if (part.getDimension() == 1) add(*part.toLineString());
    if (!outline.is_area) return;
    for (const OGRLinearRing* ring : *part.toPolygon()) add(*ring);
  });
  return outlines;
}

std::vector<Cell> cells_under(const OGRGeometry& shape, Window window) {
  std::vector<Cell> cells;
  MemoryCharge charge;
  for_each_part(shape, [&](const OGRGeometry& part) {
    OGREnvelope box;
    part.getEnvelope(&box);
    const Window around = window_of(cell_at({box.MinX, box.MinY}))
                              .joined_with(window_of(cell_at({box.MaxX, box.MaxY})))
                              .clipped_to(window);
    for_each_block(around, {512, 512}, [&](Window block) {
      block = block.clipped_to(around);
      const Mask mask =
          around.cells() == 1 && part.getDimension() == 0 ? Mask{1} : rasterize({&part}, block);
      const std::size_t known = cells.size();
      for_each_cell(block, [&](Cell cell) {
        if (mask[block.index_of(cell)] != 0) cells.push_back(cell);
      });
      charge.add((cells.size() - known) * 8 * sizeof(Cell));  // With the seeds made from them.
    });
  });
  return cells;
}

}  // namespace switchback
