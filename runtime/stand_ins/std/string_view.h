#pragma once

#include <cubinet/libc/functions.h>
#include <cubinet/libc/limits.h>
#include <cubinet/std/algorithm.h>

// One search, for each way to give it a text. `start` is its default position.
#define __CUBINET_SEARCH(name, start, ...)                                   \
  constexpr size_t name(__View part, size_t from = start) const noexcept {   \
    return __view().__VA_ARGS__;                                             \
  }                                                                          \
  constexpr size_t name(char letter, size_t from = start) const noexcept {   \
    return name(__View(&letter, 1), from);                                   \
  }                                                                          \
  constexpr size_t name(const char* part, size_t from, size_t count) const { \
    return name(__View(part, count), from);                                  \
  }

// The members that only read, for a class whose `__view()` gives a `__View`.
#define __CUBINET_READS_TEXT                                                                 \
  static constexpr size_t npos = ~size_t(0);                                                 \
  constexpr size_t length() const noexcept { return size(); }                                \
  __CUBINET_SEARCH(find, 0, __find(part, from, 1))                                           \
  __CUBINET_SEARCH(rfind, npos, __find(part, from, -1))                                      \
  __CUBINET_SEARCH(find_first_of, 0, __find_letter(part, from, 1, true))                     \
  __CUBINET_SEARCH(find_last_of, npos, __find_letter(part, from, -1, true))                  \
  __CUBINET_SEARCH(find_first_not_of, 0, __find_letter(part, from, 1, false))                \
  __CUBINET_SEARCH(find_last_not_of, npos, __find_letter(part, from, -1, false))             \
  constexpr int compare(__View other) const noexcept { return __view().__compare(other); }   \
  constexpr int compare(size_t start, size_t count, __View other, size_t other_start,        \
                        size_t other_count) const {                                          \
    return compare(start, count, other.substr(other_start, other_count));                    \
  }                                                                                          \
  constexpr int compare(size_t start, size_t count, __View other) const {                    \
    return __view().substr(start, count).__compare(other);                                   \
  }                                                                                          \
  constexpr int compare(size_t start, size_t count, const char* other, size_t total) const { \
    return compare(start, count, __View(other, total));                                      \
  }                                                                                          \
  size_t copy(char* into, size_t count, size_t start = 0) const {                            \
    const __View part = __view().substr(start, count);                                       \
    memmove(into, part.data(), part.size());                                                 \
    return part.size();                                                                      \
  }

namespace std {

template <class Char>
class basic_string_view {
  static_assert(is_same_v<Char, char>, "cubinet does not support a text of anything but char");
  using __View = basic_string_view;

 public:
  constexpr basic_string_view() noexcept {}
  constexpr basic_string_view(const char* text, size_t count) noexcept
      : text_(text), size_(count) {}
  constexpr basic_string_view(const char* text) noexcept : text_(text) {
    if (!__builtin_is_constant_evaluated())
      size_ = strlen(text);
    else
      while (text[size_] != '\0') ++size_;
  }

  constexpr const char* data() const noexcept { return text_; }
  constexpr size_t size() const noexcept { return size_; }
  __CUBINET_CONTIGUOUS(const char)
  __CUBINET_READS_TEXT

  constexpr void remove_prefix(size_t count) noexcept {
    text_ += count;
    size_ -= count;
  }
  constexpr void remove_suffix(size_t count) noexcept { size_ -= count; }
  constexpr void swap(basic_string_view& other) noexcept {
    const basic_string_view held = other;
    other = *this;
    *this = held;
  }
  constexpr basic_string_view substr(size_t start = 0, size_t count = npos) const {
    if (start > size_) cubinet_raise("IndexError", "the position is beyond the end of the string");
    return {text_ + start, count < size_ - start ? count : size_ - start};
  }

  constexpr basic_string_view __view() const noexcept { return *this; }
  static constexpr int __order(const char* left, const char* right, size_t count) {
    if (!__builtin_is_constant_evaluated()) return memcmp(left, right, count);
    for (; count > 0; --count, ++left, ++right)
      if (*left != *right) return (unsigned char)*left - (unsigned char)*right;
    return 0;
  }
  __noinline__ constexpr int __compare(basic_string_view other) const {
    const int order = __order(text_, other.text_, size_ < other.size_ ? size_ : other.size_);
    const ptrdiff_t longer = size_ - other.size_;
    return order != 0         ? order
           : longer > INT_MAX ? INT_MAX
           : longer < INT_MIN ? INT_MIN
                              : int(longer);
  }
  // In these two, a step back from 0 wraps around, and so ends the search.
  __noinline__ constexpr size_t __find(basic_string_view part, size_t at, int step) const {
    if (part.size_ > size_) return npos;
    const size_t last = size_ - part.size_;
    for (at = step < 0 && at > last ? last : at; at <= last; at += step)
      if (__order(text_ + at, part.text_, part.size_) == 0) return at;
    return npos;
  }
  __noinline__ constexpr size_t __find_letter(basic_string_view letters, size_t at, int step,
                                              bool among) const {
    for (at = step < 0 && at >= size_ ? size_ - 1 : at; at < size_; at += step)
      if ((letters.__find({text_ + at, 1}, 0, 1) != npos) == among) return at;
    return npos;
  }

 private:
  const char* text_ = nullptr;
  size_t size_ = 0;
};
using string_view = basic_string_view<char>;

// These compare a `string` too.
constexpr bool operator==(string_view left, string_view right) noexcept {
  return left.size() == right.size() &&
         string_view::__order(left.data(), right.data(), left.size()) == 0;
}
constexpr bool operator!=(string_view left, string_view right) noexcept { return !(left == right); }
constexpr bool operator<(string_view left, string_view right) noexcept {
  return left.__compare(right) < 0;
}
constexpr bool operator>(string_view left, string_view right) noexcept { return right < left; }
constexpr bool operator<=(string_view left, string_view right) noexcept { return !(right < left); }
constexpr bool operator>=(string_view left, string_view right) noexcept { return !(left < right); }

template <>
struct hash<string_view> {
  size_t operator()(string_view text) const noexcept {
    return cubinet_hash(text.data(), text.size());
  }
};

}  // namespace std
