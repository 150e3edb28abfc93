// at::Tensor: a counted handle to a record that host code reads without leaving the interpreter.
#pragma once

#include <cubinet/torch/accessor.h>
#include <cubinet/torch/argument.h>
#include <cubinet/torch/operator_names.h>

extern "C" void cubinet_release_tensor(cubinet_abi::TensorRecord*);

namespace __cubinet {
inline cubinet_abi::TensorRecord no_tensor = cubinet_abi::undefined_tensor;

[[noreturn]] inline __noinline__ void refuse_data(const cubinet_abi::TensorRecord* record,
                                                  int wanted) {
  request(".refuse_data", record->defined, record->data_dtype >= 0,
          c10::toString(c10::ScalarType(wanted)), c10::toString(c10::ScalarType(record->dtype)));
  __builtin_unreachable();
}

[[noreturn]] inline __noinline__ void refuse_axis(int64_t axis, int64_t dimensions) {
  request(".refuse_axis", axis, dimensions);
  __builtin_unreachable();
}

/// A value's slot is itself a handle, which a parameter may refer to or move from. This comes
/// before the class, whose inline functions NVRTC 12.1 instantiates at once.
template <>
struct Convert<at::Tensor> {
  using Letters = Code<'T'>;
  static at::Tensor& from(Value& given) { return reinterpret_cast<at::Tensor&>(given.tensor); }
  static Value value(const at::Tensor& given) {
    return pointing(Kind::tensor, reinterpret_cast<cubinet_abi::TensorRecord* const&>(given));
  }
};
}  // namespace __cubinet

namespace at {

using __Pair = std::tuple<Tensor, Tensor>;
using __Triple = std::tuple<Tensor, Tensor, Tensor>;
using __List = std::vector<Tensor>;

class Tensor {
  using Argument = __cubinet::Argument;
  using Indices = std::initializer_list<indexing::TensorIndex>;

 public:
  constexpr Tensor() {}
  Tensor(const Tensor& other) : __record(other.__record) { ++__record->references; }
  Tensor(Tensor&& other) noexcept : __record(other.__record) {
    other.__record = &__cubinet::no_tensor;
  }
  ~Tensor() {
    // The handle is cleared, so that no stale copy is counted after a call has raised.
    cubinet_abi::TensorRecord* record = std::exchange(__record, nullptr);
    if (--record->references == 0) cubinet_release_tensor(record);
  }
  Tensor& operator=(Tensor other) & { return std::swap(__record, other.__record), *this; }
  /// As in torch, `tensor[0] = x` writes to the tensor.
  Tensor& operator=(const Tensor& other) && { return copy_(other); }
  Tensor& operator=(const Scalar& value) && { return fill_(value); }
  void reset() { *this = Tensor(); }

  bool defined() const { return __record->defined; }
  int64_t dim() const { return __record->dimensions; }
  int64_t ndimension() const { return dim(); }
  int64_t numel() const { return __record->elements; }
  IntArrayRef sizes() const { return IntArrayRef(__record->sizes, dim()); }
  IntArrayRef strides() const { return IntArrayRef(__record->strides, dim()); }
  int64_t size(int64_t axis) const { return __record->sizes[wrapped(axis)]; }
  int64_t stride(int64_t axis) const { return __record->strides[wrapped(axis)]; }
  bool is_contiguous() const { return __record->contiguous; }

  ScalarType scalar_type() const { return ScalarType(__record->dtype); }
  caffe2::TypeMeta dtype() const { return {scalar_type()}; }
  int64_t element_size() const { return elementSize(scalar_type()); }
  size_t itemsize() const { return element_size(); }
  size_t nbytes() const { return numel() * itemsize(); }
  bool is_floating_point() const { return isFloatingType(scalar_type()); }
  bool is_complex() const { return isComplexType(scalar_type()); }

