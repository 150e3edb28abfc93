#pragma once

#include <cubinet/std/utility.h>

namespace std {

/// Raw memory for `count` objects, to be released with `free`. A kernel has only `malloc`.
inline void* __allocate(size_t count, size_t size, size_t alignment) {
  return malloc(count * size);
}

template <class Type>
struct allocator {
  using value_type = Type;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using pointer = Type*;
  using const_pointer = const Type*;
  using reference = add_lvalue_reference_t<Type>;
  using const_reference = add_lvalue_reference_t<const Type>;
  using propagate_on_container_move_assignment = true_type;
  using is_always_equal = true_type;
  template <class Other>
  struct rebind {
    using other = allocator<Other>;
  };

  constexpr allocator() noexcept {}
  template <class Other>
  constexpr allocator(const allocator<Other>&) noexcept {}
  Type* allocate(size_t count) {
    return static_cast<Type*>(std::__allocate(count, sizeof(Type), alignof(Type)));
  }
  void deallocate(Type* items, size_t) noexcept { free((void*)items); }
  size_t max_size() const noexcept { return size_t(-1) / 2 / sizeof(Type); }
  template <class Object, class... Arguments>
  void construct(Object* place, Arguments&&... arguments) {
    ::new ((void*)place) Object(std::forward<Arguments>(arguments)...);
  }
  template <class Object>
  void destroy(Object* object) {
    object->~Object();
  }
  template <class Other>
  constexpr bool operator==(const allocator<Other>&) const noexcept {
    return true;
  }
  template <class Other>
  constexpr bool operator!=(const allocator<Other>&) const noexcept {
    return false;
  }
};

template <class Iterator>
void destroy(Iterator first, Iterator last) {
  using Type = remove_reference_t<decltype(*first)>;
  if constexpr (!is_trivially_destructible_v<Type>)
    for (; first != last; ++first) (*first).~Type();
}

}  // namespace std

// For a container's last parameter, which exists so that its name is spelt as usual.
#define __CUBINET_STANDARD_ALLOCATOR(Element)                                         \
  static_assert(is_same_v<Allocator, allocator<Element>>,                             \
                "cubinet does not support a container with an allocator of its own"); \
  using allocator_type = Allocator;
