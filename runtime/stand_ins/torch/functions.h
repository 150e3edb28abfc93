// The free functions and operators on tensors that have no schema.
#pragma once

#include <cubinet/torch/from_values.h>

namespace at {

inline int64_t numel(const Tensor& tensor) { return tensor.numel(); }

inline std::optional<Device> device_of(const Tensor& tensor) {
  if (!tensor.defined()) return {};
  return tensor.device();
}
inline std::optional<Device> device_of(const std::optional<Tensor>& tensor) {
  return tensor ? device_of(*tensor) : nullopt;
}

/// The left side of `number - tensor` and its kin.
__CUBINET_LAZY Tensor __filled_like(const Tensor& tensor, const Scalar& number) {
  return at::empty_like(tensor).fill_(number);
}

// `reversed` computes it with the number on the left.
#define __CUBINET_TENSOR_OPERATOR(op, forward, reversed)                       \
  __CUBINET_LAZY Tensor operator op(const Tensor& left, const Tensor& right) { \
    return left.forward;                                                       \
  }                                                                            \
  __CUBINET_LAZY Tensor operator op(const Tensor& left, const Scalar& right) { \
    return left.forward;                                                       \
  }                                                                            \
  __CUBINET_LAZY Tensor operator op(const Scalar& left, const Tensor& right) { return reversed; }
__CUBINET_TENSOR_OPERATOR(+, add(right), right.add(left))
__CUBINET_TENSOR_OPERATOR(*, mul(right), right.mul(left))
__CUBINET_TENSOR_OPERATOR(-, sub(right), __filled_like(right, left).sub_(right))
__CUBINET_TENSOR_OPERATOR(/, div(right), __filled_like(right, left).div_(right))
__CUBINET_TENSOR_OPERATOR(%, remainder(right), __filled_like(right, left).remainder_(right))
__CUBINET_TENSOR_OPERATOR(&, bitwise_and(right), right.bitwise_and(left))
__CUBINET_TENSOR_OPERATOR(|, bitwise_or(right), right.bitwise_or(left))
__CUBINET_TENSOR_OPERATOR(^, bitwise_xor(right), right.bitwise_xor(left))
__CUBINET_TENSOR_OPERATOR(==, eq(right), right.eq(left))
__CUBINET_TENSOR_OPERATOR(!=, ne(right), right.ne(left))
__CUBINET_TENSOR_OPERATOR(<, lt(right), right.gt(left))
__CUBINET_TENSOR_OPERATOR(<=, le(right), right.ge(left))
__CUBINET_TENSOR_OPERATOR(>, gt(right), right.lt(left))
__CUBINET_TENSOR_OPERATOR(>=, ge(right), right.le(left))

__CUBINET_LAZY std::ostream& operator<<(std::ostream& stream, const Tensor& tensor) {
  return stream << __cubinet::request<std::string_view>(__cubinet::calls::format_tensor(), tensor);
}

struct Context {
  bool deterministicAlgorithms() const {
    return __cubinet::request<bool>(__cubinet::calls::is_deterministic());
  }
  bool allowTF32CuBLAS() const { return __cubinet::request<bool>(__cubinet::calls::allows_tf32()); }
#define __CUBINET_SETTING_OF_TORCH(name, python)                            \
  __CUBINET_LAZY bool name() const {                                        \
    return __cubinet::request<bool>(__cubinet::calls::run_torch(), python); \
  }
  __CUBINET_SETTING_OF_TORCH(deterministicAlgorithmsWarnOnly,
                             "is_deterministic_algorithms_warn_only_enabled")
  __CUBINET_SETTING_OF_TORCH(allowTF32CuDNN, "backends.cudnn.allow_tf32")
  __CUBINET_SETTING_OF_TORCH(benchmarkCuDNN, "backends.cudnn.benchmark")
  __CUBINET_SETTING_OF_TORCH(deterministicCuDNN, "backends.cudnn.deterministic")
  __CUBINET_SETTING_OF_TORCH(userEnabledCuDNN, "backends.cudnn.enabled")
  __CUBINET_SETTING_OF_TORCH(hasCUDA, "cuda.is_available")
  /// Older sources keep its result as THC's state, which nothing reads here.
  __CUBINET_LAZY std::nullptr_t lazyInitCUDA() const {
    __cubinet::request(__cubinet::calls::run_torch(), "cuda.init");
    return nullptr;
  }
  __CUBINET_LAZY void alertNotDeterministic(std::string_view caller) const {
    __cubinet::request(__cubinet::calls::alert_not_deterministic(), caller);
  }
};
inline Context globalContext() { return {}; }

class AutoGradMode {
 public:
  explicit AutoGradMode(bool enabled)
      : previous_(__cubinet::request<bool>(__cubinet::calls::exchange_grad_mode(), enabled)) {}
  AutoGradMode(const AutoGradMode&) = delete;
  ~AutoGradMode() { __cubinet::end_guard(this); }
  void undo() { __cubinet::request<bool>(__cubinet::calls::exchange_grad_mode(), previous_); }

 private:
  bool previous_;
};
struct NoGradGuard : AutoGradMode {
  NoGradGuard() : AutoGradMode(false) {}
};

template <class Integer>
constexpr Integer ceil_div(Integer total, Integer step) {
  return (total + step - 1) / step;
}

}  // namespace at

namespace torch::autograd {
using Variable = Tensor;
}
