#pragma once

#include <cubinet/std/istream.h>

namespace std {

template <class Type>
class ostream_iterator : public iterator<output_iterator_tag, void, void, void, void> {
 public:
  ostream_iterator(ostream& stream, const char* after = "") : stream_(&stream), after_(after) {}
  ostream_iterator& operator=(const Type& value) { return *stream_ << value << after_, *this; }
  ostream_iterator& operator*() { return *this; }
  ostream_iterator& operator++() { return *this; }
  ostream_iterator& operator++(int) { return *this; }

 private:
  ostream* stream_;
  const char* after_;
};

template <class Type, bool is_raw = false>
class __reading_iterator
    : public iterator<input_iterator_tag, Type, ptrdiff_t, const Type*, const Type&> {
 public:
  __reading_iterator() {}
  __reading_iterator(istream& stream) : stream_(&stream) { ++*this; }
  const Type& operator*() const { return value_; }
  __reading_iterator& operator++() {
    if constexpr (is_raw)
      stream_->get(value_);
    else
      *stream_ >> value_;
    return stream_ = *stream_ ? stream_ : nullptr, *this;
  }
  bool operator==(const __reading_iterator& other) const { return stream_ == other.stream_; }
  bool operator!=(const __reading_iterator& other) const { return stream_ != other.stream_; }

 private:
  istream* stream_ = nullptr;
  Type value_{};
};
template <class Type>
using istream_iterator = __reading_iterator<Type>;
template <class Char>
using istreambuf_iterator = __reading_iterator<Char, true>;

}  // namespace std
