#include "gis/vector/vector_file.h"

#include <cpl_quad_tree.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogrsf_frmts.h>

#include <atomic>
#include <deque>
#include <set>
#include <unordered_map>

#include "base/parallel.h"
#include "gis/data_source.h"
#include "gis/datum_shift.h"
#include "gis/vector/lines/line_batch.h"
#include "gis/vector/table_layer.h"
#include "gis/vector/vector_formats.h"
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

std::string field_names(OGRLayer& layer) {
  OGRFeatureDefn& fields = *layer.GetLayerDefn();
  std::vector<std::string> names(fields.GetFieldCount());
  for (int i = 0; i < fields.GetFieldCount(); ++i) names[i] = fields.GetFieldDefn(i)->GetNameRef();
  return fmt::to_string(fmt::join(names, ", "));
}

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

/// Part by part, since mending parts that overlap would open the overlap. Null if one is malformed.
std::unique_ptr<OGRGeometry> clipped(const OGRGeometry& geometry, const Bounds& to) {
  auto parts = std::make_unique<OGRGeometryCollection>();
  bool failed = false;
  for_each_part(geometry, [&](const OGRGeometry& part) {
    const std::unique_ptr<OGRGeometry> valid(part.MakeValid());
    const std::unique_ptr<OGRGeometry> inside(valid ? valid->Intersection(rectangle(to).get())
                                                    : nullptr);
    failed = failed || !inside;
    if (inside)
      for_each_part(*inside, [&](const OGRGeometry& piece) { parts->addGeometry(&piece); });
  });
  return failed ? nullptr : std::move(parts);
}

/// Takes out of its lines the 0,0 that a device writes when it has no fix.
class LostFixes final : public OGRDefaultGeometryVisitor {
 public:
  using OGRDefaultGeometryVisitor::visit;
  void visit(OGRLineString* line) override {
    int kept = 0;
    for (int i = 0; i < line->getNumPoints(); ++i) {
      OGRPoint fix;
      line->getPoint(i, &fix);
      if (fix.getX() != 0 || fix.getY() != 0) line->setPoint(kept++, &fix);
    }
    count += line->getNumPoints() - kept;
    line->setNumPoints(kept);
  }
  void visit(OGRPolygon* /*area*/) override {}

  int count = 0;
};

}  // namespace

struct VectorFile::Entry {
  std::size_t order = 0;
  std::shared_ptr<const Feature> stored;
  /// Made when it is first needed.
  std::shared_ptr<const Feature> as_shape{};
};

/// A file with no spatial index of its own, or a small one, is read once, into a tree.
struct VectorFile::Index {
  Bounds dem_bounds;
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
                       VectorOptions options)
    : path_(path),
      dem_(std::move(dem)),
      options_(std::move(options)),
      index_(std::make_unique<Index>()) {
  const GdalErrors ignored;
  const std::string& attribute = options_.attribute;
  const auto [file, layer_name, where] = DataSource::find(path);
  const std::string table = layer_name.empty() ? file : file + ":" + layer_name;
  dataset_ = is_table(file) ? open_table_layer(table, dem_, options_.table_crs, options_.joins_rows,
                                               !where.empty(), notes_)
                            : open_vectors(file);
  choose_layers(is_table(file)                   ? ""
                : is_osm() && layer_name.empty() ? options_.osm_layer
                                                 : layer_name);
  if (!where.empty()) filter_layers(where);
  for (OGRLayer* layer : layers_) {
    if (attribute.empty() || layer->GetLayerDefn()->GetFieldIndex(attribute.c_str()) >= 0) continue;
    throw InputError(fmt::format("{}: has no attribute {}; it has: {}", path, excerpt(attribute),
                                 field_names(*layer)));
  }
  constexpr GIntBig few_features = 2000;
  OGRLayer& first = *layers_.front();
  OGREnvelope box;
  const bool has_index = layers_.size() == 1 && first.TestCapability(OLCFastSpatialFilter) != 0 &&
                         (feature_count_ = first.GetFeatureCount()) > few_features &&
                         first.GetExtent(&box) == OGRERR_NONE;
  placement_.emplace(dem_, copy_crs(first.GetSpatialRef()),
                     has_index ? Bounds{box.MinX, box.MinY, box.MaxX, box.MaxY} : read_into_index(),
                     path);
  index_->dem_bounds = placement_->bounds_of(dem_->size().window().grown(margin));
  note_datum_shift(placement_->crs(), *dem_, path, notes_);
}

