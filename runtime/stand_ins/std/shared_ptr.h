// Only one thread runs host code at a time, so the counts are plain. A part of memory.h.
#pragma once

namespace std {

struct __shared_count {
  virtual ~__shared_count() = default;
  virtual void dispose() = 0;
  void drop_owner() {
    if (--owners == 0) {
      dispose();
      drop_watcher();
    }
  }
  void drop_watcher() {
    if (--watchers == 0) delete this;
  }
  long owners = 1;
  long watchers = 1;  ///< the owners together are one
};

/// The deleter gets the pointer even if that is null.
template <class Pointer, class Deleter>
struct __count_with_deleter : __shared_count {
  __count_with_deleter(Pointer given, Deleter&& its) : pointer(given), deleter(std::move(its)) {}
  void dispose() override { deleter(pointer); }
  Pointer pointer;
  Deleter deleter;
};

template <class Type>
struct __count_with_object : __shared_count {
  template <class... Arguments>
  explicit __count_with_object(Arguments&&... arguments)
      : object(std::forward<Arguments>(arguments)...) {}
  ~__count_with_object() override {}
  void dispose() override { object.~Type(); }
  union {
    Type object;
  };
};

template <class Type>
class shared_ptr;
template <class Type>
class enable_shared_from_this;

template <class Type>
class weak_ptr {
  template <class>
  friend class weak_ptr;
  template <class>
  friend class shared_ptr;

 public:
  using element_type = remove_extent_t<Type>;

  constexpr weak_ptr() noexcept {}
  weak_ptr(const weak_ptr& other) noexcept : weak_ptr(other.pointer_, other.count_) {}
  weak_ptr(weak_ptr&& other) noexcept { swap(other); }
  template <class Other, enable_if_t<is_convertible_v<Other*, Type*>, int> = 0>
  weak_ptr(const shared_ptr<Other>& owner) noexcept : weak_ptr(owner.pointer_, owner.count_) {}
  template <class Other, enable_if_t<is_convertible_v<Other*, Type*>, int> = 0>
  weak_ptr(const weak_ptr<Other>& other) noexcept : weak_ptr(other.lock().get(), other.count_) {}
  template <class Other, enable_if_t<is_convertible_v<Other*, Type*>, int> = 0>
  weak_ptr(weak_ptr<Other>&& other) noexcept : weak_ptr(other) {
    other.reset();
  }
  weak_ptr& operator=(weak_ptr other) noexcept {
    swap(other);
    return *this;
  }
  ~weak_ptr() {
    if (count_) count_->drop_watcher();
  }

  long use_count() const noexcept { return count_ ? count_->owners : 0; }
  bool expired() const noexcept { return use_count() == 0; }
  shared_ptr<Type> lock() const noexcept {
    shared_ptr<Type> owner;
    if (!expired()) {
      owner.pointer_ = pointer_;
      owner.count_ = count_;
      ++count_->owners;
    }
    return owner;
  }
  void reset() noexcept { weak_ptr().swap(*this); }
  void swap(weak_ptr& other) noexcept {
    std::swap(pointer_, other.pointer_);
    std::swap(count_, other.count_);
  }

 private:
  weak_ptr(element_type* pointer, __shared_count* count) : pointer_(pointer), count_(count) {
    if (count_) ++count_->watchers;
  }

  element_type* pointer_ = nullptr;
  __shared_count* count_ = nullptr;
};

template <class Type>
class shared_ptr {
  template <class>
  friend class weak_ptr;
  template <class>
  friend class shared_ptr;
  template <class Other>
  using __IfCompatible = enable_if_t<is_convertible_v<Other*, Type*>, int>;

 public:
  using element_type = remove_extent_t<Type>;
  using weak_type = weak_ptr<Type>;

