// The orders of evaluation that C++17 promises.
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace {

std::string seen;
int counter;
int next() { return seen += 'n', ++counter; }

struct Builder {
  Builder() { seen += 'B'; }
  ~Builder() { seen += '~'; }
  Builder& add(int first, int second) {
    seen += std::to_string(first + second) + ',';
    return *this;
  }
  Builder& with_default(int first, int second = next()) { return add(first, second); }
  template <class Number>
  Builder* pointer(Number first, int second) {
    return &add(first, second);
  }
  Builder& borrow(const std::string& text, int) { return borrowed = text, *this; }
  virtual int category(int, int) & { return 1; }
  int category(int, int) && { return 2; }
  std::unique_ptr<int> boxed(int first, int second) const {
    return std::make_unique<int>(first + second);
  }

  std::string_view borrowed;
};

Builder& same(Builder& builder) { return next(), builder; }

/// Its two ways to the builder can be told apart.
struct Watched {
  Watched& self() { return next(), *this; }
  Builder* operator->() const { return seen += '>', builder; }
  Builder& operator*() const { return seen += '*', *builder; }
  std::pair<int, Builder> make(int, int) const { return {}; }
  Builder* builder;
};

template <class Type>
int depending(Type& builder) {
  return same(builder).template pointer<long>(next(), next())->category(next(), next());
}

/// The inner calls run between the object of the outer one and that call itself.
int recurse(std::vector<Builder>& all, int depth) {
  if (depth == 0) return 0;
  return *all[depth].boxed(recurse(all, depth - 1), depth) + int(all[depth].borrowed.size());
}

void chains(int seed) {
  Builder builder;
  builder.add(next(), next())
      .add(next(), next())
      .with_default(next())
      .add(counter, *builder.boxed(0, 1));
  Builder{}.add(next(), next()).pointer(next(), next())->add(next(), next());
  seen += Builder().borrow(std::string(40, 'x'), next()).add(next(), seed).borrowed;
  seen += std::to_string(Builder().category(next(), next()) * 10 + depending(builder));
  if (seed % 2 == 0) (seed > 4 ? same(builder) : builder).add(next(), next());
#ifndef NOTHING
  same(builder).add(next(), next());
#endif
  Watched{&builder}.self()->add(seed, seed);
  {
    const Builder& kept = Watched{&builder}.self().make(next(), next()).second;
    seen += kept.borrowed.empty() ? "alive" : "?";
  }
  switch (seed % 3) {
    case 0: same(builder).add(seed, *same(builder).boxed(next(), next())); break;
    default: [&] { same(builder).add(next(), next()); }();
  }
  try {
    same(builder).add(seed, seed > 6 ? throw 1 : next());
  } catch (int) {
    same(builder).add(next(), next());
  }
}

struct Node {
  int adopt(std::unique_ptr<Node> self, int more) const { return value + self->value + more; }
  int minus(const Node& other, int more) const { return value - other.value + more; }
  int value = 5;
};

void library(int seed) {
  std::string text = "one two three";
  text.replace(0, 4, "").replace(text.find("three"), 5, "3").insert(text.size(), "!");
  std::map<int, std::string> names;
  names[seed].append(names.size(), char('a' + next() % 5));
  std::vector<Builder> all(4);
  auto node = std::make_unique<Node>();
  seen += std::to_string(node->adopt(std::move(node), next()));
  Node nodes[2] = {{1}, {2}};
  Node* each = nodes;
  seen += std::to_string(each->minus(*++each, next()));
  const int sum = recurse(all, 3);
  seen += text + names[seed] + std::to_string(sum);
}

struct Range {
  constexpr Range from(int start) const { return {first + start}; }
  constexpr int at(int index, int step) const { return first + index * step; }
  int first;
};
constexpr int two = 2;
constexpr int in_a_constant(int step) { return Range{1}.from(two).at(two, step); }
template <int value>
int shown() {
  return value;
}

#define QUOTED(expression) (seen += #expression, expression)

/// These must stay constants, or be quoted as they are.
int left_alone() {
  static_assert(Range{1}.from(two).at(two, two) == in_a_constant(2));
  struct Local {
    int member = Range{2}.from(two).at(two, counter);
  };
  return shown<Range{3}.from(two).at(two, two)>() + Local().member + int(sizeof(Local)) +
         QUOTED(Range{4}.from(two).at(two, counter));
}

struct Checker {
  bool fails_quietly() { return all_good = false, true; }
  bool run() {
    all_good &= fails_quietly();
    return all_good;
  }
  Checker& operator|=(bool) { return *this; }
  bool all_good = true;
  unsigned flags : 3;
};
bool set(bool& flag) { return flag = true, false; }

void assignments() {
  bool one = false, many[2] = {};
  one |= set(one);
  many[1] ^= set(many[1]);
  Checker checker{};
  checker.flags |= next() % 8;
  checker.operator|=(set(many[0]));
  for (const int each : {int(one), int(many[1]), int(checker.run()), int(checker.flags)})
    seen += std::to_string(each);
}

}  // namespace

std::string run(int64_t seed) {
  seen = "", counter = int(seed);
  chains(int(seed));
  library(int(seed));
  assignments();
  const int sum = left_alone();
  return seen + std::to_string(sum);
}
