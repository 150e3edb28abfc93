// The rest of <iterator>.
#pragma once

#include <cubinet/std/iterator.h>

namespace std {

template <class Tag, class Type, class Difference = ptrdiff_t, class Pointer = Type*,
          class Reference = Type&>
struct iterator {
  using iterator_category = Tag;
  using value_type = Type;
  using difference_type = Difference;
  using pointer = Pointer;
  using reference = Reference;
};

template <class Iterator>
constexpr reverse_iterator<Iterator> make_reverse_iterator(Iterator after) {
  return reverse_iterator<Iterator>(after);
}

template <class Iterator>
class move_iterator {
  using __Given = typename iterator_traits<Iterator>::reference;

 public:
  using iterator_type = Iterator;
  using iterator_category = typename iterator_traits<Iterator>::iterator_category;
  using value_type = __value_of<Iterator>;
  using difference_type = __difference_of<Iterator>;
  using pointer = Iterator;
  using reference = conditional_t<is_reference_v<__Given>, remove_reference_t<__Given>&&, __Given>;

  constexpr move_iterator() : position_() {}
  constexpr explicit move_iterator(Iterator position) : position_(position) {}
  template <class Other, enable_if_t<is_convertible_v<const Other&, Iterator>, int> = 0>
  constexpr move_iterator(const move_iterator<Other>& other) : position_(other.base()) {}

  constexpr Iterator base() const { return position_; }
  constexpr reference operator*() const { return static_cast<reference>(*position_); }
  constexpr Iterator operator->() const { return position_; }
  constexpr move_iterator& operator++() {
    ++position_;
    return *this;
  }
  constexpr move_iterator& operator--() {
    --position_;
    return *this;
  }
  constexpr move_iterator& operator+=(difference_type steps) {
    position_ += steps;
    return *this;
  }
  __CUBINET_ITERATOR_STEPS(move_iterator)

 private:
  Iterator position_;
};
__CUBINET_ADAPTED_OPERATORS(move_iterator, left, right)

template <class Iterator>
constexpr move_iterator<Iterator> make_move_iterator(Iterator position) {
  return move_iterator<Iterator>(position);
}

// An output iterator, which passes each value to `add`.
#define __CUBINET_INSERTS(Class, add)                             \
 public:                                                          \
  using container_type = Container;                               \
  Class& operator=(const typename Container::value_type& value) { \
    add(value);                                                   \
    return *this;                                                 \
  }                                                               \
  Class& operator=(typename Container::value_type&& value) {      \
    add(std::move(value));                                        \
    return *this;                                                 \
  }                                                               \
  Class& operator*() { return *this; }                            \
  Class& operator++() { return *this; }                           \
  Class& operator++(int) { return *this; }                        \
                                                                  \
 protected:                                                       \
  Container* container;
using __output = iterator<output_iterator_tag, void, void, void, void>;

#define __CUBINET_END_INSERTER(end)                                                      \
  template <class Container>                                                             \
  struct end##_insert_iterator : __output {                                              \
    explicit end##_insert_iterator(Container& into) : container(std::addressof(into)) {} \
    __CUBINET_INSERTS(end##_insert_iterator, container->push_##end)                      \
  };                                                                                     \
  template <class Container>                                                             \
  end##_insert_iterator<Container> end##_inserter(Container& into) {                     \
    return end##_insert_iterator<Container>(into);                                       \
  }
__CUBINET_END_INSERTER(back)
__CUBINET_END_INSERTER(front)

template <class Container>
struct insert_iterator : __output {
  insert_iterator(Container& into, typename Container::iterator before)
      : container(std::addressof(into)), iter(before) {}
  __CUBINET_INSERTS(insert_iterator, __add)

  template <class Value>
  void __add(Value&& value) {
    iter = container->insert(iter, std::forward<Value>(value));
    ++iter;
  }
  typename Container::iterator iter;
};
template <class Container>
insert_iterator<Container> inserter(Container& into, typename Container::iterator before) {
  return {into, before};
}

}  // namespace std
