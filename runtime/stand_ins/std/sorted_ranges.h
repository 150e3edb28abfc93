// Merges, set operations and permutations. A part of more_algorithms.h.
#pragma once

namespace std {

template <class Iterator, class Less = less<>>
constexpr Iterator is_sorted_until(Iterator first, Iterator last, Less before = {}) {
  first = std::adjacent_find(first, last,
                             [&](auto&& left, auto&& right) { return before(right, left); });
  return first == last ? last : ++first;
}
template <class Iterator, class Less = less<>>
constexpr bool is_sorted(Iterator first, Iterator last, Less before = {}) {
  return std::is_sorted_until(first, last, before) == last;
}
template <class Iterator, class Less = less<>>
constexpr Iterator is_heap_until(Iterator first, Iterator last, Less before = {}) {
  for (ptrdiff_t child = 1; child < last - first; ++child)
    if (before(first[(child - 1) / 2], first[child])) return first + child;
  return last;
}
template <class Iterator, class Less = less<>>
constexpr bool is_heap(Iterator first, Iterator last, Less before = {}) {
  return std::is_heap_until(first, last, before) == last;
}
template <class Iterator, class Output, class Less = less<>>
Output partial_sort_copy(Iterator first, Iterator last, Output output, Output output_last,
                         Less before = {}) {
  vector<__value_of<Output>> all(first, last);
  const auto middle = all.begin() + std::min<ptrdiff_t>(all.size(), output_last - output);
  std::partial_sort(all.begin(), middle, all.end(), before);
  return std::move(all.begin(), middle, output);
}

template <class Iterator, class Other, class Output, class Less = less<>>
constexpr Output merge(Iterator first, Iterator last, Other other, Other other_last, Output output,
                       Less before = {}) {
  for (; first != last && other != other_last; ++output)
    before(*other, *first) ? void((*output = *other, ++other)) : void((*output = *first, ++first));
  return std::copy(other, other_last, std::copy(first, last, output));
}
template <class Iterator, class Less = less<>>
void inplace_merge(Iterator first, Iterator middle, Iterator last, Less before = {}) {
  vector<__value_of<Iterator>> front(std::make_move_iterator(first),
                                     std::make_move_iterator(middle));
  for (auto at = front.begin(); at != front.end(); ++first)
    middle != last&& before(*middle, *at) ? void(*first = std::move(*middle++))
                                          : void(*first = std::move(*at++));
}

// The three say whether to keep what only the first has, what both have, and what only the second
// has.
#define __CUBINET_SET_OPERATION(name, firsts, shared, seconds)                        \
  template <class Iterator, class Other, class Output, class Less = less<>>           \
  constexpr Output name(Iterator first, Iterator last, Other other, Other other_last, \
                        Output output, Less before = {}) {                            \
    while (first != last && other != other_last) {                                    \
      const bool is_first = before(*first, *other),                                   \
                 is_second = !is_first && before(*other, *first);                     \
      if constexpr (seconds)                                                          \
        if (is_second) {                                                              \
          *output = *other;                                                           \
          ++output;                                                                   \
        }                                                                             \
      if (!is_second && (is_first ? firsts : shared)) {                               \
        *output = *first;                                                             \
        ++output;                                                                     \
      }                                                                               \
      if (!is_second) ++first;                                                        \
      if (!is_first) ++other;                                                         \
    }                                                                                 \
    if constexpr (firsts) output = std::copy(first, last, output);                    \
    if constexpr (seconds) output = std::copy(other, other_last, output);             \
    return output;                                                                    \
  }
__CUBINET_SET_OPERATION(set_union, true, true, true)
__CUBINET_SET_OPERATION(set_intersection, false, true, false)
__CUBINET_SET_OPERATION(set_difference, true, false, false)
__CUBINET_SET_OPERATION(set_symmetric_difference, true, false, true)

template <class Iterator, class Other, class Less = less<>>
constexpr bool includes(Iterator first, Iterator last, Other other, Other other_last,
                        Less before = {}) {
  for (; other != other_last; ++first) {
    if (first == last || before(*other, *first)) return false;
    if (!before(*first, *other)) ++other;
  }
  return true;
}

template <class Iterator, class Less = less<>>
constexpr bool next_permutation(Iterator first, Iterator last, Less before = {}) {
  const reverse_iterator<Iterator> back(last), front(first);
  const auto pivot = std::is_sorted_until(back, front, before);
  if (pivot != front) std::iter_swap(pivot, std::upper_bound(back, pivot, *pivot, before));
  std::reverse(back, pivot);
  return pivot != front;
}
template <class Iterator, class Less = less<>>
constexpr bool prev_permutation(Iterator first, Iterator last, Less before = {}) {
  return std::next_permutation(first, last,
                               [&](auto&& left, auto&& right) { return before(right, left); });
}
template <class Iterator, class Other, class Same = equal_to<>>
constexpr bool is_permutation(Iterator first, Iterator last, Other other, Other other_last,
                              Same same = {}) {
  return std::distance(first, last) == std::distance(other, other_last) &&
         std::all_of(first, last, [&](auto&& item) {
           const auto is_it = [&](auto&& each) { return same(item, each); };
           return std::count_if(first, last, is_it) == std::count_if(other, other_last, is_it);
         });
}
template <class Iterator, class Other, class Same = equal_to<>,
          class = decltype(declval<Same&>()(*declval<Iterator&>(), *declval<Other&>()))>
constexpr bool is_permutation(Iterator first, Iterator last, Other other, Same same = {}) {
  return std::is_permutation(first, last, other, std::next(other, std::distance(first, last)),
                             same);
}

}  // namespace std
