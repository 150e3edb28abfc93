// See host_defines.h. Clang's wrapper makes overloads for `float` of these.
#pragma once

inline double rsqrt(double value) { return 1 / sqrt(value); }
inline float rsqrtf(float value) { return float(rsqrt(double(value))); }
extern "C" float rcbrtf(float), sinpif(float), cospif(float), erfcinvf(float), normcdfinvf(float),
    normcdff(float), erfcxf(float);
extern "C" void sincospif(float, float*, float*);
