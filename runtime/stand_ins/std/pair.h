// `pair`, and what it shares with the other tuple-like classes. A part of utility.h.
#pragma once

#define __CUBINET_UNWRAP(...) __VA_ARGS__
// A constructor that is implicit, explicit or absent, as `ease` is 3, 1 or 0. See `__ease`.
#define __CUBINET_CONSTRUCTOR(parameters, ease, ...)                                             \
  template <__CUBINET_UNWRAP parameters, enable_if_t<ease == 3, int> = 0>                        \
  constexpr __VA_ARGS__ template <__CUBINET_UNWRAP parameters, enable_if_t<ease == 1, long> = 0> \
  constexpr explicit __VA_ARGS__

// `get` for each way to pass a `Class`. `member` is that of `whole`, and has the type `Element`.
#define __CUBINET_GETTER(parameters, Class, Element, member, constness, reference) \
  template <__CUBINET_UNWRAP parameters>                                           \
  constexpr Element constness reference get(                                       \
      __CUBINET_UNWRAP Class constness reference whole) noexcept {                 \
    return static_cast<Element constness reference>(member);                       \
  }
#define __CUBINET_GET(parameters, Class, Element, member)        \
  __CUBINET_GETTER(parameters, Class, Element, member, , &)      \
  __CUBINET_GETTER(parameters, Class, Element, member, const, &) \
  __CUBINET_GETTER(parameters, Class, Element, member, , &&)     \
  __CUBINET_GETTER(parameters, Class, Element, member, const, &&)

namespace std {

/// 3 if `From` converts to `To`, 1 if only explicitly, and else 0. Several combine with `&`.
template <class To, class From>
inline __CUBINET_CONSTANT int __ease =
    __is_constructible(To, From) ? (__is_convertible_to(From, To) ? 3 : 1) : 0;

template <class Tuple>
struct tuple_size;
template <size_t index, class Tuple>
struct tuple_element;
/// For any other type they must stay incomplete, or a structured binding would take it for a tuple.
template <class Tuple, class = enable_if_t<is_same_v<Tuple, remove_cv_t<Tuple>>>,
          size_t = tuple_size<Tuple>::value>
using __sized = Tuple;
template <class Tuple>
struct tuple_size<const __sized<Tuple>> : tuple_size<Tuple> {};
template <class Tuple>
struct tuple_size<volatile __sized<Tuple>> : tuple_size<Tuple> {};
template <class Tuple>
struct tuple_size<const volatile __sized<Tuple>> : tuple_size<Tuple> {};
template <class Tuple>
inline constexpr size_t tuple_size_v = tuple_size<Tuple>::value;
template <size_t index, class Tuple>
using tuple_element_t = typename tuple_element<index, Tuple>::type;
template <size_t index, class Tuple>
struct tuple_element<index, const Tuple> : type_identity<const tuple_element_t<index, Tuple>> {};

template <class... Types>
class tuple;
struct piecewise_construct_t {
  explicit piecewise_construct_t() = default;
};
inline __CUBINET_CONSTANT piecewise_construct_t piecewise_construct{};
struct in_place_t {
  explicit in_place_t() = default;
};
inline __CUBINET_CONSTANT in_place_t in_place{};

/// No value converts to it, not even `{}`.
struct __unusable;

template <class First, class Second>
struct pair {
  using first_type = First;
  using second_type = Second;

