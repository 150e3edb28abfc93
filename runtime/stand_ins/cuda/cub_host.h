// What CUB's device-wide algorithms need, once compile/cuda_headers.cpp has exposed their host
// code.
#pragma once
#include <cubinet/std/array.h>
#include <cubinet/std/atomic.h>

// Some releases use these without defining them for NVRTC.
#define _CCCL_NVTX_RANGE_SCOPE(name)
#define _CCCL_NVTX_RANGE_SCOPE_IF(condition, name)

namespace __cubinet {
class DeviceSwitch {
 public:
  explicit DeviceSwitch(int device) {
    cubinet_save_device(&original_);
    if (device != original_.index) cudaSetDevice(device);
  }
  DeviceSwitch(const DeviceSwitch&) = delete;
  ~DeviceSwitch() { cubinet_restore_device(&original_); }

 private:
  SavedDevice original_;
};
}  // namespace __cubinet
