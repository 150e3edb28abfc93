// An extension that has been linked, and all that lasts from one of its calls to the next.
#pragma once

#include <atomic>
#include <map>
#include <set>

#include "runtime/driver/device_module.hpp"
#include "runtime/driver/device_slots.hpp"
#include "runtime/host/embedder.hpp"
#include "runtime/host/heap.hpp"
#include "runtime/host/library.hpp"
#include "runtime/host/tensor_records.hpp"
#include "runtime/vm/program.hpp"

namespace cubinet::detail::host {

/// An extension's cubins, each of which is loaded on a GPU when it is first used there.
class DeviceSide {
 public:
  virtual ~DeviceSide() = default;

  /// Starts CUDA on first use. Throws `NoDeviceError`.
  virtual const Driver& driver() = 0;
  /// `name` is for messages.
  virtual const DeviceFunction& function(const Context& context, const vm::Kernel& kernel,
                                         const std::string& name) = 0;
  virtual cuda::Address address(const Context& context, const vm::Variable& variable) = 0;
};

/// How one of its files was compiled.
struct FileTraits {
  bool is_cuda = false;
  bool has_per_thread_stream = false;  ///< stream 0 is then the thread's own default stream
  /// Without `-rdc`, nvcc makes an `extern` device variable a private one of the file that
  /// declares it, and one that the runtime's calls cannot find.
  std::set<std::string> unlinked_variables{};
};

struct ExtensionCode {
  std::optional<LibraryCode> library;
  std::vector<ir::Module> modules;  ///< for the interpreter, if there is no library
  std::vector<FileTraits> files;
  std::shared_ptr<DeviceSide> device_side;
  int cuda_release = 0;  ///< the major one of its NVRTC, whose runtime's error codes are given
};

/// How to call a function of one of NVIDIA's libraries.
struct Forwarded {
  void* function = nullptr;
  std::vector<bool> reals{};            ///< for each parameter
  std::optional<std::size_t> stream{};  ///< the parameter that is one
  bool may_use_default_stream = false;
  bool keeps_its_stream = false;
  bool allocates = false;
  bool gives_entry_point = false;
  int (*take_error)() = nullptr;  ///< for the runtime
};

/// The embedder's lock guards it.
class Extension {
 public:
  /// Throws as `vm::link` does.
  Extension(ExtensionCode code, Framework& its_framework, Embedder& its_embedder);

  /// For when a tensor's shape or memory may have changed.
  void forget_what_was_read() { tensors.mark_stale(); }

  /// Spans one call from outside. What a failed call leaked is taken back as soon as no other is
  /// running, since those have handles that only their stacks know of.
  class Busy {
   public:
    explicit Busy(Extension& extension) : extension_(extension) { ++extension.calls_running_; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() {
      if (--extension_.calls_running_ == 0 && !extension_.failed_calls.empty()) [[unlikely]]
        extension_.collect();
    }

   private:
    Extension& extension_;
  };

  /// The major release of CUDA whose libraries host code calls. They share the framework's handles.
  [[nodiscard]] int release_of_libraries() const {
    return framework.cuda_release().value_or(cuda_release);
  }

  Framework& framework;
  Embedder& embedder;
  const std::shared_ptr<DeviceSide> device_side;
  const std::vector<FileTraits> files;
  const int cuda_release;
  vm::Program program;
  std::unique_ptr<Library> library;                         ///< null in the interpreter
  std::recursive_mutex turn;                                ///< see visit.hpp
  std::vector<DeviceSlots<DeviceFunction>> loaded_kernels;  ///< by their numbers
  std::map<std::uint64_t, vm::Function> lent_functions;     ///< the driver's entry points
  std::map<const vm::Function*, Forwarded> forwarded;
  /// While it is not 0, host code that runs for long lets the embedder's other threads in.
  int sharers = 0;
  Heap heap;
  TensorRecords tensors;
  std::atomic<std::uint64_t> calls = 0;
  std::vector<std::uint64_t> failed_calls;
  std::atomic<bool> keeps_default_order = false;  ///< see cuda_streams.hpp

 private:
  void collect();

  int calls_running_ = 0;
};

/// Links against all that host code may call. With no framework, any operator is taken to exist.
vm::Program link(std::vector<ir::Module> modules, Framework* framework);

}  // namespace cubinet::detail::host
