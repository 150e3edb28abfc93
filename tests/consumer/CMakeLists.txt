cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
add_subdirectory(../../examples/cpp example)
find_package(cubinet REQUIRED)

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE cubinet::cubinet ${CMAKE_DL_LIBS})

add_executable(torch_consumer torch_consumer.cpp)
target_include_directories(torch_consumer SYSTEM PRIVATE ${torch_headers})
target_link_directories(torch_consumer PRIVATE ${torch_headers}/../lib)
target_link_libraries(torch_consumer PRIVATE cubinet::cubinet ${cuda_driver} torch_cuda torch_cpu c10)
