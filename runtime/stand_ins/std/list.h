#pragma once

#include <cubinet/std/vector.h>

namespace std {

struct __list_link {
  /// Moves this one to just before `place`.
  void move_before(__list_link* place) {
    if (place == this) return;
    unlink();
    earlier = place->earlier, later = place;
    earlier->later = place->earlier = this;
  }
  void unlink() { earlier->later = later, later->earlier = earlier; }
  __list_link *earlier = this, *later = this;
};

template <class Type>
struct __list_node : __list_link {
  template <class... Arguments>
  explicit __list_node(Arguments&&... arguments) : value(std::forward<Arguments>(arguments)...) {}
  Type value;
};

template <class Type>
struct __list_iterator {
  using iterator_category = bidirectional_iterator_tag;
  using value_type = remove_const_t<Type>;
  using difference_type = ptrdiff_t;
  using pointer = Type*;
  using reference = Type&;

  operator __list_iterator<const Type>() const { return {__at}; }
  Type& operator*() const { return static_cast<__list_node<value_type>*>(__at)->value; }
  Type* operator->() const { return std::addressof(**this); }
  __list_iterator& operator++() { return __at = __at->later, *this; }
  __list_iterator& operator--() { return __at = __at->earlier, *this; }
  __list_iterator operator++(int) { return {std::exchange(__at, __at->later)}; }
  __list_iterator operator--(int) { return {std::exchange(__at, __at->earlier)}; }
  template <class Other>
  bool operator==(const __list_iterator<Other>& other) const {
    return __at == other.__at;
  }
  template <class Other>
  bool operator!=(const __list_iterator<Other>& other) const {
    return __at != other.__at;
  }

  __list_link* __at = nullptr;
};

template <class Type, class Allocator = allocator<Type>>
class list {
 public:
  __CUBINET_STANDARD_ALLOCATOR(Type)
  using value_type = Type;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using reference = Type&;
  using const_reference = const Type&;
  using iterator = __list_iterator<Type>;
  using const_iterator = __list_iterator<const Type>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;

  list() {}
  explicit list(size_t count) { resize(count); }
  list(size_t count, const Type& value) { resize(count, value); }
  template <class Iterator, __if_iterator<Iterator> = 0>
  list(Iterator first, Iterator last) {
    insert(end(), first, last);
  }
  list(initializer_list<Type> items) : list(items.begin(), items.end()) {}
  list(const list& other) : list(other.begin(), other.end()) {}
  list(list&& other) noexcept { swap(other); }
  list& operator=(const list& other) {
    return this == &other ? void() : assign(other.begin(), other.end()), *this;
  }
  list& operator=(list&& other) noexcept { return clear(), swap(other), *this; }
  ~list() { clear(); }

  template <class Iterator, __if_iterator<Iterator> = 0>
  void assign(Iterator first, Iterator last) {
    iterator at = begin();
    for (; at != end() && first != last; ++at, (void)++first) *at = *first;
    insert(erase(at, end()), first, last);
  }
  void assign(size_t count, const Type& value) { *this = list(count, value); }
  void assign(initializer_list<Type> items) { assign(items.begin(), items.end()); }

  iterator begin() { return {end_.later}; }
  iterator end() { return {&end_}; }
  const_iterator begin() const { return {end_.later}; }
  const_iterator end() const { return {const_cast<__list_link*>(&end_)}; }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  reverse_iterator rbegin() { return reverse_iterator(end()); }
  reverse_iterator rend() { return reverse_iterator(begin()); }
  const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
  const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const { return rbegin(); }
  const_reverse_iterator crend() const { return rend(); }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Type& front() { return *begin(); }
  Type& back() { return *--end(); }
  const Type& front() const { return *begin(); }
  const Type& back() const { return *--end(); }
  __CUBINET_COMPARE_ELEMENTS(list)

