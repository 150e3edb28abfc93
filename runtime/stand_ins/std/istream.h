// Libraries for kernels, such as CUTLASS, declare how their types are read. None of it ever runs.
#pragma once

#include <cubinet/std/ostream.h>

namespace std {

class istream : public ios_base {
 public:
  template <class Number, enable_if_t<is_arithmetic_v<Number>, int> = 0>
  istream& operator>>(Number&);
};

}  // namespace std
