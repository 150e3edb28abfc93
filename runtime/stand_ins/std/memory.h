#pragma once

#include <cubinet/std/allocator.h>
#include <cubinet/std/iterator.h>

// The comparisons and the hash of a smart pointer.
#define __CUBINET_POINTER_COMPARISON(Class, operation)                                         \
  template <class... Left, class... Right>                                                     \
  bool operator operation(const Class<Left...>& left, const Class<Right...>& right) noexcept { \
    return left.get() operation right.get();                                                   \
  }
#define __CUBINET_NULL_COMPARISON(Class, operation)                           \
  __CUBINET_POINTER_COMPARISON(Class, operation)                              \
  template <class... Left>                                                    \
  bool operator operation(const Class<Left...>& left, nullptr_t) noexcept {   \
    return bool(left) operation false;                                        \
  }                                                                           \
  template <class... Right>                                                   \
  bool operator operation(nullptr_t, const Class<Right...>& right) noexcept { \
    return bool(right) operation false;                                       \
  }
#define __CUBINET_POINTER_OPERATORS(Class)                           \
  __CUBINET_NULL_COMPARISON(Class, ==)                               \
  __CUBINET_NULL_COMPARISON(Class, !=)                               \
  __CUBINET_POINTER_COMPARISON(Class, <)                             \
  template <class... Types>                                          \
  struct hash<Class<Types...>> {                                     \
    size_t operator()(const Class<Types...>& given) const noexcept { \
      return hash<decltype(given.get())>()(given.get());             \
    }                                                                \
  };

namespace std {

template <class Type>
struct default_delete {
  constexpr default_delete() noexcept = default;
  template <class Other, enable_if_t<is_convertible_v<Other*, Type*>, int> = 0>
  default_delete(const default_delete<Other>&) noexcept {}
  void operator()(remove_extent_t<Type>* pointer) const {
    static_assert(sizeof *pointer > 0, "an incomplete type cannot be deleted");
    if constexpr (is_array_v<Type>)
      delete[] pointer;
    else
      delete pointer;
  }
};

/// An empty deleter takes no room.
template <class Pointer, class Deleter, bool = __is_empty(Deleter) && !__is_final(Deleter)>
struct __owned {
  constexpr __owned() : held(), pointer() {}
  template <class Given>
  __owned(Pointer first, Given&& given) : held(std::forward<Given>(given)), pointer(first) {}
  Deleter& deleter() { return held; }
  Deleter held;
  Pointer pointer;
};
template <class Pointer, class Deleter>
struct __owned<Pointer, Deleter, true> : Deleter {
  constexpr __owned() : Deleter(), pointer() {}
  template <class Given>
  __owned(Pointer first, Given&& given) : Deleter(std::forward<Given>(given)), pointer(first) {}
  Deleter& deleter() { return *this; }
  Pointer pointer;
};

template <class Element, class Deleter, class = void>
struct __pointer_for : type_identity<Element*> {};
template <class Element, class Deleter>
struct __pointer_for<Element, Deleter, void_t<typename Deleter::pointer>>
    : type_identity<typename Deleter::pointer> {};

template <class Type, class Deleter = default_delete<Type>>
class unique_ptr {
 public:
  using element_type = remove_extent_t<Type>;
  using deleter_type = Deleter;
  using pointer = typename __pointer_for<element_type, remove_reference_t<Deleter>>::type;

  constexpr unique_ptr() noexcept {}
  constexpr unique_ptr(nullptr_t) noexcept {}
  explicit unique_ptr(pointer owned) noexcept { state_.pointer = owned; }
  template <class Given = Deleter, enable_if_t<__is_constructible(Deleter, Given), int> = 0>
  unique_ptr(pointer owned, Given&& deleter) noexcept
      : state_(owned, std::forward<Given>(deleter)) {}
  unique_ptr(unique_ptr&& other) noexcept
      : state_(other.release(), std::forward<Deleter>(other.get_deleter())) {}
  template <class Other, class Its,
            enable_if_t<is_convertible_v<typename unique_ptr<Other, Its>::pointer, pointer> &&
                            is_array_v<Other> == is_array_v<Type> && is_convertible_v<Its, Deleter>,
                        int> = 0>
  unique_ptr(unique_ptr<Other, Its>&& other) noexcept
      : state_(other.release(), std::forward<Its>(other.get_deleter())) {}
  unique_ptr& operator=(unique_ptr&& other) noexcept {
    reset(other.release());
    get_deleter() = std::forward<Deleter>(other.get_deleter());
    return *this;
  }
  unique_ptr& operator=(nullptr_t) noexcept {
    reset();
    return *this;
  }
  ~unique_ptr() {
    if (*this) get_deleter()(get());
  }

  pointer get() const noexcept { return state_.pointer; }
  Deleter& get_deleter() noexcept { return state_.deleter(); }
  const Deleter& get_deleter() const noexcept {
    return const_cast<unique_ptr*>(this)->get_deleter();
  }
  pointer operator->() const noexcept { return get(); }
  add_lvalue_reference_t<element_type> operator*() const { return *get(); }
  add_lvalue_reference_t<element_type> operator[](size_t index) const { return get()[index]; }
  explicit operator bool() const noexcept { return get() != pointer(); }

  pointer release() noexcept { return std::exchange(state_.pointer, pointer()); }
  void reset(pointer owned = pointer()) noexcept {
    std::swap(state_.pointer, owned);
    if (owned != pointer()) get_deleter()(owned);
  }
  void swap(unique_ptr& other) noexcept {
    std::swap(state_.pointer, other.state_.pointer);
    std::__swap(get_deleter(), other.get_deleter());
  }

 private:
  __owned<pointer, Deleter> state_;
};
__CUBINET_POINTER_OPERATORS(unique_ptr)

template <class Type, class... Arguments>
unique_ptr<Type> make_unique(Arguments&&... arguments) {
  if constexpr (is_array_v<Type>) {
    return unique_ptr<Type>(new remove_extent_t<Type>[(arguments, ...)]());
  } else {
    return unique_ptr<Type>(new Type(std::forward<Arguments>(arguments)...));
  }
}

}  // namespace std

#include <cubinet/std/shared_ptr.h>
