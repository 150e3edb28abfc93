// How a declaration from operators.txt calls its operator.
#pragma once

#include <cubinet/torch/schema_types.h>

namespace __cubinet {

/// A function that the embedder supplies, and whose name says which overload it runs. Its result
/// is valid until the next request.
using Operator = Value*(const Value* arguments, const char* result_type);

/// It may point into what it was made from.
template <class Type>
Value as_argument(const Type& given) {
  if constexpr (is_single_value<Type>) {
    return Convert<Type>::value(given);
  } else {
    __cubinet::push(given);
    return make_value(Kind::kept, cubinet_keep());
  }
}
template <class Item>
Value as_argument(const c10::ArrayRef<Item>& items) {
  if constexpr (std::__is_among<Item, int64_t, c10::SymInt>) {
    return pointing(Kind::integers, items.data(), items.size());
  } else if constexpr (std::is_same_v<Item, at::Tensor>) {
    return pointing(Kind::tensors, items.data(), items.size());
  } else {
    __cubinet::push(items);
    return make_value(Kind::kept, cubinet_keep());
  }
}
template <class Type>
Value as_argument(const std::optional<Type>& given) {
  return given ? __cubinet::as_argument(*given) : make_value(Kind::none);
}
template <class Item>
Value as_argument(const c10::OptionalArrayRef<Item>& given) {
  return given ? __cubinet::as_argument(*given) : make_value(Kind::none);
}

#ifdef __CUBINET_NATIVE
/// With it, the thousands of operators share a few instances of `call_operator`.
struct Argument : Value {
  template <class Type>
  Argument(const Type& given) : Value(__cubinet::as_argument(given)) {}
};

template <class Result>
Result call_operator(Operator* run, std::initializer_list<Argument> arguments) {
  Value* result = run(arguments.begin(), Convert<Result>::Letters::text);
  if constexpr (!std::is_void_v<Result>) return std::move(Convert<Result>::from(*result));
}
#define __CUBINET_CALL(run, ...) (run, {__VA_ARGS__})
#else
#define __CUBINET_CALL(run, ...) (run, ##__VA_ARGS__)
template <class Result, class... Arguments>
Result call_operator(Operator* run, const Arguments&... arguments) {
  const Value values[sizeof...(arguments) + !sizeof...(arguments)] = {
      __cubinet::as_argument(arguments)...};
  Value* result = run(values, Convert<Result>::Letters::text);
  if constexpr (!std::is_void_v<Result>) return std::move(Convert<Result>::from(*result));
}
#endif

}  // namespace __cubinet
