# For FetchContent and add_subdirectory: the targets only. The project's own build is meson.
cmake_minimum_required(VERSION 3.16)
project(icemetrics LANGUAGES CXX)

set(_icemetrics_include_dir "${CMAKE_CURRENT_SOURCE_DIR}/include")
set(icemetrics_FIND_COMPONENTS ${ICEMETRICS_COMPONENTS})
include(.packaging/icemetrics-targets.cmake)

option(ICEMETRICS_LIBRARY "Build libicemetrics, which has the functions of icemetrics.h" OFF)
if(ICEMETRICS_LIBRARY)
  add_subdirectory(.packaging/c)
endif()
