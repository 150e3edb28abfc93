// The classes that derive from `c10::Error`.
#pragma once

namespace c10 {
#define __CUBINET_TORCH_ERROR(name) \
  __CUBINET_EXCEPTION(name, Error, #name " c10::" #name " c10::Error")
__CUBINET_TORCH_ERROR(IndexError)
__CUBINET_TORCH_ERROR(ValueError)
__CUBINET_TORCH_ERROR(TypeError)
__CUBINET_TORCH_ERROR(NotImplementedError)
__CUBINET_TORCH_ERROR(OutOfMemoryError)
}  // namespace c10
