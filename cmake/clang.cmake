# cubinet-clang, which has Clang and LLD inside it, and the sysroot that it reads.
set(llvm_groups "clang*" ${llvm_linkers} lldCommon "LLVM*")
list(TRANSFORM llvm_groups REPLACE ".+" "${llvm_root}/lib/lib\\0.a")
file(GLOB llvm_archives ${llvm_groups})
file(STRINGS ${llvm_root}/include/llvm/Config/Targets.def other_targets REGEX "^LLVM_TARGET")
list(TRANSFORM other_targets REPLACE "^LLVM_TARGET\\((.+)\\)" "\\1")
list(REMOVE_ITEM other_targets ${own_target} NVPTX)
set(text "")
foreach(target IN LISTS other_targets)
  string(APPEND text "each(${target})\n")
endforeach()
file(CONFIGURE OUTPUT clang/other_targets.inc CONTENT "${text}")

file(GLOB sources CONFIGURE_DEPENDS runtime/clang/*.cpp runtime/clang/${system}/*.cpp)
add_executable(cubinet-clang ${sources})
target_include_directories(cubinet-clang SYSTEM PRIVATE ${llvm_root}/include ${PROJECT_BINARY_DIR}/clang)
# That warning misfires inside Clang's headers at -O2.
target_compile_options(cubinet-clang PRIVATE -fno-rtti -Wno-nonnull)
# See runtime/clang/calls_across.cpp.
set(preference _ZN5clang8SemaCUDA18IdentifyPreferenceEPKNS_12FunctionDeclES3_)
set(check _ZN5clang8SemaCUDA9CheckCallENS_14SourceLocationEPNS_12FunctionDeclE)
target_compile_definitions(cubinet-clang PRIVATE CUBINET_PREFERENCE="${preference}" CUBINET_CHECK="${check}")
target_link_options(cubinet-clang PRIVATE LINKER:--gc-sections LINKER:--wrap=${preference},--wrap=${check})
if(WIN32)
  target_compile_definitions(cubinet-clang PRIVATE LLVM_BUILD_STATIC CLANG_BUILD_STATIC)
  target_link_libraries(cubinet-clang PRIVATE cubinet_nvrtc -Wl,--start-group ${llvm_archives} -Wl,--end-group
    ntdll psapi version ws2_32)
  if(CUBINET_SMALL_CLANG)
    target_link_options(cubinet-clang PRIVATE -s $<$<CXX_COMPILER_ID:Clang>:LINKER:--icf=all>)
  endif()
  include(cmake/cxx_runtime.cmake)
else()
  # A distribution's LLVM uses these.
  foreach(name z zstd)
    find_library(${name}_ARCHIVE lib${name}.a)
    if(${name}_ARCHIVE)
      list(APPEND llvm_archives ${${name}_ARCHIVE})
    endif()
  endforeach()
  target_link_libraries(cubinet-clang PRIVATE cubinet_nvrtc "$<LINK_GROUP:RESCAN,${llvm_archives}>")
  # With no relocations to apply, it starts sooner. LLD links it in a tenth of the time, and smaller.
  target_link_options(cubinet-clang PRIVATE -no-pie)
  if(EXISTS ${llvm_root}/bin/ld.lld)
    target_link_options(cubinet-clang PRIVATE -B${llvm_root}/bin -fuse-ld=lld LINKER:--icf=all
      $<$<BOOL:${CUBINET_SMALL_CLANG}>:LINKER:--bp-compression-sort=both>)
  endif()
  if(CUBINET_SMALL_CLANG)
    # It catches no exception, so it needs no tables for that.
    add_custom_command(TARGET cubinet-clang POST_BUILD VERBATIM
      COMMAND ${CMAKE_OBJCOPY} --strip-all -R .eh_frame -R .eh_frame_hdr $<TARGET_FILE:cubinet-clang>)
  endif()
endif()

add_executable(cubinet-prepare runtime/prepare/main.cpp)
target_link_libraries(cubinet-prepare PRIVATE cubinet_extension)

set(sysroot ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sysroot)
file(GLOB_RECURSE sysroot_inputs CONFIGURE_DEPENDS runtime/sysroot/* runtime/stand_ins/* cmake/sysroot*.cmake)
add_custom_command(OUTPUT ${sysroot}/lib/support.o
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${sysroot} -DSYSTEM=${system}
    "-DCXX=${compiler_command} ${CMAKE_SHARED_LINKER_FLAGS}" -DAR=${CMAKE_AR} -DREADELF=${CMAKE_READELF}
    -DDLLTOOL=${CMAKE_DLLTOOL} -DRUNTIME=$<$<BOOL:${WIN32}>:$<TARGET_LINKER_FILE:cubinet_cxx>> -DLLVM=${llvm_root}
    -DRESOURCES=${llvm_root}/lib/clang/${llvm_major} -DOPENMP=${llvm_openmp}
    -DPROCESSOR=${CMAKE_SYSTEM_PROCESSOR} -P ${PROJECT_SOURCE_DIR}/cmake/sysroot.cmake
  COMMAND cubinet-prepare
  DEPENDS ${sysroot_inputs} cubinet-prepare cubinet-clang cubinet-worker VERBATIM)
add_custom_target(cubinet_sysroot ALL DEPENDS ${sysroot}/lib/support.o)

function(install_clang destination component)
  install(TARGETS cubinet-clang DESTINATION ${destination} COMPONENT ${component})
  install(DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sysroot DESTINATION ${destination} COMPONENT ${component})
endfunction()
