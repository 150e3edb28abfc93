// <random>, and `shuffle`. The engines are fixed by the standard. The distributions are not, so the
// host's library draws from them.
#pragma once

#include <cubinet/std/numeric.h>
#include <cubinet/std/random_draw.h>
#include <cubinet/std/vector.h>

extern "C" uint64_t cubinet_draw(cubinet_abi::Draw*, uint64_t (*next)(void*), void* engine,
                                 uint64_t most);
extern "C" unsigned cubinet_entropy();

namespace std {

class seed_seq {
 public:
  using result_type = uint32_t;
  seed_seq() {}
  template <class Iterator>
  seed_seq(Iterator first, Iterator last) : seeds_(first, last) {}
  template <class Integer>
  seed_seq(initializer_list<Integer> seeds) : seeds_(seeds.begin(), seeds.end()) {}
  size_t size() const { return seeds_.size(); }

  template <class Iterator>
  void generate(Iterator words, Iterator last) {
    const size_t count = last - words, given = size();
    if (count == 0) return;
    std::fill(words, last, 0x8b8b8b8bu);
    const size_t gap = count >= 623  ? 11
                       : count >= 68 ? 7
                       : count >= 39 ? 5
                       : count >= 7  ? 3
                                     : (count - 1) / 2;
    const size_t near = (count - gap) / 2, far = near + gap, rounds = std::max(given + 1, count);
    const auto at = [&](size_t index) -> auto& { return words[index % count]; };
    const auto mixed = [](uint32_t bits) { return bits ^ bits >> 27; };
    for (size_t step = 0; step < rounds; ++step) {
      const uint32_t first = 1664525u * mixed(at(step) ^ at(step + near) ^ at(step + count - 1));
      const uint32_t second =
          first + (step == 0 ? given : step % count + (step <= given ? seeds_[step - 1] : 0));
      at(step + near) = uint32_t(at(step + near) + first);
      at(step + far) = uint32_t(at(step + far) + second);
      at(step) = second;
    }
    for (size_t step = rounds; step < rounds + count; ++step) {
      const uint32_t first = 1566083941u * mixed(at(step) + at(step + near) + at(step + count - 1));
      const uint32_t second = first - step % count;
      at(step + near) ^= first, at(step + far) ^= second, at(step) = second;
    }
  }

 private:
  vector<uint32_t> seeds_;
};

#define __CUBINET_ENGINE(Class)                      \
  Class() { seed(); }                                \
  explicit Class(result_type value) { seed(value); } \
  explicit Class(seed_seq& seeds) { seed(seeds); }   \
  void discard(unsigned long long count) {           \
    for (; count > 0; --count) (*this)();            \
  }                                                  \
  friend bool operator!=(const Class& left, const Class& right) { return !(left == right); }

template <class Word, Word factor, Word step, Word modulus>
class linear_congruential_engine {
 public:
  using result_type = Word;
  static constexpr Word default_seed = 1;
  static constexpr Word min() { return step == 0; }
  static constexpr Word max() { return modulus - 1; }
  __CUBINET_ENGINE(linear_congruential_engine)
  void seed(Word value = default_seed) {
    state_ = reduced(value) == 0 && reduced(step) == 0 ? 1 : reduced(value);
  }
  void seed(seed_seq& seeds) {
    static_assert(modulus != 0 && modulus <= 0xffffffffu, "cubinet does not support this seeding");
    uint32_t words[4];
    seeds.generate(words, words + 4), seed(words[3]);
  }
  Word operator()() { return state_ = reduced((unsigned __int128)state_ * factor + step); }
  friend bool operator==(const linear_congruential_engine& left,
                         const linear_congruential_engine& right) {
    return left.state_ == right.state_;
  }

