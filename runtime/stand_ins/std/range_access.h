// `cbegin`, `rbegin`, `data` and `empty`.
#pragma once

#include <cubinet/std/iterator_adaptors.h>

namespace std {

template <class Range>
constexpr auto cbegin(const Range& range) -> decltype(std::begin(range)) {
  return std::begin(range);
}
template <class Range>
constexpr auto cend(const Range& range) -> decltype(std::end(range)) {
  return std::end(range);
}
template <class Range>
constexpr auto rbegin(Range&& range) -> reverse_iterator<decltype(std::end(range))> {
  return std::make_reverse_iterator(std::end(range));
}
template <class Range>
constexpr auto rend(Range&& range) -> reverse_iterator<decltype(std::begin(range))> {
  return std::make_reverse_iterator(std::begin(range));
}
template <class Range>
constexpr auto crbegin(const Range& range) -> decltype(std::rbegin(range)) {
  return std::rbegin(range);
}
template <class Range>
constexpr auto crend(const Range& range) -> decltype(std::rend(range)) {
  return std::rend(range);
}
template <class Range>
constexpr auto data(Range&& range) -> decltype(range.data()) {
  return range.data();
}
template <class Type, size_t count>
constexpr Type* data(Type (&items)[count]) {
  return items;
}
template <class Range>
constexpr auto empty(const Range& range) -> decltype(std::begin(range) == std::end(range)) {
  return std::begin(range) == std::end(range);
}

}  // namespace std
