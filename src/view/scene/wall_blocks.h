#pragma once

#include "view/scene/patch.h"

namespace switchback::view {

/// The walls in a patch as standing blocks, in the patch's coordinates. Null if it has none, or is
/// so wide that its picture shows them well enough.
osg::ref_ptr<osg::Node> wall_blocks(const Patch& patch, const Terrain& terrain);

}  // namespace switchback::view
