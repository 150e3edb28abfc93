// Output streams: to the terminal, and to a string. The host's own library formats each value.
#pragma once

#include <cubinet/std/stdexcept.h>
#include <cubinet/std/stream_format.h>

/// Returns the text, which lasts until the thread's next call, and sets `length`. For a value that
/// is a text, `bits` is its address and `length` is given.
extern "C" const char* cubinet_stream_text(const cubinet_abi::StreamFormat*, cubinet_abi::Streamed,
                                           uint64_t bits, size_t* length);

namespace std {

using streamsize = ptrdiff_t;

class ios_base {
 public:
  using fmtflags = int;
  using iostate = int;
  using openmode = int;
#define __CUBINET_FLAG(name, bit) name = 1 << bit,
  enum : int {
    CUBINET_STREAM_FLAGS(__CUBINET_FLAG) adjustfield = left | right | internal,
    basefield = dec | oct | hex,
    floatfield = fixed | scientific
  };
  enum : int { goodbit = 0, badbit = 1, eofbit = 2, failbit = 4 };
  enum : int { app = 1, ate = 2, binary = 4, in = 8, out = 16, trunc = 32 };
  enum seekdir { beg, cur, end };

  fmtflags flags() const { return __format.flags; }
  fmtflags flags(fmtflags next) { return setf(next, ~0); }
  fmtflags setf(fmtflags added) { return setf(added, added); }
  fmtflags setf(fmtflags added, fmtflags mask) {
    return std::exchange(__format.flags, (__format.flags & ~mask) | (added & mask));
  }
  void unsetf(fmtflags mask) { setf(0, mask); }
  streamsize precision() const { return __format.precision; }
  streamsize precision(streamsize digits) { return std::exchange(__format.precision, digits); }
  streamsize width() const { return __format.width; }
  streamsize width(streamsize letters) { return std::exchange(__format.width, letters); }
  char fill() const { return __format.fill; }
  char fill(char letter) { return std::exchange(__format.fill, letter); }

  iostate rdstate() const { return __state; }
  void clear(iostate next = goodbit) { __state = next; }
  void setstate(iostate added) { __state |= added; }
  bool good() const { return __state == goodbit; }
  bool bad() const { return __state & badbit; }
  bool eof() const { return __state & eofbit; }
  bool fail() const { return __state & (badbit | failbit); }
  explicit operator bool() const { return !fail(); }

 protected:
  cubinet_abi::StreamFormat __format{6, 0, skipws | dec, ' '};
  iostate __state = goodbit;
};
using ios = ios_base;

template <class Char>
class basic_ostream : public ios_base {
  static_assert(is_same_v<Char, char>, "cubinet does not support a stream of anything but char");
  using __Kind = cubinet_abi::Streamed;

 public:
  /// 1 is the standard output, 2 the standard error, 0 `text`, and any other a `FILE*`.
  constexpr explicit basic_ostream(intptr_t descriptor, string* text = nullptr)
      : __descriptor(descriptor), __text(text) {}
  basic_ostream(const basic_ostream&) = delete;

#define __CUBINET_STREAMS(Type, kind, bits) \
  basic_ostream& operator<<(Type value) { return __put(__Kind::kind, bits); }
  __CUBINET_STREAMS(bool, boolean, value)
  __CUBINET_STREAMS(short, integer16, value)
  __CUBINET_STREAMS(int, integer32, value)
  __CUBINET_STREAMS(long long, integer64, value)
  __CUBINET_STREAMS(unsigned short, unsigned_integer, value)
  __CUBINET_STREAMS(unsigned, unsigned_integer, value)
  __CUBINET_STREAMS(unsigned long, unsigned_integer, value)
  __CUBINET_STREAMS(unsigned long long, unsigned_integer, value)
  __CUBINET_STREAMS(float, real, __double_as_longlong(value))
  __CUBINET_STREAMS(double, real, __double_as_longlong(value))
  __CUBINET_STREAMS(const void*, address, uint64_t(value))
  basic_ostream& operator<<(long value) {
    return __put(sizeof value == 4 ? __Kind::integer32 : __Kind::integer64, value);
  }
  basic_ostream& operator<<(string_view text) {
    return __put(__Kind::text, uint64_t(text.data()), text.size());
  }
  basic_ostream& operator<<(const string& text) { return *this << text.__view(); }
  __noinline__ basic_ostream& operator<<(const char* text) {
    return text ? *this << string_view(text) : (setstate(badbit), *this);
  }
  basic_ostream& operator<<(const signed char* text) { return *this << (const char*)text; }
  basic_ostream& operator<<(const unsigned char* text) { return *this << (const char*)text; }
  basic_ostream& operator<<(nullptr_t) { return *this << "nullptr"; }
  basic_ostream& operator<<(char letter) { return *this << string_view(&letter, 1); }
  basic_ostream& operator<<(signed char letter) { return *this << char(letter); }
  basic_ostream& operator<<(unsigned char letter) { return *this << char(letter); }
  basic_ostream& operator<<(basic_ostream& (*manipulate)(basic_ostream&)) {
    return manipulate(*this);
  }
  basic_ostream& operator<<(ios_base& (*manipulate)(ios_base&)) {
    manipulate(*this);
    return *this;
  }

