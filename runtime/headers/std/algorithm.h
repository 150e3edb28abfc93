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
template <class Type>
constexpr const Type& clamp(const Type& value, const Type& low, const Type& high) {
  return value < low ? low : high < value ? high : value;
}

template <class Iterator, class Less = less<>>
constexpr Iterator min_element(Iterator first, Iterator last, Less before = {}) {
  Iterator best = first;
  for (; first != last; ++first)
    if (before(*first, *best)) best = first;
  return best;
}
template <class Iterator, class Less = less<>>
constexpr Iterator max_element(Iterator first, Iterator last, Less before = {}) {
  Iterator best = first;
  for (; first != last; ++first)
    if (before(*best, *first)) best = first;
  return best;
}
template <class Type>
constexpr Type min(initializer_list<Type> values) {
  return *std::min_element(values.begin(), values.end());
}
template <class Type>
constexpr Type max(initializer_list<Type> values) {
  return *std::max_element(values.begin(), values.end());
}

template <class Iterator, class Test>
constexpr Iterator find_if(Iterator first, Iterator last, Test test) {
  while (first != last && !test(*first)) ++first;
  return first;
}
template <class Iterator, class Type>
constexpr Iterator find(Iterator first, Iterator last, const Type& value) {
  return std::find_if(first, last, [&](const auto& item) { return item == value; });
}
template <class Iterator, class Test>
constexpr bool any_of(Iterator first, Iterator last, Test test) {
  return std::find_if(first, last, test) != last;
}
template <class Iterator, class Test>
constexpr bool none_of(Iterator first, Iterator last, Test test) {
  return !std::any_of(first, last, test);
}
template <class Iterator, class Test>
constexpr bool all_of(Iterator first, Iterator last, Test test) {
  return std::none_of(first, last, [&](auto&& item) { return !test(item); });
}
template <class Iterator, class Test>
constexpr ptrdiff_t count_if(Iterator first, Iterator last, Test test) {
  ptrdiff_t total = 0;
  for (; first != last; ++first) total += bool(test(*first));
  return total;
}
template <class Iterator, class Type>
constexpr ptrdiff_t count(Iterator first, Iterator last, const Type& value) {
  return std::count_if(first, last, [&](const auto& item) { return item == value; });
}
template <class Iterator, class Visit>
constexpr Visit for_each(Iterator first, Iterator last, Visit visit) {
  for (; first != last; ++first) visit(*first);
  return visit;
}
template <class Iterator, class Other>
constexpr bool equal(Iterator first, Iterator last, Other other) {
  for (; first != last; ++first, ++other)
    if (!(*first == *other)) return false;
  return true;
}
template <class Iterator, class Other>
constexpr bool lexicographical_compare(Iterator first, Iterator last, Other other,
                                       Other other_last) {
  for (; first != last && other != other_last; ++first, ++other) {
    if (*first < *other || *other < *first) return *first < *other;
  }
  return other != other_last;
}