 private:
  static Word reduced(unsigned __int128 value) {
    if constexpr (modulus == 0)
      return Word(value);
    else
      return value >> 64 ? Word(value % modulus) : uint64_t(value) % modulus;
  }
  Word state_;
};
using minstd_rand0 = linear_congruential_engine<unsigned long, 16807, 0, 2147483647>;
using minstd_rand = linear_congruential_engine<unsigned long, 48271, 0, 2147483647>;

template <class Word, size_t bits, size_t length, size_t offset, size_t split, Word twist,
          size_t shift1, Word mask1, size_t shift2, Word mask2, size_t shift3, Word mask3,
          size_t shift4, Word spread>
class mersenne_twister_engine {
 public:
  using result_type = Word;
  static constexpr size_t word_size = bits, state_size = length;
  static constexpr Word default_seed = 5489;
  static constexpr Word min() { return 0; }
  static constexpr Word max() { return Word(~Word(0)) >> (8 * sizeof(Word) - bits); }
  __CUBINET_ENGINE(mersenne_twister_engine)
  void seed(Word value = default_seed) {
    state_[next_ = 0] = value & max();
    for (size_t at = 1; at < length; ++at)
      state_[at] = (spread * (state_[at - 1] ^ state_[at - 1] >> (bits - 2)) + at) & max();
  }
  void seed(seed_seq& seeds) {
    constexpr size_t parts = (bits + 31) / 32;
    vector<uint32_t> words(length * parts);
    seeds.generate(words.begin(), words.end());
    for (size_t at = next_ = 0; at < length; ++at)
      state_[at] =
          (words[at * parts] | (parts > 1 ? uint64_t(words[at * parts + 1]) << 32 : 0)) & max();
  }
  Word operator()() {
    constexpr Word low = (Word(1) << split) - 1;
    const size_t at = std::exchange(next_, (next_ + 1) % length);
    const Word joined = (state_[at] & ~low) | (state_[next_] & low);
    Word value = state_[at] =
        state_[(at + offset) % length] ^ joined >> 1 ^ (joined & 1 ? twist : 0);
    value ^= value >> shift1 & mask1;
    value ^= value << shift2 & mask2;
    value ^= value << shift3 & mask3;
    return value ^ value >> shift4;
  }
  friend bool operator==(const mersenne_twister_engine& left,
                         const mersenne_twister_engine& right) {
    return left.next_ == right.next_ && std::equal(left.state_, left.state_ + length, right.state_);
  }

 private:
  Word state_[length];
  size_t next_;
};
using mt19937 = mersenne_twister_engine<unsigned long, 32, 624, 397, 31, 0x9908b0df, 11, 0xffffffff,
                                        7, 0x9d2c5680, 15, 0xefc60000, 18, 1812433253>;
using mt19937_64 = mersenne_twister_engine<uint64_t, 64, 312, 156, 31, 0xb5026f5aa96619e9, 29,
                                           0x5555555555555555, 17, 0x71d67fffeda60000, 37,
                                           0xfff7eee000000000, 43, 6364136223846793005>;
using default_random_engine = conditional_t<sizeof(long) == 8, minstd_rand0, mt19937>;

struct random_device {
  using result_type = unsigned;
  static constexpr unsigned min() { return 0; }
  static constexpr unsigned max() { return ~0u; }
  unsigned operator()() { return cubinet_entropy(); }
};

struct __distribution {
  void reset() { __draw.has_state = false; }

  template <class Result, class Engine>
  Result __next(Engine& engine) {
    constexpr uint64_t least = Engine::min(), most = Engine::max();
    static_assert(
        least == 0 ? most == 0xffffffffu || most == ~uint64_t(0) : least == 1 && most == 2147483646,
        "cubinet does not support an engine with this range");
    const uint64_t bits = cubinet_draw(
        &__draw, [](void* object) -> uint64_t { return (*static_cast<Engine*>(object))(); },
        &engine, most);
    if constexpr (is_floating_point_v<Result>)
      return __longlong_as_double(bits);
    else
      return Result(bits);
  }

