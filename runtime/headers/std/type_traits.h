#pragma once

#include <cubinet/std/basic_traits.h>

namespace std {

__CUBINET_TRANSFORM(remove_cvref, remove_cv_t<remove_reference_t<Type>>)
__CUBINET_TRANSFORM(remove_extent, Type)
__CUBINET_WHEN(remove_extent, Type[], Type)
template <class Type, size_t extent>
struct remove_extent<Type[extent]> : type_identity<Type> {};
__CUBINET_TRANSFORM(add_const, const Type)
__CUBINET_TRANSFORM(add_pointer, remove_reference_t<Type>*)
__CUBINET_TRANSFORM(add_lvalue_reference, Type&)

__CUBINET_RELATION(is_base_of, __is_base_of(Left, Right))
__CUBINET_RELATION(is_convertible, __is_convertible_to(Left, Right))
__CUBINET_RELATION(is_assignable, __is_assignable(Left, Right))

__CUBINET_PREDICATE(is_volatile, false)
__CUBINET_TRUE_OF(is_volatile, volatile Type)
__CUBINET_PREDICATE(is_array, !is_same_v<remove_extent_t<Type>, Type>)
__CUBINET_PREDICATE(is_null_pointer, __is_one_of<Type, nullptr_t>)
__CUBINET_PREDICATE(is_signed, is_arithmetic_v<Type> && !is_unsigned_v<Type>)
__CUBINET_PREDICATE(is_fundamental, is_arithmetic_v<Type> || __is_one_of<Type, void, nullptr_t>)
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
