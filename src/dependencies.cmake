# The libraries that the static libraries link to. The build and the installed package both read it.
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(GDAL REQUIRED)
pkg_check_modules(switchback_io_libraries REQUIRED IMPORTED_TARGET GLOBAL cairo)
pkg_check_modules(switchback_seccomp IMPORTED_TARGET GLOBAL libseccomp)

if(switchback_with_view)
  find_package(OpenGL REQUIRED)
  pkg_check_modules(switchback_view_libraries REQUIRED IMPORTED_TARGET GLOBAL
                    openscenegraph-osgViewer openscenegraph-osgGA openscenegraph-osgDB imgui fontconfig)
endif()
