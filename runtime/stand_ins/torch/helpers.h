// Small functions and names of c10 and ATen that few sources use.
#pragma once

#define C10_NOINLINE __noinline__
#define C10_NODISCARD [[nodiscard]]
#define C10_ANONYMOUS_VARIABLE(stem) C10_CONCATENATE(stem, __LINE__)
#define C10_DISABLE_COPY_AND_ASSIGN(Class) \
  Class(const Class&) = delete;            \
  Class& operator=(const Class&) = delete
#define C10_CUDA_CHECK_WARN(...)                               \
  if (const cudaError_t __status = (__VA_ARGS__)) {            \
    cudaGetLastError();                                        \
    TORCH_WARN("CUDA warning: ", cudaGetErrorString(__status)) \
  }
#define C10_CUDA_IGNORE_ERROR(...) ((__VA_ARGS__) == cudaSuccess ? cudaSuccess : cudaGetLastError())
#define CUDA_KERNEL_ASSERT_MSG(condition, message) CUDA_KERNEL_ASSERT((condition) && message)
#define TORCH_CHECK_NOTNULL(pointer) (pointer ? pointer : (AT_ERROR(#pointer " is null"), pointer))
#define TORCH_CUDA_CPP_API
#define TORCH_CUDA_CU_API
#define C10_CUDA_API

namespace c10 {

#define __CUBINET_DEVICE_CONSTANT(name) __CUBINET_CONSTANT DeviceType k##name = DeviceType::name;
__CUBINET_DEVICE_CONSTANT(HIP)
__CUBINET_DEVICE_CONSTANT(FPGA)
__CUBINET_DEVICE_CONSTANT(MAIA)
__CUBINET_DEVICE_CONSTANT(XLA)
__CUBINET_DEVICE_CONSTANT(Vulkan)
__CUBINET_DEVICE_CONSTANT(Metal)
__CUBINET_DEVICE_CONSTANT(XPU)
__CUBINET_DEVICE_CONSTANT(MPS)
__CUBINET_DEVICE_CONSTANT(HPU)
__CUBINET_DEVICE_CONSTANT(VE)
__CUBINET_DEVICE_CONSTANT(Lazy)
__CUBINET_DEVICE_CONSTANT(IPU)
__CUBINET_DEVICE_CONSTANT(MTIA)
__CUBINET_DEVICE_CONSTANT(PrivateUse1)
__CUBINET_CONSTANT int COMPILE_TIME_MAX_DEVICE_TYPES =
    int(DeviceType::COMPILE_TIME_MAX_DEVICE_TYPES);
__CUBINET_CONSTANT ScalarType kQInt8 = ScalarType::QInt8, kQUInt8 = ScalarType::QUInt8,
                              kQInt32 = ScalarType::QInt32;

template <class Range>
int64_t multiply_integers(const Range& items) {
  return std::accumulate(items.begin(), items.end(), int64_t(1), std::multiplies<>());
}
template <class Iterator>
int64_t multiply_integers(Iterator first, Iterator last) {
  return std::accumulate(first, last, int64_t(1), std::multiplies<>());
}
template <class Range>
int64_t sum_integers(const Range& items) {
  return std::accumulate(items.begin(), items.end(), int64_t(0));
}

inline int64_t maybe_wrap_dim(int64_t axis, int64_t rank, bool takes_scalar = true) {
  if (rank <= 0 && takes_scalar) rank = 1;
  if (axis < -rank || axis >= rank) __cubinet::request(__cubinet::calls::refuse_axis(), axis, rank);
  return axis < 0 ? axis + rank : axis;
}

inline ScalarType promoteTypes(ScalarType left, ScalarType right) {
  return __cubinet::request<ScalarType>(__cubinet::calls::run_torch(), "promote_types", left,
                                        right);
}
inline bool canCast(ScalarType from, ScalarType to) {
  return __cubinet::request<bool>(__cubinet::calls::run_torch(), "can_cast", from, to);
}
constexpr ScalarType toRealValueType(ScalarType type) {
  return isComplexType(type) ? ScalarType(int(type) - 3) : type;
}
inline ScalarType get_default_dtype_as_scalartype() {
  return __cubinet::request<ScalarType>(__cubinet::calls::default_dtype());
}
inline caffe2::TypeMeta get_default_dtype() { return {get_default_dtype_as_scalartype()}; }

template <class Type>
struct is_complex : std::bool_constant<__cubinet::is_torch_complex<Type>> {};
template <class Type>
struct scalar_value_type : __cubinet::Itself<Type> {};
template <class Real>
struct scalar_value_type<complex<Real>> : __cubinet::Itself<Real> {};

/// It always owns a copy, which for a tensor is as good as borrowing.
template <class Type>
struct MaybeOwned {
  static MaybeOwned borrowed(const Type& given) { return {given}; }
  static MaybeOwned owned(Type&& given) { return {std::move(given)}; }
  const Type& operator*() const { return __value; }
  const Type* operator->() const { return &__value; }
  Type __value;
};

}  // namespace c10

namespace at {

inline MaybeOwned<Tensor> borrow_from_optional_tensor(const optional<Tensor>& given) {
  return {given.value_or(Tensor())};
}
inline void manual_seed(uint64_t seed) {
  __cubinet::request(__cubinet::calls::run_torch(), "manual_seed", seed);
}
inline bool hasCUDA() { return globalContext().hasCUDA(); }
constexpr ScalarType toOpMathType(ScalarType type) {
  return isReducedFloatingType(type) ? kFloat : type == kComplexHalf ? kComplexFloat : type;
}
template <class Integer>
constexpr Integer round_up(Integer total, Integer step) {
  return ceil_div(total, step) * step;
}
inline std::vector<int64_t> infer_size(IntArrayRef left, IntArrayRef right) {
  return __cubinet::request<std::vector<int64_t>>(__cubinet::calls::run_torch(), "broadcast_shapes",
                                                  left, right);
}

inline int get_num_threads() {
  return __cubinet::request<int>(__cubinet::calls::run_torch(), "get_num_threads");
}
inline void set_num_threads(int total) {
  __cubinet::request(__cubinet::calls::run_torch(), "set_num_threads", total);
}

inline void init_num_threads() {}
inline int64_t divup(int64_t total, int64_t step) { return ceil_div(total, step); }
namespace internal {
__CUBINET_CONSTANT int64_t GRAIN_SIZE = 32768;
}

}  // namespace at
