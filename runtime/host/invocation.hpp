// One call from outside into an extension, and the native functions that its code calls in turn.
#pragma once

#include <cubinet/errors.hpp>
#include <functional>
#include <map>

#include "runtime/host/exceptions.hpp"
#include "runtime/host/extension.hpp"
#include "runtime/host/visit.hpp"
#include "runtime/stand_ins/requests.h"

namespace cubinet::detail::host {

/// The embedder, such as Python, derives from it.
class Invocation {
 public:
  explicit Invocation(Extension& called) : extension(called) {}
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;
  /// The last error outlasts a call, unless that call's exception has reported it.
  virtual ~Invocation() {
    if (has_error_to_report_) last_error() = 0;
  }

  // Values pass to the embedder on a stack of its own, as stand_ins/host_abi.h describes. A result
  // lasts until the next.
  virtual void push_values(std::span<const cubinet_abi::Value> values) = 0;
  /// Sets the last value aside, and returns its number.
  virtual std::int64_t keep() = 0;
  /// Asks the embedder by name, with the last `count` pushed values, or all, for arguments.
  virtual cubinet_abi::Value* ask(cubinet_abi::Request request, const char* result_type,
                                  std::size_t count) = 0;
  virtual cubinet_abi::Value* call_operator(const BoundImport& import,
                                            const cubinet_abi::Value* arguments,
                                            const char* result_type) = 0;

  /// Called while one of its exceptions is handled. Throws that again if host code may not catch
  /// it.
  virtual Thrown describe_embedders_error() { throw; }
  virtual void forget_pushed_values() {}

  [[nodiscard]] const Driver& driver() const { return extension.device_side->driver(); }
  [[nodiscard]] cuda::Handle current_stream(int device) const {
    return extension.is_strict ? nullptr : extension.framework.current_stream(device);
  }

  /// Runs something slow that does not touch the embedder, whose lock may be released meanwhile.
  virtual void wait(const std::function<void()>& task) { task(); }

  /// The same as `wait`, but only if host code has released that lock.
  template <class Task>
  void wait_if_shared(Task task) {
    locks.is_released ? wait(task) : task();
  }

  /// Throws `LaunchError` for a failed launch that host code never asked about.
  void finish() {
    if (unseen_launch_failure) throw LaunchError(*unseen_launch_failure);
    has_error_to_report_ = false;
  }

  /// This thread's, for `cudaGetLastError`.
  static int& last_error() {
    thread_local int status = 0;
    return status;
  }
  virtual void note_error(int status) {
    last_error() = status;
    has_error_to_report_ = true;
  }
  virtual int read_error(bool clears) {
    return clears ? std::exchange(last_error(), 0) : last_error();
  }

  /// Before anything that may call the extension again. The turn comes back by itself.
  void give_up_turn() {
    if (std::exchange(locks.has_turn, false)) extension.turn.unlock();
  }

  /// See visit.hpp.
  struct Locks {
    bool has_embedders = true;
    bool is_released = false;  ///< by host code's own wish
    bool wants_turn = false;
    bool has_turn = false;
  };

  Locks locks;
  std::exception_ptr deferred_error;  ///< that a guard's destructor could not throw
  Extension& extension;
  std::optional<std::string> unseen_launch_failure;
  std::size_t calling_file = 0;        ///< of the native function that is running
  cuda::Handle lent_stream = nullptr;  ///< the current stream, as host code was last told it

 private:
  bool has_error_to_report_ = false;
};

/// Gives the address of a function of ours that host code may call.
using Native = void* (*)();

/// Makes one of a function whose first parameter is the invocation.
template <auto Callee>
constexpr Native native =
    []<class Result, class... Parameters>(Result (*)(Invocation&, Parameters...)) -> Native {
  return [] {
    return reinterpret_cast<void*>(+[](const cubinet_abi::Import* import, Parameters... arguments) {
      return Visit(import).run<Result>(
          [&](Invocation& call) { return Callee(call, arguments...); });
    });
  };
}(+Callee);

using NativeTable = std::map<std::string_view, Native>;

NativeTable cuda_graph_natives();
NativeTable cuda_launch_natives();
NativeTable cuda_memory_natives();
NativeTable cuda_runtime_natives();
NativeTable cuda_stream_natives();
NativeTable embedder_natives();

/// The name of such an import says exactly which of the framework's operators it is.
bool is_an_operator(std::string_view import);
cubinet_abi::Value* call_operator(const cubinet_abi::Import* import,
                                  const cubinet_abi::Value* arguments, const char* result_type);

}  // namespace cubinet::detail::host
