// The traits of members, arrays, alignment and swapping.
#pragma once

#include <cubinet/std/utility.h>

namespace std {

__CUBINET_TRANSFORM(add_volatile, volatile Type)
__CUBINET_TRANSFORM(add_cv, const volatile Type)

template <class Type>
using __member_function = enable_if_t<is_function_v<typename __member_pointer<Type>::member>>;
__CUBINET_PREDICATE(is_member_function_pointer, __is_valid<__member_function, remove_cv_t<Type>>)
__CUBINET_PREDICATE(is_member_object_pointer,
                    is_member_pointer_v<Type> && !is_member_function_pointer_v<Type>)
__CUBINET_PREDICATE(is_object, !is_function_v<Type> && !is_reference_v<Type> && !is_void_v<Type>)
__CUBINET_PREDICATE(is_compound, !is_fundamental_v<Type>)
__CUBINET_PREDICATE(is_abstract, __is_abstract(Type))
__CUBINET_PREDICATE(is_aggregate, __is_aggregate(Type))
__CUBINET_PREDICATE(is_final, __is_final(Type))
__CUBINET_PREDICATE(is_polymorphic, __is_polymorphic(Type))
__CUBINET_PREDICATE(is_destructible, __is_destructible(Type))
__CUBINET_PREDICATE(is_nothrow_destructible, __is_nothrow_destructible(Type))
__CUBINET_PREDICATE(has_virtual_destructor, __has_virtual_destructor(Type))

#define __CUBINET_COPYING(how)                                                              \
  __CUBINET_PREDICATE(                                                                      \
      how##_copy_assignable,                                                                \
      how##_assignable_v<add_lvalue_reference_t<Type>, add_lvalue_reference_t<const Type>>) \
  __CUBINET_PREDICATE(                                                                      \
      how##_move_assignable,                                                                \
      how##_assignable_v<add_lvalue_reference_t<Type>, add_rvalue_reference_t<Type>>)
#define __CUBINET_MANNER(how)                                                                  \
  __CUBINET_VARIADIC(is_##how##_constructible, __is_##how##_constructible(Type, Arguments...)) \
  __CUBINET_RELATION(is_##how##_assignable, __is_##how##_assignable(Left, Right))              \
  __CUBINET_PREDICATE(is_##how##_default_constructible, is_##how##_constructible_v<Type>)      \
  __CUBINET_PREDICATE(is_##how##_copy_constructible,                                           \
                      is_##how##_constructible_v<Type, add_lvalue_reference_t<const Type>>)    \
  __CUBINET_PREDICATE(is_##how##_move_constructible,                                           \
                      is_##how##_constructible_v<Type, add_rvalue_reference_t<Type>>)          \
  __CUBINET_COPYING(is_##how)
__CUBINET_COPYING(is)
__CUBINET_MANNER(trivially)
__CUBINET_MANNER(nothrow)

template <class Left, class Right>
using __swapping = decltype(swap(declval<Left>(), declval<Right>()));
__CUBINET_RELATION(is_swappable_with,
                   __is_valid<__swapping, Left, Right>&& __is_valid<__swapping, Right, Left>)
__CUBINET_PREDICATE(is_swappable,
                    is_swappable_with_v<add_lvalue_reference_t<Type>, add_lvalue_reference_t<Type>>)

template <class Type>
struct rank : integral_constant<size_t, 0> {};
template <class Type>
struct rank<Type[]> : integral_constant<size_t, 1 + rank<Type>::value> {};
template <class Type, size_t length>
struct rank<Type[length]> : rank<Type[]> {};
template <class Type, unsigned dimension = 0>
struct extent
    : conditional_t<is_array_v<Type> && dimension != 0,
                    extent<remove_extent_t<Type>, dimension - 1>, integral_constant<size_t, 0>> {};
template <class Type, size_t length>
struct extent<Type[length], 0> : integral_constant<size_t, length> {};
template <class Type>
inline __CUBINET_CONSTANT size_t rank_v = rank<Type>::value;
template <class Type, unsigned dimension = 0>
inline __CUBINET_CONSTANT size_t extent_v = extent<Type, dimension>::value;
template <class Type>
inline __CUBINET_CONSTANT size_t alignment_of_v = alignof(Type);

template <size_t length, size_t alignment = 16>
struct aligned_storage {
  struct alignas(alignment) type {
    unsigned char __bytes[length];
  };
};
template <size_t length, size_t alignment = 16>
using aligned_storage_t = typename aligned_storage<length, alignment>::type;

template <class Call>
struct result_of;
template <class Function, class... Arguments>
struct result_of<Function(Arguments...)> : invoke_result<Function, Arguments...> {};
template <class Call>
using result_of_t = typename result_of<Call>::type;

}  // namespace std
