# Builds the parts of LLVM's SOURCE that cubinet uses in WORK, and installs them in PREFIX.
# TARGET is the back end for host code. GENERATOR, MAKE, CC and CXX are those of cubinet's build.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)

function(run_cmake)
  execute_process(COMMAND ${CMAKE_COMMAND} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(settings -G ${GENERATOR} -DCMAKE_MAKE_PROGRAM=${MAKE} -DCMAKE_C_COMPILER=${CC} -DCMAKE_CXX_COMPILER=${CXX}
  -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" -DCMAKE_INSTALL_PREFIX=${PREFIX}
  -DCMAKE_INSTALL_LIBDIR=lib -DLLVM_INCLUDE_TESTS=OFF -DLLVM_INCLUDE_DOCS=OFF)

run_cmake(-S ${SOURCE}/llvm -B ${WORK}/llvm ${settings} "-DLLVM_ENABLE_PROJECTS=clang\\;lld"
  "-DLLVM_TARGETS_TO_BUILD=${TARGET}\\;NVPTX" -DLLVM_INCLUDE_BENCHMARKS=OFF -DLLVM_INCLUDE_EXAMPLES=OFF
  -DLLVM_ENABLE_ZLIB=OFF -DLLVM_ENABLE_ZSTD=OFF -DLLVM_ENABLE_LIBXML2=OFF -DLLVM_ENABLE_LIBEDIT=OFF
  -DCLANG_ENABLE_STATIC_ANALYZER=OFF -DCLANG_ENABLE_OBJC_REWRITER=OFF)
run_cmake(--build ${WORK}/llvm --parallel ${cores} --target
  clangCodeGen clangFrontend lldELF LLVMSymbolize LLVM${TARGET}CodeGen LLVM${TARGET}AsmParser LLVMNVPTXCodeGen
  install-llvm-headers install-clang-headers install-clang-resource-headers)
file(GLOB archives ${WORK}/llvm/lib/*.a)
file(COPY ${archives} DESTINATION ${PREFIX}/lib)
file(COPY ${SOURCE}/lld/include/lld DESTINATION ${PREFIX}/include)

# llvm.cmake looks for omp.h, so a build that was interrupted is not taken for a whole one.
run_cmake(-S ${SOURCE}/runtimes -B ${WORK}/openmp ${settings} -DLLVM_ENABLE_RUNTIMES=openmp
  -DLIBOMP_OMPD_SUPPORT=OFF -DOPENMP_ENABLE_OMPT_TOOLS=OFF)
run_cmake(--build ${WORK}/openmp --parallel ${cores} --target omp)
file(GLOB resources ${PREFIX}/lib/clang/*/include)
file(GLOB_RECURSE library ${WORK}/openmp/libomp.so)
file(GLOB_RECURSE header ${WORK}/openmp/omp.h)
file(COPY ${library} DESTINATION ${PREFIX}/lib)
file(COPY ${header} DESTINATION ${resources})