  Device device() const {
    return {DeviceType(__record->device_type), DeviceIndex(__record->device_index)};
  }
  int64_t get_device() const { return __record->device_index; }
  bool is_cuda() const { return device().is_cuda(); }
  bool is_cpu() const { return defined() && device().is_cpu(); }
  bool is_meta() const { return device().is_meta(); }
  TensorOptions options() const { return TensorOptions(device()).dtype(scalar_type()); }
  DeprecatedTypeProperties type() const { return {device().type(), scalar_type()}; }
  std::string toString() const { return type().toString(); }

  void* data_ptr() const {
    if (__record->data_dtype < 0) __cubinet::refuse_data(__record, 0);
    return __record->data;
  }
  template <class Type>
  Type* data_ptr() const {
    constexpr int wanted = int(CppTypeToScalarType<std::remove_const_t<Type>>::value);
    if (__record->data_dtype != wanted) __cubinet::refuse_data(__record, wanted);
    return static_cast<Type*>(__record->data);
  }
  void* mutable_data_ptr() const { return data_ptr(); }
  const void* const_data_ptr() const { return data_ptr(); }
  template <class Type>
  Type* mutable_data_ptr() const {
    return data_ptr<Type>();
  }
  template <class Type>
  const Type* const_data_ptr() const {
    return data_ptr<Type>();
  }
  template <class Type>
  Type* data() const {
    return data_ptr<Type>();
  }

