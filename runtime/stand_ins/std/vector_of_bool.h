// `vector<bool>` keeps a byte for each element, but hands out proxies as the standard's does.
// A part of vector.h.
#pragma once

#include <cubinet/std/indexed_iterator.h>

namespace std {

class __bit {
 public:
  static __bit at(char* bytes, ptrdiff_t index) { return __bit(bytes + index); }
  __bit(const __bit&) = default;
  __bit& operator=(bool value) noexcept {
    *byte_ = value;
    return *this;
  }
  __bit& operator=(const __bit& other) noexcept { return *this = bool(other); }
  operator bool() const noexcept { return *byte_; }
  void flip() noexcept { *byte_ = !*byte_; }
  friend void swap(__bit left, __bit right) noexcept {
    const bool held = left;
    left = right;
    right = held;
  }

 private:
  constexpr explicit __bit(char* byte) : byte_(byte) {}
  char* byte_;
};

template <class Allocator>
class vector<bool, Allocator> {
  /// `char`, but such that a file with no `vector<bool>` instantiates nothing for it.
  using __Byte = conditional_t<is_void_v<Allocator>, void, char>;

 public:
  __CUBINET_STANDARD_ALLOCATOR(bool)
  using value_type = bool;
  using reference = __bit;
  using const_reference = bool;
  using iterator = __indexed_iterator<__bit, __Byte*, bool, __bit>;
  using const_iterator = __indexed_iterator<__bit, __Byte*, bool, bool>;

  constexpr vector() noexcept {}
  explicit vector(size_t count) { resize(count); }
  vector(size_t count, const bool& value) { resize(count, value); }
  vector(initializer_list<bool> values) { assign(values); }
  template <class Iterator, __if_iterator<Iterator> = 0>
  vector(Iterator first, Iterator last) {
    assign(first, last);
  }

  size_t size() const noexcept { return bytes_.size(); }
  size_t capacity() const noexcept { return bytes_.capacity(); }
  iterator begin() noexcept { return {bytes_.data(), 0}; }
  const_iterator begin() const noexcept { return {const_cast<__Byte*>(bytes_.data()), 0}; }
  __CUBINET_INDEXED
  __CUBINET_SEQUENCE(vector)

  void swap(vector& other) noexcept { bytes_.swap(other.bytes_); }
  static void swap(__bit left, __bit right) noexcept {
    std::__swap(std::move(left), std::move(right));
  }
  /// In whole words of bits, as under g++.
  void reserve(size_t count) {
    bytes_.reserve(count > max_size() ? count : (count + 63) / 64 * 64);
  }
  void shrink_to_fit() {
    vector copy(begin(), end());
    swap(copy);
  }
  void clear() noexcept { bytes_.clear(); }
  void flip() noexcept {
    for (__Byte& byte : bytes_) byte = !byte;
  }
  void resize(size_t count, bool value = false) {
    if (count > size()) __make_room(count - size());
    bytes_.resize(count, value);
  }
  template <class... Arguments>
  __bit emplace_back(Arguments&&... arguments) {
    const bool value = bool(std::forward<Arguments>(arguments)...);
    __make_room(1);
    bytes_.push_back(value);
    return back();
  }
  void pop_back() { bytes_.pop_back(); }

  template <class Iterator, __if_iterator<Iterator> = 0>
  void assign(Iterator first, Iterator last) {
    clear();
    insert(begin(), first, last);
  }
  template <class... Arguments>
  iterator emplace(const_iterator position, Arguments&&... arguments) {
    return insert(position, 1, bool(std::forward<Arguments>(arguments)...));
  }
  template <class Iterator, __if_iterator<Iterator> = 0>
  iterator insert(const_iterator position, Iterator first, Iterator last) {
    vector<__Byte> added;
    for (; first != last; ++first) added.push_back(bool(*first));
    __make_room(added.size());
    bytes_.insert(bytes_.begin() + position.__index, added.begin(), added.end());
    return begin() + position.__index;
  }
  iterator erase(const_iterator first, const_iterator last) {
    bytes_.erase(bytes_.begin() + first.__index, bytes_.begin() + last.__index);
    return begin() + first.__index;
  }

 private:
  void __make_room(size_t more) {
    if (more > capacity() - size())
      reserve(more > max_size() ? more : size() + std::max(size(), more));
  }

  vector<__Byte> bytes_;
};

}  // namespace std
