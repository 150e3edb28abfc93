// The algorithms that only read.
#pragma once

#include <cubinet/std/iterator.h>

namespace std {

template <class Type, class Less>
constexpr const Type& min(const Type& left, const Type& right, Less before) {
  return before(right, left) ? right : left;
}
template <class Type, class Less>
constexpr const Type& max(const Type& left, const Type& right, Less before) {
  return before(left, right) ? right : left;
}
template <class Type, class Less = less<>>
constexpr const Type& clamp(const Type& value, const Type& low, const Type& high,
                            Less before = {}) {
  return before(value, low) ? low : before(high, value) ? high : value;
}

template <class Iterator, class Less = less<>>
constexpr Iterator min_element(Iterator first, Iterator last, Less before = {}) {
  if (first == last) return last;
  Iterator best = first;
  while (++first != last)
    if (before(*first, *best)) best = first;
  return best;
}
template <class Iterator, class Less = less<>>
constexpr Iterator max_element(Iterator first, Iterator last, Less before = {}) {
  if (first == last) return last;
  Iterator best = first;
  while (++first != last)
    if (before(*best, *first)) best = first;
  return best;
}
template <class Type, class Less = less<>>
constexpr Type min(initializer_list<Type> values, Less before = {}) {
  return *std::min_element(values.begin(), values.end(), before);
}
template <class Type, class Less = less<>>
constexpr Type max(initializer_list<Type> values, Less before = {}) {
  return *std::max_element(values.begin(), values.end(), before);
}

template <class Iterator, class Test>
constexpr Iterator find_if(Iterator first, Iterator last, Test test) {
  while (first != last && !test(*first)) ++first;
  return first;
}
template <class Iterator, class Test>
constexpr Iterator find_if_not(Iterator first, Iterator last, Test test) {
  while (first != last && test(*first)) ++first;
  return first;
}
template <class Iterator, class Type>
constexpr Iterator find(Iterator first, Iterator last, const Type& value) {
  while (first != last && !(*first == value)) ++first;
  return first;
}
template <class Iterator, class Test>
constexpr bool any_of(Iterator first, Iterator last, Test test) {
  return std::find_if(first, last, std::move(test)) != last;
}
template <class Iterator, class Test>
constexpr bool none_of(Iterator first, Iterator last, Test test) {
  return std::find_if(first, last, std::move(test)) == last;
}
template <class Iterator, class Test>
constexpr bool all_of(Iterator first, Iterator last, Test test) {
  return std::find_if_not(first, last, std::move(test)) == last;
}
template <class Iterator, class Test>
constexpr __difference_of<Iterator> count_if(Iterator first, Iterator last, Test test) {
  __difference_of<Iterator> total = 0;
  for (; first != last; ++first) total += bool(test(*first));
  return total;
}
template <class Iterator, class Type>
constexpr __difference_of<Iterator> count(Iterator first, Iterator last, const Type& value) {
  return std::count_if(first, last, [&](auto&& item) { return item == value; });
}
template <class Iterator, class Visit>
constexpr Visit for_each(Iterator first, Iterator last, Visit visit) {
  for (; first != last; ++first) visit(*first);
  return visit;
}

template <class Iterator, class Test>
constexpr Iterator partition_point(Iterator first, Iterator last, Test test) {
  for (auto total = std::distance(first, last); total > 0;) {
    const auto half = total / 2;
    Iterator middle = std::next(first, half);
    const bool is_before = bool(test(*middle));
    if (is_before) first = ++middle;
    total = is_before ? total - half - 1 : half;
  }
  return first;
}
template <class Iterator, class Type, class Less = less<>>
constexpr Iterator lower_bound(Iterator first, Iterator last, const Type& value, Less before = {}) {
  return std::partition_point(first, last, [&](auto&& item) { return before(item, value); });
}
template <class Iterator, class Type, class Less = less<>>
constexpr Iterator upper_bound(Iterator first, Iterator last, const Type& value, Less before = {}) {
  return std::partition_point(first, last, [&](auto&& item) { return !before(value, item); });
}
template <class Iterator, class Type, class Less = less<>>
constexpr bool binary_search(Iterator first, Iterator last, const Type& value, Less before = {}) {
  first = std::lower_bound(first, last, value, before);
  return first != last && !before(value, *first);
}

}  // namespace std
