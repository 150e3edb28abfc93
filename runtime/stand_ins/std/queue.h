// The adaptors. The standard names their members `c` and `comp`, which derived classes use.
#pragma once

#include <cubinet/std/deque.h>

namespace std {

template <class Container>
class __adaptor {
 public:
  using container_type = Container;
  using value_type = typename Container::value_type;
  using size_type = typename Container::size_type;
  using reference = typename Container::reference;
  using const_reference = typename Container::const_reference;

  __adaptor() : c() {}
  explicit __adaptor(const Container& items) : c(items) {}
  explicit __adaptor(Container&& items) : c(std::move(items)) {}

  size_type size() const { return c.size(); }
  bool empty() const { return c.empty(); }
  void push(const value_type& value) { c.push_back(value); }
  void push(value_type&& value) { c.push_back(std::move(value)); }
  template <class... Arguments>
  decltype(auto) emplace(Arguments&&... arguments) {
    return c.emplace_back(std::forward<Arguments>(arguments)...);
  }
  void swap(__adaptor& other) { std::__swap(c, other.c); }

  friend bool operator==(const __adaptor& left, const __adaptor& right) {
    return left.c == right.c;
  }
  friend bool operator<(const __adaptor& left, const __adaptor& right) { return left.c < right.c; }
  __CUBINET_DERIVED_COMPARISONS(__adaptor)

 protected:
  Container c;
};

template <class Type, class Container = deque<Type>>
class queue : public __adaptor<Container> {
 public:
  using __adaptor<Container>::__adaptor;
  decltype(auto) front() { return this->c.front(); }
  decltype(auto) front() const { return this->c.front(); }
  decltype(auto) back() { return this->c.back(); }
  decltype(auto) back() const { return this->c.back(); }
  void pop() { this->c.pop_front(); }
};

template <class Type, class Container = deque<Type>>
class stack : public __adaptor<Container> {
 public:
  using __adaptor<Container>::__adaptor;
  decltype(auto) top() { return this->c.back(); }
  decltype(auto) top() const { return this->c.back(); }
  void pop() { this->c.pop_back(); }
};

template <class Type, class Container = vector<Type>,
          class Less = less<typename Container::value_type>>
class priority_queue : public __adaptor<Container> {
 public:
  using value_compare = Less;

  priority_queue() : comp() {}
  explicit priority_queue(const Less& before) : comp(before) {}
  priority_queue(const Less& before, Container items)
      : __adaptor<Container>(std::move(items)), comp(before) {
    std::make_heap(this->c.begin(), this->c.end(), comp);
  }
  template <class Iterator, __if_iterator<Iterator> = 0>
  priority_queue(Iterator first, Iterator last, const Less& before = Less(),
                 Container items = Container())
      : __adaptor<Container>(std::move(items)), comp(before) {
    this->c.insert(this->c.end(), first, last);
    std::make_heap(this->c.begin(), this->c.end(), comp);
  }

  decltype(auto) top() const { return this->c.front(); }
  template <class... Arguments>
  void emplace(Arguments&&... arguments) {
    this->c.emplace_back(std::forward<Arguments>(arguments)...);
    std::push_heap(this->c.begin(), this->c.end(), comp);
  }
  void push(const Type& value) { emplace(value); }
  void push(Type&& value) { emplace(std::move(value)); }
  void pop() {
    std::pop_heap(this->c.begin(), this->c.end(), comp);
    this->c.pop_back();
  }
  void swap(priority_queue& other) {
    std::__swap(this->c, other.c);
    std::__swap(comp, other.comp);
  }

 protected:
  Less comp;
};

}  // namespace std
