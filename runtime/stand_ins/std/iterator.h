// What containers need of <iterator>. iterator_adaptors.h has the rest.
#pragma once

#include <cubinet/portable.h>
#include <cubinet/std/utility.h>

namespace std {

struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};

template <class Iterator>
using __jumping = void_t<decltype(declval<Iterator&>() - declval<Iterator&>()),
                         decltype(declval<Iterator&>() + 1)>;
/// Asked of its operators, since the iterators of CUDA's libraries have tags of their own.
template <class Iterator>
inline __CUBINET_CONSTANT bool __jumps = __is_valid<__jumping, Iterator>;
template <class Iterator>
using __if_iterator = decltype((void)*declval<Iterator&>(), (void)++declval<Iterator&>(), 0);

template <class Iterator, class = int>
struct __deduced_traits {};
template <class Iterator>
struct __deduced_traits<Iterator, enable_if_t<!is_volatile_v<Iterator>, __if_iterator<Iterator>>> {
  using reference = decltype(*declval<Iterator&>());
  using value_type = remove_cvref_t<reference>;
  using pointer = remove_reference_t<reference>*;
  using difference_type = ptrdiff_t;
  using iterator_category =
      conditional_t<__jumps<Iterator>, random_access_iterator_tag, input_iterator_tag>;
};
template <class Iterator, class = void>
struct __declared_traits : __deduced_traits<Iterator> {};
template <class Iterator>
struct __declared_traits<
    Iterator,
    void_t<typename Iterator::reference, typename Iterator::value_type, typename Iterator::pointer,
           typename Iterator::difference_type, typename Iterator::iterator_category>> {
  using reference = typename Iterator::reference;
  using value_type = typename Iterator::value_type;
  using pointer = typename Iterator::pointer;
  using difference_type = typename Iterator::difference_type;
  using iterator_category = typename Iterator::iterator_category;
};
template <class Iterator>
struct iterator_traits : __declared_traits<Iterator> {};

template <class Iterator>
using __value_of = typename iterator_traits<Iterator>::value_type;
template <class Iterator>
using __difference_of = typename iterator_traits<Iterator>::difference_type;
template <class Iterator, class Tag>
inline __CUBINET_CONSTANT bool __has_tag =
    is_convertible_v<typename iterator_traits<Iterator>::iterator_category, Tag>;
/// Whether a range of these can be counted first and read afterwards.
template <class Iterator>
inline __CUBINET_CONSTANT bool __rereads =
    __jumps<Iterator> || __has_tag<Iterator, forward_iterator_tag>;

#define __CUBINET_RANGE_FUNCTION(name)                                \
  template <class Range>                                              \
  constexpr auto name(Range& range) -> decltype(range.name()) {       \
    return range.name();                                              \
  }                                                                   \
  template <class Range>                                              \
  constexpr auto name(const Range& range) -> decltype(range.name()) { \
    return range.name();                                              \
  }
__CUBINET_RANGE_FUNCTION(begin)
__CUBINET_RANGE_FUNCTION(end)
template <class Range>
constexpr auto size(const Range& range) -> decltype(range.size()) {
  return range.size();
}
template <class Type, size_t count>
constexpr Type* begin(Type (&items)[count]) noexcept {
  return items;
}
template <class Type, size_t count>
constexpr Type* end(Type (&items)[count]) noexcept {
  return items + count;
}
template <class Type, size_t count>
constexpr size_t size(const Type (&)[count]) noexcept {
  return count;
}

template <class Iterator>
constexpr __difference_of<Iterator> distance(Iterator first, Iterator last) {
  if constexpr (__jumps<Iterator>) {
    return last - first;
  } else {
    __difference_of<Iterator> count = 0;
    for (; first != last; ++first) ++count;
    return count;
  }
}

template <class Iterator>
using __retreating = decltype(--declval<Iterator&>());
template <class Iterator, class Count>
constexpr void advance(Iterator& position, Count count) {
  ptrdiff_t steps = count;
  if constexpr (__jumps<Iterator>) {
    position = position + steps;
  } else {
    for (; steps > 0; --steps) ++position;
    if constexpr (__is_valid<__retreating, Iterator>)
      for (; steps < 0; ++steps) --position;
  }
}
template <class Iterator>
constexpr Iterator next(Iterator position, __difference_of<Iterator> steps = 1) {
  std::advance(position, steps);
  return position;
}
template <class Iterator>
constexpr Iterator prev(Iterator position, __difference_of<Iterator> steps = 1) {
  std::advance(position, -steps);
  return position;
}

// The members of a random-access iterator that follow from `++`, `--`, `+=` and `*`.
#define __CUBINET_ITERATOR_STEPS(Class)                                                         \
  constexpr Class operator++(int) {                                                             \
    Class old = *this;                                                                          \
    ++*this;                                                                                    \
    return old;                                                                                 \
  }                                                                                             \
  constexpr Class operator--(int) {                                                             \
    Class old = *this;                                                                          \
    --*this;                                                                                    \
    return old;                                                                                 \
  }                                                                                             \
  constexpr Class& operator-=(difference_type steps) { return *this += -steps; }                \
  constexpr Class operator+(difference_type steps) const { return Class(*this) += steps; }      \
  constexpr Class operator-(difference_type steps) const { return Class(*this) += -steps; }     \
  friend constexpr Class operator+(difference_type steps, Class from) { return from += steps; } \
  constexpr reference operator[](difference_type index) const { return *(*this + index); }

