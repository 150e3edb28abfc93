// Attributes, pragmas and built-in functions, and the results that C++ leaves to the machine.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

std::string text;
template <class... Numbers>
void show(Numbers... numbers) {
  ((text += std::to_string(numbers) + ' '), ...);
  text += '\n';
}

#define PACKED __attribute__((__packed__))
#define ALIGNED(n) __attribute__((aligned(n)))
#define ATTRIBUTE(x) __attribute__((x))
// clang-format off
struct After { char a; int b; } __attribute__((packed));
typedef struct { char a; double b; } PACKED Typedefed;
struct Both { char a; int b; } PACKED ALIGNED(2) both;
struct [[gnu::packed, maybe_unused]] Standard { char a; int b; };
struct Member { char a; int b PACKED; char c [[gnu::aligned(8)]]; };
template <class T> struct Derived : After { char a; T b; } ALIGNED(4 * sizeof(T));
union Overlaid { char a[3]; short b; } ATTRIBUTE(packed);
enum Small { one = 1, many = 200 } PACKED;
#pragma pack(push, 2)
struct Pushed { char a; double b; };
#pragma pack(pop)
struct Bits { char a : 3; int b : 7; long c : 40; short d : 9; int : 0; unsigned e : 1; bool f : 1; };
struct PackedBits { unsigned a : 3; unsigned b : 31; signed c : 6; } PACKED;
// clang-format on
typedef int Wide __attribute__((mode(DI)));
struct Narrow {
  unsigned byte __attribute__((mode(QI)));
};
typedef float Floats __attribute__((vector_size(16)));
using Ints = int __attribute__((__vector_size__(4 * sizeof(int))));

int order = 0;
int note(int digit) { return order = order * 10 + digit; }
int first_global = note(5);
extern "C" void declared();
__attribute__((constructor)) void declared() { note(3); }
[[gnu::constructor(102)]] static void second() { note(2); }
namespace inner {
static void earliest() ATTRIBUTE(constructor(101));
static void earliest() { note(1); }
}  // namespace inner
#define AT_START(name) __attribute__((constructor)) static void start_##name()

AT_START(last) { note(4); }

#define AUTOMATIC __attribute__((cleanup(release)))
void release(int* value) { show(*value); }
int cleaned(int seed) {
  __attribute__((cleanup(release))) int a = 1;
  for (int i = 0; i < 3; ++i) {
    int b AUTOMATIC = 10 + i;
    if (i == seed) return a = 7;
  }
  return 0;
}

#define TILE 16
// clang-format off
#define SUM(a, b) \
  a + b
// clang-format on
#pragma push_macro("TILE")
#pragma push_macro("SUM")
#pragma push_macro("ABSENT")
#pragma push_macro("INT32_MAX")
#undef TILE
#undef SUM
#define SUM(a, b) a - b
#define ABSENT
#define TILE 32
// clang-format off
_Pragma("push_macro(\"TILE\")")
#undef TILE
#if 0
#define TILE 1
#pragma pop_macro("TILE")
#endif
constexpr int TILE = 64, innermost = TILE;
// clang-format on
#pragma pop_macro("TILE")
constexpr int inner_tile = SUM(TILE, __LINE__);
#pragma pop_macro("TILE")
#pragma pop_macro("TILE")
#pragma pop_macro("SUM")
#pragma pop_macro("ABSENT")
#pragma pop_macro("INT32_MAX")
#ifdef ABSENT
#error it was not defined when it was pushed
#endif

#define JOIN(a, b) PASTE(a, b)
#define PASTE(a, b) a##b
#define UNIQUE JOIN(unique_, __COUNTER__)
static int UNIQUE = 1;
static int UNIQUE = 2;

template <class T>
void show_bytes(const T& object) {
  unsigned char bytes[sizeof(T)];
  memcpy(bytes, &object, sizeof(T));
  for (const int each : bytes) text += std::to_string(each) + ',';
}

void layouts(int seed) {
  show(sizeof(After), sizeof(Typedefed), sizeof(Both), alignof(Both), sizeof(Standard),
       sizeof(Member), sizeof(Derived<int>), alignof(Derived<double>), sizeof(Overlaid),
       sizeof(Small), sizeof(Pushed), sizeof(Bits), sizeof(PackedBits), sizeof(Wide),
       sizeof(Narrow), __builtin_offsetof(Member, c), alignof(Floats));
  static Bits bits;
  static PackedBits packed;
  bits.a = seed, bits.b = -seed * 9, bits.c = -seed * 99999999L, bits.d = seed * 50, bits.e = seed;
  packed.a = seed, packed.b = seed * 0x12345678U, packed.c = -seed * 5;
  show_bytes(bits), show_bytes(packed), show_bytes(After{char(seed), seed * 1000003});
  show(+bits.a, +bits.b, long(bits.c), +bits.d, bits.e - 2, +packed.b, +packed.c);
}

