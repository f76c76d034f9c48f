#include "gis/vector/rasterize.h"

#include <gdal_alg.h>
#include <gdal_priv.h>
#include <ogr_geometry.h>

#include <deque>
#include <utility>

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

bool comes_near(const Polyline& line, Window cells) {
  const Box box{{cells.col - 1.0, cells.row - 1.0}, centre_of({cells.end_col(), cells.end_row()})};
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (clipped({line[i - 1], line[i]}, box)) return true;
  }
  return false;
}

/// The cells within a distance of some segments. That ground is convex for each, so one span a row.
class Clearing {
 public:
  Clearing(Window window, const Metric& metric, double metres)
      : window_(window),
        metric_(metric),
        inverse_(metric.inverse()),
        metres_(metres),
        reach_{metres * std::sqrt(inverse_.col_col), metres * std::sqrt(inverse_.row_row)},
        changes_(window.cells() + 1) {}

  void add(const Segment& segment) {
    const Box box = Box::around(segment);
    if (box.high.col + reach_.col < window_.col - 1 || box.low.col - reach_.col > window_.end_col())
      return;
    const GridPoint normal{segment.from.row - segment.to.row, segment.to.col - segment.from.col};
    const GridPoint aside = GridPoint{inverse_.dot({1, 0}, normal), inverse_.dot({0, 1}, normal)} *
                            (metres_ / std::max(inverse_.length(normal), 1e-30));
    const int last = within(box.high.row + reach_.row, window_.row - 1, window_.end_row() - 1);
    for (int row = within(box.low.row - reach_.row, window_.row, window_.end_row()); row <= last;
         ++row) {
      Box span;
      for (const GridPoint end : {segment.from, segment.to}) add_disc(end, row, span);
      for (const GridPoint shift : {aside, aside * -1}) {
        if (const auto side = clipped({segment.from + shift, segment.to + shift},
                                      {{-1e18, row - 0.5}, {1e18, row + 0.5}})) {
          span.add(side->from);
          span.add(side->to);
        }
      }
      const int left = within(span.low.col, window_.col, window_.end_col());
      const int right = within(span.high.col, window_.col - 1, window_.end_col() - 1);
      if (left > right) continue;
      ++changes_[window_.index_of({left, row})];
      --changes_[window_.index_of({right, row}) + 1];
    }
  }

  void mark(Mask& mask) const {
    int depth = 0;
    for (std::size_t i = 0; i < mask.size(); ++i)
      mask[i] |= static_cast<std::uint8_t>((depth += changes_[i]) > 0);
  }

 private:
  static int within(double position, int least, int most) {
    return floor_to_int(std::clamp<double>(position, least, most) + 0.5);
  }

  /// On the grid it is an ellipse, and may lean.
  void add_disc(GridPoint centre, int row, Box& span) const {
    const double top = row - 0.5 - centre.row;
    if (top > reach_.row || top + 1 < -reach_.row) return;
    for (const double side : {-1, 1}) {
      const double down =
          std::clamp(side * metres_ * metres_ * inverse_.col_row / reach_.col, top, top + 1);
      const double half = std::sqrt(
          std::max(0.0, metric_.col_col * metres_ * metres_ - metric_.determinant() * down * down));
      span.add(centre + GridPoint{(side * half - metric_.col_row * down) / metric_.col_col, down});
    }
  }

  Window window_;
  Metric metric_, inverse_;
  double metres_;
  GridPoint reach_;
  /// How many more spans cover each cell than the one before.
  std::vector<int> changes_;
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
  OGRMultiPolygon all;
  for (const OGRGeometry* polygon : polygons) {
    const GdalErrors invalid;
    const std::unique_ptr<OGRGeometry> valid(polygon->MakeValid());
    if (!valid) continue;
    for_each_part(*valid, [&](const OGRGeometry& part) {
      if (part.getDimension() == 2) all.addGeometry(&part);
    });
  }
  if (all.IsEmpty() == 0) {
    const std::unique_ptr<OGRGeometry> inside(all.UnionCascaded());
    outside.reset(inside ? outside->Difference(inside.get()) : nullptr);
  }
  if (outside) outside.reset(outside->Buffer(-1e-4, 1));
  errors.check_read("`within`", outside ? CE_None : CE_Failure);
  return outside->IsEmpty() != 0 ? Mask(window.cells()) : rasterize({outside.get()}, window);
}

int cells_spanned(const Metric& metric, double metres) {
  return static_cast<int>(std::min(std::ceil(span_in_cells(metric, metres)), 1e9));
}

Mask rasterize_around(const Shapes& shapes, Window window, const Metric& metric, double metres) {
  Mask mask = rasterize(shapes, window);
  if (metres == 0) return mask;
  // Vertices this close to the last are passed over, and the distance grows to make up for it.
  const double slack = 0.008 * metres;
  Clearing near(window, metric, metres + slack);
  for (const OGRGeometry* shape : shapes) {
    for (const Outline& outline : lines_of(*shape)) {
      for (const Polyline& line : outline.lines) {
        for (std::size_t i = 0, last = 0; i < line.size(); ++i) {
          if (i + 1 == line.size() || metric.length(line[i + 1] - line[last]) > slack)
            near.add({line[std::exchange(last, i)], line[i]});
        }
      }
    }
  }
  near.mark(mask);
  return mask;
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
    const Polyline line = part.getDimension() == 1 ? lines_of(part).at(0).lines.at(0) : Polyline{};
    for_each_block(around, {512, 512}, [&](Window block) {
      block = block.clipped_to(around);
      if (line.size() > 1 && !comes_near(line, block)) return;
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