  cubinet_abi::Draw __draw;
};

#define __CUBINET_DRAWS(Result)       \
  using result_type = Result;         \
  template <class Engine>             \
  Result operator()(Engine& engine) { \
    return __next<Result>(engine);    \
  }
#define __CUBINET_OF_TWO(name, one, usual_one, two, usual_two)                                   \
  template <class Real = double>                                                                 \
  struct name##_distribution : __distribution {                                                  \
    name##_distribution() : name##_distribution(usual_one) {}                                    \
    explicit name##_distribution(Real first, Real second = usual_two)                            \
        : __distribution{{cubinet_abi::Drawn::name, sizeof(Real) == 4, false, first, second}} {} \
    Real one() const { return __draw.first; }                                                    \
    Real two() const { return __draw.second; }                                                   \
    __CUBINET_DRAWS(Real)                                                                        \
  };
#define __CUBINET_OF_ONE(name, Result, Parameter, one, usual)                            \
  struct name##_distribution : __distribution {                                          \
    name##_distribution() : name##_distribution(usual) {}                                \
    explicit name##_distribution(Parameter first)                                        \
        : __distribution{{cubinet_abi::Drawn::name, sizeof first == 4, false, first}} {} \
    Parameter one() const { return __draw.first; }                                       \
    __CUBINET_DRAWS(Result)                                                              \
  };
__CUBINET_OF_TWO(uniform_real, a, 0, b, 1)
__CUBINET_OF_TWO(normal, mean, 0, stddev, 1)
__CUBINET_OF_TWO(lognormal, m, 0, s, 1)
__CUBINET_OF_TWO(gamma, alpha, 1, beta, 1)
__CUBINET_OF_ONE(bernoulli, bool, double, p, 0.5)
template <class Real = double>
__CUBINET_OF_ONE(exponential, Real, Real, lambda, 1)
template <class Integer = int>
__CUBINET_OF_ONE(poisson, Integer, double, mean, 1)
template <class Integer = int>
__CUBINET_OF_ONE(geometric, Integer, double, p, 0.5)

template <class Integer = int>
struct binomial_distribution : __distribution {
  explicit binomial_distribution(Integer trials = 1, double chance = 0.5)
      : __distribution{{cubinet_abi::Drawn::binomial, false, false, chance, 0, uint64_t(trials)}} {}
  Integer t() const { return __draw.count; }
  double p() const { return __draw.first; }
  __CUBINET_DRAWS(Integer)
};

template <class Integer = int>
struct uniform_int_distribution : __distribution {
  using result_type = Integer;
  uniform_int_distribution() : uniform_int_distribution(0) {}
  explicit uniform_int_distribution(Integer least, Integer most = numeric_limits<Integer>::max())
      : __distribution{{cubinet_abi::Drawn::uniform_int, false, false, 0, 0,
                        uint64_t(most) - uint64_t(least)}},
        __least(least) {}
  Integer a() const { return __least; }
  Integer b() const { return __least + __draw.count; }
  Integer min() const { return a(); }
  Integer max() const { return b(); }
  template <class Engine>
  Integer operator()(Engine& engine) {
    return __least + __next<uint64_t>(engine);
  }
  Integer __least;
};

template <class Integer = int>
struct discrete_distribution : __distribution {
  using result_type = Integer;
  template <class Iterator>
  discrete_distribution(Iterator first, Iterator last)
      : __distribution{{cubinet_abi::Drawn::discrete}}, __weights(first, last) {}
  discrete_distribution(initializer_list<double> weights = {})
      : discrete_distribution(weights.begin(), weights.end()) {}
  template <class Engine>
  Integer operator()(Engine& engine) {
    __draw.count = __weights.size(), __draw.items = __weights.data();
    return __next<Integer>(engine);
  }
  vector<double> __weights;
};

template <class Iterator, class Engine>
void shuffle(Iterator first, Iterator last, Engine&& engine) {
  vector<uint64_t> sources(last - first);
  std::iota(sources.begin(), sources.end(), 0);
  __distribution{{cubinet_abi::Drawn::shuffle, false, false, 0, 0, sources.size(), sources.data()}}
      .__next<int>(engine);
  for (uint64_t start = 0; start < sources.size(); ++start) {
    uint64_t at = start;
    for (; sources[at] != start; at = std::exchange(sources[at], at))
      std::iter_swap(first + at, first + sources[at]);
    sources[at] = at;
  }
}

}  // namespace std
