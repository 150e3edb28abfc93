// <fenv.h>, for headers that name it. A kernel cannot call these.
#pragma once

#define FE_TONEAREST 0
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00

extern "C" int fegetround(), fesetround(int);
namespace std {
using ::fegetround, ::fesetround;
}
