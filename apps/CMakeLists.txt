find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(GDAL REQUIRED)

file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_DATADIR}/switchback)
foreach(table nlcd.csv worldcover.csv)
  configure_file(${PROJECT_SOURCE_DIR}/data/${table}
                 ${PROJECT_BINARY_DIR}/bin/${data_from_bin}/${table} COPYONLY)
endforeach()

add_library(switchback_app STATIC common/arguments.cpp common/process.cpp common/setup.cpp)
switchback_target(switchback_app)
target_include_directories(switchback_app PUBLIC .)
target_compile_definitions(switchback_app PRIVATE SWITCHBACK_VERSION="${PROJECT_VERSION}"
                                                  SWITCHBACK_DATA_FROM_BIN="${data_from_bin}")
target_link_libraries(switchback_app PUBLIC switchback::io CLI11::CLI11 fmt::fmt PRIVATE GDAL::GDAL)

add_executable(switchback switchback/main.cpp switchback/route_commands.cpp
                          switchback/analysis_commands.cpp)
switchback_target(switchback)
target_link_libraries(switchback PRIVATE switchback_app)
install(TARGETS switchback)

if(SWITCHBACK_VIEWER)
  add_executable(switchback-view switchback-view/main.cpp)
  switchback_target(switchback-view)
  target_link_libraries(switchback-view PRIVATE switchback_app switchback::view)
  install(TARGETS switchback-view)
endif()
