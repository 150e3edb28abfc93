// `fpclassify`. Its results are not macros, since a library may declare its own for NVRTC.
#pragma once

namespace __cubinet::float_classes {
enum : int { FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL, FP_NORMAL };

template <class Real, class = std::enable_if_t<std::is_arithmetic_v<Real>>>
constexpr int fpclassify(Real given) {
  using Limits = std::numeric_limits<std::conditional_t<std::is_integral_v<Real>, double, Real>>;
  const auto size = given < 0 ? -double(given) : double(given);
  if (size != size) return FP_NAN;
  if (size > Limits::max()) return FP_INFINITE;
  return size == 0 ? FP_ZERO : size < Limits::min() ? FP_SUBNORMAL : FP_NORMAL;
}
}  // namespace __cubinet::float_classes

using namespace __cubinet::float_classes;
namespace std {
using __cubinet::float_classes::fpclassify;
}
