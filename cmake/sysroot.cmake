# Lays out in OUTPUT all that the built-in Clang reads, from the build machine's own packages.
# CXX, which has its flags, and AR, READELF, DLLTOOL, LLVM, RESOURCES, OPENMP and RUNTIME say where those are.
# ROOT is the checkout, and SYSTEM is posix or windows.
separate_arguments(CXX UNIX_COMMAND "${CXX}")
file(REMOVE_RECURSE ${OUTPUT})
set(scratch ${OUTPUT}.scratch)
file(MAKE_DIRECTORY ${OUTPUT}/lib ${scratch})

function(run)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${ARGN} OUTPUT_VARIABLE output
    ERROR_VARIABLE errors RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${ARGN} failed:\n${errors}")
  endif()
  set(output "${output}" PARENT_SCOPE)
  set(errors "${errors}" PARENT_SCOPE)
endfunction()

# Follows links, which a wheel cannot hold.
function(copy from to)
  get_filename_component(folder ${OUTPUT}/${to} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  file(COPY_FILE ${from} ${OUTPUT}/${to})
endfunction()

# libstdc++'s headers, whole.
file(WRITE ${scratch}/empty.cpp "")
run(${CXX} -E -v ${scratch}/empty.cpp)
string(REGEX MATCH "<\\.\\.\\.> search starts here:\n(.*)\nEnd of search list" _ "${errors}")
string(REGEX MATCHALL "[^ \n][^\n]+" searched "${CMAKE_MATCH_1}")
set(c_folders "")
foreach(folder IN LISTS searched)
  cmake_path(NORMAL_PATH folder)
  if(folder MATCHES "/c\\+\\+/")
    file(COPY ${folder}/ DESTINATION ${OUTPUT}/include/c++ REGEX "/(32|x32|pb_ds|decimal|tr2|simd[^/]*)$" EXCLUDE)
  elseif(NOT folder MATCHES "/lib/(gcc|clang)/")
    list(APPEND c_folders ${folder})
  endif()
endforeach()
if(NOT EXISTS ${OUTPUT}/include/c++/bits/c++config.h)
  message(FATAL_ERROR "${CXX} does not use libstdc++, which the built-in Clang needs. Build with g++.")
endif()

# The C library's, as far as those listed reach with any of the options that change that.
file(STRINGS ${ROOT}/runtime/sysroot/${SYSTEM}_headers.txt lines REGEX "^[^#]")
string(REPLACE " " ";" listed "${lines}")
list(TRANSFORM listed REPLACE ".+" "#if __has_include(<\\0>)\n#include <\\0>\n#endif\n")
file(WRITE ${scratch}/all.cpp "#include <bits/stdc++.h>\n" ${listed})
set(reached "")
foreach(options IN ITEMS "-O0" "-O2;-ffast-math;-D_FORTIFY_SOURCE=2")
  run(${CXX} -std=c++20 -w -M ${options} ${scratch}/all.cpp)
  string(REGEX MATCHALL "[^ \n]+\\.(h|inl)" found "${output}")
  list(APPEND reached ${found})
endforeach()
list(REMOVE_DUPLICATES reached)
list(FILTER reached EXCLUDE REGEX "/c\\+\\+/|/lib/(gcc|clang)/")
foreach(header IN LISTS reached)
  cmake_path(NORMAL_PATH header)
  foreach(folder IN LISTS c_folders)
    cmake_path(IS_PREFIX folder ${header} is_inside)
    if(is_inside)
      file(RELATIVE_PATH name ${folder} ${header})
      copy(${header} include/c/${name})
      break()
    endif()
  endforeach()
endforeach()

# Clang's own, but for those of other processors and languages.
set(foreign "^(opencl|hlsl|riscv|hexagon|hvx|altivec|vecintrin|wasm|msa|lasx|lsx|larch|velintrin|htm|s390|sifive|andes|amdgpu|spirv|__clang_(hip|spirv)|arm_(sve|sme|mve|cde))")
if(NOT PROCESSOR STREQUAL aarch64)
  string(APPEND foreign "|^arm")
endif()
file(GLOB own LIST_DIRECTORIES false RELATIVE ${RESOURCES}/include ${RESOURCES}/include/*.h)
file(GLOB_RECURSE wrappers RELATIVE ${RESOURCES}/include ${RESOURCES}/include/cuda_wrappers/*)
list(FILTER own EXCLUDE REGEX ${foreign})
list(REMOVE_ITEM wrappers cuda_wrappers/algorithm)  # only for standards before C++14
foreach(name IN LISTS own wrappers)
  copy(${RESOURCES}/include/${name} include/clang/${name})
endforeach()

# Ours. Where a stand-in includes NVRTC's imitation of a standard header, it has the real ones already.
set(ours ${OUTPUT}/include/ours/cubinet)
set(stand_ins ${ROOT}/runtime/stand_ins)
file(GLOB imitations RELATIVE ${stand_ins} ${stand_ins}/std/*.h ${stand_ins}/libc/*.h)
foreach(name IN LISTS imitations)
  file(WRITE ${ours}/${name} "")
endforeach()
file(COPY ${stand_ins}/torch ${stand_ins}/bindings ${stand_ins}/paddle ${ROOT}/runtime/sysroot/native
  DESTINATION ${ours} PATTERN *.txt EXCLUDE)
foreach(name host_abi.h library_abi.h portable.h requests.h view.h std/complex_arithmetic.h std/complex_functions.h
    cuda/cub_functors.h cuda/nvtx.h)
  copy(${stand_ins}/${name} include/ours/cubinet/${name})
endforeach()
file(RENAME ${ours}/native/probe.h ${ours}/probe.h)
file(COPY ${ROOT}/runtime/sysroot/fallback DESTINATION ${OUTPUT}/include)

include(${ROOT}/cmake/sysroot_${SYSTEM}.cmake)
# Most of libgcc is decimal arithmetic, which Clang does not have.
run(${AR} t ${OUTPUT}/lib/libgcc.a)
string(REPLACE "\n" ";" decimal "${output}")
list(FILTER decimal INCLUDE REGEX "^bid|^_isinfd|_[sdt]d[._]")
run(${AR} dD ${OUTPUT}/lib/libgcc.a ${decimal})
file(REMOVE_RECURSE ${scratch})