  constexpr shared_ptr() noexcept {}
  constexpr shared_ptr(nullptr_t) noexcept {}
  template <class Owned, enable_if_t<is_convertible_v<Owned*, element_type*>, int> = 0>
  explicit shared_ptr(Owned* pointer)
      : shared_ptr(pointer, default_delete<conditional_t<is_array_v<Type>, Type, Owned>>()) {}
  template <class Owned, class Deleter,
            enable_if_t<is_convertible_v<Owned*, element_type*>, int> = 0>
  shared_ptr(Owned* pointer, Deleter deleter) {
    __adopt(pointer, new __count_with_deleter<Owned*, Deleter>(pointer, std::move(deleter)));
  }
  template <class Deleter>
  shared_ptr(nullptr_t, Deleter deleter)
      : count_(new __count_with_deleter<nullptr_t, Deleter>(nullptr, std::move(deleter))) {}
  template <class Other, class Deleter, __IfCompatible<Other> = 0>
  shared_ptr(unique_ptr<Other, Deleter>&& other) {
    if (!other) return;
    if constexpr (is_reference_v<Deleter>)
      reset(other.release(), [&deleter = other.get_deleter()](auto* owned) { deleter(owned); });
    else
      reset(other.release(), std::move(other.get_deleter()));
  }
  template <class Other>
  shared_ptr(const shared_ptr<Other>& owner, element_type* pointer) noexcept
      : pointer_(pointer), count_(owner.count_) {
    if (count_) ++count_->owners;
  }
  shared_ptr(const shared_ptr& other) noexcept : shared_ptr(other, other.pointer_) {}
  template <class Other, __IfCompatible<Other> = 0>
  shared_ptr(const shared_ptr<Other>& other) noexcept : shared_ptr(other, other.pointer_) {}
  shared_ptr(shared_ptr&& other) noexcept { swap(other); }
  template <class Other, __IfCompatible<Other> = 0>
  shared_ptr(shared_ptr<Other>&& other) noexcept : pointer_(other.pointer_), count_(other.count_) {
    other.pointer_ = nullptr;
    other.count_ = nullptr;
  }
  template <class Other, __IfCompatible<Other> = 0>
  explicit shared_ptr(const weak_ptr<Other>& watcher) : shared_ptr(watcher.lock()) {
    if (!count_) cubinet_raise("RuntimeError std::bad_weak_ptr", "bad_weak_ptr");
  }
  shared_ptr& operator=(shared_ptr other) noexcept {
    swap(other);
    return *this;
  }
  ~shared_ptr() {
    if (count_) count_->drop_owner();
  }

  element_type* get() const noexcept { return pointer_; }
  element_type* operator->() const noexcept { return pointer_; }
  add_lvalue_reference_t<element_type> operator*() const noexcept { return *pointer_; }
  add_lvalue_reference_t<element_type> operator[](ptrdiff_t index) const { return pointer_[index]; }
  explicit operator bool() const noexcept { return pointer_ != nullptr; }
  long use_count() const noexcept { return count_ ? count_->owners : 0; }
  bool unique() const noexcept { return use_count() == 1; }

  template <class... Arguments>
  void reset(Arguments... arguments) {
    shared_ptr(std::move(arguments)...).swap(*this);
  }
  void swap(shared_ptr& other) noexcept {
    std::swap(pointer_, other.pointer_);
    std::swap(count_, other.count_);
  }

  /// Makes an empty one the first owner.
  template <class Owned>
  void __adopt(Owned* pointer, __shared_count* count) {
    pointer_ = pointer;
    count_ = count;
    if constexpr (!is_array_v<Type>) __introduce(const_cast<remove_cv_t<Owned>*>(pointer), pointer);
  }

 private:
  template <class Owned, class Self>
  void __introduce(Owned* pointer, const enable_shared_from_this<Self>* base) {
    if (base && base->__self.expired()) base->__self = weak_ptr<Self>(pointer, count_);
  }
  void __introduce(const volatile void*, const volatile void*) {}

  element_type* pointer_ = nullptr;
  __shared_count* count_ = nullptr;
};
__CUBINET_POINTER_OPERATORS(shared_ptr)

template <class Type>
class enable_shared_from_this {
 public:
  shared_ptr<Type> shared_from_this() { return shared_ptr<Type>(__self); }
  shared_ptr<const Type> shared_from_this() const { return shared_ptr<const Type>(__self); }
  weak_ptr<Type> weak_from_this() noexcept { return __self; }
  mutable weak_ptr<Type> __self;

 protected:
  constexpr enable_shared_from_this() noexcept {}
  enable_shared_from_this(const enable_shared_from_this&) noexcept {}
  enable_shared_from_this& operator=(const enable_shared_from_this&) noexcept { return *this; }
};

template <class Type, class... Arguments>
shared_ptr<Type> make_shared(Arguments&&... arguments) {
  auto* count = new __count_with_object<remove_cv_t<Type>>(std::forward<Arguments>(arguments)...);
  shared_ptr<Type> owner;
  owner.__adopt(std::addressof(count->object), count);
  return owner;
}

#define __CUBINET_POINTER_CAST(kind)                                                  \
  template <class Type, class Other>                                                  \
  shared_ptr<Type> kind##_pointer_cast(const shared_ptr<Other>& owner) noexcept {     \
    return shared_ptr<Type>(owner, kind##_cast<remove_extent_t<Type>*>(owner.get())); \
  }
__CUBINET_POINTER_CAST(static)
__CUBINET_POINTER_CAST(const)
__CUBINET_POINTER_CAST(reinterpret)

}  // namespace std
