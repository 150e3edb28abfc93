// What `Tensor::index` takes: C++'s spelling of Python's subscripts.
#pragma once

#include <cubinet/torch/schema_types.h>

namespace at::indexing {

constexpr std::nullopt_t None = std::nullopt;
struct EllipsisIndexType {};
constexpr EllipsisIndexType Ellipsis;

class Slice {
  struct Bound {
    Bound(std::nullopt_t = None) {}
    Bound(int64_t number) : value(__cubinet::make_value(__cubinet::Kind::integer, number)) {}
    Bound(SymInt number) : Bound(int64_t(number)) {}
    template <class Number>
    Bound(const std::optional<Number>& number) : Bound(number ? Bound(*number) : Bound()) {}
    __cubinet::Value value = __cubinet::make_value(__cubinet::Kind::none);
  };

 public:
  Slice(Bound start = {}, Bound stop = {}, Bound step = {})
      : __bounds{start.value, stop.value, step.value} {}
  __cubinet::Value __bounds[3];
};

class TensorIndex {
  using Kind = __cubinet::Kind;

 public:
  TensorIndex(std::nullopt_t) : kind_(Kind::none) {}
  TensorIndex(EllipsisIndexType) : kind_(Kind::ellipsis) {}
  TensorIndex(const char* text) : TensorIndex(Ellipsis) {
    TORCH_CHECK_VALUE(strcmp(text, "...") == 0, "the only text that is an index is \"...\"");
  }
  template <class Number, std::enable_if_t<std::is_integral_v<Number> || std::is_enum_v<Number> ||
                                               std::is_same_v<Number, SymInt>,
                                           int> = 0>
  TensorIndex(Number number)
      : kind_(std::is_same_v<Number, bool> ? Kind::boolean : Kind::integer), number_(number) {}
  TensorIndex(const Slice& slice) : kind_(Kind::slice), slice_(slice) {}
  TensorIndex(const Tensor& tensor)
      : kind_(Kind::tensor), tensor_(reinterpret_cast<const __cubinet::TensorHandle&>(tensor)) {}

  __cubinet::Value __value() const {
    return kind_ == Kind::slice    ? __cubinet::pointing(kind_, slice_.__bounds, 3)
           : kind_ == Kind::tensor ? __cubinet::pointing(kind_, tensor_.__record)
                                   : __cubinet::make_value(kind_, number_);
  }

 private:
  Kind kind_;
  int64_t number_ = 0;
  Slice slice_;
  __cubinet::TensorHandle tensor_;
};

}  // namespace at::indexing

template <>
struct __cubinet::Convert<at::indexing::TensorIndex> {
  using Letters = Code<'O'>;
  static Value value(const at::indexing::TensorIndex& given) { return given.__value(); }
};
