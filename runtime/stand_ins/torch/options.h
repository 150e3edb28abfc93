// Devices, layouts and TensorOptions.
#pragma once

#include <cubinet/torch/scalar_type.h>

namespace c10 {

enum class DeviceType : int8_t {
  CPU,
  CUDA,
  MKLDNN,
  OPENGL,
  OPENCL,
  IDEEP,
  HIP,
  FPGA,
  MAIA,
  XLA,
  Vulkan,
  Metal,
  XPU,
  MPS,
  Meta,
  HPU,
  VE,
  Lazy,
  IPU,
  MTIA,
  PrivateUse1,
  COMPILE_TIME_MAX_DEVICE_TYPES
};
__CUBINET_CONSTANT DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA,
                              kMeta = DeviceType::Meta;
/// Between torch's numbers and those of host_abi.h, where `Meta` is 9. It is its own inverse.
constexpr int __renumbered(int type) { return type == 9 || type == 14 ? 23 - type : type; }
__CUBINET_LAZY __noinline__ std::string DeviceTypeName(DeviceType type, bool is_lower = false) {
  constexpr const char* names[] = {"CPU", "CUDA", "MKLDNN",       "OPENGL", "OPENCL", "IDEEP",
                                   "HIP", "FPGA", "MAIA",         "XLA",    "VULKAN", "METAL",
                                   "XPU", "MPS",  "META",         "HPU",    "VE",     "LAZY",
                                   "IPU", "MTIA", "PRIVATEUSEONE"};
  std::string name = names[int(type)];
  for (char& letter : name)
    letter = is_lower || type == DeviceType::PrivateUse1 ? tolower(letter) : letter;
  return name;
}
using DeviceIndex = int8_t;

enum class Layout : int8_t {
  Strided,
  Sparse,
  SparseCsr,
  Mkldnn,
  SparseCsc,
  SparseBsr,
  SparseBsc,
  Jagged
};
__CUBINET_CONSTANT Layout kStrided = Layout::Strided, kSparse = Layout::Sparse,
                          kSparseCsr = Layout::SparseCsr, kMkldnn = Layout::Mkldnn,
                          kSparseCsc = Layout::SparseCsc, kSparseBsr = Layout::SparseBsr,
                          kSparseBsc = Layout::SparseBsc, kJagged = Layout::Jagged;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

class Device {
 public:
  using Type = DeviceType;
  constexpr Device(DeviceType type, DeviceIndex index = -1) : type_(type), index_(index) {}
  template <class Text,
            std::enable_if_t<std::is_convertible_v<const Text&, std::string_view>, int> = 0>
  Device(const Text& name)
      : Device(__cubinet::request<std::conditional_t<true, Device, Text>>(
            __cubinet::calls::device(), name)) {}

  DeviceType type() const { return type_; }
  DeviceIndex index() const { return index_; }
  bool has_index() const { return index_ >= 0; }
  bool is_cuda() const { return type_ == kCUDA; }
  bool is_cpu() const { return type_ == kCPU; }
  bool is_meta() const { return type_ == kMeta; }
  __CUBINET_LAZY std::string str() const {
    return DeviceTypeName(type_, true) + (has_index() ? ':' + std::to_string(index_) : "");
  }
  void set_index(DeviceIndex index) { index_ = index; }
  bool is_hip() const { return type_ == DeviceType::HIP; }
  bool is_xla() const { return type_ == DeviceType::XLA; }
  bool is_xpu() const { return type_ == DeviceType::XPU; }
  bool is_mps() const { return type_ == DeviceType::MPS; }
  bool is_privateuseone() const { return type_ == DeviceType::PrivateUse1; }

  bool operator==(const Device& other) const {
    return type_ == other.type_ && index_ == other.index_;
  }
  bool operator!=(const Device& other) const { return !(*this == other); }

