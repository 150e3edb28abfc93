// The part of <type_traits> that probe.h needs, and so every compile reads.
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
Type&& __declared(int);
template <class Type>
Type __declared(long);
template <class Type>
decltype(__declared<Type>(0)) declval() noexcept;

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
__CUBINET_TRANSFORM(remove_pointer, Type)
__CUBINET_WHEN(remove_pointer, Type*, Type)
__CUBINET_WHEN(remove_pointer, Type* const, Type)
__CUBINET_WHEN(remove_pointer, Type* volatile, Type)
__CUBINET_WHEN(remove_pointer, Type* const volatile, Type)
__CUBINET_WHEN(remove_pointer, Type* __restrict__, Type)
__CUBINET_TRANSFORM(remove_all_extents, Type)
__CUBINET_WHEN(remove_all_extents, Type[], remove_all_extents_t<Type>)
template <class Type, size_t extent>
struct remove_all_extents<Type[extent]> : remove_all_extents<Type> {};
template <class Type, bool = __is_enum(Type)>
struct __underlying {};
template <class Type>
struct __underlying<Type, true> : type_identity<__underlying_type(Type)> {};
template <class Type>
struct underlying_type : __underlying<Type> {};
template <class Type>
using underlying_type_t = typename __underlying<Type>::type;

__CUBINET_RELATION(is_same, false)
template <class Type>
inline __CUBINET_CONSTANT bool is_same_v<Type, Type> = true;

template <class Type, class... Choices>
inline __CUBINET_CONSTANT bool __is_among = (is_same_v<remove_cv_t<Type>, Choices> || ...);

__CUBINET_PREDICATE(is_const, false)
__CUBINET_TRUE_OF(is_const, const Type)
__CUBINET_PREDICATE(is_lvalue_reference, false)
__CUBINET_TRUE_OF(is_lvalue_reference, Type&)
__CUBINET_PREDICATE(is_rvalue_reference, false)
__CUBINET_TRUE_OF(is_rvalue_reference, Type&&)
__CUBINET_PREDICATE(is_reference, is_lvalue_reference_v<Type> || is_rvalue_reference_v<Type>)
__CUBINET_PREDICATE(is_pointer, !is_same_v<remove_pointer_t<Type>, Type>)
__CUBINET_PREDICATE(is_function, !is_const_v<const Type> && !is_reference_v<Type>)
__CUBINET_PREDICATE(is_void, __is_among<Type, void>)
__CUBINET_PREDICATE(is_floating_point, __is_among<Type, float, double, long double>)
__CUBINET_PREDICATE(is_unsigned,
                    __is_among<Type, bool, unsigned char, unsigned short, unsigned, unsigned long,
                               unsigned long long, char16_t, char32_t> ||
                        (__is_among<Type, char> && char(-1) > 0) ||
                        (__is_among<Type, wchar_t> && wchar_t(-1) > 0) ||
                        (__is_among<Type, decltype(u8'a')> && decltype(u8'a')(-1) > 0))
__CUBINET_PREDICATE(is_integral,
                    is_unsigned_v<Type> ||
                        __is_among<Type, char, signed char, short, int, long, long long, wchar_t>)
__CUBINET_PREDICATE(is_arithmetic, is_integral_v<Type> || is_floating_point_v<Type>)
__CUBINET_PREDICATE(is_enum, __is_enum(Type))

}  // namespace std
