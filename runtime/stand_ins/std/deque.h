#pragma once

#include <cubinet/std/indexed_iterator.h>
#include <cubinet/std/vector.h>

namespace std {

/// Elements lie in blocks, which never move. A position counts from the start of a table of
/// blocks, which moves only when an element is added.
template <class Type, class Allocator = allocator<Type>>
class deque {
  struct __Access {
    static constexpr size_t length() { return sizeof(Type) < 512 ? 512 / sizeof(Type) : 1; }
    static Type& at(Type** blocks, size_t index) {
      return blocks[index / length()][index % length()];
    }
  };

 public:
  __CUBINET_STANDARD_ALLOCATOR(Type)
  using value_type = Type;
  using reference = Type&;
  using const_reference = const Type&;
  using pointer = Type*;
  using const_pointer = const Type*;
  using iterator = __indexed_iterator<__Access, Type**, Type, Type&>;
  using const_iterator = __indexed_iterator<__Access, Type**, Type, const Type&>;

  constexpr deque() noexcept {}
  explicit deque(size_t count) { resize(count); }
  deque(size_t count, const Type& value) { resize(count, value); }
  deque(initializer_list<Type> values) : deque(values.begin(), values.end()) {}
  template <class Iterator, __if_iterator<Iterator> = 0>
  deque(Iterator first, Iterator last) {
    for (; first != last; ++first) emplace_back(*first);
  }
  deque(const deque& other) : deque(other.begin(), other.end()) {}
  deque(deque&& other) noexcept { swap(other); }
  deque& operator=(const deque& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  deque& operator=(deque&& other) noexcept {
    clear();
    return swap(other), *this;
  }
  ~deque() {
    clear();
    for (Type* block : blocks_) free((void*)block);
  }

  size_t size() const noexcept { return last_ - first_; }
  iterator begin() noexcept { return {blocks_.data(), ptrdiff_t(first_)}; }
  const_iterator begin() const noexcept { return const_cast<deque*>(this)->begin(); }
  __CUBINET_INDEXED
  __CUBINET_SEQUENCE(deque)

  void swap(deque& other) noexcept {
    blocks_.swap(other.blocks_);
    std::swap(first_, other.first_);
    std::swap(last_, other.last_);
  }
  void shrink_to_fit() {}
  void clear() noexcept { __truncate(0); }
  void resize(size_t count) { __resize(count); }
  void resize(size_t count, const Type& value) { __resize(count, value); }

  template <class... Arguments>
  Type& emplace_back(Arguments&&... arguments) {
    if (last_ == blocks_.size() * __Access::length()) __centre();
    Type* made = ::new (__memory(last_)) Type(std::forward<Arguments>(arguments)...);
    return ++last_, *made;
  }
  template <class... Arguments>
  Type& emplace_front(Arguments&&... arguments) {
    if (first_ == 0) __centre();
    Type* made = ::new (__memory(first_ - 1)) Type(std::forward<Arguments>(arguments)...);
    return --first_, *made;
  }
  void push_front(const Type& value) { emplace_front(value); }
  void push_front(Type&& value) { emplace_front(std::move(value)); }
  void pop_back() { __Access::at(blocks_.data(), --last_).~Type(); }
  void pop_front() { __Access::at(blocks_.data(), first_++).~Type(); }

  template <class Iterator, __if_iterator<Iterator> = 0>
  void assign(Iterator first, Iterator last) {
    size_t kept = 0;
    if constexpr (is_assignable_v<Type&, decltype(*first)>)
      for (; first != last && kept < size(); ++first) (*this)[kept++] = *first;
    __truncate(kept);
    for (; first != last; ++first) emplace_back(*first);
  }

  // These three move the elements on the shorter side.
  template <class... Arguments>
  iterator emplace(const_iterator position, Arguments&&... arguments) {
    const size_t index = position - cbegin();
    const bool at_front = __is_nearer_front(index);
    at_front ? emplace_front(std::forward<Arguments>(arguments)...)
             : emplace_back(std::forward<Arguments>(arguments)...);
    return __settle(at_front, index, 1);
  }
  template <class Iterator, __if_iterator<Iterator> = 0>
  iterator insert(const_iterator position, Iterator first, Iterator last) {
    const size_t index = position - cbegin();
    const bool at_front = __is_nearer_front(index);
    vector<__Held> added;  // first: growing may move the table that the range is in
    for (; first != last; ++first) added.push_back({Type(*first)});
    for (size_t at = 0; at < added.size(); ++at) {
      at_front ? emplace_front(std::move(added[added.size() - 1 - at].item))
               : emplace_back(std::move(added[at].item));
    }
    return __settle(at_front, index, added.size());
  }
  iterator erase(const_iterator first, const_iterator last) {
    const size_t index = first - cbegin(), count = last - first;
    if (count == 0) return begin() + index;
    if (count == 1 ? index < size() / 2 : index <= (size() - count) / 2) {
      std::move_backward(begin(), begin() + index, begin() + (index + count));
      for (size_t at = 0; at < count; ++at) pop_front();
    } else {
      __truncate(std::move(begin() + (index + count), end(), begin() + index) - begin());
    }
    return begin() + index;
  }

 private:
  struct __Held {
    Type item;
  };

  bool __is_nearer_front(size_t index) const { return index == 0 || index < size() / 2; }
  /// Takes the `count` elements that were just added at one end to `index`.
  iterator __settle(bool at_front, size_t index, size_t count) {
    if (at_front)
      std::rotate(begin(), begin() + count, begin() + (count + index));
    else
      std::rotate(begin() + index, end() - count, end());
    return begin() + index;
  }
  void __truncate(size_t count) {
    std::destroy(begin() + count, end());
    last_ = first_ + count;
  }
  template <class... Value>
  void __resize(size_t count, const Value&... value) {
    if (count > max_size())
      cubinet_raise(__CUBINET_LENGTH_ERROR, "a std::deque cannot be that large");
    if (count < size()) __truncate(count);
    while (size() < count) emplace_back(value...);
  }
  void* __memory(size_t index) {
    Type*& block = blocks_[index / __Access::length()];
    if (block == nullptr) block = allocator<Type>().allocate(__Access::length());
    return (void*)(block + index % __Access::length());
  }
  /// Makes a table with the blocks in use in its middle third, and frees the others.
  __noinline__ void __centre() {
    const size_t length = __Access::length(), start = first_ / length;
    const size_t used = (last_ + length - 1) / length - start, margin = used + 4;
    vector<Type*> table(used + 2 * margin);
    std::swap_ranges(table.begin() + margin, table.end() - margin, blocks_.begin() + start);
    for (Type* block : blocks_) free((void*)block);
    blocks_.swap(table);
    first_ += (margin - start) * length;
    last_ += (margin - start) * length;
  }

  vector<Type*> blocks_;
  size_t first_ = 0;
  size_t last_ = 0;
};
template <class Iterator, __if_iterator<Iterator> = 0>
deque(Iterator, Iterator) -> deque<__value_of<Iterator>>;

}  // namespace std
