find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(hwy REQUIRED)
# The Python that goes with the libraries is the one that has their GDAL bindings.
find_program(SWITCHBACK_PYTHON python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin REQUIRED)

# A program that may look at the library's private headers.
function(switchback_test_program name)
  add_executable(${name} ${ARGN})
  switchback_target(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE switchback::io)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.cpp)
list(FILTER unit_sources EXCLUDE REGEX viewer_test)
switchback_test_program(unit_tests ${unit_sources})
target_compile_definitions(unit_tests PRIVATE SWITCHBACK_DATA="${PROJECT_SOURCE_DIR}/data")
target_link_libraries(unit_tests PRIVATE GTest::gtest_main rapidcheck hwy::hwy)
foreach(half 0 1)
  add_test(NAME unit_${half} COMMAND unit_tests --gtest_brief=1)
  set_property(TEST unit_${half} PROPERTY ENVIRONMENT "RC_PARAMS=seed=1 max_success=100"
                                          GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=${half})
endforeach()

if(SWITCHBACK_VIEWER)
  switchback_test_program(viewer_tests unit/viewer_test.cpp)
  target_link_libraries(viewer_tests PRIVATE switchback::view PkgConfig::switchback_view_libraries
                                             GTest::gtest_main)
  find_program(SWITCHBACK_XVFB xvfb-run)
  add_test(NAME viewer COMMAND ${SWITCHBACK_XVFB} -a $<TARGET_FILE:viewer_tests> --gtest_brief=1)
  set_tests_properties(viewer PROPERTIES DISABLED $<NOT:$<BOOL:${SWITCHBACK_XVFB}>>)
  # Mesa's driver is unloaded with memory still held, under no name that could be suppressed.
  set_tests_properties(viewer PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endif()

add_compile_options($<$<CONFIG:Release>:-O1>) # The programs below only call the library.
switchback_test_program(readme_example consumer/example.cpp)
switchback_test_program(parts_example consumer/parts.cpp)
add_library(large_pages MODULE cli/large_pages.cpp)
switchback_target(large_pages)
target_link_libraries(large_pages PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME programs COMMAND ${SWITCHBACK_PYTHON} -B -m pytest -q -n auto
                               ${CMAKE_CURRENT_SOURCE_DIR}/cli)
set_tests_properties(programs PROPERTIES ENVIRONMENT SWITCHBACK_BUILD=${PROJECT_BINARY_DIR})

switchback_test_program(fuzz_parsers fuzz/fuzz_parsers.cpp)
if(SWITCHBACK_LIBFUZZER)
  target_compile_definitions(fuzz_parsers PRIVATE SWITCHBACK_LIBFUZZER)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()
file(GLOB fuzz_inputs CONFIGURE_DEPENDS fuzz/inputs/*)
add_test(NAME fuzz_inputs COMMAND fuzz_parsers ${fuzz_inputs})

find_package(fmt REQUIRED)
switchback_test_program(library_bench bench/library_bench.cpp)
target_link_libraries(library_bench PRIVATE fmt::fmt hwy::hwy)
switchback_test_program(grade_bench bench/grade_bench.cpp)
target_link_libraries(grade_bench PRIVATE fmt::fmt)
if(SWITCHBACK_VIEWER)
  switchback_test_program(viewer_bench bench/viewer_bench.cpp)
  target_link_libraries(viewer_bench PRIVATE switchback::view PkgConfig::switchback_view_libraries fmt::fmt)
endif()
