# cubinet_cxx: on Windows, the C++ library that the Python module and all host code share, since
# exceptions pass between them. Under MinGW's own names, another package's could take its place.
separate_arguments(words UNIX_COMMAND "${compiler_command} ${CMAKE_SHARED_LINKER_FLAGS}")
set(copies "")
foreach(name stdc++ gcc_eh winpthread)
  execute_process(COMMAND ${words} -print-file-name=lib${name}.a OUTPUT_VARIABLE archive
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  # A linker exports nothing from an archive whose name it knows.
  configure_file(${archive} cxx_runtime/whole_${name}.a COPYONLY)
  list(APPEND copies ${PROJECT_BINARY_DIR}/cxx_runtime/whole_${name}.a)
endforeach()
file(CONFIGURE OUTPUT cxx_runtime/empty.c CONTENT "")
# LLD leaves out these two by itself, since the archives import them from each other.
file(CONFIGURE OUTPUT cxx_runtime/more.def CONTENT "EXPORTS\npthread_mutex_destroy\npthread_mutex_init\n")
add_library(cubinet_cxx SHARED ${PROJECT_BINARY_DIR}/cxx_runtime/empty.c ${PROJECT_BINARY_DIR}/cxx_runtime/more.def)
set_target_properties(cubinet_cxx PROPERTIES PREFIX "" UNITY_BUILD OFF)
target_link_libraries(cubinet_cxx PRIVATE -Wl,--whole-archive ${copies} -Wl,--no-whole-archive)
target_link_options(cubinet_cxx PRIVATE -s LINKER:--export-all-symbols)
