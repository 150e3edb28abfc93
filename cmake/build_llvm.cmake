# Builds the parts of LLVM's SOURCE that cubinet uses in WORK, and installs them in PREFIX.
# TARGET is the back end for host code, and LINKERS are LLD's libraries for it. SYSTEM, GENERATOR, MAKE,
# and either CC and CXX or a cross-build's TOOLCHAIN, are those of cubinet's build.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)

function(run_cmake)
  execute_process(COMMAND ${CMAKE_COMMAND} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(settings -G ${GENERATOR} -DCMAKE_MAKE_PROGRAM=${MAKE} -DCMAKE_BUILD_TYPE=Release
  "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" -DCMAKE_INSTALL_PREFIX=${PREFIX}
  -DCMAKE_INSTALL_LIBDIR=lib -DLLVM_INCLUDE_TESTS=OFF -DLLVM_INCLUDE_DOCS=OFF)
if(TOOLCHAIN AND SYSTEM STREQUAL windows)
  # The generators of LLVM's tables run on the build machine, so they are its own.
  find_program(generator clang-tblgen-22 REQUIRED)
  file(REAL_PATH ${generator} generator)
  cmake_path(GET generator PARENT_PATH tools)
  list(APPEND settings -DCMAKE_TOOLCHAIN_FILE=${TOOLCHAIN} -DLLVM_NATIVE_TOOL_DIR=${tools}
    -DLLVM_HOST_TRIPLE=x86_64-w64-windows-gnu -DLLVM_ENABLE_WARNINGS=OFF)
else()
  list(APPEND settings -DCMAKE_C_COMPILER=${CC} -DCMAKE_CXX_COMPILER=${CXX})
endif()

run_cmake(-S ${SOURCE}/llvm -B ${WORK}/llvm ${settings} "-DLLVM_ENABLE_PROJECTS=clang\\;lld"
  "-DLLVM_TARGETS_TO_BUILD=${TARGET}\\;NVPTX" -DLLVM_INCLUDE_BENCHMARKS=OFF -DLLVM_INCLUDE_EXAMPLES=OFF
  -DLLVM_ENABLE_ZLIB=OFF -DLLVM_ENABLE_ZSTD=OFF -DLLVM_ENABLE_LIBXML2=OFF -DLLVM_ENABLE_LIBEDIT=OFF
  -DCLANG_ENABLE_STATIC_ANALYZER=OFF -DCLANG_ENABLE_OBJC_REWRITER=OFF)
run_cmake(--build ${WORK}/llvm --parallel ${cores} --target
  clangCodeGen clangDriver clangFrontend ${LINKERS} LLVMSymbolize LLVM${TARGET}CodeGen LLVM${TARGET}AsmParser LLVMNVPTXCodeGen
  install-llvm-headers install-clang-headers install-clang-resource-headers)
file(GLOB archives ${WORK}/llvm/lib/*.a)
file(COPY ${archives} DESTINATION ${PREFIX}/lib)
file(COPY ${SOURCE}/lld/include/lld DESTINATION ${PREFIX}/include)

# llvm.cmake looks for omp.h, so a build that was interrupted is not taken for a whole one.
file(GLOB resources ${PREFIX}/lib/clang/*/include)
if(SYSTEM STREQUAL windows)
  # Host code uses the framework's OpenMP there. These are all that the header leaves open.
  set(LIBOMP_VERSION_MAJOR 5)
  set(LIBOMP_VERSION_MINOR 0)
  set(LIBOMP_VERSION_BUILD 0)
  configure_file(${SOURCE}/openmp/runtime/src/include/omp.h.var ${resources}/omp.h @ONLY)
  return()
endif()
run_cmake(-S ${SOURCE}/runtimes -B ${WORK}/openmp ${settings} -DLLVM_ENABLE_RUNTIMES=openmp
  -DLIBOMP_OMPD_SUPPORT=OFF -DOPENMP_ENABLE_OMPT_TOOLS=OFF)
run_cmake(--build ${WORK}/openmp --parallel ${cores} --target omp)
file(GLOB_RECURSE library ${WORK}/openmp/libomp.so)
file(GLOB_RECURSE header ${WORK}/openmp/omp.h)
file(COPY ${library} DESTINATION ${PREFIX}/lib)
file(COPY ${header} DESTINATION ${resources})
