// CUDA 13 has only its successor.
#pragma once

#include <nvtx3/nvToolsExt.h>
