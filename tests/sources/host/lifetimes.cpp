// What NVRTC refuses as written: initialised globals and statics, and variable-length arrays.
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <vector>

std::string trace;
int note(int value) { return trace += std::to_string(value) + ',', value; }

struct Noisy {
  Noisy(int given = 9) : value(note(given)) {}
  ~Noisy() { value = -1; }
  int value;
};

extern const std::vector<int> primes;
int first = note(1), plain = 2, *nothing = nullptr, third = note(3);
static Noisy direct(4), braced{5};
const std::vector<int> primes = {2, 3, 5, first + 6};
const std::map<std::string, int> ages{{"a", 1}, {"b", 2}};
static const std::string words[] = {"x", "y", "z"};
const auto doubled = third * 2;
auto adder = std::function<int(int)>([](int x) { return x + first; });
inline Noisy shared = note(6);
int (*chosen)(int) = plain > 1 ? note : nullptr;

namespace {
Noisy hidden[2];
static struct Registrar {
  Registrar() { note(7); }
} registrar;
}  // namespace

class Owner {
 public:
  static int read() { return secret.value; }

 private:
  static Noisy secret;
};
Noisy Owner::secret(8);

template <class Type>
Type counted(Type start) {
  static Type total = start, untouched = 1;
  return total += untouched;
}

int statics(int seed) {
  static const std::vector<int> kept(3, note(100 + seed));
  static auto text = std::to_string(seed);
  static const auto* address = &kept[1];
  static std::map<int, int> calls;
  thread_local Noisy mine(200 + seed);
  static thread_local int count = 5;
  const auto without_capture = [] { return ++calls[0]; };
  return *address + text.size() + without_capture() + mine.value++ + count++;
}

#define RUN(...) __VA_ARGS__()

int arrays(int n) {
  int squares[n], fixed[2] = {1, 2}, rows[n + 1][3];
  unsigned long long zeros[n] = {0};
  const char* names[n];
  std::string strings[n];
  memset(rows, 1, sizeof rows);
  for (int i = 0; i < n; ++i) squares[i] = i * i, names[i] = "name", strings[i] += names[i];
  int total = sizeof(squares) + sizeof(rows[0]) + sizeof(zeros) / sizeof(zeros[0]) + fixed[1];
  for (int i = 0; i < n; ++i) total += squares[i] + zeros[i] + rows[i][2] % 7 + strings[i].size();
  return total + RUN([&] {
           static std::string in_macro = "once";
           short inner[n];
           inner[n - 1] = (in_macro += '.').size();
           return inner[n - 1] + sizeof(inner);
         });
}

std::string run(int64_t seed) {
  std::string text;
  for (int value : {first, plain, third, direct.value, braced.value, primes[3], ages.at("b"),
                    int(sizeof words / sizeof words[0]), doubled, adder(1), shared.value,
                    hidden[1].value, Owner::read(), chosen(seed), counted<int>(seed + 3),
                    int(counted<double>(seed + 7)), statics(seed), arrays(seed + 1)}) {
    text += std::to_string(value) + ' ';
  }
  return text + words[2] + trace;
}