VectorFile::~VectorFile() = default;

std::vector<std::string> VectorFile::notes() const {
  std::vector<std::string> notes = notes_;
  if (const std::vector<int> left_out = shapeless(); !left_out.empty()) {
    notes.push_back(fmt::format(
        "{}: feature {}{} has no geometry, and is left out", path_, left_out.front(),
        left_out.size() > 1 ? fmt::format(" (like {} more)", left_out.size() - 1) : ""));
  }
  return notes;
}

std::vector<int> VectorFile::shapeless() const {
  const std::lock_guard lock(mutex_);
  const GdalErrors ignored;
  if (!shapeless_ && lacks_a_shape(*dataset_, *layers_.front()))
    scan(nullptr, [](OGRFeature& /*feature*/, int /*number*/) {});
  return shapeless_ ? *shapeless_ : shapeless_.emplace();
}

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
  if (layers_.empty() || (layers_.size() > 1 && !layers_are_folders))
    refuse_ambiguous(path_, "layers", names);
  // Otherwise the driver holds the features of its other layers, and gives up at 100,000.
  if (is_osm())
    dataset_->ExecuteSQL(
        fmt::format("SET interest_layers = {}", layers_.front()->GetName()).c_str(), nullptr,
        nullptr);
}

void VectorFile::filter_layers(const std::string& where) {
  const std::string fields = field_names(*layers_.front());
  std::string problem;
  std::erase_if(layers_, [&](OGRLayer* layer) {
    const GdalErrors errors;
    // A database finds fault with it only once it is asked for a feature.
    const bool has_match = layer->SetAttributeFilter(where.c_str()) == OGRERR_NONE &&
                           OGRFeatureUniquePtr(layer->GetNextFeature()) != nullptr;
    if (errors.failed()) problem = errors.detail();
    return !has_match;
  });
  if (!layers_.empty()) return;
  throw InputError(fmt::format(
      "{}: {}{}; its attributes are: {}", path_,
      problem.empty() ? "no feature meets `where`" : "`where` cannot be read", problem, fields));
}

bool VectorFile::is_osm() const { return std::string_view(dataset_->GetDriverName()) == "OSM"; }

Bounds VectorFile::read_into_index() {
  const OGRSpatialReference* crs = layers_.front()->GetSpatialRef();
  const bool may_lose_fixes = dem_->is_earth() && crs != nullptr && crs->IsGeographic() != 0;
  std::optional<bool> origin_is_far;
  LostFixes lost;
  Bounds bounds;
  scan(nullptr, [&](OGRFeature& feature, int number) {
    const std::shared_ptr<Feature> taken = take(feature);
    taken->number = number;
    if (may_lose_fixes && envelope_of(*taken->geometry).overlaps({0, 0, 0, 0})) {
      if (!origin_is_far) origin_is_far = !dem_->size().contains(dem_->to_grid(LonLat{0, 0}));
      if (*origin_is_far) taken->geometry->accept(&lost);
      if (taken->geometry->IsEmpty() != 0) return;
    }
    const Bounds own = envelope_of(*taken->geometry);
    bounds.add(own.min_x, own.min_y);
    bounds.add(own.max_x, own.max_y);
    index_->entries.push_back({index_->entries.size(), taken});
  });
  if (lost.count > 0) notes_.push_back(describe_lost_fixes(path_, lost.count));
  if (index_->entries.empty())
    throw InputError(fmt::format("{}: holds no points, lines or polygons", path_));
  const CPLRectObj whole{bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y};
  index_->tree.reset(CPLQuadTreeCreate(&whole, nullptr));
  CPLQuadTreeSetMaxDepth(index_->tree.get(), 12);
  for (Entry& entry : index_->entries) {
    const Bounds own = envelope_of(*entry.stored->geometry);
    const CPLRectObj box{own.min_x, own.min_y, own.max_x, own.max_y};
    CPLQuadTreeInsertWithBounds(index_->tree.get(), &entry, &box);
  }
  return bounds;
}