 private:
  DeviceType type_;
  DeviceIndex index_;
};
template <class Given, std::enable_if_t<std::__is_among<Given, Device, DeviceType>, int> = 0>
std::ostream& operator<<(std::ostream& stream, const Given& given) {
  return stream << Device(given).str();
}

class TensorOptions {
  /// A value, `nullopt`, or an optional of either.
  template <class Type>
  struct Setting {
    Setting(std::nullopt_t) : number(-1) {}
    Setting(Type value) : number(int(value)) {}
    template <class Held>
    Setting(const std::optional<Held>& value) : number(value ? int(Type(*value)) : -1) {}
    int number;
  };

 public:
  TensorOptions() = default;
  TensorOptions(ScalarType type) { __fields.dtype = int(type); }
  TensorOptions(caffe2::TypeMeta meta) : TensorOptions(meta.type) {}
  TensorOptions(Layout given) : __layout(int(given)) {}
  TensorOptions(MemoryFormat format) { __fields.memory_format = int(format); }
  template <class... Parts, std::enable_if_t<std::is_constructible_v<Device, Parts...>, int> = 0>
  TensorOptions(const Parts&... parts) {
    *this = device(parts...);
  }

  TensorOptions dtype(Setting<ScalarType> type) const { return with(&Fields::dtype, type.number); }
  TensorOptions dtype(caffe2::TypeMeta meta) const { return dtype(meta.type); }
  template <class Type>
  TensorOptions dtype() const {
    return dtype(CppTypeToScalarType<Type>::value);
  }
  TensorOptions device(Device place) const {
    return with(&Fields::device_type, __renumbered(int(place.type())))
        .with(&Fields::device_index, place.index());
  }
  TensorOptions device(DeviceType type, DeviceIndex index) const {
    return device(Device(type, index));
  }
  TensorOptions device(std::nullopt_t) const { return with(&Fields::device_type, -1); }
  template <class Held>
  TensorOptions device(const std::optional<Held>& place) const {
    return place ? device(*place) : device(std::nullopt);
  }
  TensorOptions device_index(DeviceIndex index) const { return device(kCUDA, index); }
  TensorOptions layout(Setting<Layout> wanted) const {
    TensorOptions changed = *this;
    changed.__layout = wanted.number;
    return changed;
  }
  TensorOptions requires_grad(Setting<bool> wanted) const {
    return with(&Fields::requires_grad, wanted.number);
  }
  TensorOptions pinned_memory(Setting<bool> wanted) const {
    return with(&Fields::pinned, wanted.number);
  }
  TensorOptions memory_format(Setting<MemoryFormat> format) const {
    return with(&Fields::memory_format, format.number);
  }

  bool has_dtype() const { return __fields.dtype >= 0; }
  bool has_device() const { return __fields.device_type >= 0; }
  bool has_layout() const { return __layout >= 0; }
  bool has_requires_grad() const { return __fields.requires_grad >= 0; }
  bool has_pinned_memory() const { return __fields.pinned >= 0; }
  bool has_memory_format() const { return __fields.memory_format >= 0; }

  caffe2::TypeMeta dtype() const {
    return {has_dtype() ? ScalarType(__fields.dtype)
                        : __cubinet::request<ScalarType>(__cubinet::calls::default_dtype())};
  }
  Device device() const {
    return has_device()
               ? Device(DeviceType(__renumbered(__fields.device_type)), __fields.device_index)
               : kCPU;
  }
  int device_index() const { return device().index(); }
  Layout layout() const { return has_layout() ? Layout(__layout) : kStrided; }
  bool requires_grad() const { return __fields.requires_grad > 0; }
  bool pinned_memory() const { return __fields.pinned > 0; }

  bool is_sparse() const { return layout() == kSparse; }
#define __CUBINET_IF_SET(name)                                  \
  __CUBINET_LAZY auto name##_opt() const {                      \
    return has_##name() ? std::optional(name()) : std::nullopt; \
  }
  __CUBINET_IF_SET(dtype)
  __CUBINET_IF_SET(device)
  __CUBINET_IF_SET(layout)
  __CUBINET_IF_SET(requires_grad)
  __CUBINET_IF_SET(pinned_memory)

  cubinet_abi::Options __fields;
  int __layout = -1;

