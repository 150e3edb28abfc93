// An extension that has been linked, and all that lasts from one of its calls to the next.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "runtime/driver/device_module.hpp"
#include "runtime/driver/device_slots.hpp"
#include "runtime/host/embedder.hpp"
#include "runtime/host/library.hpp"
#include "runtime/host/tensor_records.hpp"

namespace cubinet::detail::host {

/// An extension's cubins, each of which is loaded on a GPU when it is first used there.
class DeviceSide {
 public:
  virtual ~DeviceSide() = default;

  /// Starts CUDA on first use. Throws `NoDeviceError`.
  virtual const Driver& driver() = 0;
  /// `name` is for messages.
  virtual const DeviceFunction& function(const Context& context, const Kernel& kernel,
                                         const std::string& name) = 0;
  virtual cuda::Address address(const Context& context, const Variable& variable) = 0;
};

/// How one of its files was compiled.
struct FileTraits {
  bool is_cuda = false;
  bool has_per_thread_stream = false;  ///< stream 0 is then the thread's own default stream
};

struct ExtensionCode {
  LibraryCode library;
  std::vector<FileTraits> files;
  std::shared_ptr<DeviceSide> device_side;
  int cuda_release = 0;       ///< the major one of its NVRTC, whose runtime's error codes are given
  bool has_libtorch = false;  ///< it has torch's own headers, and runs in a `LibtorchEmbedder`
  bool is_strict = false;     ///< a launch may do only what it may under nvcc
  bool calls_other_code = false;  ///< which may use the default stream unseen
};

/// How to call a function of one of NVIDIA's libraries.
struct Forwarded {
  void* function = nullptr;
  bool may_use_default_stream = false;
  bool keeps_its_stream = false;
  bool allocates = false;
  int (*take_error)() = nullptr;  ///< for the runtime
};

/// The embedder's lock guards it.
class Extension {
 public:
  Extension(ExtensionCode code, Framework& its_framework, Embedder& its_embedder)
      : framework(its_framework),
        embedder(its_embedder),
        device_side(std::move(code.device_side)),
        files(std::move(code.files)),
        cuda_release(code.cuda_release),
        is_strict(code.is_strict),
        library(code.library, *this),
        loaded_kernels(library.kernels().size()),
        tensors(its_framework),
        keeps_default_order(code.calls_other_code) {}

  /// For when a tensor's shape or memory may have changed.
  void forget_what_was_read() { tensors.mark_stale(); }

  /// The major release of CUDA whose libraries host code calls. They share the framework's handles.
  [[nodiscard]] int release_of_libraries() const {
    return framework.cuda_release().value_or(cuda_release);
  }

  Framework& framework;
  Embedder& embedder;
  const std::shared_ptr<DeviceSide> device_side;
  const std::vector<FileTraits> files;
  const int cuda_release;
  const bool is_strict;
  const Library library;
  std::recursive_mutex turn;                                ///< see visit.hpp
  std::vector<DeviceSlots<DeviceFunction>> loaded_kernels;  ///< by their numbers
  std::map<const BoundImport*, Forwarded> forwarded;
  std::set<const void*> others_kernels;  ///< that it has found in graphs
  TensorRecords tensors;
  std::atomic<bool> keeps_default_order;  ///< see cuda_streams.hpp
};

}  // namespace cubinet::detail::host
