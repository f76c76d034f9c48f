#include "gis/vector/vector_file.h"

#include <cpl_quad_tree.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogrsf_frmts.h>

#include <deque>
#include <set>
#include <unordered_map>

#include "gis/vector/table_layer.h"
#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// Clearance may reach this far beyond the DEM, in cells.
constexpr int margin = 600;

Bounds envelope_of(const OGRGeometry& geometry) {
  OGREnvelope envelope;
  geometry.getEnvelope(&envelope);
  return {envelope.MinX, envelope.MinY, envelope.MaxX, envelope.MaxY};
}

/// With the allocations around its coordinates, and its place in the index.
std::size_t bytes_of(const Feature& feature) { return feature.geometry->WkbSize() + 600; }

class ToGrid final : public OGRDefaultGeometryVisitor {
 public:
  explicit ToGrid(const Placement& placement) : placement_(&placement) {}

  using OGRDefaultGeometryVisitor::visit;
  void visit(OGRPoint* point) override {
    const GridPoint placed = checked(placement_->to_grid({point->getX()}, {point->getY()}).front());
    point->setX(placed.col);
    point->setY(placed.row);
  }
  void visit(OGRLineString* line) override {
    std::vector<double> x(line->getNumPoints());
    std::vector<double> y(x.size());
    line->getPoints(x.data(), sizeof(double), y.data(), sizeof(double));
    int i = 0;
    for (const GridPoint point : placement_->to_grid(std::move(x), std::move(y))) {
      line->setPoint(i++, checked(point).col, point.row);
    }
  }
  void visit(OGRLinearRing* ring) override { visit(static_cast<OGRLineString*>(ring)); }

  bool failed = false;

 private:
  GridPoint checked(GridPoint point) {
    failed = failed || !(std::abs(point.col) + std::abs(point.row) < 1e12);
    return point;
  }
  const Placement* placement_;
};

std::unique_ptr<OGRGeometry> clipped(const OGRGeometry& geometry, const Bounds& to) {
  const std::unique_ptr<OGRGeometry> valid(geometry.MakeValid());
  return std::unique_ptr<OGRGeometry>(valid ? valid->Intersection(rectangle(to).get()) : nullptr);
}

}  // namespace

/// Features that were placed already. A file with no spatial index of its own is read once, into a
/// tree.
struct VectorFile::Index {
  struct Entry {
    std::size_t order = 0;
    std::shared_ptr<Feature> feature;
    bool placed = false;
  };
  Bounds dem_bounds;
  bool file_has_index = false;
  std::unordered_map<GIntBig, Entry> by_id;
  std::deque<Entry> entries;
  std::unique_ptr<CPLQuadTree, void (*)(CPLQuadTree*)> tree{nullptr, CPLQuadTreeDestroy};
};

std::unique_ptr<OGRPolygon> rectangle(const Bounds& b) {
  OGRLinearRing ring;
  for (const MapPoint corner : {MapPoint{b.min_x, b.min_y}, MapPoint{b.max_x, b.min_y},
                                MapPoint{b.max_x, b.max_y}, MapPoint{b.min_x, b.max_y}}) {
    ring.addPoint(corner.x, corner.y);
  }
  ring.closeRings();
  auto polygon = std::make_unique<OGRPolygon>();
  polygon->addRing(&ring);
  return polygon;
}

void for_each_part(const OGRGeometry& geometry,
                   const std::function<void(const OGRGeometry&)>& visit) {
  if (OGR_GT_IsSubClassOf(wkbFlatten(geometry.getGeometryType()), wkbGeometryCollection) == 0) {
    if (geometry.IsEmpty() == 0) visit(geometry);
    return;
  }
  for (const OGRGeometry* part : *geometry.toGeometryCollection()) for_each_part(*part, visit);
}

