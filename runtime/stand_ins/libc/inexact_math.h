// The functions whose last bit differs between libraries. Host code gets the host's own.
// Both NVRTC and the host compiler read this file.
#pragma once

#define CUBINET_INEXACT_UNARY(each)                                                           \
  each(acos) each(acosh) each(asin) each(asinh) each(atan) each(atanh) each(cbrt) each(cos)   \
      each(cosh) each(erf) each(erfc) each(exp) each(exp2) each(expm1) each(lgamma) each(log) \
          each(log10) each(log1p) each(log2) each(sin) each(sinh) each(tan) each(tanh)        \
              each(tgamma)
#define CUBINET_INEXACT_BINARY_BUT_POW(each) each(atan2) each(fmod) each(hypot) each(remainder)
#define CUBINET_INEXACT_BINARY(each) CUBINET_INEXACT_BINARY_BUT_POW(each) each(pow)
