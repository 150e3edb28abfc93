// Virtual and indirect calls, recursion, aggregates, globals and the C library.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace {

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};
struct Named {
  virtual const char* name() const { return "shape"; }
  int tag = 7;
};
struct Square : Shape {
  explicit Square(double given) : side(given) {}
  double area() const override { return side * side; }
  double side;
};
struct Circle : Named, Square {
  using Square::Square;
  double area() const override { return Square::area() * M_PI; }
  const char* name() const override { return "circle"; }
};

struct Counted {
  explicit Counted(std::string& given) : log(given) { log += '+'; }
  ~Counted() { log += '-'; }
  std::string& log;
};

struct __attribute__((packed)) Tight {
  char letter;
  const char* text;
};
struct alignas(16) Quad {
  float x, y, z, w;
};
struct Bits {
  unsigned low : 3;
  int middle : 11;
  uint64_t high : 40;
};

int64_t ackermann(int64_t m, int64_t n) {
  return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}
int twice(int x) { return 2 * x; }
int negate(int x) { return -x; }
__attribute__((noinline)) Quad rotated(const Quad* quad) {
  return {quad->y, quad->z, quad->w, quad->x};
}

const char* const words[] = {"zero", "one", "two"};
Tight tight[] = {{'a', "packed"}, {'b', "pointer"}};
double weights[3] = {0.5, -1e300, 3};
double* heavy = &weights[1];
int calls;

}  // namespace

struct Padded {
  int whole = 1;
  char small = 2;
};
/// Its member lies in the padding at the end of its base.
struct InPadding : Padded {
  void take_base_of(const InPadding& other) { Padded::operator=(other); }
  char own = 7;
};

int assign_a_base(int seed) {
  InPadding target, source;
  source.whole = seed, source.own = 9;
  target.take_base_of(source);
  return target.whole * 10 + target.own;
}

std::string run(int64_t seed) {
  std::string log = std::to_string(assign_a_base(int(seed)));
  std::vector<std::unique_ptr<Shape>> shapes;
  for (int i = 0; i < 3; ++i)
    shapes.emplace_back((seed + i) % 2 ? new Circle(i + 0.5) : new Square(seed));
  for (const auto& shape : shapes) log += std::to_string(shape->area()) + ' ';
  const std::shared_ptr<Named> named =
      seed % 2 ? std::make_shared<Circle>(1) : std::make_shared<Named>();
  log += named->name();

  int (*operations[])(int) = {twice, negate};
  const std::function<int(int)> composed = [&](int x) {
    const Counted counted(log);
    return operations[seed % 2](x) + ++calls;
  };
  double (Square::*member)() const = &Square::area;
  Quad quads[2] = {{1, 2, 3, float(seed)}, {5, 6, 7, 8}};
  Bits bits{unsigned(seed & 7), int(-seed), uint64_t(seed) << 20};
  bits.middle += bits.low;
  const __int128 huge = (__int128(seed + 1) << 90) / (seed * 12345 + 77) % 1000000007;

  char text[300];
  const int result = composed(5);
  snprintf(text, sizeof text, "%d|%5.2f|%-6s|%s|%lld|%c|%#x|%e|%zu|%*d|%%|%hhd|%g|%d|%lld", result,
           (Circle(2).*member)(), words[seed % 3], tight[seed % 2].text,
           (long long)ackermann(2, seed % 5), 'a' + int(seed), unsigned(seed * 999), *heavy * seed,
           strlen(words[seed % 3]), 4, bits.middle, int(seed * 100), rotated(&quads[seed % 2]).z,
           atoi("  -12x"), (long long)huge);
  int* grown = static_cast<int*>(realloc(calloc(2, sizeof(int)), 64 * sizeof(int)));
  memset(grown + 2, int(seed), 8);
  memcpy(grown + 4, grown + 1, 8);
  int exponent;
  const double fraction = std::frexp(seed + 0.3, &exponent);
  log += std::to_string(grown[5] + exponent + std::lround(std::ldexp(fraction, 20)) +
                        std::ceil(float(seed) / 3));
  free(grown);
  return log + text;
}
