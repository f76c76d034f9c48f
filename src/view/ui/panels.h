#pragma once

// Everything that Dear ImGui draws. Each is called once a frame.

#include "view/state/workspace.h"

namespace switchback::view {

/// The side panel.
void draw_panel(Workspace& work);
/// Its sections.
void draw_route_section(Workspace& work);
void draw_plan_section(Workspace& work);
void draw_replay_section(Workspace& work);

void draw_question(Workspace& work);

/// The station's cross-section, on a card with this corner.
void draw_cross_section(const Workspace& work, const Design& design, const Station& station,
                        osg::Vec2d corner);

inline bool has_room_for_legends(const MapCamera& camera) { return camera.width > 560; }
/// Over the scene: markers, the search's numbers, legends, the scale, the north arrow and the
/// cursor's place.
void draw_annotations(const Workspace& work);

}  // namespace switchback::view
