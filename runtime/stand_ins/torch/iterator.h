// `TensorIterator`, for an elementwise function on the GPU or the CPU.
#pragma once

#define GPU_LAMBDA

namespace at {

/// Its operands, the outputs first, all have the same sizes.
class TensorIteratorBase {
 public:
  int ntensors() const { return __operands.size(); }
  int noutputs() const { return __outputs; }
  int ninputs() const { return ntensors() - noutputs(); }
  int64_t numel() const { return tensor(0).numel(); }
  const Tensor& tensor(int64_t at) const { return __operands[at]; }
  const Tensor& output(int64_t at = 0) const { return tensor(at); }
  const Tensor& input(int64_t at = 0) const { return tensor(noutputs() + at); }
  ScalarType dtype(int64_t at = 0) const { return tensor(at).scalar_type(); }
  ScalarType input_dtype(int64_t at = 0) const { return input(at).scalar_type(); }
  ScalarType common_dtype() const { return __common; }
  Device device(int64_t at = 0) const { return tensor(at).device(); }
  DeviceType device_type(int64_t at = 0) const { return device(at).type(); }

  std::vector<Tensor> __operands;
  int __outputs = 0;
  ScalarType __common;
};

struct TensorIterator : TensorIteratorBase {
  static inline TensorIterator unary_op(Tensor& output, const Tensor& input);
  static inline TensorIterator binary_op(Tensor& output, const Tensor& left, const Tensor& right);
};

class TensorIteratorConfig {
 public:
#define __CUBINET_OPERAND(name, list)                \
  TensorIteratorConfig& name(const Tensor& tensor) { \
    list.push_back(tensor);                          \
    return *this;                                    \
  }
  __CUBINET_OPERAND(add_output, outputs_)
  __CUBINET_OPERAND(add_owned_output, outputs_)
  __CUBINET_OPERAND(add_borrowed_output, outputs_)
  __CUBINET_OPERAND(add_input, inputs_)
  __CUBINET_OPERAND(add_const_input, inputs_)
  __CUBINET_OPERAND(add_owned_input, inputs_)
  __CUBINET_OPERAND(add_owned_const_input, inputs_)
  __CUBINET_OPERAND(add_borrowed_input, inputs_)
  TensorIteratorConfig& check_all_same_dtype(bool wanted) {
    checks_dtypes_ = wanted;
    return *this;
  }
  TensorIteratorConfig& resize_outputs(bool wanted) {
    resizes_ = wanted;
    return *this;
  }
  TensorIteratorConfig& promote_inputs_to_common_dtype(bool wanted) {
    promotes_ = wanted;
    checks_dtypes_ &= !wanted;
    return *this;
  }
  // A kernel always casts what it reads and writes, and nothing checks for overlap.
  TensorIteratorConfig& cast_common_dtype_to_outputs(bool wanted) {
    checks_dtypes_ &= !wanted;
    return *this;
  }
  TensorIteratorConfig& set_check_mem_overlap(bool) { return *this; }

  TensorIterator build() const {
    TensorIterator made;
    std::tie(made.__operands, made.__common) =
        __cubinet::request<std::pair<std::vector<Tensor>, ScalarType>>(
            ::__cubinet::calls::run_iterator_config(), outputs_, inputs_, checks_dtypes_, promotes_,
            resizes_);
    made.__outputs = outputs_.size();
    return made;
  }

 private:
  std::vector<Tensor> outputs_, inputs_;
  bool checks_dtypes_ = true, promotes_ = false, resizes_ = true;
};

TensorIterator TensorIterator::unary_op(Tensor& output, const Tensor& input) {
  return TensorIteratorConfig().add_output(output).add_input(input).build();
}
TensorIterator TensorIterator::binary_op(Tensor& output, const Tensor& left, const Tensor& right) {
  return TensorIteratorConfig()
      .add_output(output)
      .add_input(left)
      .add_input(right)
      .promote_inputs_to_common_dtype(true)
      .build();
}

namespace native {

template <class Result, class... Inputs>
struct __Elementwise {
  static constexpr int most_axes = 16, count = 1 + sizeof...(Inputs);

