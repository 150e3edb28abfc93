// Capacities grow as they do under g++, so that pointers last as long.
#pragma once

#include <cubinet/std/algorithm.h>
#include <cubinet/std/allocator.h>

namespace std {

/// The same value, again and again: `count` copies are the range up to `{nullptr, count}`.
template <class Type>
struct __repeated {
  const Type& operator*() const { return *value; }
  __repeated& operator++() {
    ++index;
    return *this;
  }
  __repeated operator+(ptrdiff_t steps) const { return {value, index + steps}; }
  ptrdiff_t operator-(__repeated other) const { return index - other.index; }
  bool operator!=(__repeated other) const { return index != other.index; }
  const Type* value;
  size_t index;
};

// What every sequence derives from its `insert` and `assign` of a range, and `erase` of one.
#define __CUBINET_SEQUENCE(Class)                                                                 \
  Class& operator=(initializer_list<value_type> values) {                                         \
    assign(values);                                                                               \
    return *this;                                                                                 \
  }                                                                                               \
  void assign(initializer_list<value_type> values) { assign(values.begin(), values.end()); }      \
  void assign(size_t count, const value_type& value) {                                            \
    const value_type copy(value);                                                                 \
    assign(__repeated<value_type>{std::addressof(copy)}, __repeated<value_type>{nullptr, count}); \
  }                                                                                               \
  iterator insert(const_iterator position, const value_type& value) {                             \
    return emplace(position, value);                                                              \
  }                                                                                               \
  iterator insert(const_iterator position, value_type&& value) {                                  \
    return emplace(position, std::move(value));                                                   \
  }                                                                                               \
  iterator insert(const_iterator position, initializer_list<value_type> values) {                 \
    return insert(position, values.begin(), values.end());                                        \
  }                                                                                               \
  iterator insert(const_iterator position, size_t count, const value_type& value) {               \
    const value_type copy(value);                                                                 \
    return insert(position, __repeated<value_type>{std::addressof(copy)},                         \
                  __repeated<value_type>{nullptr, count});                                        \
  }                                                                                               \
  iterator erase(const_iterator position) { return erase(position, position + 1); }               \
  void push_back(const value_type& value) { emplace_back(value); }                                \
  void push_back(value_type&& value) { emplace_back(std::move(value)); }                          \
  size_t max_size() const noexcept { return ~size_t(0) / 2 / sizeof(value_type); }                \
  __CUBINET_COMPARE_ELEMENTS(Class)

template <class Type, class Allocator = allocator<Type>>
class vector {
 public:
  __CUBINET_STANDARD_ALLOCATOR(Type)

