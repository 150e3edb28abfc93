// NVRTC itself declares std::move, std::forward, std::initializer_list and placement new.
#pragma once

#include <cubinet/portable.h>
#include <cubinet/std/type_traits.h>

/// The host library's `std::hash` of these bytes.
extern "C" size_t cubinet_hash(const void*, size_t);

namespace std {

template <class Type>
constexpr enable_if_t<__is_constructible(Type, Type&&) && __is_assignable(Type&, Type&&)> swap(
    Type& left, Type& right) noexcept(__is_nothrow_constructible(Type, Type&&) &&
                                      __is_nothrow_assignable(Type&, Type&&)) {
  Type held(std::move(left));
  left = std::move(right);
  right = std::move(held);
}
template <class Type, size_t length>
constexpr void swap(Type (&left)[length], Type (&right)[length]) {
  for (size_t at = 0; at < length; ++at) swap(left[at], right[at]);
}
/// The type's own `swap` if it has one, even where a member of that name hides it.
template <class Left, class Right>
constexpr void __swap(Left&& left, Right&& right) {
  swap(std::forward<Left>(left), std::forward<Right>(right));
}

template <class Type>
constexpr conditional_t<__is_nothrow_constructible(Type, Type&&) ||
                            !__is_constructible(Type, const Type&),
                        Type&&, const Type&>
move_if_noexcept(Type& object) noexcept {
  return std::move(object);
}
template <class Type>
constexpr const Type& as_const(Type& object) noexcept {
  return object;
}

template <class Type>
constexpr Type& __as_variable(Type&& object) noexcept {
  return object;
}

template <class Type, class Next = Type>
constexpr Type exchange(Type& place, Next&& next) {
  Type old = std::move(place);
  place = std::forward<Next>(next);
  return old;
}

/// Older NVRTCs have no builtin for it. A class may have its own `&`.
template <class Type>
constexpr Type* addressof(Type& object) noexcept {
  if constexpr (is_class_v<Type> || is_union_v<Type>)
    return (Type*)&reinterpret_cast<const volatile char&>(object);
  else
    return &object;
}

template <class Type>
constexpr const Type& min(const Type& left, const Type& right) {
  return right < left ? right : left;
}
template <class Type>
constexpr const Type& max(const Type& left, const Type& right) {
  return left < right ? right : left;
}

template <class Integer, Integer... values>
struct integer_sequence {
  using value_type = Integer;
  static constexpr size_t size() noexcept { return sizeof...(values); }
};
template <size_t... values>
using index_sequence = integer_sequence<size_t, values...>;

template <class Integer, size_t count, Integer... values>
constexpr auto __doubled(integer_sequence<Integer, values...>) {
  constexpr Integer half = sizeof...(values);
  if constexpr (count % 2 == 0) {
    return integer_sequence<Integer, values..., (half + values)...>{};
  } else {
    return integer_sequence<Integer, values..., (half + values)..., count - 1>{};
  }
}
template <class Integer, size_t count>
struct __counting : type_identity<decltype(__doubled<Integer, count>(
                        typename __counting<Integer, count / 2>::type{}))> {};
template <class Integer>
struct __counting<Integer, 0> : type_identity<integer_sequence<Integer>> {};
template <class Integer, Integer count>
using make_integer_sequence = typename __counting<Integer, count>::type;
template <size_t count>
using make_index_sequence = make_integer_sequence<size_t, count>;
template <class... Types>
using index_sequence_for = make_index_sequence<sizeof...(Types)>;

#define __CUBINET_OPERATOR_OBJECT(name, Result, operation)                    \
  template <class Type = void>                                                \
  struct name {                                                               \
    constexpr Result operator()(const Type& left, const Type& right) const {  \
      return left operation right;                                            \
    }                                                                         \
  };                                                                          \
  template <>                                                                 \
  struct name<void> {                                                         \
    using is_transparent = void;                                              \
    template <class Left, class Right>                                        \
    constexpr auto operator()(Left&& left, Right&& right) const               \
        -> decltype(declval<Left>() operation declval<Right>()) {             \
      return static_cast<Left&&>(left) operation static_cast<Right&&>(right); \
    }                                                                         \
  };
__CUBINET_OPERATOR_OBJECT(less, bool, <)
__CUBINET_OPERATOR_OBJECT(greater, bool, >)
__CUBINET_OPERATOR_OBJECT(equal_to, bool, ==)
__CUBINET_OPERATOR_OBJECT(plus, Type, +)
__CUBINET_OPERATOR_OBJECT(minus, Type, -)
__CUBINET_OPERATOR_OBJECT(multiplies, Type, *)

/// One that nothing specialises cannot be made or called.
template <class Type, bool = is_scalar_v<Type> && !is_member_pointer_v<Type>>
struct __hash {
  __hash(__hash&&) = delete;
};
template <class Type>
struct __hash<Type, true> {
  size_t operator()(Type value) const noexcept {
    if constexpr (is_floating_point_v<Type>)
      return value == 0 ? 0 : cubinet_hash(&value, sizeof value);
    else
      return (size_t)value;
  }
};
template <class Type>
struct hash : __hash<Type> {};

}  // namespace std

#include <cubinet/std/pair.h>
