# Defines icemetrics::icemetrics over the headers in _icemetrics_include_dir, and for each name in
# icemetrics_FIND_COMPONENTS a target icemetrics::NAME that brings that part's libraries.

# _icemetrics_target(NAME LIBRARIES...)
function(_icemetrics_target name)
  if(NOT TARGET icemetrics::${name})
    add_library(icemetrics::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(icemetrics::${name} INTERFACE "${_icemetrics_include_dir}")
    target_compile_features(icemetrics::${name} INTERFACE cxx_std_20)
    target_link_libraries(icemetrics::${name} INTERFACE Threads::Threads ${ARGN})
  endif()
endfunction()

# _icemetrics_find(TARGET FIND_PACKAGE_ARGUMENTS...): a copy that the host already has is kept.
macro(_icemetrics_find target)
  if(NOT TARGET ${target})
    find_package(${ARGN} REQUIRED)
  endif()
  list(APPEND _icemetrics_libraries ${target})
endmacro()

_icemetrics_find(Threads::Threads Threads)
_icemetrics_target(icemetrics)

foreach(_icemetrics_part IN LISTS icemetrics_FIND_COMPONENTS)
  set(_icemetrics_libraries "")
  if(_icemetrics_part MATCHES "^(fmt|rest)$")
    _icemetrics_find(fmt::fmt fmt)
  endif()
  if(_icemetrics_part MATCHES "^(json|rest)$")
    _icemetrics_find(Boost::json Boost 1.80 CONFIG COMPONENTS json)
  endif()
  if(_icemetrics_part STREQUAL "rest")
    _icemetrics_find(CURL::libcurl CURL)
  elseif(_icemetrics_part STREQUAL "otel")
    _icemetrics_find(opentelemetry-cpp::api opentelemetry-cpp CONFIG COMPONENTS api)
  elseif(_icemetrics_part STREQUAL "prometheus")
    _icemetrics_find(prometheus-cpp::core prometheus-cpp CONFIG)
  endif()
  if(NOT _icemetrics_libraries)
    message(FATAL_ERROR "icemetrics has no component '${_icemetrics_part}'; "
                        "it has fmt, json, rest, otel and prometheus")
  endif()
  _icemetrics_target(${_icemetrics_part} ${_icemetrics_libraries})
  if(_icemetrics_part MATCHES "^(fmt|rest)$") # tells src.hpp what is linked
    string(TOUPPER ${_icemetrics_part} _icemetrics_macro)
    set_property(TARGET icemetrics::${_icemetrics_part} PROPERTY INTERFACE_COMPILE_DEFINITIONS
                 ICEMETRICS_WITH_${_icemetrics_macro})
  endif()
  set(icemetrics_${_icemetrics_part}_FOUND TRUE)
endforeach()
