#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

struct Modulo {
  bool operator()(int a, int b) const { return a % base < b % base; }
  int base;
};

template <class Table>
APART void see(std::ostream& out, const Table& table, typename Table::const_iterator found) {
  found == table.end() ? out << " end" : out << ' ' << *found;
}
template <class Table, class Iterator>
APART void see(std::ostream& out, const Table& table, std::pair<Iterator, bool> added) {
  out << ' ' << *added.first << added.second;
}

template <class Table>
auto buckets_of(const Table& table, int) -> decltype(table.bucket_count()) {
  return table.bucket_count();
}
template <class Table>
int buckets_of(const Table&, long) {
  return 0;
}

/// `make` gives a key and an element. `more` does what only this kind of table can.
template <class Table, class Make, class More>
void edit(std::ostream& out, Table table, Make make, More more) {
  Table other = table;
  const typename Table::value_type* kept = nullptr;
  for (int round = 0; round < 200; ++round) {
    auto [key, item] = make();
    const auto hint = std::next(table.begin(), draw(table.size() + 1));
    const int step = draw(40);
    out << '\n' << step;
    switch (step) {
      case 0: table = other, kept = nullptr; break;
      case 1: other = std::move(table), out << table.size(); break;
      case 2: std::swap(table, other); break;
      case 3: other.clear(), other.insert(table.begin(), hint), kept = nullptr; break;
      case 4: other = {item, make().second}, kept = nullptr; break;
      case 5: other = Table(table), kept = nullptr; break;
      case 7:
      case 8: out << ' ' << table.erase(key), kept = nullptr; break;
      case 9:
        see(out, table, hint == table.end() ? hint : table.erase(hint)), kept = nullptr;
        break;
      default:
        if (step < 15)
          see(out, table, table.insert(item));
        else if (step < 20 && !table.count(key))
          see(out, table, table.insert(std::move(item)));
        else if (step < 24)
          see(out, table, table.emplace(item));
        else if (step < 30)
          see(out, table, table.insert(hint, item));
        else
          more(table, key);
    }
    // An element stays where it is, whichever of the two it is now in.
    if (kept && step != 1) out << " kept " << *kept;
    kept = table.empty() ? nullptr : &*table.begin();
    see(out, table, table.find(key));
    const auto [first, last] = table.equal_range(key);
    out << ' ' << item << ' ' << table.count(key) << std::distance(first, last) << (table == other);
    show(out << ' ' << alive << ' ' << buckets_of(table, 0), table);
  }
}

void exercise(std::ostream& out) {
  const auto bounds = [&](auto& table, auto& key) {
    see(out, table, table.lower_bound(key)), see(out, table, table.upper_bound(key));
    if (!table.empty()) out << *table.rbegin();
  };
  const auto by_key = [&](auto& table, auto& key) {
    Watched value = draw(100);
    switch (draw(3)) {
      case 0: out << table[key], table.at(key) = value; break;
      case 1: see(out, table, table.try_emplace(key, std::move(value))); break;
      default: see(out, table, table.insert_or_assign(key, std::move(value)));
    }
    out << value;
  };
  const auto buckets = [&](auto& table, auto&) {
    if (draw(4) == 0) table.reserve(draw(60));
    if (draw(9) == 0) table.rehash(draw(30));
    if (draw(20) == 0) table.max_load_factor(0.5f * (1 + draw(4)));
  };
  const auto number = [] {
    const int key = draw(300) - 20;
    return std::pair(key, key);
  };
  const auto watched = [] {
    const int key = draw(200);
    return std::pair<Watched, Watched>(key, key);
  };
  const auto entry = [] {
    const std::string key = std::to_string(draw(70));
    return std::pair(key, std::pair<const std::string, Watched>(key, draw(100)));
  };
  edit(out, std::set<int, Modulo>(Modulo{17 + draw(30)}), number, bounds);
  edit(out, std::multiset<Watched>{5, 7, 50}, watched, bounds);
  edit(out, std::map<std::string, Watched, std::greater<>>(), entry, by_key);
  edit(out, std::unordered_set<int>(draw(3) * 4), number, buckets);
  edit(out, std::unordered_map<std::string, Watched>{{"a", 1}, {"b", 2}}, entry, by_key);

  std::multimap<int, int> many;
  std::unordered_map<double, int> reals;
  for (int at = 0; at < 150; ++at) many.emplace(draw(9), at), reals[draw(400) / 8.0] += at;
  show(out, many), show(out, reals);
  SEE(std::set<int, std::less<>>{1, 2, 3}.count(2.5));
  SEE(std::set<int>{1, 2, 3}.count(2.5));

  // Keys in order are the worst case of a plain tree.
  comparisons = transfers = 0;
  std::set<Watched> large;
  for (int at = 0; at < 2048; ++at) large.emplace(at * 10);
  for (int at = 0; at < 2048; ++at) large.erase(at * 10);
  SEE(comparisons < 2048 * 11 * 6 && transfers == 0);
  const std::vector<Watched> sorted = {10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120};
  comparisons = 0;
  SEE(std::set<Watched>(sorted.begin(), sorted.end()).size() * 2 > comparisons);
}
