cmake_minimum_required(VERSION 3.25...3.31)

file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(cubinet VERSION ${version} LANGUAGES C CXX)

option(CUBINET_TESTS "Build the tests" OFF)
option(CUBINET_LLVM_DEMANGLER "Use LLVM's demangler, since MSVC has none for CUDA's names" ${MSVC})
include(CMakeDependentOption)
cmake_dependent_option(CUBINET_CLANG "Build Clang in, which extensions need and load_kernel does not" ON "NOT MSVC" OFF)
option(CUBINET_SMALL_CLANG "Take 4 MB off the wheel, with a slower link and no way to debug Clang" ON)
option(CUBINET_PYTHON "Build the Python module, as a wheel's build does" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of a file's compile goes on the standard headers, so a folder's files are compiled as one.
option(CMAKE_UNITY_BUILD "Compile several files as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# Every binary goes beside the worker.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

if(WIN32)
  set(system windows)
else()
  set(system posix)
endif()

include(GNUInstallDirs)
include(GenerateExportHeader)
include(cmake/dependencies.cmake)
if(CUBINET_CLANG)
  include(cmake/llvm.cmake)
endif()

add_library(cubinet_build_settings INTERFACE)
target_include_directories(cubinet_build_settings INTERFACE . include ${PROJECT_BINARY_DIR}/include)
file(RELATIVE_PATH worker_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/cubinet)
target_compile_definitions(cubinet_build_settings INTERFACE
  cubinet_EXPORTS CUBINET_VERSION="${PROJECT_VERSION}"
  CUBINET_WORKER_FOLDER_FROM_BIN="${worker_from_bin}")
if(MSVC)
  target_compile_options(cubinet_build_settings INTERFACE /utf-8 /bigobj /Zc:preprocessor)
  target_compile_definitions(cubinet_build_settings INTERFACE NOMINMAX _CRT_SECURE_NO_WARNINGS)
else()
  target_compile_options(cubinet_build_settings INTERFACE -Wall -Wextra -ffp-contract=off)
endif()
if(MINGW)
  # So that no binary needs MinGW's DLLs.
  add_link_options(-static $<$<CONFIG:Release>:-s>)
elseif(NOT WIN32)
  # The wheel has most layers twice, in the module and in the library, and each keeps what it uses.
  target_compile_options(cubinet_build_settings INTERFACE -ffunction-sections -fdata-sections)
  # Keeps our copy of SQLite from meeting another in the same process. In an executable it would hide
  # a sanitizer's malloc too.
  target_link_options(cubinet_build_settings INTERFACE
    $<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>:LINKER:--exclude-libs,ALL>)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Two misfire inside libstdc++'s std::string at -O3, and the third takes a folder's files for headers.
  add_compile_options(-Wno-maybe-uninitialized -Wno-restrict $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()

include(cmake/layers.cmake)

# Each layer is a folder, and may use only layers that come before it here.
add_layer(base runtime/base MORE_FOLDERS platform platform/${system}
  LIBRARIES Threads::Threads ${CMAKE_DL_LIBS} cubinet_demangler cubinet_xxhash)
add_layer(cache cache USES base LIBRARIES cubinet_sqlite)
add_layer(stand_ins runtime/stand_ins)
add_layer(source runtime/source USES base)
add_layer(rewrite runtime/rewrite USES source)
add_layer(nvrtc runtime/nvrtc USES source LIBRARIES cubinet_json)
add_layer(ptx runtime/ptx USES base)
add_layer(cubin runtime/cubin USES base)
if(WIN32)  # which has no <elf.h>
  if(NOT CUBINET_CLANG)
    find_package(LLVM CONFIG REQUIRED)
  endif()
  target_include_directories(cubinet_cubin SYSTEM PUBLIC $<IF:$<BOOL:${CUBINET_CLANG}>,${llvm_root}/include,${LLVM_INCLUDE_DIRS}>)
endif()
add_layer(driver runtime/driver USES base)
add_layer(diagnosis runtime/diagnosis USES nvrtc stand_ins)
add_layer(headers runtime/headers USES rewrite nvrtc stand_ins)
add_layer(compile runtime/compile USES headers diagnosis)
add_layer(binary runtime/binary USES compile ptx cubin LIBRARIES cubinet_json)
add_layer(kernels runtime/kernels USES binary LIBRARIES cubinet_json)
add_layer(extension runtime/extension USES kernels)
add_layer(host runtime/host USES driver stand_ins)
add_layer(load runtime/load USES cache extension host)
add_layer(deploy runtime/deploy USES load LIBRARIES cubinet_json)
add_layer(api runtime/api USES deploy)
add_layer(cli runtime/cli USES deploy LIBRARIES cubinet_cli11 cubinet_json)

# What decides a compile's result goes into the builder's digest.
file(GLOB_RECURSE builder_inputs CONFIGURE_DEPENDS runtime/stand_ins/* runtime/source/*
  runtime/nvrtc/* runtime/worker/* runtime/rewrite/* runtime/ptx/* runtime/cubin/* runtime/headers/*
  runtime/compile/* runtime/binary/* runtime/kernels/* runtime/base/platform/*/host.cpp runtime/base/symbol_names.*
  runtime/base/dtypes.* runtime/base/library_names.* runtime/clang/* runtime/extension/* runtime/prepare/*
  runtime/sysroot/* cmake/sysroot*.cmake)
list(APPEND builder_inputs ${PROJECT_SOURCE_DIR}/include/cubinet/dtype.hpp)
add_custom_command(OUTPUT embedded_headers.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DINPUTS=${builder_inputs}"
          -DSALT=${sysroot_identity} -DOUTPUT=embedded_headers.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${builder_inputs} cmake/embed.cmake VERBATIM)
target_sources(cubinet_stand_ins PRIVATE embedded_headers.cpp)
set_target_properties(cubinet_stand_ins PROPERTIES UNITY_BUILD OFF)

add_executable(cubinet-worker runtime/worker/main.cpp)
target_link_libraries(cubinet-worker PRIVATE cubinet_nvrtc)
add_dependencies(cubinet_api cubinet-worker)

# It takes the layers' objects themselves, since it would export nothing from an archive.
get_target_property(objects cubinet_api ALLOWED_FOLDERS)
list(TRANSFORM objects REPLACE "^(runtime/)?(.+)$" "$<TARGET_OBJECTS:cubinet_\\2>")
add_library(cubinet SHARED ${objects})
add_library(cubinet::cubinet ALIAS cubinet)
generate_export_header(cubinet EXPORT_FILE_NAME include/cubinet/export.hpp)
set_target_properties(cubinet PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(cubinet PRIVATE cubinet_api)
target_compile_features(cubinet PUBLIC cxx_std_20)
target_include_directories(cubinet INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_BINARY_DIR}/include>"
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_executable(cubinet_tool runtime/tool/main.cpp)
# MSVC's side files must not take the library's names.
set_target_properties(cubinet_tool PROPERTIES
  OUTPUT_NAME cubinet PDB_NAME cubinet_tool ARCHIVE_OUTPUT_NAME cubinet_tool)
target_link_libraries(cubinet_tool PRIVATE cubinet_cli cubinet_api)

if(CUBINET_CLANG)
  include(cmake/clang.cmake)
endif()
include(cmake/install.cmake)
if(CUBINET_PYTHON)
  add_subdirectory(python_bindings)
endif()
if(CUBINET_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
