#pragma once

// Everything that Dear ImGui draws. Each is called once a frame.

#include "view/state/workspace.h"

namespace switchback::view {

/// The side panel and any open question.
void draw_panel(Workspace& work);
/// Its sections.
void draw_route_section(Workspace& work);
void draw_plan_section(Workspace& work);
void draw_replay_section(Workspace& work);

/// Over the scene: markers, the search's numbers, legends, the north arrow and the cursor's place.
void draw_annotations(const Workspace& work);

}  // namespace switchback::view