  basic_ostream& put(char letter) { return write(&letter, 1); }
  __noinline__ basic_ostream& write(const char* text, streamsize count) {
    if (!good()) {
      bad() ? setstate(failbit) : void();
      return *this;
    }
    if (__text) {
      __text->replace(__position, count, text, count);
      __position += count;
      return *this;
    }
    if (__descriptor == 2) fflush(stdout);
    fwrite(text, 1, count, (FILE*)__descriptor);
    return flags() & unitbuf ? flush() : *this;
  }
  basic_ostream& flush() {
    if (!__text) fflush((FILE*)__descriptor);
    return *this;
  }

 protected:
  __noinline__ basic_ostream& __put(__Kind kind, uint64_t bits, size_t length = 0) {
    const char* text = cubinet_stream_text(&__format, kind, bits, &length);
    if (good()) __format.width = 0;
    return write(text, length);
  }

  intptr_t __descriptor;
  string* __text;
  size_t __position = 0;
};

/// For those who name it. The member is otherwise preferred.
template <class Letter>
basic_ostream<Letter>& operator<<(basic_ostream<Letter>& stream, const Letter* text) {
  return stream.operator<<(text);
}
using ostream = basic_ostream<char>;

/// It writes over its first text, unless it was opened at the end.
class ostringstream : public ostream {
 public:
  ostringstream() : ostream(0, &buffer_) {}
  explicit ostringstream(openmode mode) : ostringstream(string(), mode) {}
  explicit ostringstream(const string& text, openmode mode = out) : ostringstream() {
    starts_at_end_ = mode & (app | ate);
    str(text);
  }
  string str() const { return buffer_; }
  void str(const string& text) {
    buffer_ = text;
    __position = starts_at_end_ ? text.size() : 0;
  }
  streamsize tellp() const { return fail() ? -1 : streamsize(__position); }

 private:
  string buffer_;
  bool starts_at_end_ = false;
};

inline ostream cout(1);
inline ostream cerr(2);
inline ostream clog(2);

inline ostream& endl(ostream& stream) { return stream.put('\n').flush(); }
inline ostream& ends(ostream& stream) { return stream.put('\0'); }
inline ostream& flush(ostream& stream) { return stream.flush(); }

#define __CUBINET_MANIPULATOR(name, bits, mask) \
  inline ios_base& name(ios_base& stream) {     \
    stream.setf(bits, ios_base::mask);          \
    return stream;                              \
  }
#define __CUBINET_CHOICE(name, mask) __CUBINET_MANIPULATOR(name, ios_base::name, mask)
#define __CUBINET_SWITCH(name) __CUBINET_CHOICE(name, name) __CUBINET_MANIPULATOR(no##name, 0, name)
__CUBINET_SWITCH(boolalpha)
__CUBINET_SWITCH(showbase)
__CUBINET_SWITCH(showpoint)
__CUBINET_SWITCH(showpos)
__CUBINET_SWITCH(skipws)
__CUBINET_SWITCH(unitbuf)
__CUBINET_SWITCH(uppercase)
__CUBINET_CHOICE(dec, basefield)
__CUBINET_CHOICE(hex, basefield)
__CUBINET_CHOICE(oct, basefield)
__CUBINET_CHOICE(left, adjustfield)
__CUBINET_CHOICE(right, adjustfield)
__CUBINET_CHOICE(internal, adjustfield)
__CUBINET_CHOICE(fixed, floatfield)
__CUBINET_CHOICE(scientific, floatfield)
__CUBINET_MANIPULATOR(hexfloat, ios_base::floatfield, floatfield)
__CUBINET_MANIPULATOR(defaultfloat, 0, floatfield)

#define __CUBINET_SETTING(name, Type, member)                       \
  struct __##name {                                                 \
    friend ostream& operator<<(ostream& stream, __##name setting) { \
      stream.member(setting.value);                                 \
      return stream;                                                \
    }                                                               \
    Type value;                                                     \
  };                                                                \
  inline __##name name(Type value) { return {value}; }
__CUBINET_SETTING(setprecision, int, precision)
__CUBINET_SETTING(setw, int, width)
__CUBINET_SETTING(setfill, char, fill)
__CUBINET_SETTING(setiosflags, int, setf)
__CUBINET_SETTING(resetiosflags, int, unsetf)

}  // namespace std
