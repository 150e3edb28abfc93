// Output streams: to the terminal, and to a string.
#pragma once

#include <cubinet/std/stdexcept.h>

namespace std {

class ostream {
 public:
  constexpr explicit ostream(int descriptor, string* text = nullptr)
      : descriptor_(descriptor), text_(text) {}
  ostream(const ostream&) = delete;

  __noinline__ ostream& operator<<(string_view text) {
    const size_t padding = __width > int(text.size()) ? __width - text.size() : 0;
    __width = 0;
    if (padding > 0 && !__left) *this << string(padding, __fill);
    if (text_) {
      text_->append(text);
    } else {
      fprintf(descriptor_ == 1 ? stdout : stderr, "%.*s", int(text.size()), text.data());
    }
    return padding > 0 && __left ? *this << string(padding, __fill) : *this;
  }
  ostream& operator<<(const string& text) { return *this << string_view(text); }
  __noinline__ ostream& operator<<(const char* text) { return *this << string_view(text); }
  ostream& operator<<(char letter) { return *this << string_view(&letter, 1); }
  ostream& operator<<(signed char letter) { return *this << char(letter); }
  ostream& operator<<(unsigned char letter) { return *this << char(letter); }
  ostream& operator<<(bool value) {
    return *this << (__words ? (value ? "true" : "false") : value ? "1" : "0");
  }
  ostream& operator<<(int value) {
    return __hexadecimal ? *this << unsigned(value) : *this << (long long)value;
  }
  ostream& operator<<(long value) { return *this << (long long)value; }
  ostream& operator<<(long long value) { return print(__hexadecimal ? "%llx" : "%lld", value); }
  ostream& operator<<(unsigned value) { return *this << (unsigned long long)value; }
  ostream& operator<<(unsigned long value) { return *this << (unsigned long long)value; }
  ostream& operator<<(unsigned long long value) {
    return print(__hexadecimal ? "%llx" : "%llu", (long long)value);
  }
  ostream& operator<<(double value) { return print(__float_format, __precision, value); }
  ostream& operator<<(const void* address) {
    return print(address ? "0x%llx" : "%lld", (long long)address);
  }
  ostream& operator<<(ostream& (*manipulate)(ostream&)) { return manipulate(*this); }

  ostream& flush() {
    if (!text_) fflush(descriptor_ == 1 ? stdout : stderr);
    return *this;
  }
  int precision(int digits) { return std::exchange(__precision, digits); }

  const char* __float_format = "%.*g";
  int __precision = 6;
  int __width = 0;
  char __fill = ' ';
  bool __left = false;
  bool __hexadecimal = false;
  bool __words = false;

 private:
  template <class... Values>
  __noinline__ ostream& print(const char* format, Values... values) {
    char text[400];
    snprintf(text, sizeof text, format, values...);
    return *this << text;
  }

  int descriptor_;
  string* text_;
};

class ostringstream : public ostream {
 public:
  ostringstream() : ostream(0, &buffer_) {}
  string str() const { return buffer_; }
  void str(const string& text) { buffer_ = text; }

 private:
  string buffer_;
};
using stringstream = ostringstream;

inline ostream cout(1);
inline ostream cerr(2);
inline ostream clog(2);

inline ostream& endl(ostream& stream) { return (stream << '\n').flush(); }
inline ostream& flush(ostream& stream) { return stream.flush(); }
inline ostream& fixed(ostream& stream) { return stream.__float_format = "%.*f", stream; }
inline ostream& scientific(ostream& stream) { return stream.__float_format = "%.*e", stream; }
inline ostream& hex(ostream& stream) { return stream.__hexadecimal = true, stream; }
inline ostream& dec(ostream& stream) { return stream.__hexadecimal = false, stream; }
inline ostream& left(ostream& stream) { return stream.__left = true, stream; }
inline ostream& right(ostream& stream) { return stream.__left = false, stream; }
inline ostream& boolalpha(ostream& stream) { return stream.__words = true, stream; }

template <class Type, Type ostream::* field>
struct __setting {
  friend ostream& operator<<(ostream& stream, __setting setting) {
    return stream.*field = setting.value, stream;
  }
  Type value;
};
inline __setting<int, &ostream::__precision> setprecision(int digits) { return {digits}; }
inline __setting<int, &ostream::__width> setw(int width) { return {width}; }
inline __setting<char, &ostream::__fill> setfill(char letter) { return {letter}; }

}  // namespace std
