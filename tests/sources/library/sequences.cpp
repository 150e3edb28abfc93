#include <deque>
#include <iterator>
#include <memory>
#include <queue>
#include <stack>
#include <vector>

/// Can be read only once.
struct Drawn {
  using iterator_category = std::input_iterator_tag;
  using value_type = int;
  using difference_type = ptrdiff_t;
  using pointer = const int*;
  using reference = int;
  int operator*() const { return *left * 11 % 7; }
  Drawn& operator++() { return --*left, *this; }
  bool operator==(Drawn) const { return *left == 0; }
  bool operator!=(Drawn) const { return *left != 0; }
  int* left;
};

template <class Sequence>
APART void edit(std::ostream& out, Sequence& items, Sequence& other) {
  using Item = typename Sequence::value_type;
  const int at = draw(items.size() + 1), until = at + draw(items.size() - at + 1), step = draw(20);
  int count = draw(9);
  Item item(draw(3) * draw(50));
  const Item& inside = at < items.size() ? items[at] : item;
  const auto here = items.begin() + at;
  const auto see = [&](typename Sequence::iterator given) { out << '@' << given - items.begin(); };
  out << '\n' << step;
  switch (step) {
    case 0: items.push_back(inside); break;
    case 1: items.push_back(std::move(item)); break;
    case 2: out << items.emplace_back(count); break;
    case 3: see(items.insert(here, inside)); break;
    case 4: see(items.insert(here, std::move(item))); break;
    case 5: see(items.insert(here, count + 1, inside)); break;
    case 6: other.empty() ? void() : see(items.insert(here, other.rbegin(), other.rend())); break;
    case 7: see(items.insert(here, Drawn{&count}, Drawn{&count})); break;
    case 8: see(items.erase(here, items.begin() + until)); break;
    case 9: at < items.size() ? see(items.erase(here)) : items.clear(); break;
    case 10: items.resize(count * 3); break;
    case 11: items.resize(count * 3, item); break;
    case 12: items.assign(count, item); break;
    case 13: items = other; break;
    case 14: items = std::move(other); break;
    case 15: items = {item, Item(1), Item(0)}; break;
    case 16: std::swap(items, other); break;
    case 17: other = Sequence(here, items.begin() + until); break;
    case 18:
      other.assign(std::make_move_iterator(here), std::make_move_iterator(items.end()));
      break;
    default: items.empty() ? void() : items.pop_back();
  }
  show(out << item, items);
  show(out, other);
  out << (items == other) << (items < other) << (items >= other) << ' ' << alive;
}

template <class Item>
void edit_vectors(std::ostream& out) {
  std::vector<Item> items, other(3);
  for (int round = 0; round < 150; ++round) {
    const Item* before = items.data();
    const size_t room = items.capacity();
    if (draw(12) == 0) items.reserve(draw(40));
    edit(out, items, other);
    out << " room " << items.capacity() << ' ' << other.capacity();
    if (items.capacity() == room) out << " stayed " << (items.data() == before);
    if (draw(12) == 0) items.shrink_to_fit();
  }
}

void keep_places_in_a_deque(std::ostream& out) {
  std::deque<Watched> items{1, 2, 3, 4, 5};
  const Watched* middle = &items[2];
  int index = 2;
  for (int round = 0; round < 400; ++round) {
    draw(2) ? items.push_back(items.front()) : (items.emplace_front(round), (void)++index);
    const auto kept = items.cbegin() + index;
    if (index > 0 && draw(3) == 0) items.pop_front(), --index;
    if (index + 1 < items.size() && draw(3) == 0) items.erase(items.end() - 1);
    misuses += &*kept != middle || &items.at(index) != middle || kept - items.begin() != index;
  }
  const auto kept = items.begin() + index;
  const std::deque<Watched> moved = std::move(items);
  show(out << *kept << items.size(), moved);
}

void use_adaptors(std::ostream& out) {
  std::queue<int> now, next;
  std::stack<Watched, std::vector<Watched>> pile;
  const auto later = [](const Watched& a, const Watched& b) { return b < a; };
  std::priority_queue<Watched, std::vector<Watched>, decltype(later)> heap(later, {31, 7, 35, 2});
  for (int round = 0; round < 600; ++round) {
    next.push(round), pile.emplace(round), heap.push(draw(100));
    if (draw(3) == 0) out << heap.top() << ' ' << pile.top() << ' ', heap.pop(), pile.pop();
    if (draw(200) == 0) now = std::move(next), out << next.size();
    if (!now.empty()) out << now.front() << now.back() << ' ', now.pop();
  }
}

struct alignas(128) Wide {
  char letter;
};
struct MayThrow {
  MayThrow() {}
  MayThrow(const MayThrow&) : how('c') {}
  MayThrow(MayThrow&&) : how('m') {}
  char how = 'd';
};
struct Tree {
  std::vector<Tree> children;
};

void exercise(std::ostream& out) {
  edit_vectors<Watched>(out);
  edit_vectors<int>(out);
  std::deque<Watched> ends, more_ends;
  std::vector<bool> bits, more_bits;
  for (int round = 0; round < 150; ++round) edit(out, ends, more_ends), edit(out, bits, more_bits);
  bits.resize(9);
  for (auto bit : bits) bit = draw(2);
  swap(bits[0], bits[8]), bits[1].flip(), bits[2] = bits[3];
  show(out, bits);
  keep_places_in_a_deque(out);
  use_adaptors(out);

  std::vector<Wide> wide(1 + draw(5));
  const std::deque<Wide> more_wide(3);
  const std::unique_ptr<Wide[]> several(new Wide[2]);
  void* raw = aligned_alloc(256, 512);
  SEE((uintptr_t(wide.data()) | uintptr_t(&more_wide[1]) | uintptr_t(several.get())) % 128);
  SEE((uintptr_t(std::make_shared<Wide>().get()) | uintptr_t(raw)) % 128);
  free(raw);
  std::vector<MayThrow> careful(1);
  SEE(careful.emplace_back(), careful[0].how);
  SEE(Tree{{Tree{}, Tree{}}}.children.size());
  SEE(std::distance(wide.rend(), wide.rbegin()));

  // A million transfers would be quadratic.
  transfers = 0;
  std::vector<Watched> grown;
  for (int at = 0; at < 1500; ++at) grown.resize(at), ends.insert(ends.begin() + (at > 0), at);
  SEE(transfers < 20000);
}