/// Reads the features that have a geometry, in order. Threads may take turns with it.
class VectorFile::Cursor {
 public:
  Cursor(const VectorFile& file, const Bounds* within)
      : file_(&file),
        is_whole_(within == nullptr),
        mender_(*file.dataset_, file.options_.keeps_readings) {
    const GdalErrors errors;
    for (OGRLayer* layer : file.layers_) {
      if (is_whole_) {
        layer->SetSpatialFilter(nullptr);
      } else {
        layer->SetSpatialFilterRect(within->min_x, within->min_y, within->max_x, within->max_y);
      }
    }
    errors.check_read(file.path_);
  }

  /// Null after the last. `errors` is the calling thread's.
  OGRFeatureUniquePtr next(const GdalErrors& errors) {
    const FeatureMender::Place place = [&] {
      return fmt::format("{}, feature {}", file_->path_, number_);
    };
    for (; layer_ < file_->layers_.size(); ++layer_, is_begun_ = false) {
      OGRLayer& layer = *file_->layers_[layer_];
      if (!std::exchange(is_begun_, true)) layer.ResetReading();
      while (OGRFeatureUniquePtr feature{layer.GetNextFeature()}) {
        ++number_;
        mender_.mend(*feature, place);
        if (errors.failed()) errors.check_read(place());
        const OGRGeometry* geometry = feature->GetGeometryRef();
        if (geometry == nullptr || geometry->IsEmpty() != 0) {
          shapeless_.push_back(number_);
          continue;
        }
        if (const Bounds own = envelope_of(*geometry);
            !std::isfinite(own.min_x + own.min_y + own.max_x + own.max_y))
          throw InputError(fmt::format("{}: has coordinates that are not numbers", place()));
        return feature;
      }
      errors.check_read(file_->path_);
    }
    if (is_whole_) file_->shapeless_ = shapeless_;
    return nullptr;
  }

  /// Of the last feature, as Feature::number.
  [[nodiscard]] int number() const { return is_whole_ ? number_ : 0; }

 private:
  const VectorFile* file_;
  bool is_whole_;
  FeatureMender mender_;
  std::size_t layer_ = 0;
  bool is_begun_ = false;
  int number_ = 0;
  std::vector<int> shapeless_;
};

void VectorFile::scan(const Bounds* within,
                      const std::function<void(OGRFeature&, int)>& visit) const {
  Cursor cursor(*this, within);
  const GdalErrors errors;
  while (const OGRFeatureUniquePtr feature = cursor.next(errors)) visit(*feature, cursor.number());
}

std::shared_ptr<Feature> VectorFile::take(OGRFeature& feature) const {
  auto taken = std::make_shared<Feature>();
  if (const int name = feature.GetFieldIndex("name"); name >= 0)
    taken->name = feature.GetFieldAsString(name);
  const auto number_in = [&](const char* field) {
    return feature.GetFieldIndex(field) < 0 ? 0 : feature.GetFieldAsInteger(field);
  };
  taken->track = {number_in("track_fid") + number_in("route_fid"), number_in("track_seg_id")};
  if (!options_.attribute.empty())
    taken->attribute = feature.GetFieldAsString(options_.attribute.c_str());
  taken->tags = tags_.read(feature);
  taken->geometry.reset(feature.StealGeometry());
  if (taken->geometry->hasCurveGeometry() != 0)
    taken->geometry.reset(taken->geometry->getLinearGeometry());
  if (const auto type = wkbFlatten(taken->geometry->getGeometryType());
      type == wkbTIN || type == wkbPolyhedralSurface)
    taken->geometry.reset(OGRGeometryFactory::forceToMultiPolygon(taken->geometry.release()));
  taken->geometry->closeRings();
  if (!options_.keeps_readings) taken->geometry->flattenTo2D();
  taken->geometry->assignSpatialReference(nullptr);
  taken->charge.add(bytes_of(*taken));
  return taken;
}

