// What the programs in this folder share. Each defines `exercise`, which writes what it sees.
// No call has two arguments that draw, since compilers evaluate those in different orders.
#include <cstdint>
#include <sstream>
#include <string>
#include <utility>

// Inlining would multiply the time that these programs take to compile.
#define APART __attribute__((noinline))

static uint64_t random_state;
APART static int draw(size_t bound) {
  random_state = random_state * 6364136223846793005 + 1442695040888963407;
  return (random_state >> 33) % bound;
}

static int alive, misuses, transfers, comparisons;

/// Is -1 once it has been moved from. It counts every use of an object that is dead or was copied
/// as bytes. Only its tens decide its order, so equal ones can be told apart.
struct Watched {
  APART Watched(int given = 0) : value(given) { ++alive; }
  APART Watched(const Watched& other) : Watched(other.read()) { ++transfers; }
  APART Watched(Watched&& other) noexcept : Watched(other) { other.value = -1; }
  APART Watched& operator=(const Watched& other) {
    return read(), value = other.read(), ++transfers, *this;
  }
  APART Watched& operator=(Watched&& other) noexcept {
    return *this = other, other.value = -1, *this;
  }
  APART ~Watched() { read(), self = nullptr, --alive; }

  APART int read() const { return misuses += self != this, value; }
  friend APART bool operator<(const Watched& a, const Watched& b) {
    return ++comparisons, a.read() / 10 < b.read() / 10;
  }
  friend bool operator==(const Watched& a, const Watched& b) { return a.read() == b.read(); }
  friend std::ostream& operator<<(std::ostream& out, const Watched& a) { return out << a.read(); }

  int value;
  const Watched* volatile self = this;
};

template <class First, class Second>
std::ostream& operator<<(std::ostream& out, const std::pair<First, Second>& both) {
  return out << both.first << ':' << both.second;
}

template <class Range>
APART void show(std::ostream& out, const Range& range) {
  out << '[';
  for (const auto& item : range) out << item << ' ';
  out << ']';
}

#define SEE(...) (out << #__VA_ARGS__ " = " << (__VA_ARGS__) << '\n')

void exercise(std::ostream& out);

std::string run(int64_t seed) {
  std::ostringstream out;
  random_state = seed;
  exercise(out);
  out << "\nalive " << alive << ", misuses " << misuses << '\n';
  return out.str();
}
