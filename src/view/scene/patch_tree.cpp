#include "view/scene/patch_tree.h"

#include <bit>

#include "base/parallel.h"

namespace switchback::view {

PatchTree::PatchTree(const Overview& overview, GroundLook look)
    : overview_(&overview), look_(std::make_shared<const GroundLook>(std::move(look))) {
  // One cell beyond the raster, since the ground reaches half a cell past the outer centres.
  const GridSize size = look_->terrain.size();
  const auto side =
      static_cast<unsigned>(std::max({size.cols + 1, size.rows + 1, PatchKey::least_span}));
  root_.key = {{-1, -1}, static_cast<int>(std::bit_ceil(side))};
}

void PatchTree::set_look(GroundLook look, std::optional<Window> changed) {
  look_ = std::make_shared<const GroundLook>(std::move(look));
  // While walls are being painted, work in hand may finish, or nothing would ever show.
  if (!changed) {
    job_.request({});
    building_.clear();
  }
  mark_stale(root_, changed.value_or(root_.key.cells()));
}

void PatchTree::mark_stale(Node& node, Window changed) {
  if (node.key.cells().grown(node.key.step()).clipped_to(changed).empty()) return;
  node.stale = true;
  for (std::size_t i = 0; node.children && i < 4; ++i) mark_stale((*node.children)[i], changed);
}

bool PatchTree::update(const MapCamera& camera, const SceneFrame& frame) {
  constexpr std::size_t most_patches = 700;
  std::string error;
  const bool arrived = accept_built(error);
  if (const auto outcome = reading_.take()) {
    can_read_ = outcome->result.has_value();
    if (outcome->result) mark_stale(root_, *outcome->result);
    if (error.empty()) error = outcome->error;
  }
  ++frame_;
  chosen_.clear();
  missing_.clear();
  Sight sight{camera, frame, {}};
  sight.frustum.setToUnitFrustum(false, false);
  sight.frustum.transformProvidingInverse(camera.view() * camera.projection());
  choose(root_, sight);
  std::ranges::sort(chosen_);
  visible_.clear();
  for (const auto& [distance, patch] : chosen_) {
    if (patch->node) visible_.push_back(patch);
  }
  if (!job_.busy()) {
    if (patch_count_ > most_patches) forget_unwanted(root_);
    request_missing();
  }
  if (!job_.busy() && !reading_.busy() && can_read_) refine();
  if (!error.empty()) throw InputError(error);
  return arrived;
}

void PatchTree::choose(Node& node, Sight& sight) {
  constexpr double most_pixels = 1.25 * PatchKey::texels;
  node.last_wanted = frame_;
  node.is_split = false;
  if (!node.patch || (!node.patch->node && node.stale)) missing_.emplace_back(infinity, &node);
  if (!node.patch || (!node.patch->node && node.patch->unread.empty())) return;

  osg::BoundingBoxd box;
  const HeightRange range =
      node.patch->unread.empty() ? node.patch->range : overview_->style().range;
  const double slack = 0.1 * (range.highest - range.lowest) + sight.frame.cell_metres();
  for (const GridPoint corner : outline_of(node.key.cells(), 1)) {
    for (const double height : {range.lowest - slack, range.highest + slack})
      box.expandBy(sight.frame.to_scene(corner, height));
  }
  const auto is_outside = [&box](const osg::Plane& plane) {
    const osg::Vec3d normal(plane[0], plane[1], plane[2]);
    return normal * box.corner((normal.x() >= 0 ? 1 : 0) | (normal.y() >= 0 ? 2 : 0) |
                               (normal.z() >= 0 ? 4 : 0)) +
               plane[3] <
           0;
  };
  if (std::ranges::any_of(sight.frustum.getPlaneList(), is_outside)) return;

  osg::Vec3d away = sight.camera.eye();
  for (int axis = 0; axis < 3; ++axis)
    away[axis] -= std::clamp(away[axis], box._min[axis], box._max[axis]);
  const double pixels = node.key.span * sight.frame.cell_metres() * sight.camera.focal_pixels() /
                        std::max(away.length(), 1e-9);
  if (pixels > most_pixels && node.key.span > PatchKey::least_span) {
    if (!node.children) node.children = std::make_unique<std::array<Node, 4>>();
    node.is_split = true;
    for (int i = 0; i < 4; ++i) {
      Node& child = (*node.children)[i];
      child.key = node.key.child(i);
      child.last_wanted = frame_;
      if (child.patch || child.key.cells().clipped_to(look_->terrain.size().window()).empty())
        continue;
      node.is_split = false;
      missing_.emplace_back(pixels, &child);
    }
  }
  if (node.is_split) {
    for (Node& child : *node.children) {
      if (child.patch) choose(child, sight);
    }
    return;
  }
  chosen_.emplace_back(away.length(), &*node.patch);
  if (node.stale && node.patch->node) missing_.emplace_back(4 * pixels, &node);
}

void PatchTree::forget_unwanted(Node& node) {
  if (!node.children) return;
  for (Node& child : *node.children) forget_unwanted(child);
  if (node.children->front().last_wanted == frame_) return;
  patch_count_ -= std::ranges::count_if(*node.children,
                                        [](const Node& child) { return child.patch.has_value(); });
  node.children.reset();
}

bool PatchTree::accept_built(std::string& error) {
  auto outcome = job_.take();
  if (!outcome) return false;
  const std::vector<Node*> nodes = std::exchange(building_, {});
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!nodes[i]->patch) ++patch_count_;
    // One that fails stays a hole until the look changes.
    nodes[i]->patch =
        outcome->result ? std::move((*outcome->result)[i]) : Patch{nodes[i]->key, {}, {}, nullptr};
    if (error.empty()) error = outcome->result ? nodes[i]->patch.value().error : outcome->error;
  }
  return true;
}

