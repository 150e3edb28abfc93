// at::Tensor. The methods that are ATen operators come from operators.txt, and the rest are here.
#pragma once

#include <cubinet/torch/accessor.h>
#include <cubinet/torch/argument.h>
#include <cubinet/torch/indexing.h>

// headers/operator_list.cpp writes this header: first the imports, then methods, then functions.
#define __CUBINET_SECTION 1
#include <cubinet/torch/operators.h>

namespace __cubinet {
/// `wanted` is a dtype, or -1 for any.
inline __noinline__ void* checked_data(cubinet_abi::TensorRecord* record, int wanted) {
  const auto& facts = fresh(record);
  if (facts.data_dtype < 0 || (wanted >= 0 && facts.data_dtype != wanted)) {
    request(__cubinet::calls::refuse_data(), facts.defined, facts.data_dtype >= 0,
            c10::toString(c10::ScalarType(wanted)), c10::toString(c10::ScalarType(facts.dtype)));
  }
  return facts.data;
}

inline void* any_data(cubinet_abi::TensorRecord* record) {
  return !record->is_stale && record->data_dtype >= 0 ? record->data : checked_data(record, -1);
}
inline void* typed_data(cubinet_abi::TensorRecord* record, int wanted) {
  return !record->is_stale && record->data_dtype == wanted ? record->data
                                                           : checked_data(record, wanted);
}

inline __noinline__ int64_t checked_axis(cubinet_abi::TensorRecord* record, int64_t axis) {
  const int64_t dimensions = fresh(record).dimensions;
  if (axis < -dimensions || axis >= dimensions)
    request(__cubinet::calls::refuse_axis(), axis, dimensions);
  return axis < 0 ? axis + dimensions : axis;
}
}  // namespace __cubinet

namespace c10 {
template <class Type>
struct MaybeOwned;
}

namespace at {

class Tensor : public __cubinet::TensorHandle {
  using Indices = ArrayRef<indexing::TensorIndex>;
  using BracedIndices = std::initializer_list<indexing::TensorIndex>;

 public:
  constexpr Tensor() {}
  Tensor(const Tensor&) = default;
  Tensor(Tensor&&) = default;
  Tensor& operator=(Tensor other) & noexcept {
    std::swap(__record, other.__record);
    return *this;
  }
  /// As in torch, `tensor[0] = x` writes to the tensor.
  Tensor& operator=(const Tensor& other) && { return copy_(other); }
  __CUBINET_LAZY Tensor& operator=(const Scalar& value) && { return fill_(value); }
  void reset() { *this = Tensor(); }

#define __CUBINET_SECTION 2
#include <cubinet/torch/operators.h>

  bool defined() const { return __record->defined; }
  bool is_same(const Tensor& other) const {
    return __record == other.__record || (!defined() && !other.defined());
  }
  int64_t dim() const { return __facts().dimensions; }
  int64_t ndimension() const { return dim(); }
  int64_t numel() const { return __facts().elements; }
  IntArrayRef sizes() const {
    const auto& facts = __facts();
    return IntArrayRef(facts.sizes, facts.dimensions);
  }
  IntArrayRef strides() const {
    const auto& facts = __facts();
    return IntArrayRef(facts.strides, facts.dimensions);
  }
  int64_t size(int64_t axis) const { return on_axis(&Record::sizes, axis); }
  int64_t stride(int64_t axis) const { return on_axis(&Record::strides, axis); }
  bool is_contiguous() const { return __facts().contiguous; }

  SymInt sym_numel() const { return numel(); }
  SymInt sym_size(int64_t axis) const { return size(axis); }
  SymInt sym_stride(int64_t axis) const { return stride(axis); }
  __CUBINET_LAZY SymIntArrayRef sym_sizes() const {
    return {reinterpret_cast<const SymInt*>(sizes().data()), sizes().size()};
  }
  __CUBINET_LAZY SymIntArrayRef sym_strides() const {
    return {reinterpret_cast<const SymInt*>(strides().data()), sizes().size()};
  }

  ScalarType scalar_type() const { return ScalarType(__facts().dtype); }
  caffe2::TypeMeta dtype() const { return {scalar_type()}; }
  int64_t element_size() const { return elementSize(scalar_type()); }
  size_t itemsize() const { return element_size(); }
  size_t nbytes() const { return numel() * itemsize(); }
  bool is_floating_point() const { return isFloatingType(scalar_type()); }
  bool is_complex() const { return isComplexType(scalar_type()); }
  bool is_quantized() const { return isQIntType(scalar_type()); }