std::shared_ptr<const Feature> VectorFile::placed(const Feature& stored, bool as_shape) const {
  const GdalErrors ignored;
  Feature feature{
      stored.name, stored.attribute, std::unique_ptr<OGRGeometry>(stored.geometry->clone()),
      {},          stored.number,    stored.track,
      stored.tags};
  const Bounds& dem = index_->dem_bounds;
  const Bounds own = envelope_of(*feature.geometry);
  if (as_shape && (own.min_x < dem.min_x || own.max_x > dem.max_x || own.min_y < dem.min_y ||
                   own.max_y > dem.max_y)) {
    feature.geometry = clipped(*feature.geometry, dem);
  }
  ToGrid to_grid(placement_.value());
  if (feature.geometry) {
    constexpr double longest_edge = 16;  // Cells.
    const GridSize size = dem_->size();
    const double cell = std::min(dem.max_x - dem.min_x, dem.max_y - dem.min_y) /
                        (std::max(size.cols, size.rows) + 2 * margin);
    if (as_shape && placement_.value().crs()) feature.geometry->segmentize(longest_edge * cell);
    feature.geometry->accept(&to_grid);
  }
  if (!feature.geometry || to_grid.failed) {
    throw InputError(fmt::format(
        "{}: the feature near {:.8g},{:.8g} is malformed or cannot be placed on the DEM", path_,
        own.min_x, own.min_y));
  }
  feature.charge.add(bytes_of(feature));
  return std::make_shared<const Feature>(std::move(feature));
}

std::size_t VectorFile::most_features() const {
  return index_->tree ? index_->entries.size() : static_cast<std::size_t>(feature_count_);
}

std::size_t VectorFile::size() const {
  return most_features() - (index_->tree ? 0 : shapeless().size());
}

Features VectorFile::read_all() const {
  const std::lock_guard lock(mutex_);
  Features features;
  for (const Entry& entry : index_->entries) features.push_back(placed(*entry.stored, false));
  if (index_->tree) return features;
  scan(nullptr, [&](OGRFeature& feature, int number) {
    const std::shared_ptr<Feature> taken = take(feature);
    taken->number = number;
    features.push_back(placed(*taken, false));
  });
  return features;
}

std::vector<VectorFile::Entry*> VectorFile::entries_in(const Bounds& bounds) const {
  std::vector<Entry*> found;
  if (index_->tree) {
    const CPLRectObj box{bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y};
    int count = 0;
    const std::unique_ptr<void*, void (*)(void*)> hits(
        CPLQuadTreeSearch(index_->tree.get(), &box, &count), VSIFree);
    for (int i = 0; i < count; ++i) found.push_back(static_cast<Entry*>(hits.get()[i]));
  } else {
    scan(&bounds, [&](OGRFeature& feature, int /*number*/) {
      Entry& entry = index_->by_id[feature.GetFID()];
      if (!entry.stored && !entry.as_shape)
        entry = {static_cast<std::size_t>(feature.GetFID()), take(feature)};
      found.push_back(&entry);
    });
  }
  std::ranges::sort(found, {}, &Entry::order);
  return found;
}

std::vector<std::string> VectorFile::text_attributes() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  const OGRFeatureDefn& fields = *layers_.front()->GetLayerDefn();
  for (int i = 0; i < fields.GetFieldCount(); ++i) {
    const OGRFieldDefn& field = *fields.GetFieldDefn(i);
    if (field.GetType() == OFTString) names.emplace_back(field.GetNameRef());
  }
  return names;
}

Features VectorFile::near(Window window) const {
  const std::lock_guard lock(mutex_);
  Features features;
  for (Entry* entry : entries_in(placement_.value().bounds_of(window.grown(1)))) {
    if (!entry->as_shape) entry->as_shape = placed(*entry->stored, true);
    if (!index_->tree) entry->stored.reset();
    if (entry->as_shape->geometry->IsEmpty() == 0) features.push_back(entry->as_shape);
  }
  return features;
}

