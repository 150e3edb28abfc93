// Element types. NVRTC reads this file too, so it includes nothing.
#pragma once

namespace cubinet {

/// Each value is DLPack's type code times 256, plus the width in bits. Caches store these values.
enum class DType : unsigned short {
  any = 0,  ///< no particular element type: `void`, `char` or a struct
  int8 = 0x0008,
  int16 = 0x0010,
  int32 = 0x0020,
  int64 = 0x0040,
  uint8 = 0x0108,
  uint16 = 0x0110,
  uint32 = 0x0120,
  uint64 = 0x0140,
  float16 = 0x0210,
  float32 = 0x0220,
  float64 = 0x0240,
  bfloat16 = 0x0410,
  complex32 = 0x0520,
  complex64 = 0x0540,
  complex128 = 0x0580,
  boolean = 0x0608,
  float8_e4m3 = 0x0a08,
  float8_e5m2 = 0x0c08,
  other = 0xff00,  ///< an array's element type that has no name here
};

}  // namespace cubinet