  Layout layout() const { return Layout(__facts().layout); }
  bool is_sparse() const { return layout() == kSparse; }
  bool is_sparse_csr() const { return layout() == kSparseCsr; }
  bool is_mkldnn() const { return layout() == kMkldnn; }

  Device device() const {
    const auto& facts = __facts();
    if (!facts.defined) cubinet_raise("RuntimeError", "tensor does not have a device");
    return {DeviceType(__renumbered(facts.device_type)), DeviceIndex(facts.device_index)};
  }
  int64_t get_device() const { return device().index(); }
  bool is_cuda() const { return __facts().device_type == int(kCUDA); }
  bool is_cpu() const { return defined() && __facts().device_type == int(kCPU); }
  bool is_meta() const { return __facts().device_type == __renumbered(int(kMeta)); }
  // Host code is never given a tensor on one of these.
  bool is_hip() const { return false; }
  bool is_xla() const { return false; }
  bool is_xpu() const { return false; }
  bool is_mps() const { return false; }
  bool is_privateuseone() const { return false; }
  TensorOptions options() const {
    return TensorOptions(device()).dtype(scalar_type()).layout(layout());
  }
  DeprecatedTypeProperties type() const {
    return {DeviceType(__renumbered(__facts().device_type)), scalar_type()};
  }
  __CUBINET_LAZY std::string toString() const {
    return defined() ? type().toString() : "UndefinedType";
  }

