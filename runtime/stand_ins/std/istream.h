// Input streams, which read from a text of their own. The host's library reads each number.
#pragma once

#include <cubinet/libc/text.h>
#include <cubinet/std/ostream.h>

/// Returns the state, and sets `length` to how much it took.
extern "C" int cubinet_stream_read(int flags, cubinet_abi::Scanned, const char*, size_t* length,
                                   void* value);

namespace std {

using streamoff = ptrdiff_t;
using streampos = ptrdiff_t;

/// It is an output stream too, so that the two share their state with no virtual base.
class istream : public ostream {
 public:
#define __CUBINET_SCANS(Type, name)                                                            \
  istream& operator>>(Type& value) {                                                           \
    if (!__begin()) return *this;                                                              \
    size_t length = __left();                                                                  \
    setstate(cubinet_stream_read(flags(), cubinet_abi::Scanned::name, &__own[__read], &length, \
                                 &value));                                                     \
    return __read += length, *this;                                                            \
  }
  CUBINET_SCANNED(__CUBINET_SCANS)
  istream& operator>>(char& letter) { return __begin_word() ? get(letter) : *this; }
  istream& operator>>(string& word) {
    if (!__begin_word()) return *this;
    const size_t most = width() > 0 ? width() : word.npos;
    width(0), word.clear();
    while (word.size() < most && peek() != EOF && !isspace(peek())) word += __own[__read++];
    return word.empty() ? setstate(failbit) : void(), *this;
  }
  istream& operator>>(istream& (*manipulate)(istream&)) { return manipulate(*this); }
  istream& operator>>(ios_base& (*manipulate)(ios_base&)) { return manipulate(*this), *this; }

  int peek() {
    if (!good()) return eof() ? EOF : (setstate(failbit), EOF);
    return __left() > 0 ? (unsigned char)__own[__read] : (setstate(eofbit), EOF);
  }
  int get() {
    char letter;
    return get(letter) ? (unsigned char)letter : EOF;
  }
  istream& get(char& letter) { return read(&letter, 1); }
  istream& read(char* into, streamsize count) {
    __taken = 0;
    if (!__begin()) return *this;
    __read += __taken = __own.copy(into, count, __read);
    return __taken < count ? setstate(eofbit | failbit) : void(), *this;
  }
  istream& ignore(streamsize count = 1, int last = EOF) {
    __taken = 0;
    if (!__begin()) return *this;
    for (int letter; __taken < count && (letter = peek()) != EOF;) {
      ++__read, ++__taken;
      if (letter == last) break;
    }
    return *this;
  }
  istream& unget() {
    clear(rdstate() & ~eofbit);
    if (__begin()) __read > 0 ? void(--__read) : setstate(badbit);
    return *this;
  }
  streamsize gcount() const { return __taken; }
  streampos tellg() { return __begin() ? streampos(__read) : -1; }
  istream& seekg(streamoff offset, seekdir from = beg) {
    clear(rdstate() & ~eofbit);
    const size_t place = offset + (from == beg ? 0 : from == cur ? __read : __own.size());
    if (__begin()) place <= __own.size() ? void(__read = place) : setstate(failbit);
    return *this;
  }

  istream& __line(string& line, char last) {
    if (!__begin()) return *this;
    const size_t stop = __own.find(last, __read);
    line = __own.substr(__read, stop - __read);
    __read += line.size() + (stop != line.npos);
    if (stop == line.npos) setstate(line.empty() ? eofbit | failbit : eofbit);
    return *this;
  }
  void __skip_spaces() {
    while (isspace(peek())) ++__read;
  }

 protected:
  istream() : ostream(0, &__own) {}

  size_t __left() const { return __own.size() - __read; }
  bool __begin() { return good() || (setstate(failbit), false); }
  bool __begin_word() {
    if (good() && (flags() & skipws)) __skip_spaces();
    return __begin();
  }

  string __own;
  size_t __read = 0;
  streamsize __taken = 0;
};
using iostream = istream;

inline istream& ws(istream& stream) { return stream.__skip_spaces(), stream; }
inline istream& getline(istream& stream, string& line, char last = '\n') {
  return stream.__line(line, last);
}
inline istream& getline(istream&& stream, string& line, char last = '\n') {
  return stream.__line(line, last);
}

class stringstream : public istream {
 public:
  stringstream() {}
  explicit stringstream(openmode mode) : stringstream(string(), mode) {}
  explicit stringstream(const string& text, openmode mode = in | out)
      : starts_at_end_(mode & (app | ate)) {
    str(text);
  }
  string str() const { return __own; }
  void str(const string& text) {
    __own = text, __read = 0, __position = starts_at_end_ ? text.size() : 0;
  }
  streamsize tellp() const { return fail() ? -1 : streamsize(__position); }

 private:
  bool starts_at_end_ = false;
};
class istringstream : public stringstream {
 public:
  using stringstream::stringstream;
};

}  // namespace std
