# Sets `llvm_root` to an LLVM with Clang's and LLD's static libraries, and on Linux `llvm_openmp` to its libomp.
# It is the system's if that is there, or else one that is built here from the pinned release.
set(llvm_major 22)
set(llvm_release 22.1.8)
set(CUBINET_LLVM "" CACHE PATH "An installation of LLVM ${llvm_major} to use")
cmake_path(SET home "$ENV{HOME}")
set(own_llvm ${home}/.cache/cubinet-build/llvm-${llvm_release}-${CMAKE_SYSTEM_NAME})
if(WIN32)
  set(llvm_linkers lldMinGW lldCOFF)
  set(systems_llvm "")
else()
  set(llvm_linkers lldELF)
  set(systems_llvm /usr/lib/llvm-${llvm_major} /usr/lib64/llvm${llvm_major})
endif()
list(GET llvm_linkers 0 linker)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(own_target AArch64)
else()
  set(own_target X86)
endif()

foreach(folder ${CUBINET_LLVM} $ENV{CUBINET_LLVM} ${systems_llvm} ${own_llvm})
  file(GLOB openmp ${folder}/lib/libomp.so ${folder}/lib/*/libomp.so)
  if(NOT llvm_root AND (openmp OR WIN32) AND EXISTS ${folder}/lib/libclangCodeGen.a AND EXISTS ${folder}/lib/lib${linker}.a
      AND EXISTS ${folder}/lib/libLLVMNVPTXCodeGen.a AND EXISTS ${folder}/lib/clang/${llvm_major}/include/omp.h)
    set(llvm_root ${folder})
  endif()
endforeach()

if(NOT llvm_root)
  set(ways_out "Install a wheel of cubinet.\n")
  if(NOT WIN32)
    set(ways_out "On Debian or Ubuntu, this takes a minute:\n  sudo apt-get install "
      "libclang-${llvm_major}-dev liblld-${llvm_major}-dev llvm-${llvm_major}-dev libomp-${llvm_major}-dev "
      "libzstd-dev zlib1g-dev\n")
  endif()
  list(APPEND ways_out "Or name an installation in CUBINET_LLVM. Or, if you need only load_kernel, give pip\n"
    "  -C cmake.define.CUBINET_CLANG=OFF")
  message(WARNING "LLVM ${llvm_major} is not installed, so it will be built. That takes over an hour on "
    "two cores, once. To avoid it, stop now. " ${ways_out})
  fetch_release(llvm
    https://github.com/llvm/llvm-project/releases/download/llvmorg-${llvm_release}/llvm-project-${llvm_release}.src.tar.xz
    SHA256=922f1817a0df7b1489272d18134ee0087a8b068828f87ac63b9861b1a9965888)
  if(lacking)
    message(FATAL_ERROR "LLVM could not be downloaded. " ${ways_out})
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -DSOURCE=${folder} -DWORK=${PROJECT_BINARY_DIR}/llvm
    -DPREFIX=${own_llvm} -DTARGET=${own_target} -DGENERATOR=${CMAKE_GENERATOR} -DMAKE=${CMAKE_MAKE_PROGRAM}
    "-DLINKERS=${llvm_linkers}" -DSYSTEM=${system} -DTOOLCHAIN=${CMAKE_TOOLCHAIN_FILE}
    -DCC=${CMAKE_C_COMPILER} -DCXX=${CMAKE_CXX_COMPILER}
    -P ${CMAKE_CURRENT_LIST_DIR}/build_llvm.cmake COMMAND_ERROR_IS_FATAL ANY)
  set(llvm_root ${own_llvm})
endif()
file(GLOB llvm_openmp ${llvm_root}/lib/libomp.so ${llvm_root}/lib/*/libomp.so)
list(SUBLIST llvm_openmp 0 1 llvm_openmp)

# These decide what host code is compiled to.
file(STRINGS ${llvm_root}/include/llvm/Config/llvm-config.h llvm_version REGEX "define LLVM_VERSION_STRING")
string(JOIN " " compiler_command "\"${CMAKE_CXX_COMPILER}\"" ${CMAKE_CXX_FLAGS})
if(CMAKE_CXX_COMPILER_TARGET)
  string(APPEND compiler_command " --target=${CMAKE_CXX_COMPILER_TARGET}")
endif()
separate_arguments(words UNIX_COMMAND "${compiler_command}")
file(WRITE ${PROJECT_BINARY_DIR}/versions.cpp "#include <cstdlib>\n")
execute_process(COMMAND ${words} -E -dM ${PROJECT_BINARY_DIR}/versions.cpp OUTPUT_VARIABLE macros)
string(REGEX MATCHALL "define __(GLIBCXX_|GLIBC_MINOR_|MINGW64_VERSION_MAJOR)_? [0-9]+" library_versions "${macros}")
string(MD5 sysroot_identity "${llvm_version} ${library_versions}")