  template <class Function, size_t... indices>
  __CUBINET_BOTH_SIDES void compute(int64_t position, const Function& function,
                                    std::index_sequence<indices...>) const {
    int64_t offsets[count] = {};
    for (int axis = rank - 1; axis >= 0; --axis) {
      const int64_t index = axis == 0 ? position : position % sizes[axis];
      if (axis > 0) position /= sizes[axis];
      for (int each = 0; each < count; ++each) offsets[each] += index * strides[each][axis];
    }
    ((Result*)data[0])[offsets[0]] =
        function(((const Inputs*)data[indices + 1])[offsets[indices + 1]]...);
  }
  template <class Function>
  __CUBINET_BOTH_SIDES void compute(int64_t position, const Function& function) const {
    compute(position, function, std::index_sequence_for<Inputs...>());
  }

  template <class Run>
  static void over(const TensorIteratorBase& iterator, Run run) {
    TORCH_CHECK(
        iterator.noutputs() == 1 && iterator.ntensors() == count &&
            iterator.tensor(0).dim() <= most_axes,
        "the iterator must have one output, and an input for each of the function's parameters");
    if (iterator.numel() == 0) return;
    constexpr ScalarType types[] = {CppTypeToScalarType<Result>::value,
                                    CppTypeToScalarType<Inputs>::value...};
    Tensor cast[count];
    for (int each = 0; each < count; ++each) cast[each] = iterator.tensor(each).to(types[each]);
    const bool is_flat =
        std::all_of(cast, cast + count, [](const Tensor& each) { return each.is_contiguous(); });
    __Elementwise operands{is_flat ? 1 : int(cast[0].dim())};
    for (int each = 0; each < count; ++each) {
      operands.data[each] = cast[each].data_ptr();
      for (int axis = 0; axis < operands.rank; ++axis) {
        operands.sizes[axis] = is_flat ? iterator.numel() : cast[0].size(axis);
        operands.strides[each][axis] = is_flat ? 1 : cast[each].stride(axis);
      }
    }
    run(operands);
    if (!cast[0].is_same(iterator.output())) iterator.output().copy_(cast[0]);
  }

  int rank;
  void* data[count];
  int64_t sizes[most_axes], strides[count][most_axes];
};
template <class Function, class Result, class... Inputs>
__Elementwise<Result, std::decay_t<Inputs>...> __operands_of(Result (Function::*)(Inputs...) const);
template <class Function>
using __OperandsOf = decltype(native::__operands_of(&Function::operator()));

template <class Function>
void cpu_kernel(const TensorIteratorBase& iterator, const Function& function) {
  __OperandsOf<Function>::over(iterator, [&](const auto& operands) {
    for (int64_t position = 0, total = iterator.numel(); position < total; ++position)
      operands.compute(position, function);
  });
}

#ifndef __CUBINET_HOST_FILE
template <class Operands, class Function>
__global__ void __elementwise_kernel(int64_t total, const Operands operands, Function function) {
  const int64_t position = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (position < total) operands.compute(position, function);
}

template <class Function>
void gpu_kernel(const TensorIteratorBase& iterator, const Function& function) {
  TORCH_CHECK(iterator.device().is_cuda(), "gpu_kernel expected a CUDA device but found ",
              iterator.device());
  __OperandsOf<Function>::over(iterator, [&](const auto& operands) {
#ifdef __CUBINET_NATIVE
    __elementwise_kernel<<<ceil_div<int64_t>(iterator.numel(), 256), 256, 0,
                           cuda::getCurrentCUDAStream()>>>(iterator.numel(), operands, function);
#else
    __cubinet::launch_by_copy(__elementwise_kernel<__OperandsOf<Function>, Function>,
                              ceil_div<int64_t>(iterator.numel(), 256), 256, 0,
                              cuda::getCurrentCUDAStream(), iterator.numel(), operands, function);
#endif
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  });
}
#endif

}  // namespace native
}  // namespace at