  void* data_ptr() const { return __cubinet::any_data(__record); }
  template <class Type>
  Type* data_ptr() const {
    constexpr int wanted = int(CppTypeToScalarType<std::remove_const_t<Type>>::value);
    return static_cast<Type*>(__cubinet::typed_data(__record, wanted));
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
  template <class Type>
  Type item() const {
    return item().to<Type>();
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

// A property or a method of Python's tensor, with no arguments.
#define __CUBINET_ASKED(Result, name, python) \
  __CUBINET_LAZY Result name() const { return ask<Result>(__cubinet::calls::attribute(), python); }
  __CUBINET_ASKED(bool, requires_grad, "requires_grad")
  __CUBINET_ASKED(bool, is_nested, "is_nested")
  __CUBINET_ASKED(int64_t, storage_offset, "storage_offset")
  __CUBINET_ASKED(SymInt, sym_storage_offset, "storage_offset")
  __CUBINET_ASKED(bool, is_view, "_is_view")
  __CUBINET_ASKED(Tensor, _base, "_base")
  __CUBINET_ASKED(Tensor, grad, "grad")
  __CUBINET_ASKED(Tensor, variable_data, "data")
  __CUBINET_ASKED(Tensor, tensor_data, "data")

  __CUBINET_LAZY Storage storage() const { return {variable_data()}; }
  __CUBINET_LAZY bool has_storage() const {
    return defined() && ask<bool>(__cubinet::calls::has_storage());
  }
  __CUBINET_LAZY bool is_alias_of(const Tensor& other) const {
    return ask<bool>(__cubinet::calls::is_alias_of(), other);
  }
  __CUBINET_LAZY SymInt sym_nbytes() const { return nbytes(); }
  __CUBINET_LAZY bool is_contiguous(MemoryFormat format) const {
    return ask<bool>(__cubinet::calls::is_contiguous(), format);
  }
  __CUBINET_LAZY bool is_non_overlapping_and_dense() const {
    return ask<bool>(__cubinet::calls::is_dense());
  }
  __CUBINET_LAZY MemoryFormat suggest_memory_format() const {
    return MemoryFormat(ask<int>(__cubinet::calls::suggest_memory_format()));
  }
  __CUBINET_LAZY Tensor contiguous() const {
    return is_contiguous() ? *this : contiguous(MemoryFormat{});
  }
  __CUBINET_LAZY Tensor contiguous(MemoryFormat format) const {
    return __dispatch_contiguous(format);
  }

  /// It needs helpers.h, which its name brings.
  template <class Self = Tensor>
  MaybeOwned<Self> expect_contiguous(MemoryFormat format = {}) const {
    return {contiguous(format)};
  }

  __CUBINET_LAZY const Tensor& set_requires_grad(bool wanted) const {
    return requires_grad_(wanted);
  }
  __CUBINET_LAZY void backward(const Tensor& gradient = {}, optional<bool> retain_graph = {},
                               bool create_graph = false, optional<TensorList> inputs = {}) const {
    TORCH_CHECK(!inputs || inputs->size() > 0, "'inputs' argument to backward cannot be empty");
    _backward(inputs.value_or(TensorList()), gradient, retain_graph, create_graph);
  }

  __CUBINET_LAZY Tensor to(caffe2::TypeMeta type, bool non_blocking = false,
                           bool always = false) const {
    return to(type.type, non_blocking, always);
  }
  __CUBINET_LAZY Tensor to(Device place, caffe2::TypeMeta type, bool non_blocking = false,
                           bool always = false) const {
    return to(place, type.type, non_blocking, always);
  }
  __CUBINET_LAZY Tensor toType(ScalarType type) const { return to(type); }
  __CUBINET_LAZY Tensor cpu() const { return to(kCPU); }
  __CUBINET_LAZY Tensor cuda() const { return to(kCUDA); }
  __CUBINET_LAZY Tensor meta() const { return to(kMeta); }

  __CUBINET_LAZY Tensor operator[](int64_t position) const { return select(0, position); }
  __CUBINET_LAZY Tensor operator[](const Scalar& position) const {
    TORCH_CHECK_INDEX(position.isIntegral(), "Can only index tensors with integral scalars");
    return (*this)[position.__value.integer];
  }
  __CUBINET_LAZY Tensor operator[](const Tensor& position) const {
    TORCH_CHECK_INDEX(position.dim() == 0,
                      "Can only index with tensors that are scalars (zero-dim)");
    return (*this)[position.item()];
  }
  __CUBINET_LAZY Tensor index(Indices where) const {
    return ask<Tensor>(__cubinet::calls::index(), where);
  }
  __CUBINET_LAZY Tensor index(BracedIndices where) const { return index(Indices(where)); }
  template <class Values>
  Tensor& index_put_(Indices where, const Values& given) const {
    using Taken = std::conditional_t<std::is_convertible_v<Values, Tensor>, Tensor, Scalar>;
    ask<void>(__cubinet::calls::index_put(), where, Taken(given));
    return const_cast<Tensor&>(*this);
  }
  template <class Values>
  Tensor& index_put_(BracedIndices where, const Values& given) const {
    return index_put_(Indices(where), given);
  }

  __CUBINET_LAZY Tensor operator-() const { return neg(); }
  __CUBINET_LAZY Tensor operator~() const { return bitwise_not(); }
  __CUBINET_LAZY Tensor& operator+=(const Tensor& other) { return add_(other); }
  __CUBINET_LAZY Tensor& operator+=(const Scalar& other) { return add_(other); }
  __CUBINET_LAZY Tensor& operator-=(const Tensor& other) { return sub_(other); }
  __CUBINET_LAZY Tensor& operator-=(const Scalar& other) { return sub_(other); }
  __CUBINET_LAZY Tensor& operator*=(const Tensor& other) { return mul_(other); }
  __CUBINET_LAZY Tensor& operator*=(const Scalar& other) { return mul_(other); }
  __CUBINET_LAZY Tensor& operator/=(const Tensor& other) { return div_(other); }
  __CUBINET_LAZY Tensor& operator/=(const Scalar& other) { return div_(other); }
  __CUBINET_LAZY Tensor& operator&=(const Tensor& other) { return bitwise_and_(other); }
  __CUBINET_LAZY Tensor& operator|=(const Tensor& other) { return bitwise_or_(other); }
  __CUBINET_LAZY Tensor& operator^=(const Tensor& other) { return bitwise_xor_(other); }

 private:
  using Record = cubinet_abi::TensorRecord;

  template <class Result, class Call, class... Arguments>
  Result ask(Call call, const Arguments&... arguments) const {
    return __cubinet::request<Result>(call, *this, arguments...);
  }

  int64_t on_axis(const int64_t* Record::* list, int64_t axis) const {
    Record* record = __record;
    int64_t positive = axis < 0 ? axis + record->dimensions : axis;
    if (!(!record->is_stale) || uint64_t(positive) >= uint64_t(record->dimensions))
      positive = __cubinet::checked_axis(record, axis);
    return (record->*list)[positive];
  }

  template <class Type>
  Type* data_of_rank(int64_t rank) const {
    TORCH_CHECK(dim() == rank, "TensorAccessor expected ", rank, " dims but tensor has ", dim());
    return data_ptr<Type>();
  }
};
using TensorBase = Tensor;

}  // namespace at

#define __CUBINET_SECTION 3
#include <cubinet/torch/operators.h>
