// Devices, layouts and TensorOptions.
#pragma once

#include <cubinet/torch/scalar_type.h>

namespace c10 {

enum class DeviceType : int8_t { CPU = 0, CUDA = 1, Meta = 9 };
__CUBINET_CONSTANT DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA,
                              kMeta = DeviceType::Meta;
using DeviceIndex = int8_t;

enum class Layout : int8_t { Strided, Sparse };
__CUBINET_CONSTANT Layout kStrided = Layout::Strided, kSparse = Layout::Sparse;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

class Device {
 public:
  using Type = DeviceType;
  constexpr Device(DeviceType type, DeviceIndex index = -1) : type_(type), index_(index) {}
  template <class Text,
            std::enable_if_t<std::is_convertible_v<const Text&, std::string_view>, int> = 0>
  Device(const Text& name)
      : Device(__cubinet::request<std::conditional_t<true, Device, Text>>(".device", name)) {}

  DeviceType type() const { return type_; }
  DeviceIndex index() const { return index_; }
  bool has_index() const { return index_ >= 0; }
  bool is_cuda() const { return type_ == kCUDA; }
  bool is_cpu() const { return type_ == kCPU; }
  bool is_meta() const { return type_ == kMeta; }
  std::string str() const { return c10::str(*this); }

  bool operator==(const Device& other) const {
    return type_ == other.type_ && index_ == other.index_;
  }
  bool operator!=(const Device& other) const { return !(*this == other); }
  friend __noinline__ std::ostream& operator<<(std::ostream& stream, const Device& device) {
    stream << (device.is_cuda() ? "cuda" : device.is_cpu() ? "cpu" : "meta");
    return device.has_index() ? stream << ':' << int(device.index_) : stream;
  }

 private:
  DeviceType type_;
  DeviceIndex index_;
};
inline std::ostream& operator<<(std::ostream& stream, DeviceType type) {
  return stream << Device(type);
}

class TensorOptions {
 public:
  TensorOptions() = default;
  TensorOptions(ScalarType type) { __fields.dtype = int(type); }
  TensorOptions(caffe2::TypeMeta meta) : TensorOptions(meta.type) {}
  TensorOptions(Device place) {
    __fields.device_type = int(place.type());
    __fields.device_index = place.index();
  }
  TensorOptions(DeviceType type) : TensorOptions(Device(type)) {}

  TensorOptions dtype(ScalarType type) const { return with(&Fields::dtype, int(type)); }
  template <class Type>
  TensorOptions dtype() const {
    return dtype(CppTypeToScalarType<Type>::value);
  }
  TensorOptions device(Device place) const {
    return with(&Fields::device_type, int(place.type())).with(&Fields::device_index, place.index());
  }
  TensorOptions device(DeviceType type, DeviceIndex index) const {
    return device(Device(type, index));
  }
  TensorOptions device_index(DeviceIndex index) const { return device(kCUDA, index); }
  TensorOptions requires_grad(bool wanted) const { return with(&Fields::requires_grad, wanted); }
  TensorOptions pinned_memory(bool wanted) const { return with(&Fields::pinned, wanted); }
  TensorOptions memory_format(MemoryFormat format) const {
    return with(&Fields::memory_format, int(format));
  }
  TensorOptions layout(Layout wanted) const {
    TORCH_CHECK_NOT_IMPLEMENTED(wanted == kStrided, "cubinet's TensorOptions are always strided");
    return *this;
  }

  caffe2::TypeMeta dtype() const {
    return {__fields.dtype >= 0 ? ScalarType(__fields.dtype)
                                : __cubinet::request<ScalarType>(".default_dtype")};
  }
  Device device() const {
    return __fields.device_type >= 0
               ? Device(DeviceType(__fields.device_type), __fields.device_index)
               : kCPU;
  }
  bool requires_grad() const { return __fields.requires_grad > 0; }
  Layout layout() const { return kStrided; }

  cubinet_abi::Options __fields;

 private:
  using Fields = cubinet_abi::Options;
  TensorOptions with(int Fields::* field, int value) const {
    TensorOptions changed = *this;
    changed.__fields.*field = value;
    return changed;
  }
};

inline TensorOptions dtype(ScalarType type) { return type; }
template <class Type>
TensorOptions dtype() {
  return CppTypeToScalarType<Type>::value;
}
inline TensorOptions device(Device place) { return place; }
inline TensorOptions requires_grad(bool wanted = true) {
  return TensorOptions().requires_grad(wanted);
}

}  // namespace c10

namespace at {
/// What `Tensor::type()` gives.
struct DeprecatedTypeProperties {
  bool is_cuda() const { return place == kCUDA; }
  DeviceType device_type() const { return place; }
  ScalarType scalarType() const { return element; }
  std::string toString() const { return c10::str(is_cuda() ? "CUDA" : "CPU", element, "Type"); }
  bool operator==(const DeprecatedTypeProperties& other) const {
    return place == other.place && element == other.element;
  }
  bool operator!=(const DeprecatedTypeProperties& other) const { return !(*this == other); }
  TensorOptions options() const { return TensorOptions(element).device(place); }
  operator TensorOptions() const { return options(); }
  friend std::ostream& operator<<(std::ostream& stream, const DeprecatedTypeProperties& type) {
    return stream << type.toString();
  }

  DeviceType place;
  ScalarType element;
};
inline DeprecatedTypeProperties CUDA(ScalarType element) { return {kCUDA, element}; }
inline DeprecatedTypeProperties CPU(ScalarType element) { return {kCPU, element}; }
}  // namespace at

namespace __cubinet {

template <class Type>
struct Convert<Type, std::enable_if_t<std::__is_one_of<Type, c10::Device, c10::DeviceType>>> {
  using Letters = Code<'D'>;
  static c10::Device from(Value& given) {
    return {c10::DeviceType(given.count), c10::DeviceIndex(given.integer)};
  }
  static Value value(c10::Device given) {
    return make_value(Kind::device, given.index(), int(given.type()));
  }
};

template <>
struct Convert<c10::MemoryFormat> {
  static Value value(c10::MemoryFormat given) {
    return make_value(Kind::memory_format, int(given));
  }
};

template <>
struct Convert<c10::TensorOptions> {
  static Value value(const c10::TensorOptions& given) {
    return pointing(Kind::options, &given.__fields);
  }
};

}  // namespace __cubinet
