# The C++ install: the library, the tool, the worker, and find_package(cubinet).
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cubinet)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cpp)

install(TARGETS cubinet EXPORT cubinet)
install(TARGETS cubinet_tool)
install(TARGETS cubinet-worker DESTINATION ${CMAKE_INSTALL_LIBDIR}/cubinet)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)
install(EXPORT cubinet NAMESPACE cubinet:: FILE cubinetConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(cubinetConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/cubinetConfigVersion.cmake DESTINATION ${package_folder})
