// The standard library's containers, algorithms and streams.
#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <iomanip>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

using namespace std;

template <class Range>
void show(ostream& out, const Range& range) {
  for (const auto& item : range) out << item << ' ';
  out << '\n';
}

template <class T>
void show_limits(ostream& out) {
  using Limits = numeric_limits<T>;
  out << +Limits::min() << ' ' << +Limits::max() << ' ' << +Limits::lowest() << ' '
      << +Limits::epsilon() << ' ' << +Limits::infinity() << ' ' << Limits::digits << ' '
      << Limits::digits10 << '\n';
}

string run(int64_t seed) {
  ostringstream out;
  uint32_t state = seed * 7919 + 1;
  vector<int> numbers(20 + seed % 30);
  generate(numbers.begin(), numbers.end(),
           [&] { return int((state = state * 1103515245 + 12345) >> 16) % 40 - 9; });

  vector<int> edited = numbers;
  edited.insert(edited.begin() + 3, {100, 101});
  edited.insert(edited.begin(), edited.back());
  edited.erase(remove_if(edited.begin(), edited.end(), [](int x) { return x % 3 == 0; }),
               edited.end());
  edited.push_back(edited[0]);
  edited.resize(edited.size() + 2, 5);
  rotate(edited.begin(), edited.begin() + 2, edited.end());
  show(out, edited);
  sort(edited.rbegin(), edited.rend());
  edited.erase(unique(edited.begin(), edited.end()), edited.end());
  reverse(edited.begin(), edited.end());
  partial_sum(edited.begin(), edited.end(), back_inserter(numbers));
  out << lower_bound(edited.begin(), edited.end(), 7) - edited.begin()
      << upper_bound(edited.begin(), edited.end(), 7) - edited.begin()
      << *max_element(numbers.begin(), numbers.end())
      << accumulate(numbers.begin(), numbers.end(), 0.5) << count(numbers.begin(), numbers.end(), 4)
      << gcd(numbers[0], 12) << clamp(numbers[1], 0, 9) << min({3, numbers[2], 8});

  vector<pair<int, string>> labelled;
  for (const int number : numbers) labelled.emplace_back(number % 4, to_string(number));
  stable_sort(labelled.begin(), labelled.end(), [](auto& a, auto& b) { return a.first < b.first; });
  map<string, vector<int>> groups;
  for (const auto& [rest, label] : labelled) groups[label.substr(0, 1)].push_back(rest);
  groups.erase("2");
  for (const auto& [key, group] : groups) show(out << key << ':', group);

  set<int, greater<int>> distinct(numbers.begin(), numbers.end());
  for (auto it = distinct.begin(); it != distinct.end();)
    it = *it % 2 ? distinct.erase(it) : next(it);
  show(out, distinct);
  unordered_map<string, int> counts{{"none", -1}};
  for (const auto& each : labelled) ++counts[each.second];
  out << counts.size() << counts.at("none") << counts[labelled[0].second] << counts.count("x");

  priority_queue<tuple<int, int>> heap;
  queue<int> line;
  stack<int> pile;
  deque<int> both;
  for (const int number : numbers) {
    heap.emplace(number % 5, number);
    line.push(number);
    pile.push(number);
    number % 2 ? both.push_front(number) : both.push_back(number);
    if (number % 3 == 0) line.pop(), both.pop_front();
  }
  for (int rest, number; !heap.empty(); heap.pop(), pile.pop()) {
    tie(rest, number) = heap.top();
    out << rest << number << pile.top() << ',';
  }
  show(out << line.size(), both);

  optional<string> maybe;
  out << maybe.value_or("nothing") << (maybe == nullopt);
  maybe = string(3, 'z') + "end" + '!';
  *maybe += *maybe;
  const array<double, 3> reals{1.0 / 3, seed * 1e7, -2.5e-7};
  const auto [first, second, third] = reals;
  out << *maybe << maybe->find("end") << (*maybe < "zzzz") << first << ' ' << second << ' ' << third
      << setw(9) << setfill('.') << fixed << setprecision(3) << first << left << setw(4) << seed
      << hex << 255 << dec << boolalpha << true << scientific << second << endl;
  show_limits<int8_t>(out);
  show_limits<uint32_t>(out);
  show_limits<int64_t>(out);
  show_limits<float>(out);
  show_limits<double>(out);
  return out.str();
}
