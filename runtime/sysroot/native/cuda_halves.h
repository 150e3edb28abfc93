// The conversions that stand_ins/torch/half.h only declares.
#pragma once

#include <cuda_fp16.h>

#pragma clang force_cuda_host_device begin
inline c10::Half::operator __half() const { return reinterpret_cast<const __half&>(x); }
#ifdef __CUDA_BF16_H__
inline c10::BFloat16::operator __nv_bfloat16() const {
  return reinterpret_cast<const __nv_bfloat16&>(x);
}
#endif
#pragma clang force_cuda_host_device end
