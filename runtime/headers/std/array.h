#pragma once

#include <cubinet/std/algorithm.h>

namespace std {

template <class Type, size_t length>
struct array {
  constexpr Type* data() { return __items; }
  constexpr const Type* data() const { return __items; }
  constexpr size_t size() const { return length; }
  constexpr void fill(const Type& value) { std::fill(begin(), end(), value); }
  __CUBINET_CONTIGUOUS(Type)
  __CUBINET_COMPARE_ELEMENTS(array)

  Type __items[length > 0 ? length : 1];
};
template <class First, class... Rest>
array(First, Rest...) -> array<First, 1 + sizeof...(Rest)>;

template <size_t index, class Type, size_t length>
constexpr Type& get(array<Type, length>& items) {
  return items[index];
}
template <size_t index, class Type, size_t length>
constexpr Type&& get(array<Type, length>&& items) {
  return std::move(items[index]);
}
template <size_t index, class Type, size_t length>
constexpr const Type& get(const array<Type, length>& items) {
  return items[index];
}

template <class Type, size_t length>
struct tuple_size<array<Type, length>> : integral_constant<size_t, length> {};
template <class Type, size_t length>
struct tuple_size<const array<Type, length>> : integral_constant<size_t, length> {};
template <size_t index, class Type, size_t length>
struct tuple_element<index, array<Type, length>> : type_identity<Type> {};
template <size_t index, class Type, size_t length>
struct tuple_element<index, const array<Type, length>> : type_identity<const Type> {};

}  // namespace std
