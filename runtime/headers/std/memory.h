#pragma once

#include <cubinet/std/utility.h>

// What the two smart pointers share, given a member `pointer_`.
#define __CUBINET_SMART_POINTER(Element)                                \
  using element_type = Element;                                         \
  Element* get() const { return pointer_; }                             \
  Element* operator->() const { return pointer_; }                      \
  auto& operator*() const { return *pointer_; }                         \
  auto& operator[](size_t index) const { return pointer_[index]; }      \
  explicit operator bool() const { return pointer_ != nullptr; }        \
  bool operator==(std::nullptr_t) const { return pointer_ == nullptr; } \
  bool operator!=(std::nullptr_t) const { return pointer_ != nullptr; }

namespace std {

template <class Type>
struct default_delete {
  void operator()(remove_extent_t<Type>* pointer) const {
    if constexpr (is_array_v<Type>)
      delete[] pointer;
    else
      delete pointer;
  }
};

template <class Type, class Deleter = default_delete<Type>>
class unique_ptr {
  using Element = remove_extent_t<Type>;

 public:
  constexpr unique_ptr(nullptr_t = nullptr) {}
  explicit unique_ptr(Element* pointer, Deleter deleter = {})
      : pointer_(pointer), deleter_(deleter) {}
  unique_ptr(unique_ptr&& other) : pointer_(other.release()), deleter_(other.deleter_) {}
  template <class Derived>
  unique_ptr(unique_ptr<Derived>&& other) : pointer_(other.release()) {}
  unique_ptr& operator=(unique_ptr other) {
    std::swap(pointer_, other.pointer_);
    std::swap(deleter_, other.deleter_);
    return *this;
  }
  ~unique_ptr() { reset(); }

  __CUBINET_SMART_POINTER(Element)
  Element* release() { return std::exchange(pointer_, nullptr); }
  void reset(Element* pointer = nullptr) {
    if (Element* old = std::exchange(pointer_, pointer)) deleter_(old);
  }

 private:
  Element* pointer_ = nullptr;
  Deleter deleter_{};
};

template <class Type, class... Arguments>
unique_ptr<Type> make_unique(Arguments&&... arguments) {
  if constexpr (is_array_v<Type>) {
    return unique_ptr<Type>(new remove_extent_t<Type>[(arguments, ...)]());
  } else {
    return unique_ptr<Type>(new Type(std::forward<Arguments>(arguments)...));
  }
}

struct __shared_count {
  virtual ~__shared_count() = default;
  long owners = 1;
};

template <class Type>
class shared_ptr {
  using Element = remove_extent_t<Type>;
  template <class>
  friend class shared_ptr;

  template <class Owned, class Deleter>
  struct Count : __shared_count {
    Count(Owned* pointer, Deleter deleter) : owned(pointer, deleter) {}
    unique_ptr<Owned, Deleter> owned;
  };

 public:
  constexpr shared_ptr(nullptr_t = nullptr) {}
  template <class Owned,
            class Deleter = default_delete<conditional_t<is_array_v<Type>, Type, Owned>>>
  explicit shared_ptr(Owned* pointer, Deleter deleter = {})
      : pointer_(pointer), count_(new Count<Owned, Deleter>(pointer, deleter)) {}
  shared_ptr(const shared_ptr& other) : shared_ptr(other, other.pointer_) {}
  template <class Derived, enable_if_t<is_convertible_v<Derived*, Type*>, int> = 0>
  shared_ptr(const shared_ptr<Derived>& other) : shared_ptr(other, other.pointer_) {}
  template <class Other>
  shared_ptr(const shared_ptr<Other>& owner, Element* pointer)
      : pointer_(pointer), count_(owner.count_) {
    if (count_) ++count_->owners;
  }
  shared_ptr(shared_ptr&& other)
      : pointer_(std::exchange(other.pointer_, nullptr)),
        count_(std::exchange(other.count_, nullptr)) {}
  shared_ptr& operator=(shared_ptr other) {
    std::swap(pointer_, other.pointer_);
    std::swap(count_, other.count_);
    return *this;
  }
  ~shared_ptr() {
    if (count_ && --count_->owners == 0) delete count_;
  }

  __CUBINET_SMART_POINTER(Element)
  long use_count() const { return count_ ? count_->owners : 0; }
  template <class... Arguments>
  void reset(Arguments... arguments) {
    *this = shared_ptr(arguments...);
  }

 private:
  Element* pointer_ = nullptr;
  __shared_count* count_ = nullptr;
};

template <class Type, class... Arguments>
shared_ptr<Type> make_shared(Arguments&&... arguments) {
  return shared_ptr<Type>(new Type(std::forward<Arguments>(arguments)...));
}

}  // namespace std
