// One call from outside into an extension, and the native functions that its code calls in turn.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "runtime/host/heap.hpp"
#include "runtime/load/extension_build.hpp"
#include "runtime/vm/machine.hpp"

namespace cubinet::detail::glue {

using NativeTable = std::map<std::string_view, Native>;

class Extension {
 public:
  /// Links `code` against our natives and the embedder's. The embedder lets only one call at a
  /// time run host code.
  Extension(std::shared_ptr<Engine> shared_engine, ExtensionCode code, FindNative embedder);

  std::shared_ptr<Engine> engine;
  std::vector<std::shared_ptr<LoadedModule>> modules;
  std::vector<bool> per_thread_files;  ///< in which stream 0 is the thread's own default stream
  std::set<std::pair<std::size_t, std::string>> unlinked_variables;  ///< see private_variables.hpp
  int cuda_release;  ///< the major one, whose runtime's error codes are given
  Program program;
  Heap heap;
  std::atomic<std::uint64_t> calls = 0;
  std::atomic<bool> keeps_default_order = false;  ///< see cuda_streams.hpp
};

class Invocation : public Machine {
 public:
  explicit Invocation(Extension& called)
      : Machine(called.program), extension(called), id(++called.calls) {}
  /// The last error outlasts a call, unless that call's exception has reported it.
  ~Invocation() override {
    if (has_error_to_report_) last_error() = 0;
  }

  /// The framework's current stream, which is what host code means by stream 0.
  virtual cuda::Handle current_stream(int device) = 0;

  /// Runs something slow that does not touch the embedder, whose lock may be released meanwhile.
  virtual void wait(const std::function<void()>& task) { task(); }

  /// Throws `LaunchError` for a failed launch that host code never asked about.
  void finish() {
    if (unseen_launch_failure) throw LaunchError(*unseen_launch_failure);
    has_error_to_report_ = false;
  }

  /// This thread's, for `cudaGetLastError`.
  static int& last_error();
  void note_error(int status) {
    last_error() = status;
    has_error_to_report_ = true;
  }

  Extension& extension;
  const std::uint64_t id;
  std::optional<std::string> unseen_launch_failure;
  std::size_t calling_file = 0;        ///< of a `native_for_file`
  cuda::Handle lent_stream = nullptr;  ///< the current stream, as host code was last told it

 private:
  bool has_error_to_report_ = false;
};

/// Makes a `Native` of a function whose first parameter is the invocation, or a class derived from
/// it.
template <auto Callee>
constexpr Native native =
    []<class Result, class Caller, class... Parameters>(Result (*)(Caller&, Parameters...)) {
      const auto run = [](Machine& machine, const Function&, const CallSite& site, Frame frame) {
        const auto call = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
          return Callee(static_cast<Caller&>(machine),
                        read<Parameters>(frame, site.arguments[Index].offset)...);
        };
        if constexpr (std::is_void_v<Result>) {
          call(std::index_sequence_for<Parameters...>{});
        } else {
          const Result result = call(std::index_sequence_for<Parameters...>{});
          if (site.result.size != 0) set_register(frame, site.result.offset, result);
        }
      };
      return Native{run, sizeof...(Parameters)};
    }(+Callee);

NativeTable c_library_natives();
NativeTable math_natives();
NativeTable cuda_launch_natives();
NativeTable cuda_memory_natives();
NativeTable cuda_runtime_natives();
NativeTable cuda_stream_natives();

/// Forwards a cuBLAS call to the library that the framework has loaded.
std::optional<Native> find_cublas_native(const ptx::Function& declaration);

}  // namespace cubinet::detail::glue