void PatchTree::request_missing() {
  constexpr std::size_t batch = 12;
  if (missing_.empty()) return;
  std::ranges::stable_sort(missing_, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<PatchKey> keys;
  for (std::size_t i = 0; i < std::min(batch, missing_.size()); ++i) {
    building_.push_back(missing_[i].second);
    building_.back()->stale = false;
    keys.push_back(building_.back()->key);
  }
  job_.request([keys, overview = overview_, look = look_](const Control& control) {
    std::vector<Patch> patches(keys.size());
    share_out(keys.size(), control, [&](std::size_t i) {
      try {
        patches[i] = build_patch(keys[i], *overview, *look, control);
      } catch (const InputError& error) {
        patches[i] = {.key = keys[i], .error = error.what()};
      }
    });
    return patches;
  });
}

void PatchTree::refine() {
  constexpr std::size_t most_cells = 60'000'000;  // So that the picture keeps up with the camera.
  std::vector<Overview::Chunk> chunks;
  std::size_t cells = 0;
  for (const auto& [distance, patch] : chosen_) {
    for (const Overview::Chunk& chunk : patch->unread) {
      if (cells > most_cells || std::ranges::contains(chunks, chunk)) continue;
      cells += chunks.emplace_back(chunk).cells().cells();
    }
  }
  if (chunks.empty()) return;
  reading_.request([chunks, overview = overview_](const Control& control) {
    share_out(chunks.size(), control,
              [&](std::size_t i) { overview->read(chunks[i], control.silent()); });
    Window all;
    for (const Overview::Chunk& chunk : chunks)
      all = all.joined_with(chunk.cells().grown(4 * chunk.step));
    return all;
  });
}

const Patch* PatchTree::patch_at(GridPoint point) const {
  const Node* node = &root_;
  while (node->is_split) {
    const GridPoint middle = centre_of(node->key.child(3).origin);
    node =
        &(*node->children)[(point.col >= middle.col ? 1 : 0) + (point.row >= middle.row ? 2 : 0)];
  }
  return node->patch && node->patch->node ? &*node->patch : nullptr;
}

double PatchTree::height_at(GridPoint point) const {
  const Patch* patch = look_->terrain.size().contains(point) ? patch_at(point) : nullptr;
  return patch == nullptr ? NAN : patch->height_at(point);
}

}  // namespace switchback::view
