// The operators' function objects that utility.h lacks.
#pragma once

#include <cubinet/std/utility.h>

namespace std {

__CUBINET_OPERATOR_OBJECT(not_equal_to, bool, !=)
__CUBINET_OPERATOR_OBJECT(less_equal, bool, <=)
__CUBINET_OPERATOR_OBJECT(greater_equal, bool, >=)
__CUBINET_OPERATOR_OBJECT(logical_and, bool, &&)
__CUBINET_OPERATOR_OBJECT(logical_or, bool, ||)
__CUBINET_OPERATOR_OBJECT(divides, Type, /)
__CUBINET_OPERATOR_OBJECT(modulus, Type, %)
__CUBINET_OPERATOR_OBJECT(bit_and, Type, &)
__CUBINET_OPERATOR_OBJECT(bit_or, Type, |)
__CUBINET_OPERATOR_OBJECT(bit_xor, Type, ^)

template <class Argument, class Result>
struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};
template <class First, class Second, class Result>
struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

#define __CUBINET_PREFIX_OBJECT(name, Result, operation)                             \
  template <class Type = void>                                                       \
  struct name {                                                                      \
    constexpr Result operator()(const Type& value) const { return operation value; } \
  };                                                                                 \
  template <>                                                                        \
  struct name<void> {                                                                \
    template <class Type>                                                            \
    constexpr auto operator()(Type&& value) const {                                  \
      return operation std::forward<Type>(value);                                    \
    }                                                                                \
  };
__CUBINET_PREFIX_OBJECT(negate, Type, -)
__CUBINET_PREFIX_OBJECT(logical_not, bool, !)
__CUBINET_PREFIX_OBJECT(bit_not, Type, ~)

}  // namespace std