template <class Iterator, class Output>
constexpr Output copy(Iterator first, Iterator last, Output output) {
  for (; first != last; ++first, ++output) *output = *first;
  return output;
}
template <class Iterator, class Output>
constexpr Output copy_n(Iterator first, size_t total, Output output) {
  return std::copy(first, std::next(first, total), output);
}
template <class Iterator, class Output>
constexpr Output move(Iterator first, Iterator last, Output output) {
  for (; first != last; ++first, ++output) *output = std::move(*first);
  return output;
}
template <class Iterator, class Output, class Function>
constexpr Output transform(Iterator first, Iterator last, Output output, Function function) {
  for (; first != last; ++first, ++output) *output = function(*first);
  return output;
}
template <class Iterator, class Other, class Output, class Function>
constexpr Output transform(Iterator first, Iterator last, Other other, Output output,
                           Function function) {
  for (; first != last; ++first, ++other, ++output) *output = function(*first, *other);
  return output;
}
template <class Iterator, class Type>
constexpr void fill(Iterator first, Iterator last, const Type& value) {
  for (; first != last; ++first) *first = value;
}
template <class Iterator, class Type>
constexpr Iterator fill_n(Iterator first, size_t total, const Type& value) {
  for (; total > 0; --total, ++first) *first = value;
  return first;
}
template <class Iterator, class Function>
constexpr void generate(Iterator first, Iterator last, Function function) {
  for (; first != last; ++first) *first = function();
}
template <class Iterator>
constexpr void reverse(Iterator first, Iterator last) {
  for (; first != last && first != --last; ++first) swap(*first, *last);
}
template <class Iterator>
constexpr Iterator rotate(Iterator first, Iterator middle, Iterator last) {
  std::reverse(first, middle);
  std::reverse(middle, last);
  std::reverse(first, last);
  return first + (last - middle);
}
template <class Iterator, class Test>
constexpr Iterator remove_if(Iterator first, Iterator last, Test test) {
  Iterator kept = first = std::find_if(first, last, test);
  while (first != last && ++first != last) {
    if (!test(*first)) *kept++ = std::move(*first);
  }
  return kept;
}
template <class Iterator, class Type>
constexpr Iterator remove(Iterator first, Iterator last, const Type& value) {
  return std::remove_if(first, last, [&](const auto& item) { return item == value; });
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

template <class Iterator, class Test>
constexpr Iterator partition_point(Iterator first, Iterator last, Test test) {
  for (ptrdiff_t total = last - first; total > 0;) {
    const ptrdiff_t half = total / 2;
    const bool is_before = test(first[half]);
    if (is_before) first = first + (half + 1);
    total = is_before ? total - half - 1 : half;
  }
  return first;
}
template <class Iterator, class Type, class Less = less<>>
constexpr Iterator lower_bound(Iterator first, Iterator last, const Type& value, Less before = {}) {
  return std::partition_point(first, last, [&](const auto& item) { return before(item, value); });
}
template <class Iterator, class Type, class Less = less<>>
constexpr Iterator upper_bound(Iterator first, Iterator last, const Type& value, Less before = {}) {
  return std::partition_point(first, last, [&](const auto& item) { return !before(value, item); });
}
template <class Iterator, class Type, class Less = less<>>
constexpr bool binary_search(Iterator first, Iterator last, const Type& value, Less before = {}) {
  first = std::lower_bound(first, last, value, before);
  return first != last && !before(value, *first);
}

template <class Iterator, class Less = less<>>
void push_heap(Iterator first, Iterator last, Less before = {}) {
  for (ptrdiff_t child = last - first - 1;
       child > 0 && before(first[(child - 1) / 2], first[child]); child = (child - 1) / 2) {
    swap(first[(child - 1) / 2], first[child]);
  }
}
template <class Iterator, class Less = less<>>
void pop_heap(Iterator first, Iterator last, Less before = {}) {
  const ptrdiff_t total = last - first - 1;
  if (total > 0) swap(first[0], first[total]);
  for (ptrdiff_t parent = 0, child = 1; child < total; parent = child, child = 2 * child + 1) {
    if (child + 1 < total && before(first[child], first[child + 1])) ++child;
    if (!before(first[parent], first[child])) return;
    swap(first[parent], first[child]);
  }
}

/// A merge sort, which moves the left half aside.
template <class Iterator, class Less = less<>>
__noinline__ void stable_sort(Iterator first, Iterator last, Less before = {}) {
  using Type = remove_cvref_t<decltype(*first)>;
  const ptrdiff_t total = last - first;
  if (total <= 8) {
    for (ptrdiff_t sorted = 1; sorted < total; ++sorted) {
      for (ptrdiff_t at = sorted; at > 0 && before(first[at], first[at - 1]); --at)
        swap(first[at], first[at - 1]);
    }
    return;
  }
  const ptrdiff_t half = total / 2;
  std::stable_sort(first, first + half, before);
  std::stable_sort(first + half, last, before);
  Type* aside = static_cast<Type*>(malloc(half * sizeof(Type)));
  for (ptrdiff_t at = 0; at < half; ++at) new (aside + at) Type(std::move(first[at]));
  for (ptrdiff_t left = 0, right = half, to = 0; left < half; ++to) {
    if (right < total && before(first[right], aside[left])) {
      first[to] = std::move(first[right++]);
    } else {
      first[to] = std::move(aside[left]);
      aside[left++].~Type();
    }
  }
  free(aside);
}
template <class Iterator, class Less = less<>>
void sort(Iterator first, Iterator last, Less before = {}) {
  std::stable_sort(first, last, before);
}
template <class Iterator, class Less = less<>>
void partial_sort(Iterator first, Iterator, Iterator last, Less before = {}) {
  std::stable_sort(first, last, before);
}
template <class Iterator, class Less = less<>>
void nth_element(Iterator first, Iterator, Iterator last, Less before = {}) {
  std::stable_sort(first, last, before);
}

}  // namespace std
