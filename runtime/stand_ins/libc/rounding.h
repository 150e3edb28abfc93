// <fenv.h>, for headers that name it. The interpreter always rounds to nearest, so nothing defines
// these, and a load refuses a call that a binding can reach.
#pragma once

#define FE_TONEAREST 0
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00

extern "C" int fegetround(), fesetround(int);
namespace std {
using ::fegetround, ::fesetround;
}
