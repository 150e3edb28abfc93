#pragma once

#include <cubinet/libc/functions.h>
#include <cubinet/std/algorithm.h>

namespace std {

class string_view {
 public:
  static constexpr size_t npos = ~size_t(0);

  constexpr string_view() {}
  constexpr string_view(const char* text, size_t total) : text_(text), size_(total) {}
  constexpr string_view(const char* text)
      : text_(text), size_(__builtin_is_constant_evaluated() ? measure(text) : strlen(text)) {}

  constexpr const char* data() const { return text_; }
  constexpr size_t size() const { return size_; }
  constexpr size_t length() const { return size_; }
  __CUBINET_CONTIGUOUS(const char)

  string_view substr(size_t start, size_t total = npos) const {
    if (start > size_) cubinet_raise("IndexError", "substr(): the position is out of range");
    return {text_ + start, std::min(total, size_ - start)};
  }
  __noinline__ int compare(string_view other) const {
    const int order = memcmp(text_, other.text_, std::min(size_, other.size_));
    return order != 0 ? order : (size_ > other.size_) - (size_ < other.size_);
  }
  __noinline__ size_t find(string_view part, size_t start = 0) const {
    for (; start <= size_ && part.size_ <= size_ - start; ++start) {
      if (memcmp(text_ + start, part.text_, part.size_) == 0) return start;
    }
    return npos;
  }
  size_t find(char letter, size_t start = 0) const { return find({&letter, 1}, start); }

 private:
  static constexpr size_t measure(const char* text) { return *text ? 1 + measure(text + 1) : 0; }

  const char* text_ = "";
  size_t size_ = 0;
};

class string {
 public:
  static constexpr size_t npos = string_view::npos;

  constexpr string() {}
  string(const char* text) { append(text); }
  string(const char* text, size_t total) { append({text, total}); }
  string(const char* first, const char* last) : string(first, last - first) {}
  string(size_t total, char letter) { resize(total, letter); }
  explicit string(string_view text) { append(text); }
  string(const string& other) { append(other); }
  string(string&& other) noexcept { swap(other); }
  string& operator=(string other) { return swap(other), *this; }
  ~string() { free(text_); }

  constexpr char* data() { return text_ ? text_ : const_cast<char*>(""); }
  constexpr const char* data() const { return text_ ? text_ : ""; }
  constexpr size_t size() const { return size_; }
  const char* c_str() const { return data(); }
  size_t length() const { return size_; }
  operator string_view() const { return {data(), size_}; }
  __CUBINET_CONTIGUOUS(char)

  void swap(string& other) {
    std::swap(text_, other.text_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }
  __noinline__ string& append(string_view more) {
    char* old = text_;  // freed last, since `more` may lie in it
    if (size_ + more.size() >= capacity_) {
      capacity_ = 2 * (size_ + more.size()) + 16;
      text_ = static_cast<char*>(memmove(malloc(capacity_), old, size_));
    }
    memmove(text_ + size_, more.data(), more.size());
    text_[size_ += more.size()] = '\0';
    if (old != text_) free(old);
    return *this;
  }
  void push_back(char letter) { append({&letter, 1}); }
  void pop_back() { text_[--size_] = '\0'; }
  string& operator+=(string_view more) { return append(more); }
  string& operator+=(char letter) { return append({&letter, 1}); }
  void resize(size_t total, char letter = '\0') {
    while (size_ < total) push_back(letter);
    if (size_ > total) text_[size_ = total] = '\0';
  }
  void clear() { resize(0); }
  void reserve(size_t) {}

  string substr(size_t start = 0, size_t total = npos) const {
    return string(string_view(*this).substr(start, total));
  }
  int compare(string_view other) const { return string_view(*this).compare(other); }
  template <class Part>
  size_t find(const Part& part, size_t start = 0) const {
    return string_view(*this).find(part, start);
  }

 private:
  char* text_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

inline bool operator==(string_view left, string_view right) { return left.compare(right) == 0; }
inline bool operator!=(string_view left, string_view right) { return left.compare(right) != 0; }
inline bool operator<(string_view left, string_view right) { return left.compare(right) < 0; }
inline bool operator>(string_view left, string_view right) { return left.compare(right) > 0; }
inline string operator+(string left, string_view right) { return std::move(left += right); }
inline string operator+(string left, char right) { return std::move(left += right); }
inline string operator+(char left, const string& right) { return string(1, left) + right; }

template <class Number, enable_if_t<is_arithmetic_v<Number> || is_enum_v<Number>, int> = 0>
__noinline__ string to_string(Number number) {
  char text[320];
  if constexpr (is_floating_point_v<Number>) {
    snprintf(text, sizeof text, "%f", double(number));
  } else {
    snprintf(text, sizeof text, is_unsigned_v<Number> ? "%llu" : "%lld", (long long)number);
  }
  return text;
}

template <>
struct hash<string> {
  size_t operator()(const string& text) const {
    size_t total = 0;
    for (const char letter : text) total = total * 131 + letter;
    return total;
  }
};

}  // namespace std
