// Copying, replacing, searching, partitioning and permuting whole sequences.
#pragma once

#include <cubinet/std/vector.h>

#define __CUBINET_IS(value) [&](auto&& each) { return each == value; }

namespace std {

template <class Iterator, class Output, class Test>
constexpr Output copy_if(Iterator first, Iterator last, Output output, Test test) {
  for (; first != last; ++first)
    if (test(*first)) {
      *output = *first;
      ++output;
    }
  return output;
}
template <class Iterator, class Output, class Test>
constexpr Output remove_copy_if(Iterator first, Iterator last, Output output, Test test) {
  return std::copy_if(first, last, output, [&](auto&& each) { return !test(each); });
}
template <class Iterator, class Output, class Type>
constexpr Output remove_copy(Iterator first, Iterator last, Output output, const Type& value) {
  return std::remove_copy_if(first, last, output, __CUBINET_IS(value));
}
template <class Iterator, class Test, class Type>
constexpr void replace_if(Iterator first, Iterator last, Test test, const Type& next) {
  for (; first != last; ++first)
    if (test(*first)) *first = next;
}
template <class Iterator, class Type>
constexpr void replace(Iterator first, Iterator last, const Type& old, const Type& next) {
  std::replace_if(first, last, __CUBINET_IS(old), next);
}
template <class Iterator, class Output, class Test, class Type>
constexpr Output replace_copy_if(Iterator first, Iterator last, Output output, Test test,
                                 const Type& next) {
  for (; first != last; ++first, (void)++output)
    test(*first) ? void(*output = next) : void(*output = *first);
  return output;
}
template <class Iterator, class Output, class Type>
constexpr Output replace_copy(Iterator first, Iterator last, Output output, const Type& old,
                              const Type& next) {
  return std::replace_copy_if(first, last, output, __CUBINET_IS(old), next);
}
template <class Iterator, class Output>
constexpr Output reverse_copy(Iterator first, Iterator last, Output output) {
  for (; first != last; ++output) *output = *--last;
  return output;
}
template <class Iterator, class Output>
constexpr Output rotate_copy(Iterator first, Iterator middle, Iterator last, Output output) {
  return std::copy(first, middle, std::copy(middle, last, output));
}
template <class Iterator, class Output, class Same = equal_to<>>
constexpr Output unique_copy(Iterator first, Iterator last, Output output, Same same = {}) {
  while (first != last) {
    const __value_of<Iterator> kept = *first;
    *output = kept;
    ++output;
    do ++first;
    while (first != last && same(kept, *first));
  }
  return output;
}
template <class Output, class Count, class Make>
constexpr Output generate_n(Output output, Count count, Make make) {
  for (; count > 0; --count, (void)++output) *output = make();
  return output;
}
template <class Iterator, class Count, class Visit>
constexpr Iterator for_each_n(Iterator first, Count count, Visit visit) {
  for (; count > 0; --count, (void)++first) visit(*first);
  return first;
}

template <class Iterator, class Same = equal_to<>>
constexpr Iterator adjacent_find(Iterator first, Iterator last, Same same = {}) {
  if (first == last) return last;
  for (Iterator next = first; ++next != last; first = next)
    if (same(*first, *next)) return first;
  return last;
}
template <class Iterator, class Other, class Same = equal_to<>,
          class = decltype(declval<Same&>()(*declval<Iterator&>(), *declval<Other&>()))>
constexpr pair<Iterator, Other> mismatch(Iterator first, Iterator last, Other other,
                                         Same same = {}) {
  while (first != last && same(*first, *other)) {
    ++first;
    ++other;
  }
  return {first, other};
}
template <class Iterator, class Other, class Same = equal_to<>>
constexpr pair<Iterator, Other> mismatch(Iterator first, Iterator last, Other other,
                                         Other other_last, Same same = {}) {
  while (first != last && other != other_last && same(*first, *other)) {
    ++first;
    ++other;
  }
  return {first, other};
}
template <class Iterator, class Other, class Same = equal_to<>>
constexpr Iterator search(Iterator first, Iterator last, Other other, Other other_last,
                          Same same = {}) {
  for (; first != last; ++first)
    if (std::mismatch(first, last, other, other_last, same).second == other_last) break;
  return first;
}
template <class Iterator, class Other, class Same = equal_to<>>
constexpr Iterator find_end(Iterator first, Iterator last, Other other, Other other_last,
                            Same same = {}) {
  Iterator found = last;
  for (; other != other_last && (first = std::search(first, last, other, other_last, same)) != last;
       ++first)
    found = first;
  return found;
}
template <class Iterator, class Count, class Type, class Same = equal_to<>>
constexpr Iterator search_n(Iterator first, Iterator last, Count count, const Type& value,
                            Same same = {}) {
  Iterator start = first;
  for (Count run = 0; run < count; ++first) {
    if (first == last) return last;
    if (same(*first, value))
      ++run;
    else {
      run = 0;
      start = std::next(first);
    }
  }
  return start;
}
template <class Iterator, class Other, class Same = equal_to<>>
constexpr Iterator find_first_of(Iterator first, Iterator last, Other other, Other other_last,
                                 Same same = {}) {
  return std::find_if(first, last, [&](auto&& each) {
    return std::any_of(other, other_last, [&](auto&& wanted) { return same(each, wanted); });
  });
}
template <class Iterator, class Type, class Less = less<>>
constexpr pair<Iterator, Iterator> equal_range(Iterator first, Iterator last, const Type& value,
                                               Less before = {}) {
  return {std::lower_bound(first, last, value, before),
          std::upper_bound(first, last, value, before)};
}

template <class Type, class Less = less<>>
constexpr pair<const Type&, const Type&> minmax(const Type& left, const Type& right,
                                                Less before = {}) {
  if (before(right, left)) return {right, left};
  return {left, right};
}
/// The first of the least, and the last of the greatest.
template <class Iterator, class Less = less<>>
constexpr pair<Iterator, Iterator> minmax_element(Iterator first, Iterator last, Less before = {}) {
  Iterator least = first, most = first;
  for (; first != last; ++first) {
    if (before(*first, *least)) least = first;
    if (!before(*first, *most)) most = first;
  }
  return {least, most};
}
template <class Type, class Less = less<>>
constexpr pair<Type, Type> minmax(initializer_list<Type> items, Less before = {}) {
  const auto found = std::minmax_element(items.begin(), items.end(), before);
  return {*found.first, *found.second};
}

template <class Iterator, class Test>
constexpr bool is_partitioned(Iterator first, Iterator last, Test test) {
  return std::none_of(std::find_if_not(first, last, test), last, test);
}
/// In the order that g++ leaves.
template <class Iterator, class Test>
constexpr Iterator partition(Iterator first, Iterator last, Test test) {
  if constexpr (__is_valid<__retreating, Iterator>) {
    for (; (first = std::find_if_not(first, last, test)) != last; ++first) {
      while (first != --last && !test(*last)) {
      }
      if (first == last) break;
      std::iter_swap(first, last);
    }
  } else if ((first = std::find_if_not(first, last, test)) != last) {
    for (Iterator next = first; ++next != last;)
      if (test(*next)) std::iter_swap(first++, next);
  }
  return first;
}
template <class Iterator, class Yes, class No, class Test>
constexpr pair<Yes, No> partition_copy(Iterator first, Iterator last, Yes yes, No no, Test test) {
  for (; first != last; ++first) test(*first) ? void(*yes++ = *first) : void(*no++ = *first);
  return {yes, no};
}
template <class Iterator, class Test>
Iterator stable_partition(Iterator first, Iterator last, Test test) {
  vector<__value_of<Iterator>> rest;
  for (Iterator at = first; at != last; ++at) {
    if (!test(*at))
      rest.push_back(std::move(*at));
    else if (first++ != at)
      *std::prev(first) = std::move(*at);
  }
  std::move(rest.begin(), rest.end(), first);
  return first;
}

}  // namespace std

#include <cubinet/std/sorted_ranges.h>
