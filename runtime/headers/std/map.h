// The four associative containers, over one table: linked nodes, so that iterators stay valid, and
// a sorted array of pointers to them, for searching. The unordered ones sort by hash.
#pragma once

#include <cubinet/libc/functions.h>
#include <cubinet/std/vector.h>

namespace std {

template <class Less>
struct __by_order {
  template <class Key>
  bool before(const Key& left, const Key& right) const {
    return Less{}(left, right);
  }
  template <class Key>
  bool same(const Key&, const Key&) const {
    return true;
  }
};

template <class Hash, class Equal>
struct __by_hash {
  template <class Key>
  bool before(const Key& left, const Key& right) const {
    return Hash{}(left) < Hash{}(right);
  }
  template <class Key>
  bool same(const Key& left, const Key& right) const {
    return Equal{}(left, right);
  }
};

template <class Key, class Item, class Order>
class __table {
  struct Link {
    Link* previous;
    Link* following;
  };
  struct Node : Link {
    Item item;
  };

 public:
  using key_type = Key;
  using value_type = remove_const_t<Item>;

  struct iterator {
    Item& operator*() const { return static_cast<Node*>(link)->item; }
    Item* operator->() const { return &**this; }
    iterator& operator++() { return link = link->following, *this; }
    iterator& operator--() { return link = link->previous, *this; }
    iterator operator++(int) { return {std::exchange(link, link->following)}; }
    bool operator==(iterator other) const { return link == other.link; }
    bool operator!=(iterator other) const { return link != other.link; }
    Link* link;
  };
  using const_iterator = iterator;

  __table() : end_(new Link) { end_->previous = end_->following = end_; }
  template <class Iterator>
  __table(Iterator first, Iterator last) : __table() {
    insert(first, last);
  }
  __table(initializer_list<value_type> items) : __table(items.begin(), items.end()) {}
  __table(const __table& other) : __table(other.begin(), other.end()) {}
  __table(__table&& other) : __table() { swap(other); }
  __table& operator=(__table other) { return swap(other), *this; }
  ~__table() {
    clear();
    delete end_;
  }

  iterator begin() const { return {end_->following}; }
  iterator end() const { return {end_}; }
  reverse_iterator<iterator> rbegin() const { return {end()}; }
  reverse_iterator<iterator> rend() const { return {begin()}; }
  size_t size() const { return nodes_.size(); }
  bool empty() const { return nodes_.empty(); }
  void reserve(size_t) {}
  void swap(__table& other) {
    nodes_.swap(other.nodes_);
    std::swap(end_, other.end_);
  }
  void clear() {
    for (Node* node : nodes_) delete node;
    nodes_.clear();
    end_->previous = end_->following = end_;
  }

  iterator find(const Key& key) const {
    const auto [index, found] = search(key);
    return found ? at_index(index) : end();
  }
  iterator lower_bound(const Key& key) const { return at_index(search(key).first); }
  iterator upper_bound(const Key& key) const {
    const auto [index, found] = search(key);
    return at_index(index + found);
  }
  size_t count(const Key& key) const { return search(key).second; }
  bool contains(const Key& key) const { return search(key).second; }

  __noinline__ pair<iterator, bool> insert(value_type item) {
    const auto [index, found] = search(key_of(item));
    if (found) return {at_index(index), false};
    Link* after = at_index(index).link;
    Node* node = new Node{{after->previous, after}, std::move(item)};
    after->previous = after->previous->following = node;
    nodes_.push_back(node);
    memmove(&nodes_[index] + 1, &nodes_[index], (size() - 1 - index) * sizeof node);
    nodes_[index] = node;
    return {iterator{node}, true};
  }
  template <class Iterator>
  void insert(Iterator first, Iterator last) {
    for (; first != last; ++first) insert(*first);
  }
  template <class... Arguments>
  pair<iterator, bool> emplace(Arguments&&... arguments) {
    return insert(value_type(std::forward<Arguments>(arguments)...));
  }

  iterator erase(iterator position) {
    const size_t index = search(key_of(*position)).first;
    Node* node = nodes_[index];
    node->previous->following = node->following;
    node->following->previous = node->previous;
    memmove(&nodes_[index], &nodes_[index] + 1, (size() - 1 - index) * sizeof node);
    nodes_.pop_back();
    delete node;
    return at_index(index);
  }
  size_t erase(const Key& key) { return contains(key) ? (erase(find(key)), 1) : 0; }

 private:
  static const Key& key_of(const Item& item) {
    if constexpr (is_same_v<value_type, Key>)
      return item;
    else
      return item.first;
  }
  iterator at_index(size_t index) const { return {index < size() ? nodes_[index] : end_}; }

  /// Where the key is, or where it belongs.
  __noinline__ pair<size_t, bool> search(const Key& key) const {
    const Order order;
    size_t index =
        std::partition_point(nodes_.begin(), nodes_.end(),
                             [&](Node* node) { return order.before(key_of(node->item), key); }) -
        nodes_.begin();
    for (; index < size() && !order.before(key, key_of(nodes_[index]->item)); ++index) {
      if (order.same(key, key_of(nodes_[index]->item))) return {index, true};
    }
    return {index, false};
  }

  vector<Node*> nodes_;
  Link* end_;
};

template <class Key, class Mapped, class Order>
struct __mapping : __table<Key, pair<const Key, Mapped>, Order> {
  using __table<Key, pair<const Key, Mapped>, Order>::__table;
  using mapped_type = Mapped;

  Mapped& operator[](const Key& key) {
    const auto found = this->find(key);
    return (found != this->end() ? found : this->emplace(key, Mapped()).first)->second;
  }
  Mapped& at(const Key& key) const {
    const auto found = this->find(key);
    if (found == this->end()) cubinet_raise("IndexError", "map::at");
    return found->second;
  }
};

template <class Key, class Less = less<Key>>
using set = __table<Key, const Key, __by_order<Less>>;
template <class Key, class Mapped, class Less = less<Key>>
using map = __mapping<Key, Mapped, __by_order<Less>>;
template <class Key, class Hash = hash<Key>, class Equal = equal_to<Key>>
using unordered_set = __table<Key, const Key, __by_hash<Hash, Equal>>;
template <class Key, class Mapped, class Hash = hash<Key>, class Equal = equal_to<Key>>
using unordered_map = __mapping<Key, Mapped, __by_hash<Hash, Equal>>;

}  // namespace std
