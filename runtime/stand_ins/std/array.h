#pragma once

#include <cubinet/std/algorithm.h>

namespace std {

template <class Type, size_t length>
struct __items_of : type_identity<Type[length]> {};
template <class Type>
struct __items_of<Type, 0> {
  struct type {
    constexpr operator Type*() const { return nullptr; }
  };
};

template <class Type, size_t length>
struct array {
  constexpr Type* data() noexcept { return __items; }
  constexpr const Type* data() const noexcept { return __items; }
  constexpr size_t size() const noexcept { return length; }
  constexpr size_t max_size() const noexcept { return length; }
  constexpr void fill(const Type& value) { std::fill(begin(), end(), value); }
  constexpr void swap(array& other) { std::swap_ranges(begin(), end(), other.begin()); }
  __CUBINET_CONTIGUOUS(Type)
  __CUBINET_COMPARE_ELEMENTS(array)

  typename __items_of<Type, length>::type __items;
};
template <class First, class... Rest>
array(First, Rest...) -> array<First, 1 + sizeof...(Rest)>;

template <class Type, size_t length>
constexpr void swap(array<Type, length>& left, array<Type, length>& right) {
  left.swap(right);
}

__CUBINET_GET((size_t index, class Type, size_t length, enable_if_t<(index < length), int> = 0),
              (array<Type, length>), Type, whole.__items[index])

template <class Type, size_t length>
struct tuple_size<array<Type, length>> : integral_constant<size_t, length> {};
template <size_t index, class Type, size_t length>
struct tuple_element<index, array<Type, length>> : type_identity<Type> {};

}  // namespace std
