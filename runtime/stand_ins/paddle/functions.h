// The commonest functions of Paddle's C++ API.
#pragma once

#include <cubinet/paddle/tensor.h>

#define __CUBINET_PD_FUNCTION_OF(Result, name, parameters, ...) \
  namespace experimental {                                      \
  __CUBINET_LAZY Result name parameters {                       \
    return __cubinet::call_paddle<Result>(#name, __VA_ARGS__);  \
  }                                                             \
  }                                                             \
  using experimental::name
#define __CUBINET_PD_FUNCTION(...) __CUBINET_PD_FUNCTION_OF(Tensor, __VA_ARGS__)
#define __CUBINET_PD_UNARY(name) __CUBINET_PD_FUNCTION(name, (const Tensor& x), x)
#define __CUBINET_PD_BINARY(name) \
  __CUBINET_PD_FUNCTION(name, (const Tensor& x, const Tensor& y), x, y)
#define __CUBINET_PD_REDUCTION(name)                                                               \
  __CUBINET_PD_FUNCTION(name, (const Tensor& x, const IntArray& axes = {}, bool keeps = false), x, \
                        axes, keeps)
#define __CUBINET_PD_SEARCH(name)                                                 \
  __CUBINET_PD_FUNCTION(name,                                                     \
                        (const Tensor& x, const Scalar& axis, bool keeps = false, \
                         bool flattens = false, DataType type = DataType::INT64), \
                        x, axis, keeps, flattens, type)

namespace paddle {
using __Two = std::tuple<Tensor, Tensor>;

namespace experimental {
using paddle::DataType, paddle::IntArray, paddle::Scalar, paddle::Tensor;

__CUBINET_LAZY Tensor empty(const IntArray& shape, DataType type = DataType::FLOAT32,
                            const Place& place = CPUPlace()) {
  return __cubinet::request<Tensor>(__cubinet::calls::empty(), shape, type, place);
}
__CUBINET_LAZY Tensor empty_like(const Tensor& x, DataType type = {}, const Place& place = {}) {
  return empty(x.shape(), type == DataType() ? x.dtype() : type,
               place == Place() ? x.place() : place);
}
__CUBINET_LAZY Tensor copy_to(const Tensor& x, const Place& place, bool blocks) {
  return x.copy_to(place, blocks);
}
}  // namespace experimental
using experimental::empty, experimental::empty_like;

__CUBINET_PD_FUNCTION(full,
                      (const IntArray& shape, const Scalar& value,
                       DataType type = DataType::FLOAT32, const Place& place = CPUPlace()),
                      shape, value, type, place);
__CUBINET_PD_FUNCTION(
    full_like, (const Tensor& x, const Scalar& value, DataType type = {}, const Place& place = {}),
    x, value, type == DataType() ? x.dtype() : type, place == Place() ? x.place() : place);

#define __CUBINET_PD_FILLED(name, value)                                               \
  namespace experimental {                                                             \
  __CUBINET_LAZY Tensor name(const IntArray& shape, DataType type = DataType::FLOAT32, \
                             const Place& place = CPUPlace()) {                        \
    return full(shape, value, type, place);                                            \
  }                                                                                    \
  __CUBINET_LAZY Tensor name##_like(const Tensor& x, DataType type = {},               \
                                    const Place& place = {}) {                         \
    return full_like(x, value, type, place);                                           \
  }                                                                                    \
  }                                                                                    \
  using experimental::name
__CUBINET_PD_FILLED(zeros, 0);
__CUBINET_PD_FILLED(ones, 1);

__CUBINET_PD_UNARY(abs);
__CUBINET_PD_UNARY(assign);
__CUBINET_PD_UNARY(ceil);
__CUBINET_PD_UNARY(cos);
__CUBINET_PD_UNARY(erf);
__CUBINET_PD_UNARY(exp);
__CUBINET_PD_UNARY(floor);
__CUBINET_PD_UNARY(isfinite);
__CUBINET_PD_UNARY(isinf);
__CUBINET_PD_UNARY(isnan);
__CUBINET_PD_UNARY(log);
__CUBINET_PD_UNARY(log1p);
__CUBINET_PD_UNARY(reciprocal);
__CUBINET_PD_UNARY(relu);
__CUBINET_PD_UNARY(rsqrt);
__CUBINET_PD_UNARY(sigmoid);
__CUBINET_PD_UNARY(sign);
__CUBINET_PD_UNARY(silu);
__CUBINET_PD_UNARY(sin);
__CUBINET_PD_UNARY(sqrt);
__CUBINET_PD_UNARY(square);
__CUBINET_PD_UNARY(tanh);
__CUBINET_PD_BINARY(add);
__CUBINET_PD_BINARY(divide);
__CUBINET_PD_BINARY(equal);
__CUBINET_PD_BINARY(gather_nd);
__CUBINET_PD_BINARY(greater_equal);
__CUBINET_PD_BINARY(greater_than);
__CUBINET_PD_BINARY(less_equal);
__CUBINET_PD_BINARY(less_than);
__CUBINET_PD_BINARY(masked_select);
__CUBINET_PD_BINARY(maximum);
__CUBINET_PD_BINARY(minimum);
__CUBINET_PD_BINARY(multiply);
__CUBINET_PD_BINARY(not_equal);
__CUBINET_PD_BINARY(subtract);
__CUBINET_PD_REDUCTION(max);
__CUBINET_PD_REDUCTION(mean);
__CUBINET_PD_REDUCTION(min);
__CUBINET_PD_SEARCH(argmax);
__CUBINET_PD_SEARCH(argmin);
__CUBINET_PD_FUNCTION(cast, (const Tensor& x, DataType type), x, type);
__CUBINET_PD_FUNCTION(clip, (const Tensor& x, const Scalar& low, const Scalar& high), x, low, high);
__CUBINET_PD_FUNCTION(concat, (const std::vector<Tensor>& parts, const Scalar& axis = 0), parts,
                      axis);
__CUBINET_PD_FUNCTION(cumsum,
                      (const Tensor& x, const Scalar& axis = -1, bool flattens = false,
                       bool excludes = false, bool reverses = false),
                      x, axis, flattens, excludes, reverses);
__CUBINET_PD_FUNCTION(expand, (const Tensor& x, const IntArray& shape), x, shape);
__CUBINET_PD_FUNCTION(gather, (const Tensor& x, const Tensor& index, const Scalar& axis = 0), x,
                      index, axis);
__CUBINET_PD_FUNCTION(matmul,
                      (const Tensor& x, const Tensor& y, bool turns_x = false,
                       bool turns_y = false),
                      x, y, turns_x, turns_y);
__CUBINET_PD_FUNCTION(pow, (const Tensor& x, const Scalar& exponent), x, exponent);
__CUBINET_PD_FUNCTION(reshape, (const Tensor& x, const IntArray& shape), x, shape);
__CUBINET_PD_FUNCTION(scale,
                      (const Tensor& x, const Scalar& by = 1.0, const Scalar& bias = 0.0,
                       bool adds_last = true),
                      x, by, bias, adds_last);
__CUBINET_PD_FUNCTION(softmax, (const Tensor& x, int axis), x, axis);
__CUBINET_PD_FUNCTION(squeeze, (const Tensor& x, const IntArray& axes = {}), x, axes);
__CUBINET_PD_FUNCTION(stack, (const std::vector<Tensor>& parts, int axis = 0), parts, axis);
__CUBINET_PD_FUNCTION(sum,
                      (const Tensor& x, const IntArray& axes = {}, DataType type = {},
                       bool keeps = false),
                      x, axes, type, keeps);
__CUBINET_PD_FUNCTION(tile, (const Tensor& x, const IntArray& counts), x, counts);
__CUBINET_PD_FUNCTION(transpose, (const Tensor& x, const std::vector<int>& order), x, order);
__CUBINET_PD_FUNCTION(unsqueeze, (const Tensor& x, const IntArray& axes), x, axes);
__CUBINET_PD_FUNCTION(where, (const Tensor& condition, const Tensor& x, const Tensor& y), condition,
                      x, y);
__CUBINET_PD_FUNCTION_OF(__Two, argsort,
                         (const Tensor& x, int axis = -1, bool descends = false,
                          bool is_stable = false),
                         x, axis, descends, is_stable);
__CUBINET_PD_FUNCTION_OF(std::vector<Tensor>, split,
                         (const Tensor& x, const IntArray& sizes, const Scalar& axis), x, sizes,
                         axis);

}  // namespace paddle
