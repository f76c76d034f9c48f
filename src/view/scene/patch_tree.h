#pragma once

#include <array>
#include <osg/Polytope>

#include "base/latest_job.h"
#include "view/scene/map_camera.h"
#include "view/scene/patch.h"
#include "view/scene/scene_frame.h"

namespace switchback::view {

/// Level of detail: a quadtree of patches, built in the background as the camera needs them.
class PatchTree {
 public:
  PatchTree(const Overview& overview, GroundLook look);

  /// Patches that overlap `changed` are painted again. The old ones stay until then.
  void set_look(GroundLook look, std::optional<Window> changed = {});
  [[nodiscard]] const GroundLook& look() const { return *look_; }

  /// Chooses the patches to draw, and asks for those that are missing. Returns true if any arrived.
  /// Throws Error if one could not be built.
  bool update(const MapCamera& camera, const SceneFrame& frame);
  /// The chosen patches that the camera can see, nearest first.
  [[nodiscard]] const std::vector<const Patch*>& visible() const { return visible_; }
  [[nodiscard]] bool is_loading() const { return job_.busy() || reading_.busy(); }

  /// The chosen patch over a point, visible or not. Null before the first is built.
  [[nodiscard]] const Patch* patch_at(GridPoint point) const;
  /// The height of the ground as it is drawn; NaN off it.
  [[nodiscard]] double height_at(GridPoint point) const;

 private:
  struct Node {
    PatchKey key;
    std::optional<Patch> patch{};
    bool stale = true;
    bool is_split = false;
    std::int64_t last_wanted = 0;
    std::unique_ptr<std::array<Node, 4>> children{};
  };
  struct Sight {
    const MapCamera& camera;
    const SceneFrame& frame;
    osg::Polytope frustum;
  };

  void choose(Node& node, Sight& sight);
  void forget_unwanted(Node& node);
  void mark_stale(Node& node, Window changed);
  bool accept_built(std::string& error);
  void request_missing();
  /// Reads on under the chosen patches that are only sketches, the nearest first.
  void refine();

  const Overview* overview_;
  std::shared_ptr<const GroundLook> look_;
  Node root_;
  std::int64_t frame_ = 0;
  std::size_t patch_count_ = 0;
  std::vector<std::pair<double, const Patch*>> chosen_;
  std::vector<const Patch*> visible_;
  /// With how much of the screen each would sharpen.
  std::vector<std::pair<double, Node*>> missing_;
  std::vector<Node*> building_;
  LatestJob<std::vector<Patch>> job_;
  /// Gives the cells that it has read.
  LatestJob<Window> reading_;
  bool can_read_ = true;
};

}  // namespace switchback::view
