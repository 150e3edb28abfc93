// paddle::Tensor. Its requests go to cubinet/_paddle/requests.py.
#pragma once

#include <cubinet/paddle/values.h>
#include <cubinet/torch/handle.h>
#include <cuda_runtime.h>

extern "C" cudaStream_t cubinet_current_stream(int device);
using gpuStream_t = cudaStream_t;

namespace paddle {
class Tensor;
}

namespace __cubinet {
template <>
struct Convert<paddle::Tensor> : ConvertHandle<paddle::Tensor> {};

/// `name` is that of a function in `paddle._C_ops`, which takes what C++'s does.
template <class Result = paddle::Tensor, class... Arguments>
Result call_paddle(const char* name, const Arguments&... arguments) {
  return request<Result>(__cubinet::calls::call(), name, arguments...);
}
}  // namespace __cubinet

#define __CUBINET_PD_METHOD(name, ...)                         \
  {                                                            \
    return __cubinet::call_paddle(name, *this, ##__VA_ARGS__); \
  }
#define __CUBINET_PD_OPERATOR(op, name) \
  __CUBINET_LAZY Tensor operator op(const Tensor& other) const __CUBINET_PD_METHOD(#name, other)
#define __CUBINET_PD_ARITHMETIC(op, name)                                                         \
  __CUBINET_PD_OPERATOR(op, name)                                                                 \
  __CUBINET_LAZY Tensor operator op(const Scalar& other) const { return *this op __like(other); } \
  template <class Other>                                                                          \
  Tensor name(const Other& other) const {                                                         \
    return *this op other;                                                                        \
  }                                                                                               \
  friend Tensor operator op(const Scalar& left, const Tensor& right) {                            \
    return right.__like(left) op right;                                                           \
  }

namespace paddle {

class Tensor final : public __cubinet::TensorHandle {
  template <class Type>
  using TypeOf = phi::CppTypeToDataType<std::remove_const_t<Type>>;

 public:
  Tensor() = default;
  __CUBINET_LAZY explicit Tensor(const Place& place, const std::vector<int64_t>& shape = {})
      : Tensor(__cubinet::request<Tensor>(__cubinet::calls::empty(), shape, DataType::FLOAT32,
                                          place)) {}

  int64_t numel() const { return __known().elements; }
  int64_t size() const { return numel(); }
  __CUBINET_LAZY std::vector<int64_t> shape() const { return __list(__known().sizes); }
  __CUBINET_LAZY phi::DDim dims() const { return shape(); }
  __CUBINET_LAZY phi::DDim strides() const { return __list(__known().strides); }
  DataType dtype() const { return DataType(__known().dtype); }
  DataType type() const { return dtype(); }
  Place place() const {
    return Place(AllocationType(__known().device_type), __known().device_index);
  }
  bool is_cpu() const { return place().GetType() == AllocationType::CPU; }
  bool is_gpu() const { return place().GetType() == AllocationType::GPU; }
  bool is_gpu_pinned() const { return place().GetType() == AllocationType::GPUPINNED; }
  bool is_xpu() const { return place().GetType() == AllocationType::XPU; }
  bool is_custom_device() const { return place().GetType() == AllocationType::CUSTOM; }
  bool is_dense_tensor() const { return defined(); }
  bool is_contiguous() const { return __known().contiguous; }
  bool defined() const { return __facts().defined; }
  bool initialized() const { return __facts().data != nullptr; }
  bool is_initialized() const { return initialized(); }
  void reset() { *this = Tensor(); }
  gpuStream_t stream() const { return cubinet_current_stream(place().device); }

  const void* data() const { return __known().data; }
  void* data() { return __known().data; }
  template <class Type>
  Type* data() {
    TORCH_CHECK_VALUE(dtype() == TypeOf<Type>::Type(), "a tensor of ", dtype(), " was read as ",
                      TypeOf<Type>::Type(), ".\nCast it, or dispatch on its dtype.");
    return static_cast<Type*>(data());
  }
  template <class Type>
  const Type* data() const {
    return const_cast<Tensor*>(this)->data<Type>();
  }

  // These three change every copy of the tensor too.
  template <class Type>
  Type* mutable_data(const Place& where) {
    __cubinet::request(__cubinet::calls::run_allocation(), *this, where, TypeOf<Type>::Type());
    return data<Type>();
  }
  template <class Type>
  Type* mutable_data() {
    return mutable_data<Type>(place());
  }
  __CUBINET_LAZY void reshape(const std::vector<int64_t>& sizes) {
    __cubinet::request(__cubinet::calls::run_resize(), *this, sizes);
  }
  __CUBINET_LAZY void copy_(const Tensor& source, const Place& where, bool blocks) {
    if (!defined()) return void(*this = source.copy_to(where, blocks));
    __cubinet::request(__cubinet::calls::run_copy(), *this, source, blocks);
  }

  __CUBINET_LAZY Tensor copy_to(const Place& where, bool blocks) const {
    return __cubinet::request<Tensor>(__cubinet::calls::copy_to(), *this, where, blocks);
  }
  template <class Type>
  Tensor copy_to(const Place& where) const {
    return copy_to(where, true);
  }
  __CUBINET_LAZY Tensor slice(int64_t first, int64_t end) const {
    return __cubinet::request<Tensor>(__cubinet::calls::rows(), *this, first, end);
  }
  __CUBINET_LAZY Tensor contiguous() const {
    return __cubinet::request<Tensor>(__cubinet::calls::contiguous(), *this);
  }
  __CUBINET_LAZY Tensor cast(DataType type) const __CUBINET_PD_METHOD("cast", type);
  __CUBINET_LAZY Tensor operator-() const __CUBINET_PD_METHOD("scale", -1.0, 0.0, true);
  __CUBINET_LAZY Tensor operator~() const __CUBINET_PD_METHOD("bitwise_not");
  __CUBINET_PD_ARITHMETIC(+, add);
  __CUBINET_PD_ARITHMETIC(-, subtract);
  __CUBINET_PD_ARITHMETIC(*, multiply);
  __CUBINET_PD_ARITHMETIC(/, divide);
  __CUBINET_PD_OPERATOR(<, less_than);
  __CUBINET_PD_OPERATOR(<=, less_equal);
  __CUBINET_PD_OPERATOR(>, greater_than);
  __CUBINET_PD_OPERATOR(>=, greater_equal);
  __CUBINET_PD_OPERATOR(==, equal);
  __CUBINET_PD_OPERATOR(!=, not_equal);
  __CUBINET_PD_OPERATOR(&, bitwise_and);
  __CUBINET_PD_OPERATOR(|, bitwise_or);
  __CUBINET_PD_OPERATOR(^, bitwise_xor);

 private:
  const cubinet_abi::TensorRecord& __known() const {
    TORCH_CHECK_VALUE(defined(),
                      "the tensor is not defined.\nAssign one first, as from paddle::empty.");
    return *__record;
  }
  std::vector<int64_t> __list(const cubinet_abi::Int* first) const {
    return std::vector<int64_t>(first, first + __record->dimensions);
  }
  __CUBINET_LAZY Tensor __like(const Scalar& number) const
      __CUBINET_PD_METHOD("full_like", number, dtype(), place());
};

}  // namespace paddle
