#pragma once

#include <cubinet/libc/types.h>

namespace std {

template <class Type, Type constant>
struct integral_constant {
  using value_type = Type;
  using type = integral_constant;
  static __CUBINET_CONSTANT Type value = constant;
  constexpr operator Type() const noexcept { return constant; }
  constexpr Type operator()() const noexcept { return constant; }
};
template <bool constant>
using bool_constant = integral_constant<bool, constant>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class...>
using void_t = void;
template <class Type>
struct type_identity {
  using type = Type;
};
template <class Type>
Type&& declval() noexcept;

template <bool, class Type = void>
struct enable_if {};
template <class Type>
struct enable_if<true, Type> : type_identity<Type> {};
template <bool condition, class Type = void>
using enable_if_t = typename enable_if<condition, Type>::type;

template <bool, class Then, class Else>
struct conditional : type_identity<Then> {};
template <class Then, class Else>
struct conditional<false, Then, Else> : type_identity<Else> {};
template <bool condition, class Then, class Else>
using conditional_t = typename conditional<condition, Then, Else>::type;

// A transformation and its `_t`; a predicate and its `_v`.
#define __CUBINET_TRANSFORM(name, ...)         \
  template <class Type>                        \
  struct name : type_identity<__VA_ARGS__> {}; \
  template <class Type>                        \
  using name##_t = typename name<Type>::type;
#define __CUBINET_WHEN(name, pattern, ...) \
  template <class Type>                    \
  struct name<pattern> : type_identity<__VA_ARGS__> {};
#define __CUBINET_PREDICATE(name, ...)                   \
  template <class Type>                                  \
  inline __CUBINET_CONSTANT bool name##_v = __VA_ARGS__; \
  template <class Type>                                  \
  struct name : bool_constant<name##_v<Type>> {};
#define __CUBINET_TRUE_OF(name, pattern) \
  template <class Type>                  \
  inline __CUBINET_CONSTANT bool name##_v<pattern> = true;
#define __CUBINET_RELATION(name, ...)                    \
  template <class Left, class Right>                     \
  inline __CUBINET_CONSTANT bool name##_v = __VA_ARGS__; \
  template <class Left, class Right>                     \
  struct name : bool_constant<name##_v<Left, Right>> {};

__CUBINET_TRANSFORM(remove_const, Type)
__CUBINET_WHEN(remove_const, const Type, Type)
__CUBINET_TRANSFORM(remove_volatile, Type)
__CUBINET_WHEN(remove_volatile, volatile Type, Type)
__CUBINET_TRANSFORM(remove_cv, remove_const_t<remove_volatile_t<Type>>)
__CUBINET_TRANSFORM(remove_reference, Type)
__CUBINET_WHEN(remove_reference, Type&, Type)
__CUBINET_WHEN(remove_reference, Type&&, Type)
__CUBINET_TRANSFORM(remove_cvref, remove_cv_t<remove_reference_t<Type>>)
__CUBINET_TRANSFORM(remove_pointer, Type)
__CUBINET_WHEN(remove_pointer, Type*, Type)
__CUBINET_WHEN(remove_pointer, Type* const, Type)
__CUBINET_WHEN(remove_pointer, Type* __restrict__, Type)
__CUBINET_TRANSFORM(remove_extent, Type)
__CUBINET_WHEN(remove_extent, Type[], Type)
template <class Type, size_t extent>
struct remove_extent<Type[extent]> : type_identity<Type> {};
__CUBINET_TRANSFORM(remove_all_extents, Type)
__CUBINET_WHEN(remove_all_extents, Type[], remove_all_extents_t<Type>)
template <class Type, size_t extent>
struct remove_all_extents<Type[extent]> : remove_all_extents<Type> {};
__CUBINET_TRANSFORM(add_const, const Type)
__CUBINET_TRANSFORM(add_pointer, remove_reference_t<Type>*)
__CUBINET_TRANSFORM(add_lvalue_reference, Type&)
__CUBINET_TRANSFORM(underlying_type, __underlying_type(Type))

__CUBINET_RELATION(is_same, false)
template <class Type>
inline __CUBINET_CONSTANT bool is_same_v<Type, Type> = true;
__CUBINET_RELATION(is_base_of, __is_base_of(Left, Right))
__CUBINET_RELATION(is_convertible, __is_convertible_to(Left, Right))
__CUBINET_RELATION(is_assignable, __is_assignable(Left, Right))

template <class Type, class... Choices>
inline __CUBINET_CONSTANT bool __is_one_of = (is_same_v<remove_cv_t<Type>, Choices> || ...);

__CUBINET_PREDICATE(is_const, false)
__CUBINET_TRUE_OF(is_const, const Type)
__CUBINET_PREDICATE(is_volatile, false)
__CUBINET_TRUE_OF(is_volatile, volatile Type)
__CUBINET_PREDICATE(is_lvalue_reference, false)
__CUBINET_TRUE_OF(is_lvalue_reference, Type&)
__CUBINET_PREDICATE(is_rvalue_reference, false)
__CUBINET_TRUE_OF(is_rvalue_reference, Type&&)
__CUBINET_PREDICATE(is_reference, is_lvalue_reference_v<Type> || is_rvalue_reference_v<Type>)
__CUBINET_PREDICATE(is_pointer, !is_same_v<remove_pointer_t<Type>, Type>)
__CUBINET_PREDICATE(is_array, !is_same_v<remove_extent_t<Type>, Type>)
__CUBINET_PREDICATE(is_function, !is_const_v<const Type> && !is_reference_v<Type>)
__CUBINET_PREDICATE(is_void, __is_one_of<Type, void>)
__CUBINET_PREDICATE(is_null_pointer, __is_one_of<Type, nullptr_t>)
__CUBINET_PREDICATE(is_floating_point, __is_one_of<Type, float, double, long double>)
__CUBINET_PREDICATE(is_unsigned,
                    __is_one_of<Type, bool, unsigned char, unsigned short, unsigned, unsigned long,
                                unsigned long long, char16_t, char32_t> ||
                        (__is_one_of<Type, char> && char(-1) > 0))
__CUBINET_PREDICATE(is_integral,
                    is_unsigned_v<Type> ||
                        __is_one_of<Type, char, signed char, short, int, long, long long, wchar_t>)
__CUBINET_PREDICATE(is_arithmetic, is_integral_v<Type> || is_floating_point_v<Type>)
__CUBINET_PREDICATE(is_signed, is_arithmetic_v<Type> && !is_unsigned_v<Type>)
__CUBINET_PREDICATE(is_fundamental, is_arithmetic_v<Type> || __is_one_of<Type, void, nullptr_t>)
__CUBINET_PREDICATE(is_enum, __is_enum(Type))
__CUBINET_PREDICATE(is_scalar, is_arithmetic_v<Type> || is_enum_v<Type> || is_pointer_v<Type> ||
                                   is_null_pointer_v<Type>)
__CUBINET_PREDICATE(is_class, __is_class(Type))
__CUBINET_PREDICATE(is_union, __is_union(Type))
__CUBINET_PREDICATE(is_empty, __is_empty(Type))
__CUBINET_PREDICATE(is_pod, __is_pod(Type))
__CUBINET_PREDICATE(is_trivial, __is_trivial(Type))
__CUBINET_PREDICATE(is_standard_layout, __is_standard_layout(Type))
__CUBINET_PREDICATE(is_trivially_copyable, __is_trivially_copyable(Type))
__CUBINET_PREDICATE(is_trivially_destructible, __has_trivial_destructor(Type))
__CUBINET_PREDICATE(is_default_constructible, __is_constructible(Type))
__CUBINET_PREDICATE(is_copy_constructible, __is_constructible(Type, const Type&))
__CUBINET_PREDICATE(is_move_constructible, __is_constructible(Type, Type&&))

template <class Type, class... Arguments>
inline __CUBINET_CONSTANT bool is_constructible_v = __is_constructible(Type, Arguments...);
template <class Type, class... Arguments>
struct is_constructible : bool_constant<is_constructible_v<Type, Arguments...>> {};
template <class Type>
struct alignment_of : integral_constant<size_t, alignof(Type)> {};

template <class Bare>
using __decayed = conditional_t<is_array_v<Bare> || is_function_v<Bare>, remove_extent_t<Bare>*,
                                remove_cv_t<Bare>>;
__CUBINET_TRANSFORM(decay, __decayed<remove_reference_t<Type>>)

template <class Type, class Tiny, class Short, class Int, class Long, class Longest>
using __of_same_rank =
    conditional_t<sizeof(Type) == 1, Tiny,
                  conditional_t<sizeof(Type) == 2, Short,
                                conditional_t<__is_one_of<Type, long, unsigned long>, Long,
                                              conditional_t<sizeof(Type) == 4, Int, Longest>>>>;
__CUBINET_TRANSFORM(make_signed, __of_same_rank<Type, signed char, short, int, long, long long>)
__CUBINET_TRANSFORM(make_unsigned, __of_same_rank<Type, unsigned char, unsigned short, unsigned,
                                                  unsigned long, unsigned long long>)

template <class First, class... Rest>
struct common_type : decay<First> {};
template <class First, class Second, class... Rest>
struct common_type<First, Second, Rest...>
    : common_type<decltype(true ? declval<First>() : declval<Second>()), Rest...> {};
template <class... Types>
using common_type_t = typename common_type<Types...>::type;

template <class... Traits>
inline __CUBINET_CONSTANT bool conjunction_v = (bool(Traits::value) && ...);
template <class... Traits>
inline __CUBINET_CONSTANT bool disjunction_v = (bool(Traits::value) || ...);
template <class... Traits>
struct conjunction : bool_constant<conjunction_v<Traits...>> {};
template <class... Traits>
struct disjunction : bool_constant<disjunction_v<Traits...>> {};
template <class Trait>
struct negation : bool_constant<!Trait::value> {};

template <class Function, class... Arguments>
using invoke_result_t = decltype(declval<Function>()(declval<Arguments>()...));
template <class Function, class... Arguments>
struct invoke_result : type_identity<invoke_result_t<Function, Arguments...>> {};
template <class, class Function, class... Arguments>
inline __CUBINET_CONSTANT bool __is_callable = false;
template <class Function, class... Arguments>
inline constexpr bool
    __is_callable<void_t<invoke_result_t<Function, Arguments...>>, Function, Arguments...> = true;
template <class Function, class... Arguments>
inline __CUBINET_CONSTANT bool is_invocable_v = __is_callable<void, Function, Arguments...>;

}  // namespace std
