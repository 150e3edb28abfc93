// One argument of an operator, of any type. Python matches it against the operator's schemas.
#pragma once

#include <cubinet/torch/array_ref.h>
#include <cubinet/torch/options.h>

namespace at {
class Tensor;
using TensorList = c10::ArrayRef<Tensor>;
}  // namespace at

namespace __cubinet {

struct Absent {};

/// It may point into what it was made from, so it lives only as long as its call's expression.
struct Argument {
  Argument() : value(make_value(Kind::empty)) {}
  Argument(Absent) { value.kind = Kind::absent; }
  template <class Type>
  Argument(const Type& given) : value(describe(given)) {}
  Argument(const std::initializer_list<int64_t>& items)
      : value(describe(c10::IntArrayRef(items))) {}
  Argument(const std::initializer_list<at::Tensor>& items)
      : value(pointing(Kind::tensors, items.begin(), items.size())) {}
  template <class Real, std::enable_if_t<std::is_floating_point_v<Real>, int> = 0>
  Argument(const std::initializer_list<Real>& items)
      : value(describe(c10::ArrayRef<Real>(items))) {}

  template <class Type>
  static Value describe(const std::optional<Type>& given) {
    return given ? describe(*given) : make_value(Kind::none);
  }
  template <class Type>
  static Value describe(const Type& given) {
    if constexpr (std::is_same_v<Type, at::DeprecatedTypeProperties>) {
      return request_copy(given.options());
    } else if constexpr (std::is_arithmetic_v<Type> ||
                         std::is_convertible_v<const Type&, std::string_view> ||
                         !is_range<Type>(0)) {
      return ConvertOf<const Type>::value(given);
    } else {
      using Item = std::remove_cvref_t<decltype(*std::begin(given))>;
      if constexpr (std::__is_one_of<Item, int64_t, double, at::Tensor>) {
        const Kind kind = std::is_integral_v<Item>     ? Kind::integers
                          : std::is_arithmetic_v<Item> ? Kind::reals
                                                       : Kind::tensors;
        return pointing(kind, std::begin(given), std::size(given));
      } else {
        static_assert(std::is_arithmetic_v<Item>,
                      "cubinet does not support this list as an operator's argument");
        return request_copy(c10::ArrayRef<Item>(given));
      }
    }
  }

  /// For what has no lasting form of its own.
  template <class Type>
  static Value request_copy(const Type& given) {
    __cubinet::push(given);
    return make_value(Kind::kept, cubinet_keep());
  }

  template <class Type>
  static constexpr auto is_range(int) -> decltype(std::begin(std::declval<const Type&>()), true) {
    return true;
  }
  template <class Type>
  static constexpr bool is_range(...) {
    return false;
  }

  Value value;
};

template <class Result>
Result call_operator(const char* name, std::initializer_list<Argument> arguments) {
  cubinet_push(&arguments.begin()->value, arguments.size());
  return finish_request<Result>(name);
}

}  // namespace __cubinet

// The parameters of every operator after its first, and the same as arguments.
#define __CUBINET_OPTIONAL(name) \
  const ::__cubinet::Argument& name = ::__cubinet::Absent {}
#define __CUBINET_PARAMETERS                                                    \
  __CUBINET_OPTIONAL(arg1), __CUBINET_OPTIONAL(arg2), __CUBINET_OPTIONAL(arg3), \
      __CUBINET_OPTIONAL(arg4), __CUBINET_OPTIONAL(arg5), __CUBINET_OPTIONAL(arg6)
#define __CUBINET_ARGUMENTS arg1, arg2, arg3, arg4, arg5, arg6

namespace at::indexing {

constexpr std::nullopt_t None = std::nullopt;
struct EllipsisIndexType {};
constexpr EllipsisIndexType Ellipsis;

struct Slice {
  using Bound = std::optional<int64_t>;
  Slice(Bound start = {}, Bound stop = {}, Bound step = {})
      : bounds{__cubinet::Argument::describe(start), __cubinet::Argument::describe(stop),
               __cubinet::Argument::describe(step)} {}
  __cubinet::Value bounds[3];
};

struct TensorIndex {
  template <class Type>
  TensorIndex(const Type& given) : value(__cubinet::Argument::describe(given)) {}
  TensorIndex(const Slice& slice)
      : value(__cubinet::pointing(__cubinet::Kind::slice, slice.bounds, 3)) {}
  TensorIndex(EllipsisIndexType) : value(__cubinet::make_value(__cubinet::Kind::ellipsis)) {}
  TensorIndex(const char*) : TensorIndex(Ellipsis) {}
  __cubinet::Value value;
};

}  // namespace at::indexing
