# Each library comes from the system if it is there, or else from its pinned release.
# All of them end up inside our binaries, so users install none.
include(FetchContent)
find_package(Threads REQUIRED)

# Sets `folder` to the unpacked release. If that cannot be had, it adds the library to `lacking`.
# FetchContent's own download would end in pages of output.
macro(fetch_release name url hash)
  string(TOUPPER ${name} upper_name)
  get_filename_component(archive ${url} NAME)
  set(archive ${PROJECT_BINARY_DIR}/downloads/${name}-${archive})
  set(folder ${FETCHCONTENT_SOURCE_DIR_${upper_name}})
  if(NOT folder AND NOT lacking AND NOT EXISTS ${archive})
    file(DOWNLOAD ${url} ${archive}.part STATUS status INACTIVITY_TIMEOUT 20 TLS_VERIFY ON)
    if(status MATCHES "^0;")
      file(RENAME ${archive}.part ${archive})
    endif()
  endif()
  if(NOT folder AND EXISTS ${archive})
    FetchContent_Declare(${name} URL ${archive} URL_HASH ${hash} SOURCE_SUBDIR not-built-by-its-own-cmake)
    FetchContent_MakeAvailable(${name})
    set(folder ${${name}_SOURCE_DIR})
  elseif(NOT folder)
    list(APPEND lacking ${name})
  endif()
endmacro()

macro(header_library name header subfolder url hash)
  find_path(${name}_INCLUDE_DIR ${header})
  set(include_folder ${${name}_INCLUDE_DIR})
  if(NOT include_folder)
    fetch_release(${name} ${url} ${hash})
    set(include_folder ${folder}/${subfolder})
  endif()
  add_library(cubinet_${name} INTERFACE)
  target_include_directories(cubinet_${name} SYSTEM INTERFACE ${include_folder})
endmacro()

header_library(xxhash xxhash.h .
  https://github.com/Cyan4973/xxHash/archive/refs/tags/v0.8.3.tar.gz
  SHA256=aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80)
header_library(json nlohmann/json.hpp include
  https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
  SHA256=d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)
header_library(cli11 CLI/CLI.hpp include
  https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
  SHA256=f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
if(CUBINET_TESTS)
  header_library(doctest doctest/doctest.h .
    https://github.com/doctest/doctest/archive/refs/tags/v2.4.11.tar.gz
    SHA256=632ed2c05a7f53fa961381497bf8069093f0d6628c5f26286161fbd32a560186)
endif()

find_path(sqlite_INCLUDE_DIR sqlite3.h)
find_library(sqlite_LIBRARY ${CMAKE_STATIC_LIBRARY_PREFIX}sqlite3${CMAKE_STATIC_LIBRARY_SUFFIX})
if(sqlite_INCLUDE_DIR AND sqlite_LIBRARY)
  add_library(cubinet_sqlite INTERFACE)
  target_include_directories(cubinet_sqlite SYSTEM INTERFACE ${sqlite_INCLUDE_DIR})
  target_link_libraries(cubinet_sqlite INTERFACE ${sqlite_LIBRARY})
else()
  fetch_release(sqlite https://www.sqlite.org/2023/sqlite-amalgamation-3430000.zip
    SHA3_256=1286856f5dff3b145f02dfe5aa626657c172a415889e5a265dc4dee83a799c03)
  add_library(cubinet_sqlite STATIC ${folder}/sqlite3.c)
  target_include_directories(cubinet_sqlite SYSTEM PUBLIC ${folder})
  target_compile_definitions(cubinet_sqlite PRIVATE SQLITE_OMIT_LOAD_EXTENSION)
endif()

if(lacking)
  set(package_of_xxhash libxxhash-dev)
  set(package_of_json nlohmann-json3-dev)
  set(package_of_cli11 libcli11-dev)
  set(package_of_doctest doctest-dev)
  set(package_of_sqlite libsqlite3-dev)
  set(packages "")
  foreach(name IN LISTS lacking)
    string(APPEND packages " ${package_of_${name}}")
  endforeach()
  message(FATAL_ERROR "cubinet needs libraries that are not installed and could not be downloaded. "
    "Install them, and build again. On Debian or Ubuntu:\n  sudo apt-get install${packages}")
endif()

add_library(cubinet_demangler INTERFACE)
if(CUBINET_LLVM_DEMANGLER)
  find_package(LLVM CONFIG REQUIRED)
  target_include_directories(cubinet_demangler SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
  target_compile_definitions(cubinet_demangler INTERFACE CUBINET_LLVM_DEMANGLER)
  target_link_libraries(cubinet_demangler INTERFACE LLVMDemangle)
endif()
