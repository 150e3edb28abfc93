// One call from Python into an extension, and the requests that it makes of Python in turn.
#pragma once

#include <memory>
#include <vector>

#include "python_bindings/src/operator_calls.hpp"
#include "python_bindings/src/untraced.hpp"
#include "runtime/host/invocation.hpp"

namespace cubinet::python {

/// A linked extension. It is never freed, as a native one is never unloaded.
struct RunningExtension {
  RunningExtension(detail::glue::ExtensionCode code, nb::object answer_request);

  /// For when a tensor's shape or memory may have changed.
  void forget_what_was_read() { is_legacy ? records.read_all() : records.mark_stale(); }
  /// Takes back what the failed calls leaked. No call may be running.
  void collect();

  const bool is_legacy;
  bool is_linked = false;
  detail::glue::Extension glue;
  nb::object answer;  ///< `answer(name, *arguments)`
  nb::dict borrowed;  ///< from cubinet/_blobs.py
  TensorRecords records;
  int calls_running = 0;
  std::vector<std::uint64_t> failed_calls;
};

class ExtensionCall final : public detail::glue::Invocation {
 public:
  /// Runs `body(call)`. If it throws, what its host code leaked is taken back as soon as no other
  /// call of the extension is running, since those have handles that only their stacks know of.
  template <class Body>
  static nb::object run(RunningExtension& running, Body body) {
    const Untraced untraced;
    const Counted counted(running);
    running.forget_what_was_read();
    ExtensionCall call(running);
    return body(call);
  }

  /// Runs a function, and returns what it pushed, or else None.
  nb::object enter(const detail::glue::Function& function,
                   std::span<const std::uint64_t> arguments);

  void* current_stream(int device) override;
  void wait(const std::function<void()>& task) override;

  /// What host code may call besides the runtime's own natives; among it, the next six.
  static std::optional<detail::glue::Native> find_native(const RunningExtension& running,
                                                         std::string_view name);
  static void push(ExtensionCall& call, const Value* values, std::int64_t count);
  static std::int64_t keep(ExtensionCall& call);
  static Value* request(ExtensionCall& call, const char* name, const char* result_type);
  static void release_tensor(ExtensionCall& call, TensorRecord* record);
  static void read_tensor(ExtensionCall& call, TensorRecord* record);
  Value* call_operator(const Operator& called, const Value* values);

 private:
  struct Counted {
    explicit Counted(RunningExtension& counted) : running(counted) { ++running.calls_running; }
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;
    ~Counted() {
      if (--running.calls_running == 0 && !running.failed_calls.empty()) [[unlikely]]
        running.collect();
    }
    RunningExtension& running;
  };

  explicit ExtensionCall(RunningExtension& running)
      : Invocation(running.glue), running_(running), results_(running.records, running.answer) {}

  nb::object to_python(const Value& value);
  nb::object to_text(std::string_view bytes);
  nb::tuple pop(std::size_t count);
  /// Before each request of torch.
  void disable_torch_function();
  Value* give_back(std::string_view name, nb::handle result, const HostType& type);

  RunningExtension& running_;
  std::vector<nb::object> pushed_;
  std::vector<nb::object> kept_;
  std::optional<nb::python_error> undecodable_;  ///< if text in `pushed_` was not UTF-8
  std::optional<WithoutTorchFunction> without_torch_function_;
  Value result_{};
  HostValues results_;
};

}  // namespace cubinet::python
