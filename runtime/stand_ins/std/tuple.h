#pragma once

#include <cubinet/std/utility.h>

namespace std {

template <size_t index, class Type, bool = is_reference_v<Type>>
struct __slot {
  constexpr __slot() : __value() {}
  template <class Given>
  constexpr __slot(int, Given&& given) : __value(std::forward<Given>(given)) {}
  Type __value;
};
/// Assignment goes through a reference.
template <size_t index, class Type>
struct __slot<index, Type, true> {
  template <class Given>
  constexpr __slot(int, Given&& given) : __value(std::forward<Given>(given)) {}
  __slot(const __slot&) = default;
  __slot(__slot&&) = default;
  constexpr void operator=(const __slot& other) { __value = other.__value; }
  constexpr void operator=(__slot&& other) { __value = std::forward<Type>(other.__value); }
  Type __value;
};

__CUBINET_GET((size_t index, class Type, bool refers), (__slot<index, Type, refers>), Type,
              whole.__value)
__CUBINET_GET((class Type, size_t index, bool refers), (__slot<index, Type, refers>), Type,
              whole.__value)

template <class Indices, class... Types>
struct __slots;
template <size_t... indices, class... Types>
struct __slots<index_sequence<indices...>, Types...> : __slot<indices, Types>... {
  __slots() = default;
  template <class... Given>
  constexpr __slots(true_type, Given&&... given)
      : __slot<indices, Types>(0, std::forward<Given>(given))... {}
  template <class Other>
  constexpr __slots(false_type, Other&& other)
      : __slot<indices, Types>(0, std::get<indices>(std::forward<Other>(other)))... {}

  template <class Other>
  constexpr void __assign(Other&& other) {
    ((void)(std::get<indices>(*this) = std::get<indices>(std::forward<Other>(other))), ...);
  }
  constexpr void swap(__slots& other) {
    (std::__swap(std::get<indices>(*this), std::get<indices>(other)), ...);
  }
  template <class Other>
  constexpr bool __equals(const Other& other) const {
    return (bool(std::get<indices>(*this) == std::get<indices>(other)) && ...);
  }
  template <class Other>
  constexpr bool __precedes(const Other& other) const {
    bool is_less = false;
    (void)(((is_less = bool(std::get<indices>(*this) < std::get<indices>(other))) ||
            bool(std::get<indices>(other) < std::get<indices>(*this))) ||
           ...);
    return is_less;
  }
};

/// How a tuple is made, or assigned, from one value for each element.
template <bool fits, class Tuple, class... Given>
struct __elementwise {
  static __CUBINET_CONSTANT int ease = 0;
  static constexpr bool assigns() { return false; }
};
template <class... Types, class... Given>
struct __elementwise<true, tuple<Types...>, Given...> {
  static __CUBINET_CONSTANT int ease = (3 & ... & __ease<Types, Given>);
  static constexpr bool assigns() { return (is_assignable_v<Types&, Given> && ...); }
};

/// Whether `Tuple` takes the elements of `Given`, which is an `Other`. A tuple of one rather takes
/// the whole as its element.
template <class Tuple, class Other, class Given>
inline __CUBINET_CONSTANT bool __unpacks = !is_same_v<Tuple, Other>;
template <class Only, class Its, class Given>
inline __CUBINET_CONSTANT bool __unpacks<tuple<Only>, tuple<Its>, Given> =
    conjunction_v<negation<is_same<Only, Its>>, negation<is_constructible<Only, Given>>>;

template <class... Types>
class tuple : public __slots<index_sequence_for<Types...>, Types...> {
  using __Base = __slots<index_sequence_for<Types...>, Types...>;
  static __CUBINET_CONSTANT size_t __size = sizeof...(Types);

  template <bool allowed, class... Given>
  using __From =
      __elementwise<allowed && __size != 0 && sizeof...(Given) == __size, tuple, Given...>;
  template <class... Given>
  using __IfAssignable = enable_if_t<__From<true, Given...>::assigns(), int>;

