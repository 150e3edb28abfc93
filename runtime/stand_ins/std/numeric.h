#pragma once

#include <cubinet/std/iterator.h>

namespace std {

/// The running total is moved into each step only from C++20 on.
#if __cplusplus > 201703L
#define __CUBINET_TOTAL(total) std::move(total)
#else
#define __CUBINET_TOTAL(total) total
#endif

template <class Iterator, class Type, class Combine = plus<>>
constexpr Type accumulate(Iterator first, Iterator last, Type total, Combine combine = {}) {
  for (; first != last; ++first) {
    if constexpr (is_invocable_v<Combine&, Type&, decltype(*first)>)
      total = combine(__CUBINET_TOTAL(total), *first);
    else
      total = combine(std::move(total), *first);
  }
  return total;
}

template <class Iterator, class Other, class Type, class Add = plus<>,
          class Multiply = multiplies<>>
constexpr Type inner_product(Iterator first, Iterator last, Other other, Type total, Add add = {},
                             Multiply multiply = {}) {
  for (; first != last; ++first, (void)++other)
    total = add(__CUBINET_TOTAL(total), multiply(*first, *other));
  return total;
}

template <class Iterator, class Output, class Combine = plus<>>
constexpr Output partial_sum(Iterator first, Iterator last, Output output, Combine combine = {}) {
  if (first == last) return output;
  __value_of<Iterator> total = *first;
  for (*output = total; ++first != last; *++output = total)
    total = combine(__CUBINET_TOTAL(total), *first);
  return ++output;
}

template <class Iterator, class Type>
constexpr void iota(Iterator first, Iterator last, Type value) {
  for (; first != last; ++first, (void)++value) *first = value;
}

/// Taken in the wider type, where the least of a narrower one has an opposite.
template <class Result, class Integer>
constexpr make_unsigned_t<Result> __magnitude(Integer value) {
  using Unsigned = make_unsigned_t<Result>;
  return value < Integer(1) ? Unsigned(0) - Unsigned(value) : Unsigned(value);
}

template <class Left, class Right, class Result = common_type_t<Left, Right>>
constexpr Result gcd(Left left, Right right) noexcept {
  auto larger = std::__magnitude<Result>(left), smaller = std::__magnitude<Result>(right);
  while (smaller != 0) larger = std::exchange(smaller, larger % smaller);
  return larger;
}

template <class Left, class Right, class Result = common_type_t<Left, Right>>
constexpr Result lcm(Left left, Right right) noexcept {
  if (left == 0 || right == 0) return 0;
  return std::__magnitude<Result>(left) / std::gcd(left, right) * std::__magnitude<Result>(right);
}

}  // namespace std
