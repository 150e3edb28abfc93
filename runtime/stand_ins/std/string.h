// Capacities grow as they do under g++, so that pointers last as long.
#pragma once

#include <cubinet/std/allocator.h>
#include <cubinet/std/string_view.h>

// `name` in each of its forms. The parameters `leading` come first, and say with `start` and
// `removed` what the text replaces.
#define __CUBINET_EDITS(name, leading, start, removed)                          \
  basic_string& name(__CUBINET_UNWRAP leading string_view text) {               \
    return __replace(start, removed, text.data(), text.size());                 \
  }                                                                             \
  basic_string& name(__CUBINET_UNWRAP leading const char* text, size_t count) { \
    return __replace(start, removed, text, count);                              \
  }                                                                             \
  basic_string& name(__CUBINET_UNWRAP leading string_view text, size_t from,    \
                     size_t count = npos) {                                     \
    text = text.substr(from, count);                                            \
    return __replace(start, removed, text.data(), text.size());                 \
  }                                                                             \
  basic_string& name(__CUBINET_UNWRAP leading size_t count, char letter) {      \
    return __replace(start, removed, nullptr, count, letter);                   \
  }                                                                             \
  basic_string& name(__CUBINET_UNWRAP leading initializer_list<char> letters) { \
    return __replace(start, removed, letters.begin(), letters.size());          \
  }                                                                             \
  template <class Iterator, __if_iterator<Iterator> = 0>                        \
  basic_string& name(__CUBINET_UNWRAP leading Iterator first, Iterator last) {  \
    const basic_string text(first, last);                                       \
    return __replace(start, removed, text.data(), text.size());                 \
  }

namespace std {

/// All zeros is an empty one, and none points into itself. It is a template, as the view and the
/// stream are, mainly so that a compile reads only the members that it uses.
template <class Char, class Traits = void, class Allocator = allocator<Char>>
class basic_string {
  static_assert(sizeof(Char) == 1, "cubinet does not support a text of anything but char");
  static_assert(is_void_v<Traits> && is_same_v<Allocator, allocator<Char>>,
                "cubinet does not support a string with its own traits or allocator");
  using __View = basic_string_view<Char>;
  /// An iterator is deduced, so that a literal 0 is a position.
  template <class Letter>
  using __IfLetter = enable_if_t<__is_among<Letter, char>, int>;
  template <class Text>
  using __IfView = enable_if_t<is_convertible_v<const Text&, string_view> &&
                                   !is_convertible_v<const Text&, const char*> &&
                                   !__is_base_of(basic_string, Text),
                               int>;

 public:
  constexpr basic_string() noexcept : local_{} {}
  __noinline__ basic_string(const char* text) : basic_string() {
    if (text == nullptr)
      cubinet_raise("RuntimeError std::logic_error", "a std::string cannot be made from null");
    __fill(text, strlen(text));
  }
  basic_string(const char* text, size_t count) : basic_string() {
    if (text == nullptr && count != 0)
      cubinet_raise("RuntimeError std::logic_error", "a std::string cannot be made from null");
    __fill(text, count);
  }
  basic_string(size_t count, char letter) : basic_string() { __fill(nullptr, count, letter); }
  basic_string(initializer_list<char> letters) : basic_string() {
    __fill(letters.begin(), letters.size());
  }
  basic_string(const basic_string& other) : basic_string() { __fill(other.data(), other.size_); }
  basic_string(const basic_string& other, size_t start, size_t count = npos)
      : basic_string(other.__view().substr(start, count)) {}
  template <class Text, __IfView<Text> = 0>
  explicit basic_string(const Text& given) : basic_string() {
    const string_view text = given;
    __fill(text.data(), text.size());
  }
  template <class Text, __IfView<Text> = 0>
  basic_string(const Text& text, size_t start, size_t count)
      : basic_string(string_view(text).substr(start, count)) {}
  template <class Iterator, __if_iterator<Iterator> = 0>
  basic_string(Iterator first, Iterator last) : basic_string() {
    if constexpr (is_convertible_v<Iterator, const char*>) {
      __fill(first, last - first);
    } else {
      if constexpr (__rereads<Iterator>) {
        __fill(nullptr, std::distance(first, last));
        clear();
      }
      for (; first != last; ++first) push_back(*first);
    }
  }
  basic_string(basic_string&& other) noexcept
      : heap_(other.heap_), size_(other.size_), local_(other.local_) {
    other.heap_ = nullptr;
    other.size_ = other.local_.capacity = 0;
  }
  ~basic_string() {
    if (heap_) free(heap_);
  }

  basic_string& operator=(const basic_string& other) { return assign(other.__view()); }
  basic_string& operator=(basic_string&& other) noexcept {
    other.heap_ ? swap(other) : (void)assign(other.__view());
    other.clear();
    return *this;
  }
  basic_string& operator=(const char* text) { return assign(string_view(text)); }
  basic_string& operator=(char letter) { return assign(1, letter); }
  basic_string& operator=(initializer_list<char> letters) { return assign(letters); }
  template <class Text, __IfView<Text> = 0>
  basic_string& operator=(const Text& text) {
    return assign(string_view(text));
  }

  constexpr char* data() noexcept { return heap_ ? heap_ : local_.letters; }
  constexpr const char* data() const noexcept { return heap_ ? heap_ : local_.letters; }
  const char* c_str() const noexcept { return data(); }
  constexpr size_t size() const noexcept { return size_; }
  size_t capacity() const noexcept { return heap_ ? local_.capacity : sizeof local_ - 1; }
  size_t max_size() const noexcept { return ~size_t(0) / 4; }
  constexpr string_view __view() const noexcept { return {data(), size_}; }
  constexpr operator string_view() const noexcept { return __view(); }
  __CUBINET_CONTIGUOUS(char)
  __CUBINET_READS_TEXT
  basic_string substr(size_t start = 0, size_t count = npos) const {
    return basic_string(*this, start, count);
  }

