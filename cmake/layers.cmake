# Makes the library cubinet_NAME of a folder's files. They may include only their own, and those of
# the layers under USES and of what those use. Such a layer must exist already, so there is no cycle.
function(add_layer name folder)
  cmake_parse_arguments(layer "" "" "USES;LIBRARIES;MORE_FOLDERS" ${ARGN})
  set(allowed ${folder})
  foreach(used IN LISTS layer_USES)
    if(NOT TARGET cubinet_${used})
      message(FATAL_ERROR "The layer ${name} may not use ${used}, which does not come before it.")
    endif()
    get_target_property(folders cubinet_${used} ALLOWED_FOLDERS)
    list(APPEND allowed ${folders})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  file(GLOB_RECURSE all_files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
  add_custom_command(OUTPUT ${name}.checked
    COMMAND ${CMAKE_COMMAND} "-DFILES=${all_files}" "-DALLOWED=${allowed}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.checked
    DEPENDS ${all_files} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake VERBATIM)

  list(TRANSFORM layer_MORE_FOLDERS REPLACE ".+" "${folder}/\\0/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${layer_MORE_FOLDERS})
  add_library(cubinet_${name} STATIC ${sources} ${name}.checked)
  list(TRANSFORM layer_USES PREPEND cubinet_)
  target_link_libraries(cubinet_${name}
    PUBLIC cubinet_build_settings ${layer_USES} PRIVATE ${layer_LIBRARIES})
  set_target_properties(cubinet_${name} PROPERTIES ALLOWED_FOLDERS "${allowed}")
endfunction()