bool VectorFile::meets(Window window, std::optional<int> dimension) const {
  const std::lock_guard lock(mutex_);
  const GdalErrors ignored;
  const Bounds within = placement_.value().bounds_of(window);
  const auto counts = [&](const OGRGeometry* geometry) {
    bool found = false;
    if (geometry == nullptr) return found;
    for_each_part(*geometry, [&](const OGRGeometry& part) {
      found |= part.getDimension() == dimension.value_or(part.getDimension()) &&
               envelope_of(part).overlaps(within);
    });
    return found;
  };
  if (index_->tree) {
    return std::ranges::any_of(entries_in(within), [&](const Entry* entry) {
      return counts(entry->stored->geometry.get());
    });
  }
  OGRLayer& layer = *layers_.front();
  const OGRwkbGeometryType declared = OGR_GT_GetCollection(wkbFlatten(layer.GetGeomType()));
  const std::array collections{wkbMultiPoint, wkbMultiLineString, wkbMultiPolygon};
  for (int other = 0; dimension && other < std::ssize(collections); ++other) {
    const OGRwkbGeometryType type = collections.at(other);
    if (other != *dimension && (declared == type || wkbFlatten(layer.GetGeomType()) == type))
      return false;
  }
  layer.SetSpatialFilterRect(within.min_x, within.min_y, within.max_x, within.max_y);
  for (const auto& feature : layer) {
    if (counts(feature->GetGeometryRef())) return true;
  }
  return false;
}

std::size_t VectorFile::for_each_line(const VisitLine& visit) const {
  constexpr std::size_t batch_size = 256;
  const std::lock_guard lock(mutex_);
  const Bounds dem = placement_.value().bounds_of(dem_->size().window());
  std::vector<Entry*> entries;
  std::optional<Cursor> cursor;
  if (index_->tree) {
    entries = entries_in(dem);
  } else {
    // Reading in order is faster than by the index, unless that leaves much out.
    OGREnvelope all;
    const bool is_mostly_here = layers_.front()->GetExtent(&all) == OGRERR_NONE &&
                                (all.MaxX - all.MinX) * (all.MaxY - all.MinY) <
                                    2 * (dem.max_x - dem.min_x) * (dem.max_y - dem.min_y);
    cursor.emplace(*this, is_mostly_here ? nullptr : &dem);
  }

  struct Worker {
    LineBatch batch;
    TagReader tags;
    std::span<Entry* const> entries{};
    std::vector<OGRFeatureUniquePtr> features{};
  };
  std::deque<Worker> workers;
  while (workers.size() < std::min(thread_count(), most_features() / batch_size + 1))
    workers.emplace_back(LineBatch(placement_.value()), tags_);
  std::span<Entry* const> left = entries;
  const auto take_some = [&](std::size_t i) {
    Worker& own = workers[i];
    own.entries = left.first(std::min(batch_size, left.size()));
    left = left.subspan(own.entries.size());
    const GdalErrors errors;
    for (OGRFeatureUniquePtr feature;
         cursor && own.features.size() < batch_size && (feature = cursor->next(errors));)
      own.features.push_back(std::move(feature));
    return !own.entries.empty() || !own.features.empty();
  };
  std::atomic<std::size_t> others = 0;
  const auto place = [&](std::size_t i) {
    Worker& own = workers[i];
    const GdalErrors ignored;
    for (const Entry* entry : own.entries)
      others += own.batch.add(*entry->stored->geometry, entry->stored->tags);
    for (const auto& feature : own.features)
      others += own.batch.add(*feature->GetGeometryRef(), own.tags.read(*feature));
    own.features.clear();
    own.batch.place();
  };
  share_stream(workers.size(),
               {take_some, place, [&](std::size_t i) { workers[i].batch.deliver(visit); }});
  return others;
}

std::vector<std::string> VectorFile::attribute_values() const {
  const std::lock_guard lock(mutex_);
  std::set<std::string> values;
  if (index_->tree) {
    for (const Entry* entry : entries_in(index_->dem_bounds))
      values.insert(entry->stored->attribute);
  } else {
    scan(&index_->dem_bounds, [&](OGRFeature& feature, int /*number*/) {
      values.insert(feature.GetFieldAsString(options_.attribute.c_str()));
    });
  }
  return {values.begin(), values.end()};
}

std::string describe_lost_fixes(const std::string& path, int count) {
  return fmt::format("{}: {} point{} with no position (a lost fix) {} left out", path, count,
                     count == 1 ? "" : "s", count == 1 ? "is" : "are");
}

}  // namespace switchback
