// For where NVTX is not installed.
#pragma once

#include <cubinet/cuda/nvtx.h>
