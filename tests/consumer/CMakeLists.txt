# A project outside Switchback that uses it, either installed or fetched.
cmake_minimum_required(VERSION 4.4)
project(outside LANGUAGES C CXX)

if(SWITCHBACK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(switchback GIT_REPOSITORY ${SWITCHBACK_GIT_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(switchback)
else()
  find_package(switchback REQUIRED)
endif()

add_executable(example example.cpp)
target_link_libraries(example PRIVATE switchback::io)
