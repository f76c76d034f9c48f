# The libraries that the static libraries link to. The build and the installed package both read it.
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(GDAL REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(switchback_io_libraries REQUIRED IMPORTED_TARGET GLOBAL cairo proj)
pkg_check_modules(switchback_seccomp IMPORTED_TARGET GLOBAL libseccomp)

if(switchback_with_view)
  find_package(OpenGL REQUIRED)
  pkg_check_modules(switchback_view_libraries REQUIRED IMPORTED_TARGET GLOBAL
                    openscenegraph-osgViewer openscenegraph-osgGA openscenegraph-osgDB fontconfig)
  # Some builds of Dear ImGui have only a CMake package, which asks for every backend's libraries.
  pkg_check_modules(switchback_imgui QUIET imgui)
  find_library(SWITCHBACK_IMGUI_LIBRARY imgui HINTS ${switchback_imgui_LIBRARY_DIRS} REQUIRED)
  find_path(SWITCHBACK_IMGUI_HEADERS imgui.h PATH_SUFFIXES imgui REQUIRED)
  list(REMOVE_ITEM switchback_imgui_LIBRARIES imgui)
  target_include_directories(PkgConfig::switchback_view_libraries INTERFACE ${SWITCHBACK_IMGUI_HEADERS})
  target_link_libraries(PkgConfig::switchback_view_libraries INTERFACE ${SWITCHBACK_IMGUI_LIBRARY}
                                                                       ${switchback_imgui_LIBRARIES})
endif()
