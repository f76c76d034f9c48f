cmake_minimum_required(VERSION 4.4)
project(
  switchback
  VERSION 0.1.0
  DESCRIPTION "Terrain route planner"
  LANGUAGES C CXX)

option(SWITCHBACK_VIEWER "Build the 3D viewer (needs OpenSceneGraph and Dear ImGui)"
       ${PROJECT_IS_TOP_LEVEL})
option(SWITCHBACK_PROGRAMS "Build the programs" ${PROJECT_IS_TOP_LEVEL})
option(SWITCHBACK_PYTHON_PACKAGE "Build the Python package (needs pybind11)" ${PROJECT_IS_TOP_LEVEL})
option(SWITCHBACK_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SWITCHBACK_WERROR "Treat compiler warnings as errors" OFF)
option(SWITCHBACK_PRECOMPILE "Precompile the standard headers: quicker, but not for ccache or clang-tidy" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Switchback needs GCC 16 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "SWITCHBACK_TOOLCHAIN=conda scripts/build gets it.")
endif()

include(GNUInstallDirs)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and the scan would bypass ccache.

# Gives a target of ours its language level and warnings.
function(switchback_target target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_compile_options(
    ${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -fno-math-errno
                      $<$<BOOL:${SWITCHBACK_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage) # It takes sources for headers.
  endif()
  # Each folder is compiled as one file, since the libraries' headers take most of the time.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    if(IS_ABSOLUTE ${source} AND NOT source MATCHES "_kernel")
      cmake_path(RELATIVE_PATH folder)
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

add_subdirectory(src)
if(SWITCHBACK_PROGRAMS)
  add_subdirectory(apps)
endif()
if(SWITCHBACK_PYTHON_PACKAGE)
  add_subdirectory(apps/python)
endif()
if(SWITCHBACK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY data/ DESTINATION ${CMAKE_INSTALL_DATADIR}/switchback)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)

  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "Switchback maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core)
  # The first two make pictures with no display; the rest link a program to the library.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "xvfb, xauth, libgdal-dev, libproj-dev, libtiff-dev, libfmt-dev, \
libhwy-dev, libtbb-dev, libtomlplusplus-dev, libcairo2-dev, libseccomp-dev, pkg-config")
  include(CPack)
endif()
