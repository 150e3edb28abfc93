// One call from outside into an extension, and the native functions that its code calls in turn.
#pragma once

#include <cubinet/errors.hpp>
#include <list>
#include <map>

#include "runtime/host/exceptions.hpp"
#include "runtime/host/extension.hpp"
#include "runtime/host/visit.hpp"
#include "runtime/stand_ins/requests.h"
#include "runtime/vm/linker.hpp"
#include "runtime/vm/machine.hpp"

namespace cubinet::detail::host {

using vm::CallSite;
using vm::Frame;
using vm::Function;
using vm::Machine;
using vm::Native;
using vm::Raised;
using vm::read;
using vm::set_register;

/// The embedder, such as Python, derives from it.
class Invocation : public Machine {
 public:
  explicit Invocation(Extension& called)
      : Machine(called.program), extension(called), id(++called.calls) {}
  /// The last error outlasts a call, unless that call's exception has reported it.
  ~Invocation() override {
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
  virtual cubinet_abi::Value* call_operator(const Function& import,
                                            const cubinet_abi::Value* arguments,
                                            const char* result_type) = 0;

  /// Called while one of its exceptions is handled. Throws that again if host code may not catch
  /// it.
  virtual Thrown describe_embedders_error() { throw; }
  virtual void forget_pushed_values() {}

  [[nodiscard]] const Driver& driver() const { return extension.device_side->driver(); }
  [[nodiscard]] cuda::Handle current_stream(int device) const {
    return extension.framework.current_stream(device);
  }

  /// Runs something slow that does not touch the embedder, whose lock may be released meanwhile.
  virtual void wait(const std::function<void()>& task) { task(); }

  /// Whether host code has released that lock or, in the interpreter, started a thread.
  [[nodiscard]] bool is_shared() const { return extension.sharers > 0 || locks.is_released; }
  /// The same as `wait`, but only then.
  template <class Task>
  void wait_if_shared(Task task) {
    is_shared() ? wait(task) : task();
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
  void note_error(int status) {
    last_error() = status;
    has_error_to_report_ = true;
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
  const std::uint64_t id;
  std::optional<std::string> unseen_launch_failure;
  std::size_t calling_file = 0;        ///< of a `native_for_file`
  cuda::Handle lent_stream = nullptr;  ///< the current stream, as host code was last told it
  std::list<Caught> caught;            ///< the innermost handler's is the last

 private:
  std::uint64_t catch_at(const TryPoint& point, const vm::Activation* innermost) override;
  [[nodiscard]] const Function* lent_function(std::uint64_t address) const override {
    const auto found = extension.lent_functions.find(address);
    return found != extension.lent_functions.end() ? &found->second : nullptr;
  }

  bool has_error_to_report_ = false;
};

/// Makes a `Native` of a function whose first parameter is the invocation, or a class derived from
/// it.
template <auto Callee>
constexpr Native native = []<class Result, class Caller, class... Parameters>(
                              Result (*)(Caller&, Parameters...)) {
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
  const auto direct = [] {
    return reinterpret_cast<void*>(+[](const cubinet_abi::Import* import, Parameters... arguments) {
      return Visit(import).run<Result>(
          [&](Invocation& call) { return Callee(static_cast<Caller&>(call), arguments...); });
    });
  };
  return Native{run, sizeof...(Parameters), direct};
}(+Callee);

using NativeTable = std::map<std::string_view, Native>;

const NativeTable& all_natives();
NativeTable c_library_natives();
NativeTable math_natives();
NativeTable cuda_launch_natives();
NativeTable cuda_memory_natives();
NativeTable cuda_runtime_natives();
NativeTable cuda_stream_natives();
NativeTable embedder_natives();
NativeTable exception_natives();
NativeTable random_natives();
NativeTable text_natives();
NativeTable thread_natives();

/// Forwards a cuBLAS call to the library that the framework has loaded.
vm::Import find_cublas_import(const std::string& name, const ir::Function& declaration,
                              int release);

vm::Import find_forwarded_import(const std::string& symbol, const ir::Function& declaration,
                                 int release);

/// The name of such an import says exactly which of the framework's operators it is.
std::optional<Native> find_operator_native(std::string_view name);

}  // namespace cubinet::detail::host
