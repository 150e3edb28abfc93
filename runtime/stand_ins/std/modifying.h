// The algorithms that write, other than by sorting.
#pragma once

#include <cubinet/std/algorithm.h>

namespace std {

/// Does not step past the last element that it reads.
template <class Iterator, class Count, class Output>
constexpr Output copy_n(Iterator first, Count count, Output output) {
  for (ptrdiff_t total = count; total > 0; ++output) {
    *output = *first;
    if (--total > 0) ++first;
  }
  return output;
}
template <class Iterator, class Output, class Function>
constexpr Output transform(Iterator first, Iterator last, Output output, Function function) {
  for (; first != last; ++first, (void)++output) *output = function(*first);
  return output;
}
template <class Iterator, class Other, class Output, class Function>
constexpr Output transform(Iterator first, Iterator last, Other other, Output output,
                           Function function) {
  for (; first != last; ++first, (void)++other, (void)++output) *output = function(*first, *other);
  return output;
}
template <class Iterator, class Count, class Type>
constexpr Iterator fill_n(Iterator first, Count count, const Type& value) {
  for (ptrdiff_t total = count; total > 0; --total, (void)++first) *first = value;
  return first;
}
template <class Iterator, class Function>
constexpr void generate(Iterator first, Iterator last, Function function) {
  for (; first != last; ++first) *first = function();
}
template <class Iterator>
constexpr void reverse(Iterator first, Iterator last) {
  for (; first != last && first != --last; ++first) std::iter_swap(first, last);
}
template <class Iterator, class Test>
constexpr Iterator remove_if(Iterator first, Iterator last, Test test) {
  while (first != last && !test(*first)) ++first;
  Iterator kept = first;
  while (first != last && ++first != last) {
    if (test(*first)) continue;
    *kept = std::move(*first);
    ++kept;
  }
  return kept;
}
template <class Iterator, class Type>
constexpr Iterator remove(Iterator first, Iterator last, const Type& value) {
  return std::remove_if(first, last, [&](auto&& item) { return item == value; });
}
template <class Iterator, class Same = equal_to<>>
constexpr Iterator unique(Iterator first, Iterator last, Same same = {}) {
  if (first == last) return last;
  Iterator kept = first;
  while (++first != last) {
    if (!same(*kept, *first) && ++kept != first) *kept = std::move(*first);
  }
  return ++kept;
}

}  // namespace std
