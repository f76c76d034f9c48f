set(switchback_with_view ${SWITCHBACK_VIEWER})
include(dependencies.cmake)
find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Makes the library switchback::<name> from the sources in some folders.
function(switchback_library name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(switchback_${name} STATIC ${sources})
  add_library(switchback::${name} ALIAS switchback_${name})
  switchback_target(switchback_${name})
  set_target_properties(switchback_${name} PROPERTIES EXPORT_NAME ${name}
                                                      POSITION_INDEPENDENT_CODE ON)
  target_compile_options(switchback_${name} PRIVATE -fno-semantic-interposition)
  target_include_directories(
    switchback_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  if(SWITCHBACK_PRECOMPILE)
    target_precompile_headers(
      switchback_${name} PRIVATE <algorithm> <cmath> <deque> <filesystem> <functional> <map> <memory>
      <mutex> <optional> <ranges> <set> <span> <unordered_map> <unordered_set> <fmt/format.h>)
  endif()
endfunction()

switchback_library(core base terrain cost trails search route analysis design render)
target_link_libraries(switchback_core PRIVATE fmt::fmt hwy::hwy TBB::tbb)
# The kernels keep vectors in arrays, which vectors of a size unknown at compile time rule out.
set_source_files_properties(
  cost/tiles/plane_kernel.cpp cost/tiles/price_kernel.cpp search/tiles/sweep_kernel.cpp
  PROPERTIES COMPILE_DEFINITIONS
             "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)"
             COMPILE_OPTIONS -ffp-contract=fast
             SKIP_PRECOMPILE_HEADERS ON)
# Builds that only check the code give this file flags of its own, or it is slow to compile and to run.
set_property(SOURCE cost/tiles/price_kernel.cpp APPEND
             PROPERTY COMPILE_OPTIONS ${SWITCHBACK_KERNEL_FLAGS})

switchback_library(io text gis dem layers places export map page io study)
target_link_libraries(
  switchback_io
  PUBLIC switchback::core
  PRIVATE GDAL::GDAL TIFF::TIFF fmt::fmt tomlplusplus::tomlplusplus PkgConfig::switchback_io_libraries
          $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(switchback_seccomp_FOUND)
  target_link_libraries(switchback_io PRIVATE PkgConfig::switchback_seccomp)
  set_source_files_properties(gis/network.cpp PROPERTIES COMPILE_DEFINITIONS SWITCHBACK_SECCOMP)
endif()

file(GLOB standards ${PROJECT_SOURCE_DIR}/data/standards/*.toml)
foreach(path ${PROJECT_SOURCE_DIR}/data/nlcd.csv ${PROJECT_SOURCE_DIR}/data/worldcover.csv ${standards})
  cmake_path(GET path STEM name)
  file(READ ${path} ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()
configure_file(layers/built_in.h.in layers/built_in.h @ONLY)
target_include_directories(switchback_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

include(page/web.cmake)

if(SWITCHBACK_VIEWER)
  switchback_library(view view)
  target_link_libraries(
    switchback_view
    PUBLIC switchback::io
    PRIVATE PkgConfig::switchback_view_libraries OpenGL::GL fmt::fmt)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(CMakePackageConfigHelpers)
  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/switchback)
  write_basic_package_version_file(switchback-config-version.cmake COMPATIBILITY SameMinorVersion)
  install(FILES switchback-config.cmake dependencies.cmake
                ${CMAKE_CURRENT_BINARY_DIR}/switchback-config-version.cmake DESTINATION ${package})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
  install(TARGETS switchback_core switchback_io EXPORT switchback-targets)
  install(EXPORT switchback-targets NAMESPACE switchback:: DESTINATION ${package})
  if(SWITCHBACK_VIEWER)
    install(TARGETS switchback_view EXPORT switchback-view-targets)
    install(EXPORT switchback-view-targets NAMESPACE switchback:: DESTINATION ${package})
  endif()
endif()