  template <class... Arguments>
  iterator emplace(const_iterator place, Arguments&&... arguments) {
    auto* node = new __list_node<Type>(std::forward<Arguments>(arguments)...);
    return node->move_before(place.__at), ++size_, iterator{node};
  }
  iterator insert(const_iterator place, const Type& value) { return emplace(place, value); }
  iterator insert(const_iterator place, Type&& value) { return emplace(place, std::move(value)); }
  template <class Iterator, __if_iterator<Iterator> = 0>
  iterator insert(const_iterator place, Iterator first, Iterator last) {
    list added;
    for (; first != last; ++first) added.emplace_back(*first);
    const iterator start{added.empty() ? place.__at : added.end_.later};
    return splice(place, added), start;
  }
  iterator insert(const_iterator place, size_t count, const Type& value) {
    return insert(place, __repeated<Type>{std::addressof(value)}, __repeated<Type>{nullptr, count});
  }
  iterator insert(const_iterator place, initializer_list<Type> items) {
    return insert(place, items.begin(), items.end());
  }
  template <class... Arguments>
  Type& emplace_back(Arguments&&... arguments) {
    return *emplace(end(), std::forward<Arguments>(arguments)...);
  }
  template <class... Arguments>
  Type& emplace_front(Arguments&&... arguments) {
    return *emplace(begin(), std::forward<Arguments>(arguments)...);
  }
  void push_back(const Type& value) { emplace_back(value); }
  void push_back(Type&& value) { emplace_back(std::move(value)); }
  void push_front(const Type& value) { emplace_front(value); }
  void push_front(Type&& value) { emplace_front(std::move(value)); }

  iterator erase(const_iterator place) {
    const iterator next{place.__at->later};
    place.__at->unlink(), --size_;
    delete static_cast<__list_node<Type>*>(place.__at);
    return next;
  }
  iterator erase(const_iterator first, const_iterator last) {
    while (first != last) first = erase(first);
    return {last.__at};
  }
  void pop_back() { erase(--end()); }
  void pop_front() { erase(begin()); }
  void clear() noexcept { erase(begin(), end()); }
  template <class... Value>
  void resize(size_t count, const Value&... value) {
    while (size_ > count) pop_back();
    while (size_ < count) emplace_back(value...);
  }
  void swap(list& other) noexcept {
    list held;
    held.splice(held.end(), *this), splice(end(), other), other.splice(other.end(), held);
  }

  template <class List>
  void splice(const_iterator place, List&& other) {
    if (other.empty()) return;
    __list_link *first = other.end_.later, *last = other.end_.earlier;
    other.end_.earlier = other.end_.later = &other.end_;
    first->earlier = place.__at->earlier, last->later = place.__at;
    first->earlier->later = first, place.__at->earlier = last;
    size_ += std::exchange(other.size_, 0);
  }
  template <class List>
  void splice(const_iterator place, List&& other, const_iterator moved) {
    moved.__at->move_before(place.__at), ++size_, --other.size_;
  }
  template <class List>
  void splice(const_iterator place, List&& other, const_iterator first, const_iterator last) {
    while (first != last) splice(place, other, first++);
  }
  template <class List, class Less = less<>>
  void merge(List&& other, Less before = {}) {
    if (this == &other) return;
    for (iterator at = begin(); at != end() && !other.empty();)
      before(other.front(), *at) ? splice(at, other, other.begin()) : void(++at);
    splice(end(), other);
  }
  /// What is removed lives until the end, since the test may refer to it.
  template <class Test>
  void remove_if(Test test) {
    list removed;
    for (iterator at = begin(); at != end();)
      test(*at) ? removed.splice(removed.end(), *this, at++) : void(++at);
  }
  void remove(const Type& value) {
    remove_if([&](const Type& each) { return each == value; });
  }
  template <class Same = equal_to<>>
  void unique(Same same = {}) {
    Type* kept = nullptr;
    remove_if([&](Type& each) {
      return (kept && same(*kept, each)) || (kept = std::addressof(each), false);
    });
  }
  void reverse() noexcept {
    for (iterator at = begin(); at != end();) splice(begin(), *this, at++);
  }
  template <class Less = less<>>
  void sort(Less before = {}) {
    if (size_ < 2) return;
    list back;
    back.splice(back.end(), *this, std::next(begin(), size_ / 2), end());
    sort(before), back.sort(before), merge(back, before);
  }

 private:
  __list_link end_;
  size_t size_ = 0;
};

template <class Type>
void swap(list<Type>& left, list<Type>& right) noexcept {
  left.swap(right);
}

}  // namespace std
