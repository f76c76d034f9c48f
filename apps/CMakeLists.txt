find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(GDAL REQUIRED)

add_compile_options($<$<CONFIG:Release>:-O1>) # They only pass calls on.

add_library(switchback_app STATIC common/arguments.cpp common/process.cpp)
switchback_target(switchback_app)
target_include_directories(switchback_app PUBLIC .)
target_compile_definitions(switchback_app PRIVATE SWITCHBACK_VERSION="${PROJECT_VERSION}")
target_link_libraries(switchback_app PUBLIC switchback::io CLI11::CLI11 fmt::fmt PRIVATE GDAL::GDAL)

add_executable(switchback switchback/main.cpp)
switchback_target(switchback)
target_link_libraries(switchback PRIVATE switchback_app)
install(TARGETS switchback COMPONENT programs)

if(SWITCHBACK_VIEWER)
  add_executable(switchback-view switchback-view/main.cpp)
  switchback_target(switchback-view)
  target_link_libraries(switchback-view PRIVATE switchback_app switchback::view)
  install(TARGETS switchback-view COMPONENT programs)
endif()