// The comparisons and the difference of two adaptors, from those of what they wrap.
#define __CUBINET_ADAPTED(Class, operation, first, second)                              \
  template <class Left, class Right>                                                    \
  constexpr auto operator operation(const Class<Left>& left, const Class<Right>& right) \
      ->decltype(first.base() operation second.base()) {                                \
    return first.base() operation second.base();                                        \
  }
#define __CUBINET_ADAPTED_OPERATORS(Class, first, second) \
  __CUBINET_ADAPTED(Class, ==, first, second)             \
  __CUBINET_ADAPTED(Class, !=, first, second)             \
  __CUBINET_ADAPTED(Class, <, first, second)              \
  __CUBINET_ADAPTED(Class, >, first, second)              \
  __CUBINET_ADAPTED(Class, <=, first, second)             \
  __CUBINET_ADAPTED(Class, >=, first, second)             \
  __CUBINET_ADAPTED(Class, -, first, second)

template <class Iterator>
class reverse_iterator {
 public:
  using iterator_type = Iterator;
  using iterator_category = typename iterator_traits<Iterator>::iterator_category;
  using value_type = __value_of<Iterator>;
  using difference_type = __difference_of<Iterator>;
  using pointer = typename iterator_traits<Iterator>::pointer;
  using reference = typename iterator_traits<Iterator>::reference;

  constexpr reverse_iterator() : current() {}
  constexpr explicit reverse_iterator(Iterator after) : current(after) {}
  template <class Other, enable_if_t<is_convertible_v<const Other&, Iterator>, int> = 0>
  constexpr reverse_iterator(const reverse_iterator<Other>& other) : current(other.base()) {}

  constexpr Iterator base() const { return current; }
  constexpr reference operator*() const { return *operator->(); }
  constexpr Iterator operator->() const {
    Iterator before = current;
    return --before;
  }
  constexpr reverse_iterator& operator++() {
    --current;
    return *this;
  }
  constexpr reverse_iterator& operator--() {
    ++current;
    return *this;
  }
  constexpr reverse_iterator& operator+=(difference_type steps) {
    current -= steps;
    return *this;
  }
  __CUBINET_ITERATOR_STEPS(reverse_iterator)

 protected:
  Iterator current;
};
__CUBINET_ADAPTED_OPERATORS(reverse_iterator, right, left)

}  // namespace std

// The reverse and the constant iterators, for a class with `begin()` and `end()`.
#define __CUBINET_MORE_ITERATORS                                                   \
  using reverse_iterator = std::reverse_iterator<iterator>;                        \
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;            \
  constexpr auto rbegin() noexcept { return reverse_iterator(end()); }             \
  constexpr auto rend() noexcept { return reverse_iterator(begin()); }             \
  constexpr auto rbegin() const noexcept { return const_reverse_iterator(end()); } \
  constexpr auto rend() const noexcept { return const_reverse_iterator(begin()); } \
  constexpr auto crbegin() const noexcept { return rbegin(); }                     \
  constexpr auto crend() const noexcept { return rend(); }                         \
  constexpr const_iterator cbegin() const noexcept { return begin(); }             \
  constexpr const_iterator cend() const noexcept { return end(); }

// The members that follow from `begin()` and `size()`, for a class with random access.
#define __CUBINET_ELEMENT_ACCESS(Reference, constness)                                   \
  constexpr Reference front() constness { return *begin(); }                             \
  constexpr Reference back() constness { return begin()[size() - 1]; }                   \
  constexpr Reference operator[](size_t index) constness { return begin()[index]; }      \
  constexpr Reference at(size_t index) constness {                                       \
    if (index >= size()) cubinet_raise("IndexError", "at(): the index is out of range"); \
    return begin()[index];                                                               \
  }
#define __CUBINET_INDEXED                                                    \
  using size_type = size_t;                                                  \
  using difference_type = ptrdiff_t;                                         \
  constexpr iterator end() noexcept { return begin() + size(); }             \
  constexpr const_iterator end() const noexcept { return begin() + size(); } \
  constexpr bool empty() const noexcept { return size() == 0; }              \
  __CUBINET_ELEMENT_ACCESS(reference, )                                      \
  __CUBINET_ELEMENT_ACCESS(const_reference, const)                           \
  __CUBINET_MORE_ITERATORS

// Those that follow from `data()` and `size()`, for a class with contiguous elements.
#define __CUBINET_CONTIGUOUS(Element)                                \
  using value_type = std::remove_const_t<Element>;                   \
  using reference = Element&;                                        \
  using const_reference = const value_type&;                         \
  using pointer = Element*;                                          \
  using const_pointer = const value_type*;                           \
  using iterator = pointer;                                          \
  using const_iterator = const_pointer;                              \
  constexpr iterator begin() noexcept { return data(); }             \
  constexpr const_iterator begin() const noexcept { return data(); } \
  __CUBINET_INDEXED
