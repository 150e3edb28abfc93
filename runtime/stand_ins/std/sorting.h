// Heaps and sorts. The standard leaves the order of equal elements open, but results such as
// non-maximum suppression's depend on it, so each takes the steps that leave them as g++ does.
#pragma once

#include <cubinet/std/algorithm.h>
#include <cubinet/std/allocator.h>

namespace std {

/// Fills the hole with `value`, which first rises past lesser parents, though not above `top`.
template <class Iterator, class Value, class Less>
constexpr void __rise(Iterator heap, ptrdiff_t top, ptrdiff_t hole, Value& value, Less& before) {
  for (; hole > top && before(*(heap + (hole - 1) / 2), value); hole = (hole - 1) / 2)
    *(heap + hole) = std::move(*(heap + (hole - 1) / 2));
  *(heap + hole) = std::move(value);
}

/// Takes the hole at `top` down to a leaf along the greater children, and fills it from there.
template <class Iterator, class Value, class Less>
constexpr void __sink(Iterator heap, ptrdiff_t total, ptrdiff_t top, Value& value, Less& before) {
  ptrdiff_t hole = top;
  for (ptrdiff_t child = 2 * hole + 1; child < total; hole = child, child = 2 * child + 1) {
    if (child + 1 < total && !before(*(heap + (child + 1)), *(heap + child))) ++child;
    *(heap + hole) = std::move(*(heap + child));
  }
  std::__rise(heap, top, hole, value, before);
}

/// Exchanges the heap's greatest for the element at `outside`.
template <class Iterator, class Less>
constexpr void __replace_top(Iterator first, Iterator last, Iterator outside, Less& before) {
  __value_of<Iterator> value = std::move(*outside);
  *outside = std::move(*first);
  std::__sink(first, last - first, 0, value, before);
}

template <class Iterator, class Less = less<>>
constexpr void push_heap(Iterator first, Iterator last, Less before = {}) {
  __value_of<Iterator> value = std::move(*(last - 1));
  std::__rise(first, 0, last - first - 1, value, before);
}
template <class Iterator, class Less = less<>>
constexpr void pop_heap(Iterator first, Iterator last, Less before = {}) {
  if (last - first > 1) std::__replace_top(first, last - 1, last - 1, before);
}
template <class Iterator, class Less = less<>>
constexpr void make_heap(Iterator first, Iterator last, Less before = {}) {
  for (ptrdiff_t parent = (last - first) / 2; parent-- > 0;) {
    __value_of<Iterator> value = std::move(*(first + parent));
    std::__sink(first, last - first, parent, value, before);
  }
}
template <class Iterator, class Less = less<>>
constexpr void sort_heap(Iterator first, Iterator last, Less before = {}) {
  for (; last - first > 1; --last) std::__replace_top(first, last - 1, last - 1, before);
}

/// Leaves the least elements before `middle`, as a heap.
template <class Iterator, class Less>
__noinline__ void __gather_least(Iterator first, Iterator middle, Iterator last, Less& before) {
  std::make_heap<Iterator, Less&>(first, middle, before);
  for (Iterator at = middle; at != last; ++at)
    if (before(*at, *first)) std::__replace_top(first, middle, at, before);
}
template <class Iterator, class Less = less<>>
void partial_sort(Iterator first, Iterator middle, Iterator last, Less before = {}) {
  std::__gather_least(first, middle, last, before);
  std::sort_heap(first, middle, before);
}

template <class Iterator, class Less>
__noinline__ void __insertion_sort(Iterator first, Iterator last, Less& before) {
  for (Iterator next = first; next != last && ++next != last;) {
    const bool is_least = bool(before(*next, *first));
    __value_of<Iterator> value = std::move(*next);
    Iterator hole = next;
    for (; hole != first && (is_least || before(value, *(hole - 1))); --hole)
      *hole = std::move(*(hole - 1));
    *hole = std::move(value);
  }
}

/// Parts the range around the median of its second, middle and last elements, which goes first.
/// The scans are bounded, so that an order such as `<=`, or NaNs, cannot lead them astray.
template <class Iterator, class Less>
__noinline__ Iterator __split(Iterator first, Iterator last, Less& before) {
  const Iterator left = first + 1, middle = first + (last - first) / 2, right = last - 1;
  const bool ascends = bool(before(*left, *middle));
  const Iterator lesser = ascends ? left : middle, greater = ascends ? middle : left;
  std::iter_swap(first, before(*greater, *right)  ? greater
                        : before(*lesser, *right) ? right
                                                  : lesser);
  for (Iterator low = left, high = last;; ++low) {
    while (low != right && before(*low, *first)) ++low;
    do --high;
    while (high != first && before(*first, *high));
    if (high - low <= 0) return low;
    std::iter_swap(low, high);
  }
}

/// How many splits may nest before the pivots count as bad, and a heap takes over.
constexpr int __split_limit(ptrdiff_t total) {
  int limit = 0;
  for (; total > 1; total /= 2) limit += 2;
  return limit;
}

/// Leaves runs of at most 16 elements unsorted.
template <class Iterator, class Less>
__noinline__ void __sort_roughly(Iterator first, Iterator last, int limit, Less& before) {
  while (last - first > 16) {
    if (limit-- == 0) {
      std::__gather_least(first, last, last, before);
      return std::sort_heap<Iterator, Less&>(first, last, before);
    }
    const Iterator cut = std::__split(first, last, before);
    std::__sort_roughly(cut, last, limit, before);
    last = cut;
  }
}
template <class Iterator, class Less = less<>>
void sort(Iterator first, Iterator last, Less before = {}) {
  std::__sort_roughly(first, last, std::__split_limit(last - first), before);
  std::__insertion_sort(first, last, before);
}

template <class Iterator, class Less = less<>>
void nth_element(Iterator first, Iterator wanted, Iterator last, Less before = {}) {
  if (wanted == last) return;
  for (int limit = std::__split_limit(last - first); last - first > 3;) {
    if (limit-- == 0) {
      std::__gather_least(first, wanted + 1, last, before);
      return std::iter_swap(first, wanted);
    }
    const Iterator cut = std::__split(first, last, before);
    (wanted - cut >= 0 ? first : last) = cut;
  }
  std::__insertion_sort(first, last, before);
}

/// `aside` is raw memory for half of the elements.
template <class Iterator, class Value, class Less>
__noinline__ void __merge_sort(Iterator first, Iterator last, Value* aside, Less& before) {
  if (last - first <= 8) return std::__insertion_sort(first, last, before);
  Iterator right = first + (last - first) / 2;
  std::__merge_sort(first, right, aside, before);
  std::__merge_sort(right, last, aside, before);
  Value* left_end = aside;
  for (Iterator at = first; at != right; ++at) ::new ((void*)left_end++) Value(std::move(*at));
  for (Value* left = aside; left != left_end; ++first) {
    if (right != last && before(*right, *left)) {
      *first = std::move(*right);
      ++right;
    } else {
      *first = std::move(*left);
      (left++)->~Value();
    }
  }
}
template <class Iterator, class Less = less<>>
void stable_sort(Iterator first, Iterator last, Less before = {}) {
  using Value = __value_of<Iterator>;
  Value* aside =
      static_cast<Value*>(std::__allocate((last - first) / 2, sizeof(Value), alignof(Value)));
  std::__merge_sort(first, last, aside, before);
  free(aside);
}

}  // namespace std
