// The rest of <functional> and <tuple>.
#pragma once

#include <cubinet/std/functional.h>
#include <cubinet/std/tuple.h>

namespace std {

template <int position>
struct __placeholder {};
template <class Type>
struct is_placeholder : integral_constant<int, 0> {};
template <int position>
struct is_placeholder<__placeholder<position>> : integral_constant<int, position> {};
namespace placeholders {
inline constexpr __placeholder<1> _1;
inline constexpr __placeholder<2> _2;
inline constexpr __placeholder<3> _3;
inline constexpr __placeholder<4> _4;
inline constexpr __placeholder<5> _5;
inline constexpr __placeholder<6> _6;
}  // namespace placeholders

template <class... Parts>
struct __bound;
template <class Type>
struct is_bind_expression : false_type {};
template <class... Parts>
struct is_bind_expression<__bound<Parts...>> : true_type {};

template <class Part, class... Given>
constexpr decltype(auto) __bound_value(Part& part, Given&&... given) {
  using Bare = remove_cv_t<Part>;
  if constexpr (is_placeholder<Bare>::value > 0)
    return std::get<is_placeholder<Bare>::value - 1>(
        std::forward_as_tuple(std::forward<Given>(given)...));
  else if constexpr (is_bind_expression<Bare>::value)
    return part(std::forward<Given>(given)...);
  else if constexpr (is_same_v<__kept<Bare>, Bare>)
    return (part);
  else
    return part.get();
}

template <class Function, class... Parts>
struct __bound<Function, Parts...> {
  template <class... Given>
  constexpr auto operator()(Given&&... given) const
      -> invoke_result_t<Function&,
                         decltype(std::__bound_value(declval<Parts&>(), declval<Given>()...))...> {
    return std::apply(
        [&](auto&... each) -> decltype(auto) {
          return std::invoke(callable, std::__bound_value(each, std::forward<Given>(given)...)...);
        },
        parts);
  }
  mutable Function callable;
  mutable tuple<Parts...> parts;
};

template <class Function, class... Parts>
constexpr __bound<decay_t<Function>, decay_t<Parts>...> bind(Function&& callable,
                                                             Parts&&... parts) {
  return {std::forward<Function>(callable),
          tuple<decay_t<Parts>...>(std::forward<Parts>(parts)...)};
}
template <class Member>
constexpr auto mem_fn(Member member) {
  return [member](auto&&... given) -> decltype(auto) {
    return std::invoke(member, static_cast<decltype(given)>(given)...);
  };
}
template <class Test>
constexpr auto not_fn(Test test) {
  return [test](auto&&... given) {
    return !std::invoke(test, static_cast<decltype(given)>(given)...);
  };
}

template <class Type, class Tuple>
constexpr Type make_from_tuple(Tuple&& values) {
  return std::apply([](auto&&... each) { return Type(static_cast<decltype(each)>(each)...); },
                    std::forward<Tuple>(values));
}

template <class Left, class Right, size_t... firsts, size_t... seconds>
constexpr auto __joined(Left&& left, Right&& right, index_sequence<firsts...>,
                        index_sequence<seconds...>) {
  return tuple<tuple_element_t<firsts, remove_cvref_t<Left>>...,
               tuple_element_t<seconds, remove_cvref_t<Right>>...>(
      get<firsts>(std::forward<Left>(left))..., get<seconds>(std::forward<Right>(right))...);
}
constexpr tuple<> tuple_cat() { return {}; }
template <class First, class... Rest>
constexpr auto tuple_cat(First&& first, Rest&&... rest) {
  auto others = std::tuple_cat(std::forward<Rest>(rest)...);
  return std::__joined(std::forward<First>(first), std::move(others),
                       make_index_sequence<tuple_size_v<remove_cvref_t<First>>>(),
                       make_index_sequence<tuple_size_v<decltype(others)>>());
}

}  // namespace std
