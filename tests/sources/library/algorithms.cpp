#include <algorithm>
#include <array>
#include <climits>
#include <deque>
#include <functional>
#include <numeric>
#include <set>
#include <vector>

namespace own {
struct Swapped {
  friend void swap(Swapped& a, Swapped& b) { ++a.swaps, ++b.swaps; }
  int swaps = 0;
};
}  // namespace own

/// Decides each order as late as it can, and against the pivot, so that a sort falls back on a
/// heap.
std::vector<Watched> worst_case(int total) {
  std::vector<int> values(total, total), order(total);
  std::iota(order.begin(), order.end(), 0);
  int decided = 0, pivot = 0;
  std::sort(order.begin(), order.end(), [&](int a, int b) {
    if (values[a] == total && values[b] == total) values[a == pivot ? a : b] = decided++;
    pivot = values[a] == total ? a : values[b] == total ? b : pivot;
    return values[a] < values[b];
  });
  for (int& value : values) value = value * 10 + draw(10);
  return {values.begin(), values.end()};
}

void exercise(std::ostream& out) {
  for (int round = 0; round < 120; ++round) {
    std::vector<Watched> items(draw(2) ? draw(8) : draw(90)), more;
    std::generate(items.begin(), items.end(), [range = 1 + draw(400)] { return draw(range); });
    if (round % 40 == 0) items = worst_case(150);
    const auto first = items.begin(), last = items.end(), middle = first + draw(items.size() + 1);
    const Watched item = draw(200);
    const auto odd = [](const Watched& a) { return a.value % 2; };
    const auto same = [](const Watched& a, const Watched& b) {
      return a.value / 50 == b.value / 50;
    };
    const int step = round % 40 == 0 ? round / 40 : draw(14);
    comparisons = 0;
    out << '\n' << step << ' ';
    switch (step) {
      case 0: std::sort(first, last); break;
      case 1: std::nth_element(first, middle, last); break;
      case 2: std::sort(items.rbegin(), items.rend()); break;
      case 3: std::partial_sort(first, middle, last); break;
      case 4: std::stable_sort(first, last); break;
      case 5:
        std::make_heap(first, middle);
        for (auto end = middle; end != last;) std::push_heap(first, ++end);
        show(out, items);
        if (first != last) std::pop_heap(first, last), std::sort_heap(first, last - 1);
        break;
      case 6: out << std::rotate(first, middle, last) - first; break;
      case 7: out << std::remove_if(first, last, odd) - first; break;
      case 8: out << std::unique(first, last, same) - first; break;
      case 9: std::reverse(middle, last), std::move(first, middle, std::back_inserter(more)); break;
      case 10:
        std::stable_sort(first, last);
        out << std::lower_bound(first, last, item) - first << ' '
            << std::upper_bound(first, last, item) - first << std::binary_search(first, last, item);
        break;
      case 11:
        out << std::min_element(first, last) - first << ' ' << std::max_element(first, last) - first
            << ' ' << comparisons << ' ' << std::find(first, last, item) - first
            << std::count_if(first, last, odd) << std::all_of(first, middle, odd);
        break;
      case 12:
        out << std::equal(first, middle, middle, last)
            << std::lexicographical_compare(first, middle, middle, last, std::less<>());
        break;
      default:
        more.resize(3);
        std::fill_n(more.begin(), draw(7) - 3, item);
        std::copy_n(first, std::min<int>(items.size(), draw(5) - 2), std::back_inserter(more));
    }
    show(out << (comparisons < 150 * 8 * 5), items), show(out, more);
  }

  std::deque<int> numbers(40);
  std::generate(numbers.begin(), numbers.end(), [] { return draw(90) - 30; });
  std::sort(numbers.begin(), numbers.end(), [](int a, int b) { return a / 8 > b / 8; });
  show(out, numbers);
  const std::set<int> distinct(numbers.begin(), numbers.end());
  SEE(*std::lower_bound(distinct.begin(), std::prev(distinct.end()), 9));
  SEE(std::accumulate(numbers.begin(), numbers.end(), 0.5f, std::minus<>()));
  SEE(std::inner_product(numbers.begin(), numbers.end(), numbers.rbegin(), 0u));
  std::array<unsigned char, 4> bytes{200, 100, 50, 250};
  std::array<int, 4> sums{};
  std::partial_sum(bytes.begin(), bytes.end(), sums.begin());
  show(out, sums);
  std::copy(sums.begin() + 1, sums.end(), sums.begin());
  std::copy_backward(sums.begin(), sums.end() - 2, sums.end());
  show(out, sums);
  SEE(std::gcd(numbers[39], 12u)), SEE(std::lcm(numbers[38], 6L)), SEE(std::gcd(INT_MIN, 6L));
  SEE(std::lcm(1 << 30, 1L << 33)), SEE(std::lcm(100000, 99999L));
  SEE(std::max({Watched(11), Watched(15), Watched(3)})), SEE(std::min(Watched(15), Watched(11)));
  SEE(std::clamp(Watched(12), Watched(15), Watched(19)));
  std::array<own::Swapped, 2> left, right;
  std::swap(left, right), std::reverse(left.begin(), left.end());
  SEE(left[0].swaps);
}
