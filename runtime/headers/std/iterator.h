#pragma once

#include <cubinet/std/utility.h>

namespace std {

struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};

template <class Iterator>
struct iterator_traits {
  using reference = decltype(*declval<Iterator>());
  using value_type = remove_cvref_t<reference>;
  using pointer = remove_reference_t<reference>*;
  using difference_type = ptrdiff_t;
  using iterator_category = random_access_iterator_tag;
};

template <class Range>
constexpr auto begin(Range& range) -> decltype(range.begin()) {
  return range.begin();
}
template <class Range>
constexpr auto end(Range& range) -> decltype(range.end()) {
  return range.end();
}
template <class Range>
constexpr auto size(const Range& range) -> decltype(range.size()) {
  return range.size();
}
template <class Type, size_t count>
constexpr Type* begin(Type (&items)[count]) {
  return items;
}
template <class Type, size_t count>
constexpr Type* end(Type (&items)[count]) {
  return items + count;
}
template <class Type, size_t count>
constexpr size_t size(const Type (&)[count]) {
  return count;
}

template <class Iterator>
constexpr ptrdiff_t distance(Iterator first, Iterator last) {
  if constexpr (is_pointer_v<Iterator>) return last - first;
  ptrdiff_t count = 0;
  for (; first != last; ++first) ++count;
  return count;
}

template <class Iterator>
constexpr Iterator next(Iterator position, ptrdiff_t steps = 1) {
  if constexpr (is_pointer_v<Iterator>) return position + steps;
  for (; steps > 0; --steps) ++position;
  for (; steps < 0; ++steps) --position;
  return position;
}
template <class Iterator>
constexpr Iterator prev(Iterator position, ptrdiff_t steps = 1) {
  return std::next(position, -steps);
}
template <class Iterator>
constexpr void advance(Iterator& position, ptrdiff_t steps) {
  position = std::next(position, steps);
}

template <class Iterator>
struct reverse_iterator {
  constexpr Iterator base() const { return after; }
  constexpr auto& operator*() const { return *std::prev(after); }
  constexpr auto* operator->() const { return &**this; }
  constexpr auto& operator[](ptrdiff_t index) const { return *(*this + index); }
  constexpr reverse_iterator& operator++() { return --after, *this; }
  constexpr reverse_iterator& operator--() { return ++after, *this; }
  constexpr reverse_iterator operator++(int) { return {after--}; }
  constexpr reverse_iterator operator+(ptrdiff_t steps) const { return {after - steps}; }
  constexpr reverse_iterator operator-(ptrdiff_t steps) const { return {after + steps}; }
  constexpr ptrdiff_t operator-(reverse_iterator other) const { return other.after - after; }
  constexpr bool operator==(reverse_iterator other) const { return after == other.after; }
  constexpr bool operator!=(reverse_iterator other) const { return after != other.after; }

  Iterator after;
};

template <class Container>
struct back_insert_iterator {
  back_insert_iterator& operator=(const typename Container::value_type& value) {
    return container->push_back(value), *this;
  }
  back_insert_iterator& operator*() { return *this; }
  back_insert_iterator& operator++() { return *this; }
  back_insert_iterator& operator++(int) { return *this; }

  Container* container;
};
template <class Container>
back_insert_iterator<Container> back_inserter(Container& container) {
  return {&container};
}

}  // namespace std

// The members that follow from `data()` and `size()`, for a class with contiguous elements.
#define __CUBINET_ELEMENT_ACCESS(constness)                                                    \
  constexpr auto begin() constness { return data(); }                                          \
  constexpr auto end() constness { return data() + size(); }                                   \
  constexpr auto rbegin() constness { return std::reverse_iterator<decltype(data())>{end()}; } \
  constexpr auto rend() constness { return std::reverse_iterator<decltype(data())>{begin()}; } \
  constexpr auto& front() constness { return data()[0]; }                                      \
  constexpr auto& back() constness { return data()[size() - 1]; }                              \
  constexpr auto& operator[](size_t index) constness { return data()[index]; }                 \
  constexpr auto& at(size_t index) constness {                                                 \
    if (index >= size()) cubinet_raise("IndexError", "at(): the index is out of range");       \
    return data()[index];                                                                      \
  }
#define __CUBINET_CONTIGUOUS(Element)                         \
  using value_type = std::remove_const_t<Element>;            \
  using size_type = size_t;                                   \
  using difference_type = ptrdiff_t;                          \
  using reference = Element&;                                 \
  using const_reference = const value_type&;                  \
  using iterator = Element*;                                  \
  using const_iterator = const value_type*;                   \
  __CUBINET_ELEMENT_ACCESS()                                  \
  __CUBINET_ELEMENT_ACCESS(const)                             \
  constexpr const_iterator cbegin() const { return begin(); } \
  constexpr const_iterator cend() const { return end(); }     \
  constexpr bool empty() const { return size() == 0; }

// Comparisons element by element, for a class with `begin()` and `end()`.
#define __CUBINET_COMPARE_ELEMENTS(Class)                                                      \
  friend constexpr bool operator==(const Class& left, const Class& right) {                    \
    return left.size() == right.size() && std::equal(left.begin(), left.end(), right.begin()); \
  }                                                                                            \
  friend constexpr bool operator<(const Class& left, const Class& right) {                     \
    return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end()); \
  }                                                                                            \
  __CUBINET_DERIVED_COMPARISONS(Class)