  constexpr vector() noexcept {}
  explicit vector(size_t count) { resize(count); }
  vector(size_t count, const Type& value) { resize(count, value); }
  vector(initializer_list<Type> values) : vector(values.begin(), values.end()) {}
  template <class Iterator, __if_iterator<Iterator> = 0>
  __noinline__ vector(Iterator first, Iterator last) {
    if constexpr (__rereads<Iterator>) {
      items_ = __reserved(capacity_ = std::distance(first, last));
      __append(first, last);
    } else {
      for (; first != last; ++first) emplace_back(*first);
    }
  }
  vector(const vector& other) : vector(other.begin(), other.end()) {}
  vector(vector&& other) noexcept
      : items_(other.items_), size_(other.size_), capacity_(other.capacity_) {
    other.items_ = nullptr;
    other.size_ = other.capacity_ = 0;
  }
  vector& operator=(const vector& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  vector& operator=(vector&& other) noexcept {
    vector old(std::move(*this));
    swap(other);
    return *this;
  }
  ~vector() {
    clear();
    free((void*)items_);
  }

  constexpr Type* data() noexcept { return items_; }
  constexpr const Type* data() const noexcept { return items_; }
  constexpr size_t size() const noexcept { return size_; }
  size_t capacity() const noexcept { return capacity_; }
  __CUBINET_CONTIGUOUS(Type)
  __CUBINET_SEQUENCE(vector)

  void swap(vector& other) noexcept {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }
  void reserve(size_t count) {
    if (count > capacity_) __move_to(__reserved(count), count, size_, 0);
  }
  void shrink_to_fit() {
    if (size_ < capacity_) __move_to(__reserved(size_), size_, size_, 0);
  }

  template <class... Arguments>
  Type& emplace_back(Arguments&&... arguments) {
    const size_t room = size_ < capacity_ ? 0 : __grown(1);
    Type* into = room == 0 ? items_ : __reserved(room);
    Type* made = ::new ((void*)(into + size_)) Type(std::forward<Arguments>(arguments)...);
    if (room != 0) __move_to(into, room, size_, 0);
    ++size_;
    return *made;
  }
  void pop_back() { items_[--size_].~Type(); }

  void clear() noexcept { __truncate(0); }
  void resize(size_t count) { __resize(count); }
  void resize(size_t count, const Type& value) { __resize(count, value); }

  template <class Iterator, __if_iterator<Iterator> = 0>
  __noinline__ void assign(Iterator first, Iterator last) {
    if constexpr (__rereads<Iterator>) {
      if (size_t(std::distance(first, last)) > capacity_) return vector(first, last).swap(*this);
    }
    size_t kept = 0;
    for (; first != last && kept < size_; ++first) __overwrite(items_[kept++], *first);
    __truncate(kept);
    for (; first != last; ++first) emplace_back(*first);
  }

  template <class... Arguments>
  Type* emplace(const Type* position, Arguments&&... arguments) {
    const size_t index = position - items_;
    if (index == size_) return std::addressof(emplace_back(std::forward<Arguments>(arguments)...));
    Type made(std::forward<Arguments>(arguments)...);  // first: they may refer to an element
    return insert(position, move_iterator<Type*>(std::addressof(made)),
                  move_iterator<Type*>(std::addressof(made) + 1));
  }
  template <class Iterator, __if_iterator<Iterator> = 0>
  __noinline__ Type* insert(const Type* position, Iterator first, Iterator last) {
    const size_t index = position - items_;
    if constexpr (!__rereads<Iterator>) {
      if (index == size_) {
        for (; first != last; ++first) emplace_back(*first);
      } else {
        vector read(first, last);
        insert(position, move_iterator<Type*>(read.begin()), move_iterator<Type*>(read.end()));
      }
    } else if (const size_t count = std::distance(first, last); count > capacity_ - size_) {
      const size_t room = __grown(count);
      Type* into = __reserved(room);
      for (Type* at = into + index; first != last; ++first) ::new ((void*)at++) Type(*first);
      __move_to(into, room, index, count);
    } else if (count > 0) {
      // Of the new elements and of those that make way, some land on raw memory.
      const size_t assigned = std::min(count, size_ - index);
      Type* const old_end = end();
      __append(std::next(first, assigned), last);
      for (Type* at = old_end - assigned; at != old_end; ++at)
        ::new ((void*)(items_ + size_++)) Type(std::move(*at));
      std::move_backward(items_ + index, old_end - assigned, old_end);
      for (size_t at = index; at < index + assigned; ++at, (void)++first)
        __overwrite(items_[at], *first);
    }
    return items_ + index;
  }
  Type* erase(const Type* first, const Type* last) {
    Type* hole = const_cast<Type*>(first);
    if (first != last) __truncate(std::move(const_cast<Type*>(last), end(), hole) - items_);
    return hole;
  }

 private:
  static Type* __reserved(size_t count) {
    return static_cast<Type*>(std::__allocate(count, sizeof(Type), alignof(Type)));
  }
  size_t __grown(size_t more) const {
    return more > max_size() ? more : size_ + (more > size_ ? more : size_);
  }
  /// An element that cannot be assigned, such as a map's, is made anew.
  template <class Given>
  static void __overwrite(Type& item, Given&& given) {
    if constexpr (is_assignable_v<Type&, Given>) {
      item = std::forward<Given>(given);
    } else {
      item.~Type();
      ::new ((void*)std::addressof(item)) Type(std::forward<Given>(given));
    }
  }
  /// There must be room.
  template <class Iterator>
  void __append(Iterator first, Iterator last) {
    for (; first != last; ++first) ::new ((void*)(items_ + size_++)) Type(*first);
  }
  /// Takes over `into`, where `added` new elements stand at `index` already.
  __noinline__ void __move_to(Type* into, size_t room, size_t index, size_t added) {
    for (size_t at = 0; at < size_; ++at) {
      ::new ((void*)(into + at + (at < index ? 0 : added))) Type(std::move_if_noexcept(items_[at]));
      items_[at].~Type();
    }
    free((void*)items_);
    items_ = into;
    size_ += added;
    capacity_ = room;
  }
  void __truncate(size_t count) {
    std::destroy(items_ + count, items_ + size_);
    size_ = count;
  }
  template <class... Value>
  __noinline__ void __resize(size_t count, const Value&... value) {
    if (count <= size_) return __truncate(count);
    const size_t room = count <= capacity_ ? 0 : __grown(count - size_);
    Type* into = room == 0 ? items_ : __reserved(room);
    for (size_t at = size_; at < count; ++at) ::new ((void*)(into + at)) Type(value...);
    if (room != 0) __move_to(into, room, size_, 0);
    size_ = count;
  }

  Type* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};
template <class Iterator, __if_iterator<Iterator> = 0>
vector(Iterator, Iterator) -> vector<__value_of<Iterator>>;

}  // namespace std

#include <cubinet/std/vector_of_bool.h>
