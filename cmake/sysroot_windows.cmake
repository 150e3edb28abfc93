# The part of sysroot.cmake that gives a DLL what it is linked with.
foreach(name dllcrt2.o libmingw32.a libmingwex.a libmoldname.a libgcc.a libmsvcrt.a libkernel32.a libuser32.a
    libadvapi32.a libshell32.a libpsapi.a libwinmm.a libws2_32.a)
  run(${CXX} -print-file-name=${name})
  copy(${output} lib/${name})
endforeach()
copy(${RUNTIME} lib/libcubinet_cxx.a)

# torch brings Intel's OpenMP, which has the interface of LLVM's, and aborts if it finds a second one.
file(READ ${LLVM}/include/llvm/Frontend/OpenMP/OMPKinds.def called_by_clang)
file(READ ${RESOURCES}/include/omp.h called_by_sources)
string(REGEX MATCHALL "__kmpc_[a-z0-9_]+" names "${called_by_clang}")
string(REGEX MATCHALL "__KAI_KMPC_CONVENTION +(omp|kmp)_[a-z0-9_]+" more_names "${called_by_sources}")
list(TRANSFORM more_names REPLACE ".* " "")
list(APPEND names ${more_names})
list(REMOVE_DUPLICATES names)
list(JOIN names "\n" names)
file(WRITE ${scratch}/openmp.def "LIBRARY libiomp5md.dll\nEXPORTS\n${names}\n")
run(${DLLTOOL} -m i386:x86-64 -d ${scratch}/openmp.def -l ${OUTPUT}/lib/libopenmp.a)
