# Defines icemetrics::icemetrics over the headers in _icemetrics_include_dir, and for each name in
# icemetrics_FIND_COMPONENTS a target icemetrics::NAME that brings that part's libraries.

cmake_policy(PUSH)
cmake_policy(VERSION 3.16)

# _icemetrics_target(NAME LIBRARIES...)
function(_icemetrics_target name)
  if(NOT TARGET icemetrics::${name})
    add_library(icemetrics::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(icemetrics::${name} INTERFACE "${_icemetrics_include_dir}")
    target_compile_features(icemetrics::${name} INTERFACE cxx_std_20)
    target_link_libraries(icemetrics::${name} INTERFACE Threads::Threads ${ARGN})
  endif()
endfunction()

# _icemetrics_component(NAME), by its row of components.txt. A library that the host already has a
# target for is kept.
function(_icemetrics_component name)
  file(STRINGS "${_icemetrics_components}" row REGEX "^${name} *\\|")
  if(NOT row)
    file(STRINGS "${_icemetrics_components}" known REGEX "^[a-z]")
    list(TRANSFORM known REPLACE " *\\|.*" "")
    message(FATAL_ERROR "icemetrics has no component '${name}'; it has ${known}")
  endif()
  string(REGEX REPLACE " *\\| *" ";" row "${row}")
  list(POP_FRONT row name bases macro pkg_config library package)
  separate_arguments(bases)
  separate_arguments(package)

  foreach(base IN LISTS bases)
    _icemetrics_component(${base})
  endforeach()
  list(TRANSFORM bases PREPEND icemetrics::)
  if(NOT TARGET ${library})
    find_package(${package} REQUIRED)
  endif()
  _icemetrics_target(${name} ${library} ${bases})
  set_property(TARGET icemetrics::${name} PROPERTY INTERFACE_COMPILE_DEFINITIONS ${macro})
endfunction()

if(NOT TARGET Threads::Threads)
  find_package(Threads REQUIRED)
endif()
_icemetrics_target(icemetrics)

set(_icemetrics_components "${CMAKE_CURRENT_LIST_DIR}/components.txt")
foreach(_icemetrics_part IN LISTS icemetrics_FIND_COMPONENTS)
  _icemetrics_component(${_icemetrics_part})
  set(icemetrics_${_icemetrics_part}_FOUND TRUE)
endforeach()
cmake_policy(POP)
