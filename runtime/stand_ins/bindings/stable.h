// torch's stable ABI, over the same tensors and operators.
#pragma once

#include <cubinet/torch/ivalue.h>

/// The address of a record, of which the stack owns one reference.
using StableIValue = uint64_t;
using AOTITorchError = int32_t;
#define AOTI_TORCH_SUCCESS 0

namespace torch::headeronly {
using c10::BFloat16, c10::complex, c10::CppTypeToScalarType, c10::DeviceType, c10::Float8_e4m3fn,
    c10::Float8_e5m2, c10::Half, c10::kCPU, c10::kCUDA, c10::Layout, c10::MemoryFormat,
    c10::ScalarType, c10::toString;
template <class Type>
using HeaderOnlyArrayRef = c10::ArrayRef<Type>;
using IntHeaderOnlyArrayRef = c10::IntArrayRef;
namespace impl {
using c10::impl::ScalarTypeToCPPTypeT;
}
}  // namespace torch::headeronly

namespace torch::stable {

using c10::Device, c10::DeviceType, c10::ScalarType;
using DeviceIndex = int32_t;

struct Tensor : at::Tensor {
  Tensor() {}
  Tensor(at::Tensor given) : at::Tensor(std::move(given)) {}
  DeviceIndex get_device_index() const { return get_device(); }
};

namespace accelerator {
using stable::DeviceIndex;
struct DeviceGuard : c10::cuda::CUDAGuard {
  explicit DeviceGuard(DeviceIndex index) : c10::cuda::CUDAGuard(int64_t(index)) {}
};
inline DeviceIndex getCurrentDeviceIndex() { return c10::cuda::current_device(); }
}  // namespace accelerator

// An operator whose parameters after the tensor are these.
#define __CUBINET_STABLE(name, parameters, ...)                                \
  __CUBINET_LAZY Tensor name(const Tensor& self __CUBINET_UNWRAP parameters) { \
    const at::Tensor& plain = self;                                            \
    return __VA_ARGS__;                                                        \
  }
__CUBINET_STABLE(empty_like, (), at::empty_like(plain))
__CUBINET_STABLE(clone, (), plain.clone())
__CUBINET_STABLE(zero_, (), plain.zero_())
__CUBINET_STABLE(fill_, (, double value), plain.fill_(value))
__CUBINET_STABLE(contiguous, (, MemoryFormat format = {}), plain.contiguous(format))
__CUBINET_STABLE(copy_, (, const Tensor& source, optional<bool> non_blocking = {}),
                 plain.copy_(source, non_blocking.value_or(false)))
__CUBINET_STABLE(narrow, (, int64_t axis, int64_t start, int64_t length),
                 plain.narrow(axis, start, length))
__CUBINET_STABLE(select, (, int64_t axis, int64_t index), plain.select(axis, index))
__CUBINET_STABLE(squeeze, (, int64_t axis), plain.squeeze(axis))
__CUBINET_STABLE(unsqueeze, (, int64_t axis), plain.unsqueeze(axis))
__CUBINET_STABLE(transpose, (, int64_t first, int64_t second), plain.transpose(first, second))
__CUBINET_STABLE(flatten, (, int64_t first = 0, int64_t last = -1), plain.flatten(first, last))
__CUBINET_STABLE(view, (, IntArrayRef sizes), plain.view(sizes))
__CUBINET_STABLE(reshape, (, IntArrayRef sizes), plain.reshape(sizes))
__CUBINET_STABLE(matmul, (, const Tensor& other), plain.matmul(other))
__CUBINET_STABLE(amax, (, IntArrayRef axes, bool keeps = false), plain.amax(axes, keeps))
__CUBINET_STABLE(sum,
                 (, OptionalIntArrayRef axes = nullopt, bool keeps = false,
                  optional<ScalarType> type = {}),
                 plain.sum(axes, keeps, type))
__CUBINET_STABLE(pad,
                 (, IntArrayRef widths, const std::string& mode = "constant", double value = 0),
                 at::pad(plain, widths, mode, value))
#define __CUBINET_STABLE_FACTORY                                                      \
  (, IntArrayRef sizes, optional<ScalarType> type = {}, optional<Layout> layout = {}, \
   optional<Device> place = {}, optional<bool> is_pinned = {})
__CUBINET_STABLE(new_empty, __CUBINET_STABLE_FACTORY,
                 plain.new_empty(sizes, type, layout, place, is_pinned))
__CUBINET_STABLE(new_zeros, __CUBINET_STABLE_FACTORY,
                 plain.new_zeros(sizes, type, layout, place, is_pinned))
__CUBINET_LAZY Tensor empty(IntArrayRef sizes, optional<ScalarType> type = {},
                            optional<Layout> layout = {}, optional<Device> place = {},
                            optional<bool> is_pinned = {}, optional<MemoryFormat> format = {}) {
  return at::empty(sizes, type, layout, place, is_pinned, format);
}

namespace detail {
template <class Type>
StableIValue from(const Type& value) {
  auto held = __cubinet::ask<__cubinet::Held>(__cubinet::calls::identity(), value);
  return StableIValue(std::exchange(held.record, nullptr));
}
template <class Type>
Type to(StableIValue slot) {
  IValue taken;
  taken.__held.record = (__cubinet::Record*)slot;
  return taken.to<Type>();
}

/// The number of results, and then the arguments.
struct __Stack {
  std::vector<__cubinet::Held> items;
};

struct StableLibrary : Library {
  template <class Callable>
  StableLibrary& impl(const char* name, Callable callable) {
    if constexpr (std::is_convertible_v<Callable, void (*)(StableIValue*, uint64_t, uint64_t)>) {
      Library::impl(name, [callable](__Stack given) {
        const auto outputs =
            to<uint64_t>(StableIValue(std::exchange(given.items[0].record, nullptr)));
        std::vector<StableIValue> stack;
        for (size_t at = 1; at < given.items.size(); ++at)
          stack.push_back(StableIValue(std::exchange(given.items[at].record, nullptr)));
        stack.resize(std::max(stack.size(), outputs));
        callable(stack.data(), given.items.size() - 1, outputs);
        std::vector<__cubinet::Held> results(outputs);
        for (size_t at = 0; at < outputs; ++at) results[at].record = (__cubinet::Record*)stack[at];
        return results;
      });
    } else {
      Library::impl(name, callable);
    }
    return *this;
  }
};
}  // namespace detail

}  // namespace torch::stable