  __CUBINET_EDITS(assign, (), 0, npos)
  __CUBINET_EDITS(append, (), size_, 0)
  __CUBINET_EDITS(insert, (size_t at, ), at, 0)
  __CUBINET_EDITS(replace, (size_t at, size_t total, ), at, total)
  template <class Text, enable_if_t<is_same_v<Text, basic_string>, int> = 0>
  basic_string& assign(Text&& other) {
    return *this = std::move(other);
  }
  basic_string& operator+=(string_view more) { return append(more); }
  basic_string& operator+=(initializer_list<char> letters) { return append(letters); }
  basic_string& operator+=(char letter) { return append(1, letter); }
  basic_string& erase(size_t start = 0, size_t count = npos) {
    return __replace(start, count, "", 0);
  }

  template <class Letter, class... Text, __IfLetter<Letter> = 0>
  char* insert(Letter* position, Text... text) {
    const size_t index = position - data();
    if constexpr (sizeof...(Text) == 1)
      insert(index, 1, text...);
    else
      insert(index, text...);
    return data() + index;
  }
  template <class Letter, __IfLetter<Letter> = 0>
  char* insert(Letter* position, initializer_list<char> letters) {
    return insert(position, letters.begin(), letters.end());
  }
  template <class Letter, class... Text, __IfLetter<Letter> = 0>
  basic_string& replace(Letter* first, const char* last, const Text&... text) {
    return replace(first - data(), last - first, text...);
  }
  template <class Letter, __IfLetter<Letter> = 0>
  char* erase(Letter* first, const char* last = nullptr) {
    erase(first - data(), last ? last - first : 1);
    return const_cast<char*>(first);
  }

  void push_back(char letter) { append(1, letter); }
  void pop_back() { data()[--size_] = '\0'; }
  void clear() noexcept { data()[size_ = 0] = '\0'; }
  void resize(size_t count, char letter = '\0') {
    count > size_ ? append(count - size_, letter) : erase(count);
  }
  void reserve(size_t count) {
    if (count <= capacity()) return;
    const size_t kept = size_;
    resize(count);
    resize(kept);
  }
  void shrink_to_fit() {
    if (heap_ && size_ < capacity()) basic_string(*this).swap(*this);
  }
  void swap(basic_string& other) noexcept {
    char* const heap = heap_;
    const size_t size = size_;
    const __Local local = local_;
    heap_ = other.heap_;
    size_ = other.size_;
    local_ = other.local_;
    other.heap_ = heap;
    other.size_ = size;
    other.local_ = local;
  }

 private:
  static char* __reserved(size_t count) {
    if (count > ~size_t(0) / 4) cubinet_raise("ValueError", "a std::string cannot be that long");
    return static_cast<char*>(std::__allocate(count + 1, 1, 1));
  }
  /// Gives a new one its text, and no more room. In these two, no `text` means copies of `letter`.
  __noinline__ void __fill(const char* text, size_t count, char letter = '\0') {
    if (count >= sizeof local_) {
      heap_ = __reserved(count);
      local_.capacity = count;
    }
    text ? memmove(data(), text, count) : memset(data(), letter, count);
    data()[size_ = count] = '\0';
  }
  __noinline__ basic_string& __replace(size_t start, size_t removed, const char* text, size_t count,
                                       char letter = '\0') {
    removed = __view().substr(start, removed).size();
    const size_t rest = size_ - start - removed, room = capacity();
    const size_t total = count > max_size() ? count : start + count + rest;
    const size_t grown = total > 2 * room ? total : 2 * room;
    char* const old = data();
    // A text that lies in this string must not be overwritten before it is read.
    const bool is_inside = rest != 0 && size_t(text) - size_t(old) < size_;
    char* const into = total > room ? __reserved(grown) : is_inside ? __reserved(total) : old;
    if (into != old) memmove(into, old, start);
    if (rest != 0) memmove(into + start + count, old + start + removed, rest);
    text ? memmove(into + start, text, count) : memset(into + start, letter, count);
    into[size_ = total] = '\0';
    if (total > room) {
      free(heap_);
      heap_ = into;
      local_.capacity = grown;
    } else if (is_inside) {
      memmove(old, into, total + 1);
      free(into);
    }
    return *this;
  }

  char* heap_ = nullptr;
  size_t size_ = 0;
  union __Local {
    char letters[16];
    size_t capacity;  ///< of `heap_`
  } local_;
};
using string = basic_string<char>;
using wstring = basic_string<wchar_t>;

inline string operator+(string left, string_view right) { return std::move(left += right); }
inline string operator+(string left, char right) { return std::move(left += right); }
inline string operator+(char left, const string& right) { return string(1, left) + right; }

template <class Number, enable_if_t<is_arithmetic_v<Number> || is_enum_v<Number>, int> = 0>
__noinline__ string to_string(Number number) {
  char text[320];
  if constexpr (is_floating_point_v<Number>) {
    snprintf(text, sizeof text, "%f", double(number));
  } else {
    snprintf(text, sizeof text, Number(0) < number ? "%llu" : "%lld", (long long)number);
  }
  return text;
}

template <>
struct hash<string> : hash<string_view> {};

}  // namespace std