  template <class Left = First,
            enable_if_t<__is_constructible(Left) && __is_constructible(Second), int> = 0>
  constexpr pair() : first(), second() {}
  __CUBINET_CONSTRUCTOR((class Left = First),
                        (__ease<Left, const Left&> & __ease<Second, const Second&>),
                        pair(const First& left, const Second& right) : first(left), second(right){})
  __CUBINET_CONSTRUCTOR((class Left = First, class Right = Second),
                        (__ease<First, Left> & __ease<Second, Right>),
                        pair(Left&& left, Right&& right) : first(std::forward<Left>(left)),
                        second(std::forward<Right>(right)){})
  __CUBINET_CONSTRUCTOR((class Left, class Right),
                        (__ease<First, const Left&> & __ease<Second, const Right&>),
                        pair(const pair<Left, Right>& other) : first(other.first),
                        second(other.second){})
  __CUBINET_CONSTRUCTOR(
      (class Left, class Right), (__ease<First, Left> & __ease<Second, Right>),
      pair(pair<Left, Right>&& other) noexcept(
          __is_nothrow_constructible(First, Left) &&
          __is_nothrow_constructible(Second, Right)) : first(std::forward<Left>(other.first)),
      second(std::forward<Right>(other.second)){})
  template <class... Left, class... Right>
  constexpr pair(piecewise_construct_t, tuple<Left...> left, tuple<Right...> right)
      : pair(left, right, index_sequence_for<Left...>{}, index_sequence_for<Right...>{}) {}

  /// With no reference in it, the implicit assignments serve, and keep it trivial to copy.
  constexpr pair& operator=(
      conditional_t<is_reference_v<First> || is_reference_v<Second>, const pair&, __unusable&>
          other) {
    first = other.first;
    second = other.second;
    return *this;
  }
  template <
      class Left, class Right,
      enable_if_t<__is_assignable(First&, const Left&) && __is_assignable(Second&, const Right&),
                  int> = 0>
  constexpr pair& operator=(const pair<Left, Right>& other) {
    first = other.first;
    second = other.second;
    return *this;
  }
  template <
      class Left, class Right,
      enable_if_t<__is_assignable(First&, Left&&) && __is_assignable(Second&, Right&&), int> = 0>
  constexpr pair& operator=(pair<Left, Right>&& other) {
    first = std::forward<Left>(other.first);
    second = std::forward<Right>(other.second);
    return *this;
  }
  constexpr void swap(pair& other) {
    std::__swap(first, other.first);
    std::__swap(second, other.second);
  }

  friend constexpr bool operator==(const pair& left, const pair& right) {
    return left.first == right.first && left.second == right.second;
  }
  friend constexpr bool operator<(const pair& left, const pair& right) {
    return left.first < right.first || (!(right.first < left.first) && left.second < right.second);
  }
  __CUBINET_DERIVED_COMPARISONS(pair)

  First first;
  Second second;

 private:
  template <class Left, class Right, size_t... lefts, size_t... rights>
  constexpr pair(Left& left, Right& right, index_sequence<lefts...>, index_sequence<rights...>)
      : first(std::move(left).template __get<lefts>()...),
        second(std::move(right).template __get<rights>()...) {}
};
template <class First, class Second>
pair(First, Second) -> pair<First, Second>;

template <class First, class Second>
constexpr void swap(pair<First, Second>& left, pair<First, Second>& right) {
  left.swap(right);
}

template <class Type>
struct __unwrapped : type_identity<Type> {};
template <class Type>
struct __unwrapped<reference_wrapper<Type>> : type_identity<Type&> {};
/// What `make_pair` and `make_tuple` keep of an argument.
template <class Type>
using __kept = typename __unwrapped<decay_t<Type>>::type;

template <class First, class Second>
constexpr pair<__kept<First>, __kept<Second>> make_pair(First&& first, Second&& second) {
  return pair<__kept<First>, __kept<Second>>(std::forward<First>(first),
                                             std::forward<Second>(second));
}

template <class First, class Second>
struct tuple_size<pair<First, Second>> : integral_constant<size_t, 2> {};
template <class First, class Second>
struct tuple_element<0, pair<First, Second>> : type_identity<First> {};
template <class First, class Second>
struct tuple_element<1, pair<First, Second>> : type_identity<Second> {};

__CUBINET_GET((size_t index, class First, class Second, enable_if_t<index == 0, int> = 0),
              (pair<First, Second>), First, whole.first)
__CUBINET_GET((size_t index, class First, class Second, enable_if_t<index == 1, int> = 0),
              (pair<First, Second>), Second, whole.second)

}  // namespace std
