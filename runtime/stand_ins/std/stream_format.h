// How a stream writes a value.
#pragma once

// The flags and their bits.
#define CUBINET_STREAM_FLAGS(each)                                                            \
  each(boolalpha, 0) each(dec, 1) each(fixed, 2) each(hex, 3) each(internal, 4) each(left, 5) \
      each(oct, 6) each(right, 7) each(scientific, 8) each(showbase, 9) each(showpoint, 10)   \
          each(showpos, 11) each(skipws, 12) each(unitbuf, 13) each(uppercase, 14)

namespace cubinet_abi {

struct StreamFormat {
  long long precision;
  long long width;
  int flags;
  char fill;
};

enum class Streamed : int {  // NOLINT(performance-enum-size): its size is part of the format
  text,
  boolean,
  integer16,
  integer32,
  integer64,
  unsigned_integer,
  real,
  address,
};

// What a stream can read, besides text.
#define CUBINET_SCANNED(each)                                                                \
  each(bool, boolean) each(short, integer16) each(int, integer32) each(long, integer_long)   \
      each(long long, integer64) each(unsigned short, unsigned16) each(unsigned, unsigned32) \
          each(unsigned long, unsigned_long) each(unsigned long long, unsigned64)            \
              each(float, real32) each(double, real64)
#define CUBINET_SCANNED_NAME(Type, name) name,
enum class Scanned : int {  // NOLINT(performance-enum-size): its size is part of the format
  CUBINET_SCANNED(CUBINET_SCANNED_NAME)
};

}  // namespace cubinet_abi