VectorFile::VectorFile(const std::string& path, std::shared_ptr<const Georeference> dem,
                       const std::string& attribute, const std::string& table_crs)
    : path_(path), dem_(std::move(dem)), attribute_(attribute), index_(std::make_unique<Index>()) {
  const GdalErrors ignored;
  const auto [file, layer_name] = split_layer_name(path);
  dataset_ = is_table(path)
                 ? open_table_layer(path, dem_, table_crs)
                 : open_dataset(file, GDAL_OF_VECTOR, "a file of points, lines or polygons");
  choose_layers(is_table(path) ? "" : layer_name);
  for (OGRLayer* layer : layers_) {
    OGRFeatureDefn& fields = *layer->GetLayerDefn();
    if (attribute.empty() || fields.GetFieldIndex(attribute.c_str()) >= 0) continue;
    std::vector<std::string> names(fields.GetFieldCount());
    for (int i = 0; i < fields.GetFieldCount(); ++i)
      names[i] = fields.GetFieldDefn(i)->GetNameRef();
    throw InputError(fmt::format("{}: has no attribute {}; it has: {}", path, excerpt(attribute),
                                 fmt::join(names, ", ")));
  }
  index_->file_has_index =
      layers_.size() == 1 && layers_[0]->TestCapability(OLCFastSpatialFilter) != 0;
  placement_.emplace(dem_, copy_crs(layers_.front()->GetSpatialRef()), extent(), path);
  index_->dem_bounds = placement_->bounds_of(dem_->size().window().grown(margin));
}

VectorFile::~VectorFile() = default;

void VectorFile::choose_layers(const std::string& name) {
  const std::string driver = dataset_->GetDriverName();
  std::vector<std::string> names;
  for (OGRLayer* layer : dataset_->GetLayers()) {
    // GPX repeats the vertices of its routes and tracks as layers of points.
    const bool is_repeat =
        name.empty() && driver == "GPX" && std::string_view(layer->GetName()).ends_with("_points");
    if (layer->GetGeomType() == wkbNone || is_repeat) continue;
    names.emplace_back(layer->GetName());
    if (name.empty() || lower_case(name) == lower_case(names.back())) layers_.push_back(layer);
  }
  if (names.empty()) throw InputError(fmt::format("{}: holds no points, lines or polygons", path_));
  const bool layers_are_folders = driver == "GPX" || driver == "KML" || driver == "LIBKML";
  if (layers_.empty() || (layers_.size() > 1 && !layers_are_folders)) {
    throw InputError(fmt::format("{}: has the layers {}; name one, as in {}:{}", path_,
                                 fmt::join(names, ", "), split_layer_name(path_).first,
                                 names.front()));
  }
}

Bounds VectorFile::extent() const {
  Bounds bounds;
  OGREnvelope envelope;
  if (index_->file_has_index && layers_[0]->GetExtent(&envelope) == OGRERR_NONE) {
    return {envelope.MinX, envelope.MinY, envelope.MaxX, envelope.MaxY};
  }
  scan(nullptr, [&](OGRFeature& feature) {
    const Bounds own = envelope_of(*feature.GetGeometryRef());
    bounds.add(own.min_x, own.min_y);
    bounds.add(own.max_x, own.max_y);
    index_->entries.push_back({index_->entries.size(), take(feature)});
  });
  if (index_->entries.empty())
    throw InputError(fmt::format("{}: holds no points, lines or polygons", path_));
  const CPLRectObj whole{bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y};
  index_->tree.reset(CPLQuadTreeCreate(&whole, nullptr));
  CPLQuadTreeSetMaxDepth(index_->tree.get(), 12);
  for (Index::Entry& entry : index_->entries) {
    const Bounds own = envelope_of(*entry.feature->geometry);
    const CPLRectObj box{own.min_x, own.min_y, own.max_x, own.max_y};
    CPLQuadTreeInsertWithBounds(index_->tree.get(), &entry, &box);
  }
  return bounds;
}

void VectorFile::scan(const Bounds* within, const std::function<void(OGRFeature&)>& visit) const {
  for (OGRLayer* layer : layers_) {
    const GdalErrors errors;
    if (within == nullptr) {
      layer->SetSpatialFilter(nullptr);
    } else {
      layer->SetSpatialFilterRect(within->min_x, within->min_y, within->max_x, within->max_y);
    }
    for (const auto& feature : *layer) {
      if (feature->GetGeometryRef() != nullptr && feature->GetGeometryRef()->IsEmpty() == 0) {
        visit(*feature);
      }
    }
    errors.check_read(path_);
  }
}

std::shared_ptr<Feature> VectorFile::take(OGRFeature& feature) const {
  auto taken = std::make_shared<Feature>();
  if (const int name = feature.GetFieldIndex("name"); name >= 0)
    taken->name = feature.GetFieldAsString(name);
  if (!attribute_.empty()) taken->attribute = feature.GetFieldAsString(attribute_.c_str());
  taken->geometry.reset(feature.StealGeometry());
  if (taken->geometry->hasCurveGeometry() != 0)
    taken->geometry.reset(taken->geometry->getLinearGeometry());
  taken->geometry->flattenTo2D();
  taken->geometry->assignSpatialReference(nullptr);
  taken->charge.add(bytes_of(*taken));
  return taken;
}

