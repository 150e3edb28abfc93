#pragma once

#include <cubinet/std/utility.h>

namespace std {

template <class Iterator, class Type, class Combine = plus<>>
constexpr Type accumulate(Iterator first, Iterator last, Type total, Combine combine = {}) {
  for (; first != last; ++first) total = combine(std::move(total), *first);
  return total;
}

template <class Iterator, class Other, class Type>
constexpr Type inner_product(Iterator first, Iterator last, Other other, Type total) {
  for (; first != last; ++first, ++other) total = total + *first * *other;
  return total;
}

template <class Iterator, class Output, class Combine = plus<>>
constexpr Output partial_sum(Iterator first, Iterator last, Output output, Combine combine = {}) {
  if (first == last) return output;
  auto total = *first;
  for (*output = total; ++first != last; *++output = total) total = combine(total, *first);
  return ++output;
}

template <class Iterator, class Type>
constexpr void iota(Iterator first, Iterator last, Type value) {
  for (; first != last; ++first, ++value) *first = value;
}

template <class Left, class Right>
constexpr common_type_t<Left, Right> gcd(Left left, Right right) {
  common_type_t<Left, Right> larger = left < 0 ? -left : left, smaller = right < 0 ? -right : right;
  while (smaller != 0) larger = std::exchange(smaller, larger % smaller);
  return larger;
}

template <class Left, class Right>
constexpr common_type_t<Left, Right> lcm(Left left, Right right) {
  if (left == 0 || right == 0) return 0;
  return (left < 0 ? -left : left) / std::gcd(left, right) * (right < 0 ? -right : right);
}

}  // namespace std
