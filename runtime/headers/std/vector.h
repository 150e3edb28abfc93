#pragma once

#include <cubinet/std/algorithm.h>

namespace std {

template <class Type>
class vector {
  template <class Iterator>
  using IfIterator = enable_if_t<!is_arithmetic_v<Iterator>, decltype(*declval<Iterator>(), 0)>;

 public:
  constexpr vector() {}
  explicit vector(size_t total) { resize(total); }
  vector(size_t total, const Type& value) { resize(total, value); }
  vector(initializer_list<Type> values) : vector(values.begin(), values.end()) {}
  template <class Iterator, IfIterator<Iterator> = 0>
  __noinline__ vector(Iterator first, Iterator last) {
    reserve(std::distance(first, last));
    for (; first != last; ++first) new (items_ + size_++) Type(*first);
  }
  vector(const vector& other) : vector(other.begin(), other.end()) {}
  vector(vector&& other) noexcept { swap(other); }
  vector& operator=(vector other) { return swap(other), *this; }
  ~vector() {
    clear();
    free(items_);
  }

  constexpr Type* data() { return items_; }
  constexpr const Type* data() const { return items_; }
  constexpr size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  __CUBINET_CONTIGUOUS(Type)
  __CUBINET_COMPARE_ELEMENTS(vector)

  void swap(vector& other) {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  __noinline__ void reserve(size_t total) {
    if (total <= capacity_) return;
    if (total > ~size_t(0) / 2 / sizeof(Type))
      cubinet_raise("ValueError", "a std::vector cannot be that large");
    Type* moved = static_cast<Type*>(malloc(total * sizeof(Type)));
    if (moved == nullptr) cubinet_raise("MemoryError", "std::bad_alloc");
    for (size_t at = 0; at < size_; ++at) {
      new (moved + at) Type(std::move(items_[at]));
      items_[at].~Type();
    }
    free(std::exchange(items_, moved));
    capacity_ = total;
  }
  void shrink_to_fit() {}

  template <class... Arguments>
  Type& emplace_back(Arguments&&... arguments) {
    if (size_ < capacity_)
      return *new (items_ + size_++) Type(std::forward<Arguments>(arguments)...);
    Type made =
        __construct(std::forward<Arguments>(arguments)...);  // first: it may refer to an element
    reserve(2 * size_ + 1);
    return *new (items_ + size_++) Type(std::move(made));
  }
  void push_back(const Type& value) { emplace_back(value); }
  void push_back(Type&& value) { emplace_back(std::move(value)); }
  void pop_back() { items_[--size_].~Type(); }

  void clear() { truncate(0); }
  void resize(size_t total) {
    make_room(total);
    while (size_ < total) new (items_ + size_++) Type();
  }
  void resize(size_t total, Type value) {
    make_room(total);
    while (size_ < total) new (items_ + size_++) Type(value);
  }
  void assign(size_t total, const Type& value) { *this = vector(total, value); }
  void assign(initializer_list<Type> values) { *this = values; }
  template <class Iterator, IfIterator<Iterator> = 0>
  void assign(Iterator first, Iterator last) {
    *this = vector(first, last);
  }

  Type* insert(const Type* position, Type value) {
    const size_t index = position - items_;
    push_back(std::move(value));
    for (size_t at = size_ - 1; at > index; --at) std::swap(items_[at], items_[at - 1]);
    return items_ + index;
  }
  template <class Iterator, IfIterator<Iterator> = 0>
  Type* insert(const Type* position, Iterator first, Iterator last) {
    const size_t index = position - items_, old_size = size_;
    for (auto& value : vector(first, last)) push_back(std::move(value));
    std::rotate(items_ + index, items_ + old_size, end());
    return items_ + index;
  }
  Type* insert(const Type* position, initializer_list<Type> values) {
    return insert(position, values.begin(), values.end());
  }
  Type* insert(const Type* position, size_t total, const Type& value) {
    const vector copies(total, value);
    return insert(position, copies.begin(), copies.end());
  }
  Type* erase(const Type* first, const Type* last) {
    Type* hole = const_cast<Type*>(first);
    if (first != last) truncate(std::move(const_cast<Type*>(last), end(), hole) - items_);
    return hole;
  }
  Type* erase(const Type* position) { return erase(position, position + 1); }

 private:
  template <class... Arguments>
  static Type __construct(Arguments&&... arguments) {
    return Type(std::forward<Arguments>(arguments)...);
  }
  void truncate(size_t total) {
    while (size_ > total) pop_back();
  }
  void make_room(size_t total) {
    truncate(total);
    if (total > capacity_) reserve(std::max(total, 2 * size_));
  }

  Type* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace std
