# Stand-ins for libcuda, a broken NVRTC and a broken disk. They are kept away from the real binaries.
add_library(recording_driver SHARED support/recording_driver.cpp support/cubin.cpp)
target_link_libraries(recording_driver PRIVATE cubinet_build_settings)
add_library(faulty_nvrtc SHARED support/faulty_nvrtc.cpp)
set(stand_ins recording_driver faulty_nvrtc)
if(WIN32)
  set_target_properties(recording_driver PROPERTIES PREFIX "" OUTPUT_NAME nvcuda)
else()
  set_target_properties(recording_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
  add_library(faulty_files SHARED support/faulty_files.cpp)
  list(APPEND stand_ins faulty_files)
endif()
set_target_properties(${stand_ins} PROPERTIES
  CXX_VISIBILITY_PRESET default WINDOWS_EXPORT_ALL_SYMBOLS ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_ins
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_ins)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE cubinet_api cubinet_doctest)
if(NOT WIN32)
  target_compile_options(unit_tests PRIVATE -O0)  # for Windows, that takes longer to link
endif()
add_test(NAME unit_tests COMMAND unit_tests)

# scripts/fuzz builds it, with clang. It is always defined, so that clang-tidy can read it.
add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz/readers.cpp)
target_link_libraries(fuzz_readers PRIVATE cubinet_api)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
