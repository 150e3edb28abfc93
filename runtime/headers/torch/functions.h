// The free functions and operators on tensors.
#pragma once

#include <cubinet/torch/tensor.h>

namespace at {

#define __CUBINET_FUNCTION_OF(First, Result, name)                                 \
  template <class Delayed = Result>                                                \
  Delayed name(const First& first, __CUBINET_PARAMETERS) {                         \
    return __cubinet::call_operator<Delayed>(#name, {first, __CUBINET_ARGUMENTS}); \
  }
#define __CUBINET_FUNCTION(Result, name) __CUBINET_FUNCTION_OF(Tensor, Result, name)
#define __CUBINET_BOTH_FUNCTIONS(name) \
  __CUBINET_FUNCTION(Tensor, name) __CUBINET_FUNCTION(Tensor, name##_out)
#define __CUBINET_FACTORY(name) __CUBINET_FUNCTION_OF(__cubinet::Argument, Tensor, name)
__CUBINET_ELEMENTWISE(__CUBINET_BOTH_FUNCTIONS)
__CUBINET_METHODS(__CUBINET_FUNCTION)
__CUBINET_FUNCTIONS(__CUBINET_FUNCTION)
__CUBINET_FACTORIES(__CUBINET_FACTORY)

template <class... Rest>
auto max(const Tensor& first, const Rest&... rest) {
  return first.max(rest...);
}
template <class... Rest>
auto min(const Tensor& first, const Rest&... rest) {
  return first.min(rest...);
}
inline int64_t numel(const Tensor& tensor) { return tensor.numel(); }

inline std::optional<Device> device_of(const Tensor& tensor) {
  if (!tensor.defined()) return {};
  return tensor.device();
}
inline std::optional<Device> device_of(const std::optional<Tensor>& tensor) {
  return tensor ? device_of(*tensor) : nullopt;
}

/// The caller keeps the memory alive.
inline Tensor from_blob(void* memory, IntArrayRef sizes, const TensorOptions& options = {}) {
  return __cubinet::request<Tensor>(".from_blob", (uint64_t)memory, sizes, nullopt, options);
}
template <class Options = TensorOptions>
Tensor from_blob(void* memory, IntArrayRef sizes, IntArrayRef strides,
                 const Options& options = {}) {
  return __cubinet::request<Tensor>(".from_blob", (uint64_t)memory, sizes, strides,
                                    TensorOptions(options));
}

// `reversed` computes it with the number on the left.
#define __CUBINET_TENSOR_OPERATOR(op, name, reversed)            \
  template <class Delayed = Tensor>                              \
  Delayed operator op(const Tensor& left, const Tensor& right) { \
    return left.name<Delayed>(right);                            \
  }                                                              \
  template <class Delayed = Tensor>                              \
  Delayed operator op(const Tensor& left, const Scalar& right) { \
    return left.name<Delayed>(right);                            \
  }                                                              \
  template <class Delayed = Tensor>                              \
  Delayed operator op(const Scalar& left, const Tensor& right) { \
    return reversed;                                             \
  }
__CUBINET_TENSOR_OPERATOR(+, add, right.add<Delayed>(left))
__CUBINET_TENSOR_OPERATOR(*, mul, right.mul<Delayed>(left))
__CUBINET_TENSOR_OPERATOR(-, sub, full_like<Delayed>(right, left).sub_(right))
__CUBINET_TENSOR_OPERATOR(/, div, full_like<Delayed>(right, left).div_(right))
__CUBINET_TENSOR_OPERATOR(%, remainder, full_like<Delayed>(right, left).remainder_(right))
__CUBINET_TENSOR_OPERATOR(&, bitwise_and, right.bitwise_and<Delayed>(left))
__CUBINET_TENSOR_OPERATOR(|, bitwise_or, right.bitwise_or<Delayed>(left))
__CUBINET_TENSOR_OPERATOR(^, bitwise_xor, right.bitwise_xor<Delayed>(left))
__CUBINET_TENSOR_OPERATOR(==, eq, right.eq<Delayed>(left))
__CUBINET_TENSOR_OPERATOR(!=, ne, right.ne<Delayed>(left))
__CUBINET_TENSOR_OPERATOR(<, lt, right.gt<Delayed>(left))
__CUBINET_TENSOR_OPERATOR(<=, le, right.ge<Delayed>(left))
__CUBINET_TENSOR_OPERATOR(>, gt, right.lt<Delayed>(left))
__CUBINET_TENSOR_OPERATOR(>=, ge, right.le<Delayed>(left))

inline std::ostream& operator<<(std::ostream& stream, const Tensor& tensor) {
  return stream << __cubinet::request<std::string_view>(".attribute", tensor, "__repr__");
}

struct Context {
  bool deterministicAlgorithms() const { return __cubinet::request<bool>(".is_deterministic"); }
  bool allowTF32CuBLAS() const { return __cubinet::request<bool>(".allows_tf32"); }
};
inline Context globalContext() { return {}; }

class AutoGradMode {
 public:
  explicit AutoGradMode(bool enabled)
      : previous_(__cubinet::request<bool>(".exchange_grad_mode", enabled)) {
    __cubinet::undo_on_raise(this);
  }
  AutoGradMode(const AutoGradMode&) = delete;
  ~AutoGradMode() {
    cubinet_remove_cleanup(this);
    undo();
  }
  void undo() { __cubinet::request<bool>(".exchange_grad_mode", previous_); }

 private:
  bool previous_;
};
struct NoGradGuard : AutoGradMode {
  NoGradGuard() : AutoGradMode(false) {}
};

template <class Body>
void parallel_for(int64_t first, int64_t last, int64_t, const Body& body) {
  if (first < last) body(first, last);
}

template <class Integer>
constexpr Integer ceil_div(Integer total, Integer step) {
  return (total + step - 1) / step;
}

}  // namespace at

namespace torch {
inline Tensor tensor(const __cubinet::Argument& values, const TensorOptions& options = {}) {
  return __cubinet::call_operator<Tensor>(".tensor", {values, options});
}
namespace autograd {
using Variable = Tensor;
}
}  // namespace torch
