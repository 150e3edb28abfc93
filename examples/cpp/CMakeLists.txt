# cmake -B build -DCMAKE_PREFIX_PATH="<cubinet's prefix>;<site-packages>/torch;<CUDA's folder>"
# cmake --build build && build/with_driver && build/with_torch
cmake_minimum_required(VERSION 3.25)
project(cubinet_example LANGUAGES CXX)
find_package(cubinet REQUIRED)
add_compile_definitions(WKV_SOURCE="${PROJECT_SOURCE_DIR}/wkv.cu")

find_path(cuda_headers cuda.h PATHS /usr/local/cuda/include REQUIRED)
find_library(cuda_driver NAMES cuda libcuda.so.1 REQUIRED)
add_executable(with_driver with_driver.cpp)
target_include_directories(with_driver SYSTEM PRIVATE ${cuda_headers})
target_link_libraries(with_driver PRIVATE cubinet::cubinet ${cuda_driver})

# find_package(Torch) would ask for nvcc.
find_path(torch_headers ATen/ATen.h)
if(torch_headers)
  add_executable(with_torch with_torch.cpp)
  target_include_directories(with_torch SYSTEM PRIVATE ${torch_headers})
  target_link_directories(with_torch PRIVATE ${torch_headers}/../lib)
  target_link_libraries(with_torch PRIVATE cubinet::cubinet torch_cuda torch_cpu c10)
endif()
