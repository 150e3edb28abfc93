#pragma once

#include <cubinet/std/utility.h>

namespace std {

template <size_t index, class Type>
struct __slot {
  constexpr __slot() : value() {}
  template <class Given>
  constexpr __slot(int, Given&& given) : value(std::forward<Given>(given)) {}
  Type value;
};

template <size_t index, class Type>
constexpr Type& get(__slot<index, Type>& slot) {
  return slot.value;
}
template <size_t index, class Type>
constexpr const Type& get(const __slot<index, Type>& slot) {
  return slot.value;
}
template <size_t index, class Type>
constexpr Type&& get(__slot<index, Type>&& slot) {
  return std::forward<Type>(slot.value);
}

template <class Indices, class... Types>
struct __slots;
template <size_t... indices, class... Types>
struct __slots<index_sequence<indices...>, Types...> : __slot<indices, Types>... {
  __slots() = default;
  template <class... Given>
  constexpr __slots(true_type, Given&&... given)
      : __slot<indices, Types>(0, std::forward<Given>(given))... {}
  template <class Other>
  constexpr __slots(false_type, const Other& other)
      : __slot<indices, Types>(0, std::get<indices>(other))... {}

  template <class Other>
  constexpr void __assign(Other&& other) {
    ((void)(std::get<indices>(*this) = std::get<indices>(std::forward<Other>(other))), ...);
  }
  friend constexpr bool operator==(const __slots& left, const __slots& right) {
    return ((std::get<indices>(left) == std::get<indices>(right)) && ...);
  }
  friend constexpr bool operator<(const __slots& left, const __slots& right) {
    bool is_less = false;
    (void)(((is_less = std::get<indices>(left) < std::get<indices>(right)) ||
            std::get<indices>(right) < std::get<indices>(left)) ||
           ...);
    return is_less;
  }
  __CUBINET_DERIVED_COMPARISONS(__slots)
};

template <class... Types>
struct tuple : __slots<index_sequence_for<Types...>, Types...> {
  using Base = __slots<index_sequence_for<Types...>, Types...>;

  tuple() = default;
  tuple(const tuple&) = default;
  tuple(tuple&&) = default;
  template <size_t total = sizeof...(Types), enable_if_t<total != 0, int> = 0>
  constexpr tuple(const Types&... values) : Base(true_type{}, values...) {}
  template <class... Given,
            enable_if_t<sizeof...(Given) == sizeof...(Types) && sizeof...(Given) != 0, int> = 0,
            enable_if_t<(is_constructible_v<Types, Given> && ...), int> = 0>
  constexpr tuple(Given&&... given) : Base(true_type{}, std::forward<Given>(given)...) {}
  template <class... Others, enable_if_t<sizeof...(Others) == sizeof...(Types), int> = 0>
  constexpr tuple(const tuple<Others...>& other) : Base(false_type{}, other) {}
  template <class First, class Second>
  constexpr tuple(const pair<First, Second>& other) : Base(false_type{}, other) {}

  constexpr tuple& operator=(const tuple& other) { return this->__assign(other), *this; }
  constexpr tuple& operator=(tuple&& other) { return this->__assign(std::move(other)), *this; }
  template <class... Others>
  constexpr tuple& operator=(const tuple<Others...>& other) {
    return this->__assign(other), *this;
  }
  template <class First, class Second>
  constexpr tuple& operator=(const pair<First, Second>& other) {
    return this->__assign(other), *this;
  }
};
template <class... Types>
tuple(Types...) -> tuple<Types...>;

template <size_t index, class Type>
type_identity<Type> __slot_type(const __slot<index, Type>&);
template <class... Types>
struct tuple_size<tuple<Types...>> : integral_constant<size_t, sizeof...(Types)> {};
template <class... Types>
struct tuple_size<const tuple<Types...>> : tuple_size<tuple<Types...>> {};
template <size_t index, class... Types>
struct tuple_element<index, tuple<Types...>>
    : decltype(__slot_type<index>(declval<tuple<Types...>>())) {};
template <size_t index, class... Types>
struct tuple_element<index, const tuple<Types...>>
    : type_identity<const tuple_element_t<index, tuple<Types...>>> {};

template <class... Types>
constexpr tuple<Types...> make_tuple(Types... values) {
  return {std::move(values)...};
}
template <class... Types>
constexpr tuple<Types&...> tie(Types&... places) {
  return {places...};
}

struct __ignored {
  template <class Type>
  constexpr const __ignored& operator=(const Type&) const {
    return *this;
  }
};
inline constexpr __ignored ignore;

template <class Function, class Tuple, size_t... indices>
constexpr decltype(auto) __apply(Function& function, Tuple&& values, index_sequence<indices...>) {
  return function(get<indices>(std::forward<Tuple>(values))...);
}
template <class Function, class Tuple>
constexpr decltype(auto) apply(Function&& function, Tuple&& values) {
  return __apply(function, std::forward<Tuple>(values),
                 make_index_sequence<tuple_size_v<remove_cvref_t<Tuple>>>{});
}

}  // namespace std