void VectorFile::place(Feature& feature, bool as_shape) const {
  const GdalErrors ignored;
  const Bounds& dem = index_->dem_bounds;
  const Bounds own = envelope_of(*feature.geometry);
  if (as_shape && (own.min_x < dem.min_x || own.max_x > dem.max_x || own.min_y < dem.min_y ||
                   own.max_y > dem.max_y)) {
    feature.geometry = clipped(*feature.geometry, dem);
  }
  ToGrid to_grid(*placement_);
  if (feature.geometry) {
    constexpr double longest_edge = 16;  // Cells.
    const GridSize size = dem_->size();
    const double cell = std::min(dem.max_x - dem.min_x, dem.max_y - dem.min_y) /
                        (std::max(size.cols, size.rows) + 2 * margin);
    if (as_shape && placement_->crs()) feature.geometry->segmentize(longest_edge * cell);
    feature.geometry->accept(&to_grid);
  }
  if (!feature.geometry || to_grid.failed) {
    throw InputError(fmt::format(
        "{}: the feature near {:.8g},{:.8g} is malformed or cannot be placed on the DEM", path_,
        own.min_x, own.min_y));
  }
}

Features VectorFile::read_all() const {
  const std::lock_guard lock(mutex_);
  Features features;
  scan(nullptr, [&](OGRFeature& feature) {
    const std::shared_ptr<Feature> taken = take(feature);
    place(*taken, false);
    features.push_back(taken);
  });
  return features;
}

Features VectorFile::near(Window window) const {
  const std::lock_guard lock(mutex_);
  const Bounds within = placement_->bounds_of(window.grown(1));
  std::vector<Index::Entry*> found;
  if (index_->tree) {
    const CPLRectObj box{within.min_x, within.min_y, within.max_x, within.max_y};
    int count = 0;
    const std::unique_ptr<void*, void (*)(void*)> hits(
        CPLQuadTreeSearch(index_->tree.get(), &box, &count), VSIFree);
    for (int i = 0; i < count; ++i) found.push_back(static_cast<Index::Entry*>(hits.get()[i]));
  } else {
    scan(&within, [&](OGRFeature& feature) {
      Index::Entry& entry = index_->by_id[feature.GetFID()];
      if (!entry.feature) entry = {static_cast<std::size_t>(feature.GetFID()), take(feature)};
      found.push_back(&entry);
    });
  }
  std::ranges::sort(found, {}, &Index::Entry::order);
  Features features;
  for (Index::Entry* entry : found) {
    if (!entry->placed) {
      // A copy, so that a failure leaves the entry as it was.
      Feature placed{entry->feature->name, entry->feature->attribute,
                     std::unique_ptr<OGRGeometry>(entry->feature->geometry->clone())};
      place(placed, true);
      placed.charge.add(bytes_of(placed));
      *entry->feature = std::move(placed);
      entry->placed = true;
    }
    if (entry->feature->geometry->IsEmpty() == 0) features.push_back(entry->feature);
  }
  return features;
}

bool VectorFile::meets(Window window, std::optional<int> dimension) const {
  const std::lock_guard lock(mutex_);
  const GdalErrors ignored;
  const Bounds within = placement_->bounds_of(window);
  return std::ranges::any_of(layers_, [&](OGRLayer* layer) {
    layer->SetSpatialFilterRect(within.min_x, within.min_y, within.max_x, within.max_y);
    for (const auto& feature : *layer) {
      if (feature->GetGeometryRef() == nullptr) continue;
      bool found = false;
      for_each_part(*feature->GetGeometryRef(), [&](const OGRGeometry& part) {
        found |= part.getDimension() == dimension.value_or(part.getDimension());
      });
      if (found) return true;
    }
    return false;
  });
}

std::vector<std::string> VectorFile::attribute_values() const {
  const std::lock_guard lock(mutex_);
  std::set<std::string> values;
  scan(&index_->dem_bounds,
       [&](OGRFeature& feature) { values.insert(feature.GetFieldAsString(attribute_.c_str())); });
  return {values.begin(), values.end()};
}

}  // namespace switchback