 public:
  template <bool now = true,
            enable_if_t<conjunction_v<bool_constant<now>, is_constructible<Types>...>, int> = 0>
  constexpr tuple() {}
  __CUBINET_CONSTRUCTOR((bool now = true), (__From<now, const Types&...>::ease),
                        tuple(const Types&... values) : __Base(true_type{}, values...){})
  __CUBINET_CONSTRUCTOR(
      (class... Given),
      (__From<(__size > 1 || !(is_same_v<remove_cvref_t<Given>, tuple> || ...)), Given...>::ease),
      tuple(Given&&... given) : __Base(true_type{}, std::forward<Given>(given)...){})
  __CUBINET_CONSTRUCTOR(
      (class... Others),
      (__From<__unpacks<tuple, tuple<Others...>, const tuple<Others...>&>, const Others&...>::ease),
      tuple(const tuple<Others...>& other) : __Base(false_type{}, other){})
  __CUBINET_CONSTRUCTOR(
      (class... Others),
      (__From<__unpacks<tuple, tuple<Others...>, tuple<Others...>>, Others...>::ease),
      tuple(tuple<Others...>&& other) : __Base(false_type{}, std::move(other)){})
  __CUBINET_CONSTRUCTOR((class First, class Second),
                        (__From<true, const First&, const Second&>::ease),
                        tuple(const pair<First, Second>& other) : __Base(false_type{}, other){})
  __CUBINET_CONSTRUCTOR((class First, class Second), (__From<true, First, Second>::ease),
                        tuple(pair<First, Second>&& other) : __Base(false_type{},
                                                                    std::move(other)){})

  template <class... Others, __IfAssignable<const Others&...> = 0>
  constexpr tuple& operator=(const tuple<Others...>& other) {
    this->__assign(other);
    return *this;
  }
  template <class... Others, __IfAssignable<Others...> = 0>
  constexpr tuple& operator=(tuple<Others...>&& other) {
    this->__assign(std::move(other));
    return *this;
  }
  template <class First, class Second, __IfAssignable<const First&, const Second&> = 0>
  constexpr tuple& operator=(const pair<First, Second>& other) {
    this->__assign(other);
    return *this;
  }
  template <class First, class Second, __IfAssignable<First, Second> = 0>
  constexpr tuple& operator=(pair<First, Second>&& other) {
    this->__assign(std::move(other));
    return *this;
  }

  /// For `pair`, which is declared before this `get`.
  template <size_t index>
  constexpr decltype(auto) __get() && {
    return std::get<index>(std::move(*this));
  }
};
template <class... Types>
tuple(Types...) -> tuple<Types...>;
template <class First, class Second>
tuple(pair<First, Second>) -> tuple<First, Second>;

template <class... Types>
constexpr void swap(tuple<Types...>& left, tuple<Types...>& right) {
  left.swap(right);
}

#define __CUBINET_TUPLE_COMPARISON(operation, result)                                           \
  template <class... Left, class... Right>                                                      \
  constexpr bool operator operation(const tuple<Left...>& left, const tuple<Right...>& right) { \
    static_assert(sizeof...(Left) == sizeof...(Right), "the tuples differ in size");            \
    return result;                                                                              \
  }
__CUBINET_TUPLE_COMPARISON(==, left.__equals(right))
__CUBINET_TUPLE_COMPARISON(!=, !left.__equals(right))
__CUBINET_TUPLE_COMPARISON(<, left.__precedes(right))
__CUBINET_TUPLE_COMPARISON(>, right.__precedes(left))
__CUBINET_TUPLE_COMPARISON(<=, !right.__precedes(left))
__CUBINET_TUPLE_COMPARISON(>=, !left.__precedes(right))

template <size_t index, class Type, bool refers>
type_identity<Type> __slot_type(const __slot<index, Type, refers>&);
template <class... Types>
struct tuple_size<tuple<Types...>> : integral_constant<size_t, sizeof...(Types)> {};
template <size_t index, class... Types>
struct tuple_element<index, tuple<Types...>>
    : decltype(std::__slot_type<index>(declval<tuple<Types...>>())) {};

template <class... Types>
constexpr tuple<__kept<Types>...> make_tuple(Types&&... values) {
  return tuple<__kept<Types>...>(std::forward<Types>(values)...);
}
template <class... Types>
constexpr tuple<Types&...> tie(Types&... places) noexcept {
  return tuple<Types&...>(places...);
}
template <class... Types>
constexpr tuple<Types&&...> forward_as_tuple(Types&&... values) noexcept {
  return tuple<Types&&...>(std::forward<Types>(values)...);
}

struct __ignored {
  template <class Type>
  constexpr const __ignored& operator=(const Type&) const {
    return *this;
  }
};
inline constexpr __ignored ignore;

template <class Function, class Tuple, size_t... indices>
constexpr decltype(auto) __apply(Function&& function, Tuple&& values, index_sequence<indices...>) {
  return std::__invoke(std::forward<Function>(function),
                       get<indices>(std::forward<Tuple>(values))...);
}
template <class Function, class Tuple>
constexpr decltype(auto) apply(Function&& function, Tuple&& values) {
  return std::__apply(std::forward<Function>(function), std::forward<Tuple>(values),
                      make_index_sequence<tuple_size_v<remove_cvref_t<Tuple>>>{});
}

}  // namespace std
