#pragma once

#include <cubinet/std/memory.h>
#include <cubinet/std/vector.h>

namespace std {

/// A ring of separately allocated elements, so that references to them stay valid.
template <class Type>
class deque {
 public:
  using value_type = Type;

  struct iterator {
    Type& operator*() const { return (*owner)[index]; }
    iterator& operator++() { return ++index, *this; }
    iterator& operator--() { return --index, *this; }
    bool operator==(iterator other) const { return index == other.index; }
    bool operator!=(iterator other) const { return index != other.index; }
    const deque* owner;
    size_t index;
  };

  deque() = default;
  deque(initializer_list<Type> values) {
    for (const Type& value : values) push_back(value);
  }
  deque(const deque& other) {
    for (const Type& value : other) push_back(value);
  }
  deque& operator=(deque other) {
    ring_.swap(other.ring_);
    head_ = other.head_;
    size_ = other.size_;
    return *this;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Type& operator[](size_t index) const { return *ring_[position(index)]; }
  Type& front() const { return (*this)[0]; }
  Type& back() const { return (*this)[size_ - 1]; }
  iterator begin() const { return {this, 0}; }
  iterator end() const { return {this, size_}; }

  template <class... Arguments>
  void emplace_back(Arguments&&... arguments) {
    make_room();
    ring_[position(size_)] = make_unique<Type>(std::forward<Arguments>(arguments)...);
    ++size_;
  }
  void push_back(Type value) { emplace_back(std::move(value)); }
  void push_front(Type value) {
    make_room();
    head_ = position(ring_.size() - 1);
    ring_[head_] = make_unique<Type>(std::move(value));
    ++size_;
  }
  void pop_back() { ring_[position(--size_)].reset(); }
  void pop_front() {
    ring_[std::exchange(head_, position(1))].reset();
    --size_;
  }
  void clear() { *this = deque(); }

 private:
  size_t position(size_t index) const { return (head_ + index) & (ring_.size() - 1); }
  __noinline__ void make_room() {
    if (size_ < ring_.size()) return;
    std::rotate(ring_.begin(), ring_.begin() + std::exchange(head_, 0), ring_.end());
    ring_.resize(size_ == 0 ? 8 : 2 * size_);
  }

  vector<unique_ptr<Type>> ring_;
  size_t head_ = 0;
  size_t size_ = 0;
};

template <class Container>
class __adaptor {
 public:
  using value_type = typename Container::value_type;
  size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  void push(value_type value) { items_.push_back(std::move(value)); }
  template <class... Arguments>
  void emplace(Arguments&&... arguments) {
    items_.emplace_back(std::forward<Arguments>(arguments)...);
  }

 protected:
  Container items_;
};

template <class Type, class Container = deque<Type>>
struct queue : __adaptor<Container> {
  Type& front() const { return this->items_.front(); }
  Type& back() const { return this->items_.back(); }
  void pop() { this->items_.pop_front(); }
};

template <class Type, class Container = deque<Type>>
struct stack : __adaptor<Container> {
  Type& top() { return this->items_.back(); }
  const Type& top() const { return this->items_.back(); }
  void pop() { this->items_.pop_back(); }
};

template <class Type, class Container = vector<Type>, class Less = less<Type>>
class priority_queue : public __adaptor<Container> {
 public:
  explicit priority_queue(Less before = {}) : before_(before) {}
  const Type& top() const { return this->items_.front(); }
  template <class... Arguments>
  void emplace(Arguments&&... arguments) {
    this->items_.emplace_back(std::forward<Arguments>(arguments)...);
    std::push_heap(this->items_.begin(), this->items_.end(), before_);
  }
  void push(Type value) { emplace(std::move(value)); }
  void pop() {
    std::pop_heap(this->items_.begin(), this->items_.end(), before_);
    this->items_.pop_back();
  }

 private:
  Less before_;
};

}  // namespace std
