// One call from Python into an extension, and what that asks of Python in turn.
#pragma once

#include "python_bindings/src/host_values.hpp"
#include "runtime/host/invocation.hpp"

namespace cubinet::python {

using detail::host::BoundImport;

/// A linked extension. It is never freed, as a native one is never unloaded.
struct RunningExtension final : detail::host::Embedder {
  struct BoundOperator {
    Framework::Operator called;
    HostType result;
  };

  RunningExtension(detail::host::ExtensionCode code, Framework& its_framework, nb::object answerer)
      : framework(its_framework),
        host(std::move(code), its_framework, *this),
        answer(std::move(answerer)) {}

  void* release_lock() override { return PyEval_SaveThread(); }
  void retake_lock(void* released) override { retake_gil(static_cast<PyThreadState*>(released)); }
  int take_lock() override { return ensure_gil(); }
  void give_lock_back(int taken) override {
    stop_if_left_behind();
    PyGILState_Release(static_cast<PyGILState_STATE>(taken));
  }
  [[nodiscard]] bool has_ended() const override { return Py_IsInitialized() == 0; }
  std::unique_ptr<detail::host::Invocation> make_invocation() override;

  Framework& framework;
  detail::host::Extension host;
  Answers answer;
  std::unordered_map<const BoundImport*, BoundOperator> operators;  ///< by their imports
};

class ExtensionCall final : public detail::host::Invocation {
 public:
  /// Runs `body(call)`.
  template <class Body>
  static nb::object run(RunningExtension& running, Body body) {
    const Suspension tracing = running.framework.suspend_tracing();
    running.host.forget_what_was_read();
    ExtensionCall call(running);
    return body(call);
  }

  /// Runs a function, and returns what it pushed, or else None.
  nb::object enter(const void* function, std::span<const std::uint64_t> arguments);

  void wait(const std::function<void()>& task) override;
  detail::host::Thrown describe_embedders_error() override;
  void forget_pushed_values() override { pushed_.clear(); }
  void push_values(std::span<const Value> values) override;
  std::int64_t keep() override;
  Value* ask(Request request, const char* result_type, std::size_t count) override;
  Value* call_operator(const BoundImport& import, const Value* arguments,
                       const char* result_type) override;

 private:
  friend RunningExtension;

  explicit ExtensionCall(RunningExtension& running)
      : Invocation(running.host),
        running_(running),
        results_(running.framework, running.host.tensors, running.answer) {}

  nb::object to_python(const Value& value);
  nb::object to_text(std::string_view bytes);
  nb::tuple pop(std::size_t count);
  /// Before anything is asked of the framework.
  void suspend_overrides();
  Value* give_back(std::string_view name, nb::handle result, const HostType& type);

  RunningExtension& running_;
  std::vector<nb::object> pushed_;
  std::vector<nb::object> kept_;
  std::optional<nb::python_error> undecodable_;  ///< if text in `pushed_` was not UTF-8
  std::optional<Suspension> overrides_;
  bool is_in_python_ = false;  ///< the last request was pybind11's, not torch's
  Value result_{};
  HostValues results_;
};

}  // namespace cubinet::python
