find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_STRIP_TRAILING_WHITESPACE OUTPUT_VARIABLE nanobind_ROOT)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_native STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN cubinet ${sources})
if(WIN32 AND CMAKE_CROSSCOMPILING)
  set_target_properties(_native PROPERTIES SUFFIX .pyd)  # nanobind asks the build machine's Python
endif()
target_link_libraries(_native PRIVATE cubinet_cli cubinet_api)

# Neither DLPack nor XLA publishes a package of its header, so each comes from one that carries it.
function(use_headers_of package folder)
  execute_process(COMMAND ${Python_EXECUTABLE} -c
    "import importlib.metadata as m; print(m.distribution('${package}').locate_file('${folder}'))"
    OUTPUT_STRIP_TRAILING_WHITESPACE OUTPUT_VARIABLE found COMMAND_ERROR_IS_FATAL ANY)
  target_include_directories(_native SYSTEM PRIVATE ${found})
endfunction()
use_headers_of(apache-tvm-ffi tvm_ffi/include)
use_headers_of(jaxlib jaxlib/include)

# For src/unboxed_operator.cpp. Without it, host code's operators go through torch.ops.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_path(ffi_INCLUDE_DIR ffi.h)
  find_library(ffi_LIBRARY NAMES ffi_pic ffi)
  if(ffi_INCLUDE_DIR AND ffi_LIBRARY)
    target_include_directories(_native SYSTEM PRIVATE ${ffi_INCLUDE_DIR})
    target_link_libraries(_native PRIVATE ${ffi_LIBRARY})
    target_compile_definitions(_native PRIVATE CUBINET_HAS_LIBFFI)
  else()
    message(WARNING "libffi is not installed, so the ATen operators that an extension calls will be "
      "slower. On Debian or Ubuntu:\n  sudo apt-get install libffi-dev")
  endif()
endif()

add_executable(stub_tool stub_tool.cpp)
set_target_properties(stub_tool PROPERTIES OUTPUT_NAME ninja RUNTIME_OUTPUT_DIRECTORY stub)
install(TARGETS stub_tool DESTINATION cubinet/_hooks COMPONENT python)
install(PROGRAMS $<TARGET_FILE:stub_tool> DESTINATION cubinet/_hooks/toolkit/bin
  RENAME nvcc${CMAKE_EXECUTABLE_SUFFIX} COMPONENT python)
install(TARGETS _native cubinet-worker DESTINATION cubinet/_core COMPONENT python)
if(CUBINET_CLANG)
  install_clang(cubinet/_core python)
endif()
install(DIRECTORY ../include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION cubinet/include COMPONENT python)
install(FILES ../runtime/stand_ins/view.h DESTINATION cubinet/include/cubinet COMPONENT python)
if(NOT WIN32)  # where it has MinGW's ABI
  install(PROGRAMS $<TARGET_FILE:cubinet> DESTINATION cubinet/_core RENAME libcubinet.so.0 COMPONENT python)
  install(FILES ../cmake/wheel_config.cmake.in DESTINATION cubinet/cmake RENAME cubinetConfig.cmake COMPONENT python)
  install(FILES ${PROJECT_BINARY_DIR}/cubinetConfigVersion.cmake DESTINATION cubinet/cmake COMPONENT python)
  add_library(cubinet-launcher MODULE ../runtime/launcher/launcher.cpp)
  set_target_properties(cubinet-launcher PROPERTIES PREFIX "" INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
  target_link_libraries(cubinet-launcher PRIVATE cubinet ${CMAKE_DL_LIBS})
  install(TARGETS cubinet-launcher DESTINATION cubinet/_core COMPONENT python)
  target_link_options(cubinet PRIVATE LINKER:--gc-sections $<$<CONFIG:Release>:-s>)
endif()
if(TARGET cubinet_cxx)
  target_link_libraries(_native PRIVATE cubinet_cxx)
  target_link_options(_native PRIVATE -nostdlib++)
  install(TARGETS cubinet_cxx RUNTIME DESTINATION cubinet/_core COMPONENT python)
endif()
install(FILES startup/_cubinet_startup.py startup/zz_cubinet.pth DESTINATION . COMPONENT python)