void literals() {
  show_bytes("中\u00e9\u4e2d\U0001F600\\u00e9\e[0m"), show_bytes(u8"é\u00e9"), show_bytes(L"é中😀");
  show_bytes(u"é中😀"), show_bytes(U"a中\u00e9"), show_bytes(R"(\e\u00e9)");
  show(int(U'中'), int(L'é'), int('\e'));
  show_bytes(
      u"é"
      "\u4e2d"),
      show_bytes(
          "中\u00e9"
          U"a"
          "é");
}

void vectors(int seed) {
  Floats a = {1, 2, 3, float(seed)}, b = a * a + 1;
  b -= 2.0f * -a;
  const Ints less = a < 3.0f, raw = (Ints)b >> 20;
  show(sizeof(a), b[0], b[3], less[1], less[3], raw[3], (raw & less)[0]);
}

#if defined(__has_builtin) && __has_builtin(__builtin_trap) && __has_builtin(__builtin_nothing)
#error no compiler has both
#endif

#if __has_include("<absent>")
#error there is no such file
#endif

void builtins(int seed) {
  const uint64_t big = 0x9e3779b97f4a7c15 * (seed + 1) >> seed << seed / 2;
  const unsigned small = big;
  static_assert(__builtin_clz(4) == 29 && __builtin_ctzll(8) == 3 && __builtin_popcount(7) == 3);
  show(__builtin_popcount(small), __builtin_popcountll(big), __builtin_clz(small),
       __builtin_clzll(big), __builtin_ctz(small), __builtin_ctzl(big), __builtin_ffs(seed),
       __builtin_parity(small), __builtin_bswap16(small), __builtin_bswap32(small),
       __builtin_bswap64(big), __builtin_inff() > 1e38f);
  int sum;
  uint64_t product;
  int64_t square;
  unsigned difference;
  show(__builtin_add_overflow(int(small), int(small), &sum),
       __builtin_mul_overflow(big, seed, &product),
       __builtin_mul_overflow(~0UL, ~0UL - seed, &square),
       __builtin_sub_overflow(5, seed, &difference));
  __asm__ __volatile__("" ::: "memory");
  show(sum, product, square, difference);
}

template <class Real>
void conversions(int seed) {
  const Real values[] = {NAN,  INFINITY, -INFINITY, 3e9,  -3e9, 5e9,
                         1e19, -1e19,    2e19,      -1.5, 300,  7e4};
  volatile Real held = values[seed];
  const Real x = held;
  show(int(x), unsigned(x), int64_t(x), short(x), int8_t(x), int(std::floor(x)));
  if (x > -1 && x < 1.8e19) show(uint64_t(x));
  // These are defined, and must not turn into a conversion that saturates only on a GPU.
  if (x > -1e18 && x < 1e18) {
    const int64_t whole = x;
    show(int(whole > INT32_MAX ? INT32_MAX : whole < INT32_MIN ? INT32_MIN : whole));
  }
  show(x >= Real(2147483648.) ? INT32_MAX : x > Real(INT32_MIN) ? int(x) : INT32_MIN);
  held = seed % 3 == 0 ? NAN : seed % 3 == 1 ? -0.0 : 0.0;
  const Real y = held;
  for (const Real each :
       {y > 0 ? y : 0, y < 0 ? 0 : y, y >= 0 ? y : 0, y <= 0 ? y : 0, y < 0 ? y : 0, y < 0 ? -y : y,
        y > 1 ? 1 : y, y < 1 ? y : 1, y < x ? y : x}) {
    text += each != each ? 'n' : each == 0 && 1 / each < 0 ? '-' : each == 0 ? '0' : '1';
  }
}

struct Point {
  int x, y;
  Point operator+(Point other) const { return (Point){x + other.x, y + other.y}; }
  void operator=(int) {}
};
#define POINT(x) ((struct Point){x, -x})
#define DEFINE(name, ...) int name __VA_ARGS__
DEFINE(doubled, (int x) { return 2 * x; })

void compound_literals(int seed) {
  const Point sum = (Point){seed, 2} + POINT(seed) + (seed > 3 ? (Point){} : (const Point){1, 1});
  show(sum.x, sum.y, (Point){doubled(seed), 0}.x);
}

void library_builtins(int seed) {
  char word[] = "abcdef";
  __builtin_memmove(word + 1, word, seed % 5);
  show(__builtin_strlen(word + seed % 3), __builtin_strcmp(word, "abcdef") == 0,
       __builtin_memcmp(word, "aab", 3) == 0, __builtin_fabs(-seed), __builtin_fabsf(-0.5F * seed),
       __builtin_sqrt(float(seed)) * 1e9, __builtin_sqrtf(seed));
}

std::string run(int seed) {
  text.clear();
  show(order, innermost, inner_tile, SUM(TILE, __LINE__), INT32_MAX);
  show(cleaned(seed));
  literals(), compound_literals(seed), library_builtins(seed);
  layouts(seed), vectors(seed), builtins(seed), conversions<float>(seed), conversions<double>(seed);
  return text;
}
