// As host_abi.h, whose constants would end up in the cubin of every kernel that read them.
#pragma once

namespace cubinet_abi {

/// What was thrown.
struct Exception {
  const char* classes;  ///< as `cubinet_raise` takes them
  const char* message;
  void* object;  ///< host code's own, or null
};

}  // namespace cubinet_abi
