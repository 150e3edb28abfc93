// The small values that Paddle's functions take: places, shapes, scalars and optionals.
#pragma once

#include <cubinet/paddle/types.h>

namespace common {
class DDim {
 public:
  DDim(std::vector<int64_t> sizes = {}) : sizes_(std::move(sizes)) {}
  int size() const { return int(sizes_.size()); }
  int64_t& operator[](int at) { return sizes_.at(at); }
  int64_t operator[](int at) const { return sizes_.at(at); }
  int64_t at(int at) const { return sizes_.at(at); }
  const int64_t* Get() const { return sizes_.data(); }
  bool operator==(const DDim& other) const { return sizes_ == other.sizes_; }
  bool operator!=(const DDim& other) const { return !(*this == other); }

 private:
  std::vector<int64_t> sizes_;
};
template <class Size = int64_t>
std::vector<Size> vectorize(const DDim& sizes) {
  return std::vector<Size>(sizes.Get(), sizes.Get() + sizes.size());
}
}  // namespace common

namespace paddle {
enum class PlaceType { kUNK, kCPU, kGPU };
}

namespace phi {
using common::DDim, common::vectorize;

enum class AllocationType : int8_t { UNDEFINED, CPU, GPU, GPUPINNED, XPU, CUSTOM = 9 };

class Place {
 public:
  Place() = default;
  explicit Place(AllocationType type, int8_t id = 0) : device(id), type_(type) {}
  Place(paddle::PlaceType type) : type_(AllocationType(type)) {}
  AllocationType GetType() const { return type_; }
  int8_t GetDeviceId() const { return device; }
  bool operator==(const Place& other) const {
    return type_ == other.type_ && device == other.device;
  }
  bool operator!=(const Place& other) const { return !(*this == other); }
  /// Any GPU is `kGPU`.
  bool operator==(paddle::PlaceType type) const { return type_ == AllocationType(type); }
  bool operator!=(paddle::PlaceType type) const { return !(*this == type); }

  int8_t device = 0;

 private:
  AllocationType type_ = AllocationType::UNDEFINED;
};
struct CPUPlace : Place {
  CPUPlace(const Place& = {}) : Place(AllocationType::CPU) {}
};
struct GPUPlace : Place {
  explicit GPUPlace(int id) : Place(AllocationType::GPU, id) {}
  GPUPlace(const Place& other = {}) : GPUPlace(other.device) {}
};
struct GPUPinnedPlace : Place {
  GPUPinnedPlace(const Place& = {}) : Place(AllocationType::GPUPINNED) {}
};
}  // namespace phi

namespace paddle {
using phi::AllocationType, phi::Place, phi::CPUPlace, phi::GPUPlace, phi::GPUPinnedPlace;

struct IntArray {
  IntArray() = default;
  IntArray(std::initializer_list<int64_t> items) : __items(items) {}
  IntArray(const std::vector<int64_t>& items) : __items(items) {}
  IntArray(const std::vector<int>& items) : __items(items.begin(), items.end()) {}
  IntArray(const common::DDim& sizes) : __items(vectorize(sizes)) {}
  const std::vector<int64_t>& GetData() const { return __items; }
  size_t size() const { return __items.size(); }

  std::vector<int64_t> __items;
};

struct Scalar {
  template <class Type, std::enable_if_t<std::is_arithmetic_v<Type>, int> = 0>
  Scalar(Type number) : __value(__cubinet::Convert<Type>::value(number)) {}
  Scalar(float16 number) : Scalar(float(number)) {}
  Scalar(bfloat16 number) : Scalar(float(number)) {}

  __cubinet::Value __value;
};

inline constexpr std::nullopt_t none = std::nullopt;
template <class Type>
struct optional : std::optional<Type> {
  using std::optional<Type>::optional;
  bool is_initialized() const { return this->has_value(); }
  const Type& get() const { return this->value(); }
  Type& get() { return this->value(); }
  const Type* get_ptr() const { return *this ? &get() : nullptr; }
  Type* get_ptr() { return *this ? &get() : nullptr; }
};
template <class Type>
optional<Type> make_optional(const Type& value) {
  return value;
}
}  // namespace paddle

namespace __cubinet {
template <>
struct Convert<phi::Place> {
  static Value value(const phi::Place& given) {
    return make_value(Kind::device, given.device, int(given.GetType()));
  }
};
template <>
struct Convert<paddle::Scalar> {
  static Value value(const paddle::Scalar& given) { return given.__value; }
};
template <>
struct Convert<paddle::IntArray> {
  static void push(const paddle::IntArray& given) { __cubinet::push(given.__items); }
};
template <class Type>
struct Convert<paddle::optional<Type>> : Convert<std::optional<Type>> {
  static paddle::optional<Type> from(Value& given) {
    if (given.kind == Kind::none) return {};
    return Type(std::move(ConvertOf<Type>::from(given)));
  }
};
}  // namespace __cubinet
