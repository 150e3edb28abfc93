#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <limits>

#if INTPTR_MAX != INT64_MAX || UINTPTR_MAX != SIZE_MAX || PTRDIFF_MAX < LONG_MAX || CHAR_MIN != -128
#error "a limit is wrong for the preprocessor"
#endif

/// The size of each number's type, and its value in full.
template <class... Numbers>
APART void exact(std::ostream& out, const char* what, Numbers... numbers) {
  out << what << std::hexfloat;
  ((out << ' ' << sizeof numbers << '/', numbers != numbers ? out << "nan" : out << +numbers), ...);
  out << '\n';
}
#define EXACT(...) exact(out, #__VA_ARGS__, __VA_ARGS__)

template <class Type>
void see_limits(std::ostream& out) {
  using Of = std::numeric_limits<Type>;
  EXACT(Of::min(), Of::max(), Of::lowest(), Of::epsilon(), Of::denorm_min(), Of::infinity(),
        Of::quiet_NaN(), Of::round_error());
  for (const int fact : std::initializer_list<int>{
           Of::is_specialized, Of::is_signed, Of::is_integer, Of::is_exact, Of::is_bounded,
           Of::is_modulo, Of::is_iec559, Of::has_infinity, Of::has_quiet_NaN, Of::has_denorm,
           Of::round_style, Of::radix, Of::digits, Of::digits10, Of::max_digits10, Of::min_exponent,
           Of::max_exponent, Of::min_exponent10, Of::max_exponent10})
    out << fact << ' ';
}

template <class Real>
Real draw_real() {
  using Of = std::numeric_limits<Real>;
  const Real special[] = {
      0, 0.5, 2.5, 1, Of::infinity(), Of::quiet_NaN(), Of::denorm_min() * 3, Of::max()};
  const Real magnitude = draw(3) == 0 ? special[draw(8)] : draw(100000) / Real(977);
  return draw(2) ? -magnitude : magnitude;
}

template <class Real>
void use_functions(std::ostream& out) {
  const Real x = draw_real<Real>(), y = draw_real<Real>();
  const int n = draw(41) - 20;
  int exponent = 0;
  Real whole = 0;
  EXACT(x, y, n);
  EXACT(std::pow(x, n), std::pow(x, y), std::pow(n, y), std::pow(x, 2.5f), std::pow(n, 3));
  EXACT(std::floor(x), std::ceil(x), std::round(x), std::trunc(x), std::rint(x), std::nearbyint(x));
  EXACT(std::sqrt(x), std::sqrt(n), std::abs(x), std::abs(short(n)), std::fabs(n), std::exp(x));
  EXACT(std::log2(n), std::logb(x), std::ldexp(x, n * 7), std::scalbn(x, n), std::fdim(x, y));
  EXACT(std::fmod(x, n), std::remainder(x, y), std::atan2(x, 1.0), std::hypot(x, y));
  EXACT(std::copysign(x, n), std::nextafter(x, y), std::fma(x, y, n), std::fma(x, y, x));
  EXACT(std::isnan(x), std::isinf(x), std::isfinite(n), std::signbit(x),
        std::hash<Real>()(y * y > 9 ? y : 0));
  EXACT(std::frexp(x, &exponent), std::modf(x, &whole));
  EXACT(exponent, whole, std::ilogb(x));
  if (x != 0 || y != 0) EXACT(std::fmax(x, y), std::fmin(x, n + 0.5));
  if (std::abs(x) < 1e9) EXACT(std::lround(x), std::llrint(x));
  using namespace std;
  EXACT(max(x, y), min(x, y), sin(x), tanh(n));
  exact(out, "pow", pow(x, y), pow(x, n), 1 - ::pow(double(x), n));
}

void exercise(std::ostream& out) {
  for (int round = 0; round < 40; ++round) use_functions<float>(out), use_functions<double>(out);
  see_limits<bool>(out), see_limits<char>(out), see_limits<const uint16_t>(out),
      see_limits<int>(out);
  see_limits<uint64_t>(out), see_limits<volatile long long>(out);
  see_limits<float>(out), see_limits<double>(out);
  EXACT(CHAR_MAX, USHRT_MAX, UINT_MAX, LONG_MIN, ULONG_MAX, INT8_MIN, INT64_MIN, SIZE_MAX,
        RAND_MAX);
  EXACT(FLT_MIN, FLT_MAX, FLT_EPSILON, DBL_MIN, DBL_MAX, DBL_EPSILON, M_PI, HUGE_VAL, INFINITY,
        NAN);
}
