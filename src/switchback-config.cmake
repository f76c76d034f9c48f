# find_package(switchback) gives switchback::core and switchback::io.
# find_package(switchback COMPONENTS view) adds switchback::view, which needs OpenSceneGraph.
set(switchback_with_view OFF)
if(view IN_LIST switchback_FIND_COMPONENTS)
  set(switchback_with_view ON)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/switchback-targets.cmake)
if(switchback_with_view)
  include(${CMAKE_CURRENT_LIST_DIR}/switchback-view-targets.cmake)
endif()
