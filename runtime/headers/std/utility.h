// NVRTC itself declares std::move, std::forward, std::initializer_list and placement new.
#pragma once

#include <cubinet/std/type_traits.h>

// The four comparisons that follow from `==` and `<`, as friends of a class.
#define __CUBINET_DERIVED_COMPARISONS(Class)                                                      \
  friend constexpr bool operator!=(const Class& left, const Class& right) {                       \
    return !(left == right);                                                                      \
  }                                                                                               \
  friend constexpr bool operator>(const Class& left, const Class& right) { return right < left; } \
  friend constexpr bool operator<=(const Class& left, const Class& right) {                       \
    return !(right < left);                                                                       \
  }                                                                                               \
  friend constexpr bool operator>=(const Class& left, const Class& right) {                       \
    return !(left < right);                                                                       \
  }

namespace std {

template <class Type>
constexpr void swap(Type& left, Type& right) {
  Type held = std::move(left);
  left = std::move(right);
  right = std::move(held);
}

template <class Type, class Next = Type>
constexpr Type exchange(Type& place, Next&& next) {
  Type old = std::move(place);
  place = std::forward<Next>(next);
  return old;
}

/// Older NVRTCs have no builtin for it. A class may have its own `&`.
template <class Type>
constexpr Type* addressof(Type& object) {
  if constexpr (is_class_v<Type>)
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
  static constexpr size_t size() { return sizeof...(values); }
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

template <class Tuple>
struct tuple_size;
template <size_t index, class Tuple>
struct tuple_element;
template <class Tuple>
inline constexpr size_t tuple_size_v = tuple_size<Tuple>::value;
template <size_t index, class Tuple>
using tuple_element_t = typename tuple_element<index, Tuple>::type;

template <class First, class Second>
struct pair {
  using first_type = First;
  using second_type = Second;

  constexpr pair() : first(), second() {}
  template <
      class Left = First, class Right = Second,
      enable_if_t<is_constructible_v<First, Left> && is_constructible_v<Second, Right>, int> = 0>
  constexpr pair(Left&& left, Right&& right)
      : first(std::forward<Left>(left)), second(std::forward<Right>(right)) {}
  template <class Left, class Right>
  constexpr pair(pair<Left, Right> other)
      : first(std::forward<Left>(other.first)), second(std::forward<Right>(other.second)) {}

  friend constexpr bool operator==(const pair& left, const pair& right) {
    return left.first == right.first && left.second == right.second;
  }
  friend constexpr bool operator<(const pair& left, const pair& right) {
    return left.first < right.first || (!(right.first < left.first) && left.second < right.second);
  }
  __CUBINET_DERIVED_COMPARISONS(pair)

  First first;
  Second second;
};
template <class First, class Second>
pair(First, Second) -> pair<First, Second>;

template <class First, class Second>
constexpr pair<First, Second> make_pair(First first, Second second) {
  return {std::move(first), std::move(second)};
}

template <size_t index, class First, class Second>
constexpr auto& get(pair<First, Second>& both) {
  if constexpr (index == 0)
    return both.first;
  else
    return both.second;
}
template <size_t index, class First, class Second>
constexpr const auto& get(const pair<First, Second>& both) {
  return get<index>(const_cast<pair<First, Second>&>(both));
}

#define __CUBINET_OPERATOR_OBJECT(name, Result, operation)                   \
  template <class Type = void>                                               \
  struct name {                                                              \
    constexpr Result operator()(const Type& left, const Type& right) const { \
      return left operation right;                                           \
    }                                                                        \
  };                                                                         \
  template <>                                                                \
  struct name<void> {                                                        \
    template <class Left, class Right>                                       \
    constexpr auto operator()(const Left& left, const Right& right) const {  \
      return left operation right;                                           \
    }                                                                        \
  };
__CUBINET_OPERATOR_OBJECT(less, bool, <)
__CUBINET_OPERATOR_OBJECT(greater, bool, >)
__CUBINET_OPERATOR_OBJECT(equal_to, bool, ==)
__CUBINET_OPERATOR_OBJECT(plus, Type, +)
__CUBINET_OPERATOR_OBJECT(minus, Type, -)
__CUBINET_OPERATOR_OBJECT(multiplies, Type, *)

template <class Type>
struct hash {
  size_t operator()(const Type& value) const {
    static_assert(is_scalar_v<Type>, "std::hash is not specialised for this type");
    return (size_t)value;
  }
};

}  // namespace std
