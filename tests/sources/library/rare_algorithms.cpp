#include <algorithm>
#include <functional>
#include <iomanip>
#include <numeric>
#include <random>
#include <tuple>
#include <vector>

using Items = std::vector<Watched>;

APART static Items some(int most) {
  Items items;
  for (int count = draw(most + 1); count > 0; --count) items.emplace_back(draw(6) * 10 + draw(2));
  return items;
}
static bool is_small(const Watched& each) { return each.read() < 30; }

#define AT(found) ((found) - a.begin())
#define ALL(items) items.begin(), items.end()
#define MADE(...) (made.assign(40, 0), made.erase(__VA_ARGS__, made.end()), show(out, made))

APART static void searches(std::ostream& out, Items a, Items b) {
  Items made;
  SEE(AT(std::adjacent_find(ALL(a)))), SEE(AT(std::search(ALL(a), ALL(b)))),
      SEE(AT(std::find_end(ALL(a), ALL(b))));
  SEE(AT(std::find_first_of(ALL(a), ALL(b)))), SEE(AT(std::search_n(ALL(a), 2, Watched(10))));
  SEE(AT(std::mismatch(ALL(a), ALL(b)).first)), SEE(AT(std::is_sorted_until(ALL(a)))),
      SEE(AT(std::is_heap_until(ALL(a))));
  SEE(AT(std::minmax_element(ALL(a)).first)), SEE(AT(std::minmax_element(ALL(a)).second));
  SEE(std::is_permutation(ALL(a), ALL(b))), SEE(std::is_partitioned(ALL(a), is_small));
  MADE(std::copy_if(ALL(a), made.begin(), is_small)), MADE(std::unique_copy(ALL(a), made.begin()));
  MADE(std::replace_copy_if(ALL(a), made.begin(), is_small, Watched(7))),
      MADE(std::reverse_copy(ALL(a), made.begin()));
  SEE(std::next_permutation(ALL(a))), show(out, a), SEE(std::prev_permutation(ALL(b))),
      show(out, b);
  made = a, SEE(std::partition(ALL(made), is_small) - made.begin()), show(out, made);
  SEE(AT(std::stable_partition(ALL(a), is_small))), show(out, a);
  std::stable_sort(ALL(a)), std::stable_sort(ALL(b));
  MADE(std::merge(ALL(a), ALL(b), made.begin())),
      MADE(std::set_union(ALL(a), ALL(b), made.begin()));
  MADE(std::set_intersection(ALL(a), ALL(b), made.begin())),
      MADE(std::set_difference(ALL(a), ALL(b), made.begin()));
  MADE(std::set_symmetric_difference(ALL(a), ALL(b), made.begin())),
      SEE(std::includes(ALL(a), ALL(b)));
  const size_t middle = a.size();
  a.insert(a.end(), ALL(b)), std::inplace_merge(a.begin(), a.begin() + middle, a.end()),
      show(out, a);
  if (!a.empty()) out << *--a.end();
}

template <class Engine>
APART void draws(std::ostream& out, Engine engine) {
  std::uniform_int_distribution<int> die(-3, 2 + draw(1000));
  std::uniform_real_distribution<float> real(1, 3);
  std::normal_distribution<double> bell(1, 2);
  std::discrete_distribution<> weighted{1, 0, 5, 2};
  for (int i = 0; i < 3; ++i) {
    SEE(engine()), SEE(die(engine)), SEE(real(engine)), SEE(bell(engine)), SEE(weighted(engine));
    SEE(std::bernoulli_distribution(0.3)(engine)), SEE(std::poisson_distribution<int>(40)(engine));
    SEE(std::binomial_distribution<int>(9, 0.4)(engine)),
        SEE(std::exponential_distribution<float>(2)(engine));
  }
  std::vector<int> order(draw(20));
  std::iota(ALL(order), 0), std::shuffle(ALL(order), engine), show(out, order);
  engine.discard(700), SEE(engine());
}

void exercise(std::ostream& out) {
  out << std::setprecision(17);
  for (int round = 0; round < 12; ++round) {
    const Items a = some(9);
    searches(out, a, some(round % 2 == 0 ? 2 : 9));
  }
  std::vector<float> reals, made(11);
  for (int i = 0; i < 11; ++i) reals.push_back(draw(1000) / 7.f);
  SEE(std::reduce(ALL(reals))), SEE(std::transform_reduce(ALL(reals), reals.begin(), 0.f));
  std::inclusive_scan(ALL(reals), made.begin()), show(out, made);
  std::exclusive_scan(ALL(reals), made.begin(), 1.f, std::divides<>()), show(out, made);
  std::adjacent_difference(ALL(reals), made.begin()), show(out, made);

  std::seed_seq seeds{draw(99), 2, 3};
  draws(out, std::mt19937(draw(99))), draws(out, std::mt19937(seeds)),
      draws(out, std::mt19937_64(seeds));
  draws(out, std::default_random_engine(draw(99)));

  using namespace std::placeholders;
  int total = 0;
  const auto add = [](int& into, int left, int right) { return into += left - right; };
  SEE(std::bind(add, std::ref(total), _2, std::bind(std::negate<>(), _1))(3, 4)), SEE(total);
  SEE(std::get<2>(std::tuple_cat(std::make_tuple(1), std::make_pair(2, Watched(3)))));
}
