# The package is put together in the build's python/ folder, and pip installs it from there.
if(SWITCHBACK_PYTHON AND NOT Python_EXECUTABLE)
  set(Python_EXECUTABLE ${SWITCHBACK_PYTHON})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
Python_add_library(switchback_python MODULE WITH_SOABI ${sources})
switchback_target(switchback_python)
set(package ${PROJECT_BINARY_DIR}/python/switchback)
set_target_properties(switchback_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                                   CXX_VISIBILITY_PRESET hidden
                                                   INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(switchback_python PRIVATE SWITCHBACK_VERSION="${PROJECT_VERSION}")
target_compile_options(switchback_python PRIVATE $<$<CONFIG:Release>:-O1>) # It only passes calls on.
target_link_libraries(switchback_python PRIVATE switchback::io pybind11::headers)
# Another package may have loaded the system's older libstdc++ already, so it has its own, hidden.
target_link_options(switchback_python PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)

file(GLOB modules CONFIGURE_DEPENDS switchback/*.py switchback/*.pyi switchback/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(module ${modules})
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()
install(TARGETS switchback_python DESTINATION switchback COMPONENT python EXCLUDE_FROM_ALL)
