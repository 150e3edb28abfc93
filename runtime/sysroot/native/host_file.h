// Comes before a C++ file, which may be read as CUDA for the sake of a precompiled header.
#pragma once

#define __CUBINET_HOST_FILE
#undef __CUDA__
#undef __CUDA_ARCH_LIST__
#undef __NVPTX__
#undef __PTX__