using torch::stable::detail::from, torch::stable::detail::to;

template <>
struct __cubinet::Convert<torch::stable::Tensor> : Convert<at::Tensor> {
  static torch::stable::Tensor& from(Value& given) {
    return reinterpret_cast<torch::stable::Tensor&>(given.tensor);
  }
};
template <>
struct __cubinet::Convert<torch::stable::detail::__Stack> {
  using Letters = Code<'H', 'a', 'r', 'g', 's', ';'>;
  static torch::stable::detail::__Stack from(Value& given) {
    return {ask<std::vector<Held>>(__cubinet::calls::identity(), Convert<Held>::from(given))};
  }
};

inline AOTITorchError aoti_torch_get_current_cuda_stream(int32_t index, void** stream) {
  *stream = c10::cuda::getCurrentCUDAStream(index).stream();
  return AOTI_TORCH_SUCCESS;
}

#define STABLE_TORCH_LIBRARY_IMPL(space, key, variable)                                          \
  __CUBINET_ENTRY(C10_CONCATENATE(space, key), ::torch::stable::detail::StableLibrary, variable, \
                  {C10_STRINGIZE(space), #key})
#define STABLE_TORCH_LIBRARY(space, variable) \
  STABLE_TORCH_LIBRARY_IMPL(space, CompositeImplicitAutograd, variable)
#define STABLE_TORCH_LIBRARY_FRAGMENT STABLE_TORCH_LIBRARY
#define TORCH_BOX(...) (__VA_ARGS__)
#define STD_TORCH_CHECK TORCH_CHECK
#define STD_CUDA_CHECK C10_CUDA_CHECK
#define STD_CUDA_KERNEL_LAUNCH_CHECK C10_CUDA_KERNEL_LAUNCH_CHECK
#define TORCH_ERROR_CODE_CHECK(...) \
  TORCH_CHECK((__VA_ARGS__) == AOTI_TORCH_SUCCESS, #__VA_ARGS__ " failed")
#define THO_DISPATCH_SWITCH AT_DISPATCH_SWITCH
#define THO_DISPATCH_CASE AT_DISPATCH_CASE
