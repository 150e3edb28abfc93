#pragma once

#include <cubinet/std/iterator.h>

namespace std {

/// An iterator that is an index. `Access::at(place, index)` gives its element.
template <class Access, class Place, class Value, class Reference>
struct __indexed_iterator {
  using iterator_category = random_access_iterator_tag;
  using value_type = Value;
  using difference_type = ptrdiff_t;
  using pointer = remove_reference_t<Reference>*;
  using reference = Reference;

  constexpr __indexed_iterator() {}
  constexpr __indexed_iterator(Place place, ptrdiff_t index) : __place(place), __index(index) {}
  /// To the constant kind.
  template <class Other,
            enable_if_t<is_convertible_v<Other, Reference> && !is_same_v<Other, Value>, int> = 0>
  constexpr __indexed_iterator(__indexed_iterator<Access, Place, Value, Other> other)
      : __place(other.__place), __index(other.__index) {}

  reference operator*() const { return Access::at(__place, __index); }
  pointer operator->() const { return std::addressof(**this); }
  constexpr __indexed_iterator& operator++() {
    ++__index;
    return *this;
  }
  constexpr __indexed_iterator& operator--() {
    --__index;
    return *this;
  }
  constexpr __indexed_iterator& operator+=(ptrdiff_t steps) {
    __index += steps;
    return *this;
  }
  __CUBINET_ITERATOR_STEPS(__indexed_iterator)
  friend constexpr ptrdiff_t operator-(const __indexed_iterator& left,
                                       const __indexed_iterator& right) {
    return left.__index - right.__index;
  }
  friend constexpr bool operator==(const __indexed_iterator& left,
                                   const __indexed_iterator& right) {
    return left.__index == right.__index;
  }
  friend constexpr bool operator<(const __indexed_iterator& left, const __indexed_iterator& right) {
    return left.__index < right.__index;
  }
  __CUBINET_DERIVED_COMPARISONS(__indexed_iterator)

  Place __place = nullptr;
  ptrdiff_t __index = 0;
};

}  // namespace std
