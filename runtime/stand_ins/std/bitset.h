#pragma once

#include <cubinet/std/ostream.h>

namespace std {

template <size_t length>
class bitset {
  static constexpr size_t __words = length == 0 ? 1 : (length + 63) / 64;

 public:
  class reference {
   public:
    operator bool() const { return std::as_const(*__owner)[__at]; }
    bool operator~() const { return !*this; }
    reference& operator=(bool value) {
      __owner->set(__at, value);
      return *this;
    }
    reference& operator=(const reference& other) { return *this = bool(other); }
    reference& flip() { return *this = !*this; }
    bitset* __owner;
    size_t __at;
  };

  constexpr bitset(unsigned long long value = 0) noexcept : words_{value} { __trim(); }
  explicit bitset(const string& text) : bitset() {
    const size_t count = std::min(text.size(), length);
    for (size_t at = 0; at < count; ++at) {
      if (text[at] != '0' && text[at] != '1') cubinet_raise("ValueError", "bitset: not a 0 or a 1");
      set(count - 1 - at, text[at] == '1');
    }
  }
  template <class Char, enable_if_t<is_same_v<Char, char>, int> = 0>
  explicit bitset(const Char* text) : bitset(string(text)) {}

  constexpr size_t size() const noexcept { return length; }
  constexpr bool operator[](size_t at) const { return words_[at / 64] >> at % 64 & 1; }
  reference operator[](size_t at) { return {this, at}; }
  bool test(size_t at) const { return (*this)[__checked(at)]; }
  size_t count() const noexcept {
    size_t ones = 0;
    for (const uint64_t word : words_) ones += __popcll(word);
    return ones;
  }
  bool all() const noexcept { return count() == length; }
  bool any() const noexcept { return count() > 0; }
  bool none() const noexcept { return count() == 0; }

  bitset& set() noexcept { return reset().flip(); }
  bitset& set(size_t at, bool value = true) { return test(at) == value ? *this : flip(at); }
  bitset& reset() noexcept { return *this = bitset(); }
  bitset& reset(size_t at) { return set(at, false); }
  bitset& flip() noexcept {
    for (uint64_t& word : words_) word = ~word;
    __trim();
    return *this;
  }
  bitset& flip(size_t at) {
    words_[__checked(at) / 64] ^= uint64_t(1) << at % 64;
    return *this;
  }
  bitset operator~() const noexcept { return bitset(*this).flip(); }
#define __CUBINET_BITWISE(op)                                                   \
  bitset& operator op## = (const bitset& other) noexcept {                      \
    for (size_t at = 0; at < __words; ++at) words_[at] op## = other.words_[at]; \
    return *this;                                                               \
  }                                                                             \
  friend bitset operator op(bitset left, const bitset& right) noexcept { return left op## = right; }
  __CUBINET_BITWISE(&)
  __CUBINET_BITWISE(|)
  __CUBINET_BITWISE(^)
  bitset operator<<(size_t count) const noexcept {
    return count < length ? __from(-count) : bitset();
  }
  bitset operator>>(size_t count) const noexcept {
    return count < length ? __from(count) : bitset();
  }
  bitset& operator<<=(size_t count) noexcept { return *this = *this << count; }
  bitset& operator>>=(size_t count) noexcept { return *this = *this >> count; }
  bool operator==(const bitset& other) const noexcept { return (*this ^ other).none(); }
  bool operator!=(const bitset& other) const noexcept { return !(*this == other); }

  unsigned long long to_ullong() const { return __number<unsigned long long>(); }
  unsigned long to_ulong() const { return __number<unsigned long>(); }
  string to_string(char zero = '0', char one = '1') const {
    string text;
    for (size_t at = length; at-- > 0;) text += (*this)[at] ? one : zero;
    return text;
  }
  friend ostream& operator<<(ostream& stream, const bitset& bits) {
    return stream << bits.to_string();
  }

 private:
  constexpr void __trim() {
    if (length % 64 != 0 || length == 0) words_[__words - 1] &= (uint64_t(1) << length % 64) - 1;
  }
  static size_t __checked(size_t at) {
    if (at >= length) cubinet_raise("IndexError", "bitset: the position is out of range");
    return at;
  }
  bitset __from(size_t offset) const {
    bitset shifted;
    for (size_t at = 0; at < length; ++at)
      shifted.set(at, at + offset < length && (*this)[at + offset]);
    return shifted;
  }
  template <class Number>
  Number __number() const {
    if ((*this >> 8 * sizeof(Number)).any())
      cubinet_raise("OverflowError std::overflow_error std::runtime_error",
                    "bitset: too many bits");
    return words_[0];
  }

  uint64_t words_[__words];
};

}  // namespace std
