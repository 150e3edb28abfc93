// The rest of <memory> and <new>: making and ending objects in memory that is not theirs.
#pragma once

#include <cubinet/std/memory.h>

namespace std {

template <class Type>
constexpr Type* launder(Type* object) noexcept {
  return object;
}
template <class Type>
void destroy_at(Type* object) {
  object->~Type();
}
template <class Iterator, class Count>
Iterator destroy_n(Iterator first, Count count) {
  std::destroy(first, std::next(first, count));
  return std::next(first, count);
}

// `source` is the initialiser of each new object.
#define __CUBINET_CONSTRUCT(place, source) \
  ::new ((void*)std::addressof(*place)) __value_of<Output> source
template <class Iterator, class Output>
Output uninitialized_copy(Iterator first, Iterator last, Output output) {
  for (; first != last; ++first, (void)++output) __CUBINET_CONSTRUCT(output, (*first));
  return output;
}
template <class Iterator, class Count, class Output>
Output uninitialized_copy_n(Iterator first, Count count, Output output) {
  for (; count > 0; --count, (void)++first, (void)++output) __CUBINET_CONSTRUCT(output, (*first));
  return output;
}
template <class Iterator, class Output>
Output uninitialized_move(Iterator first, Iterator last, Output output) {
  for (; first != last; ++first, (void)++output) __CUBINET_CONSTRUCT(output, (std::move(*first)));
  return output;
}
template <class Output, class Count, class Type>
Output uninitialized_fill_n(Output output, Count count, const Type& value) {
  for (; count > 0; --count, (void)++output) __CUBINET_CONSTRUCT(output, (value));
  return output;
}
template <class Output, class Type>
void uninitialized_fill(Output first, Output last, const Type& value) {
  std::uninitialized_fill_n(first, std::distance(first, last), value);
}
template <class Output>
void uninitialized_value_construct(Output first, Output last) {
  for (; first != last; ++first) __CUBINET_CONSTRUCT(first, ());
}
template <class Output>
void uninitialized_default_construct(Output first, Output last) {
  for (; first != last; ++first) __CUBINET_CONSTRUCT(first, );
}

inline void* align(size_t alignment, size_t size, void*& memory, size_t& room) {
  const size_t skipped = -size_t(memory) & (alignment - 1);
  if (size > room || skipped > room - size) return nullptr;
  room -= skipped;
  return memory = (char*)memory + skipped;
}

}  // namespace std
