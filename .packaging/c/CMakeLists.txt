# libicemetrics, as icemetrics::c. BUILD_SHARED_LIBS says whether it is shared, and it has those of
# the parts fmt, json and rest that ICEMETRICS_COMPONENTS names.
include(GNUInstallDirs)

add_library(icemetrics_c library.cpp)
add_library(icemetrics::c ALIAS icemetrics_c)
set_target_properties(icemetrics_c PROPERTIES OUTPUT_NAME icemetrics SOVERSION 0
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                      POSITION_INDEPENDENT_CODE ON)
target_include_directories(icemetrics_c INTERFACE "${_icemetrics_include_dir}")

list(FILTER icemetrics_FIND_COMPONENTS INCLUDE REGEX "^(fmt|json|rest)$")
foreach(part IN ITEMS icemetrics LISTS icemetrics_FIND_COMPONENTS)
  target_link_libraries(icemetrics_c PRIVATE icemetrics::${part})
endforeach()

# As in meson.build: only the C functions are exported, and the library is never unloaded.
if(BUILD_SHARED_LIBS AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(icemetrics_c PRIVATE
                      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-z,nodelete")
endif()

install(TARGETS icemetrics_c)
install(FILES "${_icemetrics_include_dir}/icemetrics/icemetrics.h"
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/icemetrics")
