// The rest of <numeric>.
#pragma once

#include <cubinet/std/numeric.h>

namespace std {

template <class Iterator, class Output, class Subtract = minus<>>
constexpr Output adjacent_difference(Iterator first, Iterator last, Output output,
                                     Subtract subtract = {}) {
  if (first == last) return output;
  __value_of<Iterator> previous = *first;
  for (*output = previous; ++first != last;) {
    __value_of<Iterator> value = *first;
    *++output = subtract(value, previous);
    previous = std::move(value);
  }
  return ++output;
}

struct __unchanged {
  template <class Type>
  constexpr Type&& operator()(Type&& value) const {
    return std::forward<Type>(value);
  }
};

/// Four at a time where it can jump, so that reals round as they do under g++.
template <class Iterator, class Type, class Combine, class Change,
          class = decltype(declval<Change&>()(*declval<Iterator&>()))>
constexpr Type transform_reduce(Iterator first, Iterator last, Type total, Combine combine,
                                Change change) {
  if constexpr (__jumps<Iterator>) {
    for (; last - first >= 4; first += 4) {
      const Type front = combine(change(first[0]), change(first[1]));
      const Type back = combine(change(first[2]), change(first[3]));
      total = combine(total, Type(combine(front, back)));
    }
  }
  for (; first != last; ++first) total = combine(total, change(*first));
  return total;
}
template <class Iterator, class Other, class Type, class Combine, class Multiply>
constexpr Type transform_reduce(Iterator first, Iterator last, Other other, Type total,
                                Combine combine, Multiply multiply) {
  if constexpr (__jumps<Iterator> && __jumps<Other>) {
    for (; last - first >= 4; first += 4, other += 4) {
      const Type front = combine(multiply(first[0], other[0]), multiply(first[1], other[1]));
      const Type back = combine(multiply(first[2], other[2]), multiply(first[3], other[3]));
      total = combine(total, Type(combine(front, back)));
    }
  }
  return std::inner_product(first, last, other, total, combine, multiply);
}
template <class Iterator, class Other, class Type>
constexpr Type transform_reduce(Iterator first, Iterator last, Other other, Type total) {
  return std::transform_reduce(first, last, other, total, plus<>(), multiplies<>());
}
template <class Iterator, class Type = __value_of<Iterator>, class Combine = plus<>>
constexpr Type reduce(Iterator first, Iterator last, Type total = {}, Combine combine = {}) {
  return std::transform_reduce(first, last, total, combine, __unchanged());
}

template <class Iterator, class Output, class Type, class Combine, class Change>
constexpr Output transform_exclusive_scan(Iterator first, Iterator last, Output output, Type total,
                                          Combine combine, Change change) {
  for (; first != last; ++first, (void)++output)
    *output = std::exchange(total, combine(total, change(*first)));
  return output;
}
template <class Iterator, class Output, class Type, class Combine = plus<>>
constexpr Output exclusive_scan(Iterator first, Iterator last, Output output, Type total,
                                Combine combine = {}) {
  return std::transform_exclusive_scan(first, last, output, total, combine, __unchanged());
}
template <class Iterator, class Output, class Combine, class Change, class Type>
constexpr Output transform_inclusive_scan(Iterator first, Iterator last, Output output,
                                          Combine combine, Change change, Type total) {
  for (; first != last; ++first, (void)++output) *output = total = combine(total, change(*first));
  return output;
}
template <class Iterator, class Output, class Combine, class Change>
constexpr Output transform_inclusive_scan(Iterator first, Iterator last, Output output,
                                          Combine combine, Change change) {
  if (first == last) return output;
  const auto total = change(*first);
  *output = total;
  return std::transform_inclusive_scan(++first, last, ++output, combine, change, total);
}
template <class Iterator, class Output, class Combine = plus<>, class... Start>
constexpr Output inclusive_scan(Iterator first, Iterator last, Output output, Combine combine = {},
                                Start... total) {
  return std::transform_inclusive_scan(first, last, output, combine, __unchanged(), total...);
}

}  // namespace std