  template <class Type, size_t rank>
  TensorAccessor<Type, rank> accessor() const {
    return {data_of_rank<Type>(rank), __record->sizes, __record->strides};
  }
  template <class Type, size_t rank, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  GenericPackedTensorAccessor<Type, rank, Traits, Index> generic_packed_accessor() const {
    TORCH_CHECK(sizeof(Index) == 8 || numel() <= INT_MAX,
                "numel needs to be smaller than int32_t max; use packed_accessor64");
    return {data_of_rank<Type>(rank), __record->sizes, __record->strides};
  }
  template <class Type, size_t rank, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  auto packed_accessor() const {
    return generic_packed_accessor<Type, rank, Traits, Index>();
  }
  template <class Type, size_t rank, template <class> class Traits = DefaultPtrTraits>
  auto packed_accessor32() const {
    return generic_packed_accessor<Type, rank, Traits, int32_t>();
  }
  template <class Type, size_t rank, template <class> class Traits = DefaultPtrTraits>
  auto packed_accessor64() const {
    return generic_packed_accessor<Type, rank, Traits, int64_t>();
  }

// Templates, so that an unused one costs only its parsing.
#define __CUBINET_METHOD(Result, name)                                             \
  template <class Delayed = Result>                                                \
  Delayed name(__CUBINET_PARAMETERS) const {                                       \
    return __cubinet::call_operator<Delayed>(#name, {*this, __CUBINET_ARGUMENTS}); \
  }
#define __CUBINET_MUTATOR(name)                                             \
  template <class Delayed = void>                                           \
  Tensor& name(__CUBINET_PARAMETERS) const {                                \
    __cubinet::call_operator<Delayed>(#name, {*this, __CUBINET_ARGUMENTS}); \
    return const_cast<Tensor&>(*this);                                      \
  }
#define __CUBINET_BOTH_METHODS(name) __CUBINET_METHOD(Tensor, name) __CUBINET_MUTATOR(name##_)
  __CUBINET_ELEMENTWISE(__CUBINET_BOTH_METHODS)
  __CUBINET_METHODS(__CUBINET_METHOD)
  __CUBINET_IN_PLACE(__CUBINET_MUTATOR)
  __CUBINET_METHOD(Tensor, to)

// A property or a method of Python's tensor, with no arguments.
#define __CUBINET_ASKED(Result, name, python)                        \
  template <class Delayed = Result>                                  \
  Delayed name() const {                                             \
    return __cubinet::request<Delayed>(".attribute", *this, python); \
  }
  __CUBINET_ASKED(bool, requires_grad, "requires_grad")
  __CUBINET_ASKED(bool, is_sparse, "is_sparse")
  __CUBINET_ASKED(int64_t, storage_offset, "storage_offset")
  __CUBINET_ASKED(Tensor, grad, "grad")
  __CUBINET_ASKED(Tensor, cpu, "cpu")
  __CUBINET_ASKED(Tensor, cuda, "cuda")

  Tensor data() const { return ask<Tensor>(".attribute", "data"); }
  Layout layout() const { return __record->data_dtype >= 0 || is_meta() ? kStrided : kSparse; }
  bool is_same(const Tensor& other) const { return ask<bool>(".is_same", other); }
  bool is_contiguous(MemoryFormat format) const { return ask<bool>(".is_contiguous", format); }
  bool is_non_overlapping_and_dense() const { return ask<bool>(".is_dense"); }
  MemoryFormat suggest_memory_format() const {
    return MemoryFormat(ask<int>(".suggest_memory_format"));
  }
  Tensor contiguous() const { return is_contiguous() ? *this : ask<Tensor>("contiguous"); }
  Tensor contiguous(MemoryFormat format) const { return ask<Tensor>("contiguous", format); }
  Tensor toType(ScalarType type) const { return to(type); }

  const Tensor& requires_grad_(bool wanted = true) const {
    return ask<void>("requires_grad_", wanted), *this;
  }
  const Tensor& set_requires_grad(bool wanted) const { return requires_grad_(wanted); }

  Scalar item() const { return ask<Scalar>(".attribute", "item"); }
  template <class Type>
  Type item() const {
    return item().to<Type>();
  }

  // Their results depend on their arguments.
  Tensor max() const { return ask<Tensor>("max"); }
  Tensor min() const { return ask<Tensor>("min"); }
  Tensor max(const Tensor& other) const { return maximum(other); }
  Tensor min(const Tensor& other) const { return minimum(other); }
  template <class Delayed = __Pair>
  Delayed max(int64_t axis, bool keep = false) const {
    return ask<Delayed>("max", axis, keep);
  }
  template <class Delayed = __Pair>
  Delayed min(int64_t axis, bool keep = false) const {
    return ask<Delayed>("min", axis, keep);
  }

  Tensor operator[](int64_t index) const { return select(0, index); }
  Tensor operator[](const Tensor& index) const { return select(0, index.item<int64_t>()); }
  Tensor index(Indices indices) const { return ask<Tensor>(".index", as_value(indices)); }
  Tensor& index_put_(Indices indices, const Argument& values) const {
    return ask<void>(".index_put", as_value(indices), values.value), const_cast<Tensor&>(*this);
  }

  Tensor operator-() const { return neg(); }
  Tensor operator~() const { return bitwise_not(); }
  Tensor& operator+=(const Argument& other) { return add_(other); }
  Tensor& operator-=(const Argument& other) { return sub_(other); }
  Tensor& operator*=(const Argument& other) { return mul_(other); }
  Tensor& operator/=(const Argument& other) { return div_(other); }

  cubinet_abi::TensorRecord* __record = &__cubinet::no_tensor;

 private:
  template <class Result, class... Arguments>
  Result ask(const char* name, const Arguments&... arguments) const {
    return __cubinet::request<Result>(name, *this, arguments...);
  }

  static __cubinet::Value as_value(Indices indices) {
    return __cubinet::pointing(__cubinet::Kind::values, indices.begin(), indices.size());
  }

  int64_t wrapped(int64_t axis) const {
    const int64_t positive = axis < 0 ? axis + dim() : axis;
    if (uint64_t(positive) >= uint64_t(dim())) __cubinet::refuse_axis(axis, dim());
    return positive;
  }

  template <class Type>
  Type* data_of_rank(int64_t rank) const {
    TORCH_CHECK(dim() == rank, "TensorAccessor expected ", rank, " dims but tensor has ", dim());
    return data_ptr<Type>();
  }
};
using TensorBase = Tensor;

}  // namespace at