 private:
  using Fields = cubinet_abi::Options;
  TensorOptions with(int Fields::* field, int value) const {
    TensorOptions changed = *this;
    changed.__fields.*field = value;
    return changed;
  }
};

template <class Given, std::enable_if_t<std::__is_among<Given, Layout, MemoryFormat>, int> = 0>
std::ostream& operator<<(std::ostream& stream, Given given) {
  constexpr const char* layouts[] = {"Strided",   "Sparse",    "SparseCsr", "Mkldnn",
                                     "SparseCsc", "SparseBsr", "SparseBsc", "Jagged"};
  constexpr const char* formats[] = {"Contiguous", "Preserve", "ChannelsLast", "ChannelsLast3d"};
  return stream << (std::is_same_v<Given, Layout> ? layouts : formats)[int(given)];
}
template <class Given, std::enable_if_t<std::is_same_v<Given, TensorOptions>, long> = 0>
std::ostream& operator<<(std::ostream& stream, const Given& given) {
  const auto show = [&](const char* label, const auto& value, bool is_set) {
    stream << label << value << (is_set ? "" : " (default)");
  };
  stream.setf(stream.boolalpha);  // torch leaves it set too
  show("TensorOptions(dtype=", given.dtype(), given.has_dtype());
  show(", device=", given.device(), given.has_device());
  show(", layout=", given.layout(), given.has_layout());
  show(", requires_grad=", given.requires_grad(), given.has_requires_grad());
  show(", pinned_memory=", given.pinned_memory(), given.has_pinned_memory());
  if (!given.has_memory_format()) return stream << ", memory_format=(nullopt))";
  return stream << ", memory_format=" << MemoryFormat(given.__fields.memory_format) << ')';
}

inline TensorOptions dtype(ScalarType type) { return type; }
template <class Type>
TensorOptions dtype() {
  return CppTypeToScalarType<Type>::value;
}
inline TensorOptions device(Device place) { return place; }
inline TensorOptions device_index(DeviceIndex index) { return Device(kCUDA, index); }
inline TensorOptions layout(Layout wanted) { return wanted; }
inline TensorOptions memory_format(MemoryFormat format) { return format; }
inline TensorOptions requires_grad(bool wanted = true) {
  return TensorOptions().requires_grad(wanted);
}

}  // namespace c10

template <>
struct std::hash<c10::Device> {
  size_t operator()(c10::Device device) const noexcept {
    return size_t(device.type()) << 16 | uint8_t(device.index());
  }
};

namespace at {
/// What `Tensor::type()` gives.
struct DeprecatedTypeProperties {
  bool is_cuda() const { return place == kCUDA; }
  DeviceType device_type() const { return place; }
  ScalarType scalarType() const { return element; }
  std::string toString() const {
    return c10::str(is_cuda() ? "CUDA" : place == kCPU ? "CPU" : "Meta", element, "Type");
  }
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
struct Convert<Type, std::enable_if_t<std::__is_among<Type, c10::Device, c10::DeviceType>>> {
  using Letters = Code<'D'>;
  static c10::Device from(Value& given) {
    return {c10::DeviceType(c10::__renumbered(given.count)), c10::DeviceIndex(given.integer)};
  }
  static Value value(c10::Device given) {
    return make_value(Kind::device, given.index(), c10::__renumbered(int(given.type())));
  }
};

template <class Type>
struct Convert<Type, std::enable_if_t<std::__is_among<Type, c10::Layout, c10::MemoryFormat>>> {
  static __CUBINET_CONSTANT bool is_layout = std::is_same_v<Type, c10::Layout>;
  using Letters = Code<is_layout ? 'L' : 'M'>;
  static Type from(Value& given) { return Type(given.integer); }
  static Value value(Type given) {
    return make_value(is_layout ? Kind::layout : Kind::memory_format, int(given));
  }
};

template <>
struct Convert<c10::TensorOptions> {
  static Value value(const c10::TensorOptions& given) {
    return pointing(Kind::options, &given.__fields, given.__layout + 1);
  }
};

}  // namespace __cubinet
