// The traits that the other headers use. rare_traits.h has the rest.
#pragma once

#include <cubinet/std/basic_traits.h>

// A predicate of a type and any number of others.
#define __CUBINET_VARIADIC(name, ...)                    \
  template <class Type, class... Arguments>              \
  inline __CUBINET_CONSTANT bool name##_v = __VA_ARGS__; \
  template <class Type, class... Arguments>              \
  struct name : bool_constant<name##_v<Type, Arguments...>> {};

namespace std {

template <class Void, template <class...> class Form, class... Types>
struct __detected : false_type {};
template <template <class...> class Form, class... Types>
struct __detected<void_t<Form<Types...>>, Form, Types...> : true_type {};
/// Whether `Form<Types...>` is a type.
template <template <class...> class Form, class... Types>
inline __CUBINET_CONSTANT bool __is_valid = __detected<void, Form, Types...>::value;

template <class Type, class = void>
struct __referred {
  using lvalue = Type;
  using rvalue = Type;
  using pointer = conditional_t<is_void_v<Type>, conditional_t<is_void_v<Type>, Type, void>*, Type>;
};
template <class Type>
struct __referred<Type, void_t<Type&>> {
  using lvalue = Type&;
  using rvalue = Type&&;
  using pointer = remove_reference_t<Type>*;
};

__CUBINET_TRANSFORM(remove_cvref, remove_cv_t<remove_reference_t<Type>>)
__CUBINET_TRANSFORM(remove_extent, Type)
__CUBINET_WHEN(remove_extent, Type[], Type)
template <class Type, size_t extent>
struct remove_extent<Type[extent]> : type_identity<Type> {};
__CUBINET_TRANSFORM(add_const, const Type)
__CUBINET_TRANSFORM(add_pointer, typename __referred<Type>::pointer)
__CUBINET_TRANSFORM(add_lvalue_reference, typename __referred<Type>::lvalue)
__CUBINET_TRANSFORM(add_rvalue_reference, typename __referred<Type>::rvalue)

__CUBINET_RELATION(is_base_of, __is_base_of(Left, Right))
__CUBINET_RELATION(is_convertible, __is_convertible_to(Left, Right))
__CUBINET_RELATION(is_assignable, __is_assignable(Left, Right))
__CUBINET_VARIADIC(is_constructible, __is_constructible(Type, Arguments...))

__CUBINET_PREDICATE(is_volatile, false)
__CUBINET_TRUE_OF(is_volatile, volatile Type)
__CUBINET_PREDICATE(is_array, !is_same_v<remove_extent_t<Type>, Type>)
__CUBINET_PREDICATE(is_null_pointer, __is_among<Type, nullptr_t>)
template <class Type>
struct __member_pointer : false_type {};
template <class Member, class Class>
struct __member_pointer<Member Class::*> : true_type {
  using member = Member;
};
__CUBINET_PREDICATE(is_member_pointer, __member_pointer<remove_cv_t<Type>>::value)
__CUBINET_PREDICATE(is_signed, is_arithmetic_v<Type> && !is_unsigned_v<Type>)
__CUBINET_PREDICATE(is_fundamental, is_arithmetic_v<Type> || __is_among<Type, void, nullptr_t>)
__CUBINET_PREDICATE(is_scalar, is_arithmetic_v<Type> || is_enum_v<Type> || is_pointer_v<Type> ||
                                   is_member_pointer_v<Type> || is_null_pointer_v<Type>)
__CUBINET_PREDICATE(is_class, __is_class(Type))
__CUBINET_PREDICATE(is_union, __is_union(Type))
__CUBINET_PREDICATE(is_empty, __is_empty(Type))
__CUBINET_PREDICATE(is_pod, __is_pod(Type))
__CUBINET_PREDICATE(is_trivial, __is_trivial(Type))
__CUBINET_PREDICATE(is_standard_layout, __is_standard_layout(Type))
__CUBINET_PREDICATE(is_trivially_copyable, __is_trivially_copyable(Type))
__CUBINET_PREDICATE(is_trivially_destructible, __is_trivially_destructible(Type))
__CUBINET_PREDICATE(is_default_constructible, __is_constructible(Type))
__CUBINET_PREDICATE(is_copy_constructible,
                    __is_constructible(Type, add_lvalue_reference_t<const Type>))
__CUBINET_PREDICATE(is_move_constructible, __is_constructible(Type, add_rvalue_reference_t<Type>))

template <class Type>
struct alignment_of : integral_constant<size_t, alignof(Type)> {};

template <class Bare, bool = is_array_v<Bare> || is_function_v<Bare>>
struct __decayed : remove_cv<Bare> {};
template <class Bare>
struct __decayed<Bare, true> : add_pointer<remove_extent_t<Bare>> {};
__CUBINET_TRANSFORM(decay, typename __decayed<remove_reference_t<Type>>::type)

template <class Model, class Type>
using __const_as = conditional_t<is_const_v<Model>, const Type, Type>;
template <class Model, class Type>
using __qualified_as = __const_as<Model, conditional_t<is_volatile_v<Model>, volatile Type, Type>>;
template <class Type, class Tiny, class Short, class Int, class Long, class Longest, class Huge>
using __of_same_rank = conditional_t<
    sizeof(Type) <= 2, conditional_t<sizeof(Type) == 1, Tiny, Short>,
    conditional_t<__is_among<Type, long, unsigned long>, Long,
                  conditional_t<sizeof(Type) == 4, Int,
                                conditional_t<is_enum_v<Type> && sizeof(Type) == sizeof(long), Long,
                                              conditional_t<sizeof(Type) == 8, Longest, Huge>>>>>;
__CUBINET_TRANSFORM(
    make_signed,
    __qualified_as<Type, __of_same_rank<Type, signed char, short, int, long, long long, Type>>)
__CUBINET_TRANSFORM(
    make_unsigned,
    __qualified_as<Type, __of_same_rank<Type, unsigned char, unsigned short, unsigned,
                                        unsigned long, unsigned long long, unsigned __int128>>)

template <class... Types>
struct common_type {};
template <class... Types>
using common_type_t = typename common_type<Types...>::type;
template <class Void, class... Types>
struct __common {};
template <class Left, class Right>
struct __common<void_t<decltype(true ? declval<Left>() : declval<Right>())>, Left, Right>
    : decay<decltype(true ? declval<Left>() : declval<Right>())> {};
template <class First, class Second, class Third, class... Rest>
struct __common<void_t<common_type_t<First, Second>>, First, Second, Third, Rest...>
    : common_type<common_type_t<First, Second>, Third, Rest...> {};
template <class Only>
struct common_type<Only> : common_type<Only, Only> {};
template <class Left, class Right>
struct common_type<Left, Right>
    : conditional_t<is_same_v<Left, decay_t<Left>> && is_same_v<Right, decay_t<Right>>,
                    __common<void, Left, Right>, common_type<decay_t<Left>, decay_t<Right>>> {};
template <class First, class Second, class Third, class... Rest>
struct common_type<First, Second, Third, Rest...> : __common<void, First, Second, Third, Rest...> {
};

// Each derives from the trait that decides, and looks at none after it.
#define __CUBINET_JUNCTION(name, neutral)                                      \
  template <class... Traits>                                                   \
  struct name : bool_constant<neutral> {};                                     \
  template <class Only>                                                        \
  struct name<Only> : Only {};                                                 \
  template <class First, class... Rest>                                        \
  struct name<First, Rest...>                                                  \
      : conditional_t<bool(First::value) == neutral, name<Rest...>, First> {}; \
  template <class... Traits>                                                   \
  inline __CUBINET_CONSTANT bool name##_v = bool(name<Traits...>::value);
__CUBINET_JUNCTION(conjunction, true)
__CUBINET_JUNCTION(disjunction, false)
__CUBINET_PREDICATE(negation, !bool(Type::value))

template <class Type>
class reference_wrapper;

/// What a member of `Class` is applied to: an object, a wrapped one, or one that is pointed to.
template <class Class, class Given,
          enable_if_t<__is_base_of(Class, remove_cvref_t<Given>) ||
                          is_same_v<Class, remove_cvref_t<Given>>,
                      int> = 0>
constexpr Given&& __owner(Given&& given, int) noexcept {
  return static_cast<Given&&>(given);
}
template <class Class, class Type>
constexpr Type& __owner(reference_wrapper<Type> given, long) noexcept {
  return given.get();
}
template <class Class, class Given>
constexpr auto __owner(Given&& given, long) noexcept(noexcept(*declval<Given>()))
    -> decltype(*declval<Given>()) {
  return *static_cast<Given&&>(given);
}

#define __CUBINET_RETURNS(...) \
  noexcept(noexcept(__VA_ARGS__))->decltype(__VA_ARGS__) { return __VA_ARGS__; }
template <class Function, class... Arguments>
constexpr auto __invoke(Function&& function, Arguments&&... arguments)
    __CUBINET_RETURNS(static_cast<Function&&>(function)(static_cast<Arguments&&>(arguments)...));
template <class Member, class Class, class Given, class... Arguments,
          enable_if_t<is_function_v<Member>, int> = 0>
constexpr auto __invoke(Member Class::* member, Given&& given, Arguments&&... arguments)
    __CUBINET_RETURNS((std::__owner<Class>(static_cast<Given&&>(given), 0).*
                       member)(static_cast<Arguments&&>(arguments)...));
template <class Member, class Class, class Given, enable_if_t<!is_function_v<Member>, int> = 0>
constexpr auto __invoke(Member Class::* member, Given&& given)
    __CUBINET_RETURNS(std::__owner<Class>(static_cast<Given&&>(given), 0).*member);

template <class Function, class... Arguments>
using invoke_result_t = decltype(std::__invoke(declval<Function>(), declval<Arguments>()...));
template <class Void, class... Call>
struct __result {};
template <class Function, class... Arguments>
struct __result<void_t<invoke_result_t<Function, Arguments...>>, Function, Arguments...>
    : type_identity<invoke_result_t<Function, Arguments...>> {};
template <class Function, class... Arguments>
struct invoke_result : __result<void, Function, Arguments...> {};
template <class Trait>
using __type_in = typename Trait::type;
__CUBINET_VARIADIC(is_invocable, __is_valid<__type_in, __result<void, Type, Arguments...>>)

template <class Result, class Trait>
using __giving = enable_if_t<is_void_v<Result> || is_convertible_v<typename Trait::type, Result>>;
__CUBINET_VARIADIC(is_invocable_r, __is_valid<__giving, Type, __result<void, Arguments...>>)

}  // namespace std
