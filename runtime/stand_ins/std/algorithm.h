// The algorithms that containers use, and through its last lines the rest of <algorithm>.
#pragma once

#include <cubinet/std/iterator.h>

namespace std {

template <class Iterator, class Other, class Same = equal_to<>,
          class = decltype(declval<Same&>()(*declval<Iterator&>(), *declval<Other&>()))>
constexpr bool equal(Iterator first, Iterator last, Other other, Same same = {}) {
  for (; first != last; ++first, (void)++other)
    if (!same(*first, *other)) return false;
  return true;
}
template <class Iterator, class Other, class Same = equal_to<>>
constexpr bool equal(Iterator first, Iterator last, Other other, Other other_last, Same same = {}) {
  if constexpr (__jumps<Iterator> && __jumps<Other>)
    if (last - first != other_last - other) return false;
  for (; first != last && other != other_last; ++first, (void)++other)
    if (!same(*first, *other)) return false;
  return first == last && other == other_last;
}
template <class Iterator, class Other, class Less = less<>>
constexpr bool lexicographical_compare(Iterator first, Iterator last, Other other, Other other_last,
                                       Less before = {}) {
  for (; first != last && other != other_last; ++first, (void)++other) {
    if (before(*first, *other)) return true;
    if (before(*other, *first)) return false;
  }
  return other != other_last;
}

#define __CUBINET_TRANSFER(name, take)                                             \
  template <class Iterator, class Output>                                          \
  constexpr Output name(Iterator first, Iterator last, Output output) {            \
    for (; first != last; ++first, (void)++output) *output = take(*first);         \
    return output;                                                                 \
  }                                                                                \
  template <class Iterator, class Output>                                          \
  constexpr Output name##_backward(Iterator first, Iterator last, Output output) { \
    while (first != last) *--output = take(*--last);                               \
    return output;                                                                 \
  }
__CUBINET_TRANSFER(copy, )
__CUBINET_TRANSFER(move, std::move)

template <class Iterator, class Type>
constexpr void fill(Iterator first, Iterator last, const Type& value) {
  for (; first != last; ++first) *first = value;
}
template <class Iterator, class Other>
constexpr void iter_swap(Iterator left, Other right) {
  swap(*left, *right);
}
template <class Iterator, class Other>
constexpr Other swap_ranges(Iterator first, Iterator last, Other other) {
  for (; first != last; ++first, (void)++other) std::iter_swap(first, other);
  return other;
}

/// Each swap puts one element in its place.
template <class Iterator>
constexpr Iterator rotate(Iterator first, Iterator middle, Iterator last) {
  if (first == middle) return last;
  if (middle == last) return first;
  const Iterator result = std::next(first, std::distance(middle, last));
  for (Iterator from = middle; first != from;) {
    std::iter_swap(first, from);
    ++first;
    if (++from == last)
      from = middle;
    else if (first == middle)
      middle = from;
  }
  return result;
}

}  // namespace std

#include <cubinet/std/iterator_adaptors.h>
#include <cubinet/std/modifying.h>
#include <cubinet/std/searching.h>
#include <cubinet/std/sorting.h>
