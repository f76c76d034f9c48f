cmake_minimum_required(VERSION 3.25)
project(
  switchback
  VERSION 0.1.0
  DESCRIPTION "Terrain route planner"
  LANGUAGES C CXX)

option(SWITCHBACK_VIEWER "Build the 3D viewer (needs OpenSceneGraph and Dear ImGui)"
       ${PROJECT_IS_TOP_LEVEL})
option(SWITCHBACK_PROGRAMS "Build the programs" ${PROJECT_IS_TOP_LEVEL})
option(SWITCHBACK_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SWITCHBACK_WERROR "Treat compiler warnings as errors" OFF)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

# Gives a target of ours its language level and warnings.
function(switchback_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(
    ${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -fno-math-errno
                      $<$<BOOL:${SWITCHBACK_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict) # It misfires on "text" + std::string.
  endif()
endfunction()

add_subdirectory(src)
if(SWITCHBACK_PROGRAMS)
  add_subdirectory(apps)
endif()
if(SWITCHBACK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
