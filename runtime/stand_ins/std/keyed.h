// What the associative containers share. Their elements lie in a ring of links, in the order of
// iteration, and an index finds them: a tree in map.h, and buckets in unordered_map.h.
#pragma once

#include <cubinet/std/tuple.h>
#include <cubinet/std/vector.h>

namespace std {

struct __link {
  void put_before(__link* after) {
    previous = after->previous;
    following = after;
    after->previous = previous->following = this;
  }
  void unlink() {
    previous->following = following;
    following->previous = previous;
  }
  __link* previous = this;
  __link* following = this;
};

/// Exchanges the rings of two links that are no elements.
inline __noinline__ void __swap_rings(__link& left, __link& right) {
  const auto adopt = [](__link& end, const __link& old, const __link* old_address) {
    end = old.following == old_address ? __link{&end, &end} : old;
    end.previous->following = end.following->previous = &end;
  };
  const __link was_left = left;
  adopt(left, right, &right);
  adopt(right, was_left, &left);
}

template <class Link, class Item>
struct __node : Link {
  template <class... Arguments>
  explicit __node(in_place_t, Arguments&&... arguments)
      : item(std::forward<Arguments>(arguments)...) {}
  Item item;
};

template <class Link, class Item, class Seen>
struct __node_iterator {
  using iterator_category = bidirectional_iterator_tag;
  using value_type = Item;
  using difference_type = ptrdiff_t;
  using pointer = Seen*;
  using reference = Seen&;

  __node_iterator() noexcept {}
  explicit __node_iterator(const __link* link) noexcept : __at(const_cast<__link*>(link)) {}
  template <class Other, enable_if_t<is_same_v<const Other, Seen>, int> = 0>
  __node_iterator(__node_iterator<Link, Item, Other> other) noexcept : __at(other.__at) {}

  Seen& operator*() const { return static_cast<__node<Link, Item>*>(__at)->item; }
  Seen* operator->() const { return std::addressof(**this); }
  __node_iterator& operator++() {
    __at = __at->following;
    return *this;
  }
  __node_iterator& operator--() {
    __at = __at->previous;
    return *this;
  }
  __node_iterator operator++(int) { return __node_iterator((++*this).__at->previous); }
  __node_iterator operator--(int) { return __node_iterator((--*this).__at->following); }
  friend bool operator==(const __node_iterator& left, const __node_iterator& right) {
    return left.__at == right.__at;
  }
  friend bool operator!=(const __node_iterator& left, const __node_iterator& right) {
    return left.__at != right.__at;
  }

  __link* __at = nullptr;
};

/// Where a key is, or where its index would put it.
struct __place {
  __link* link;
  bool found;
  size_t hash;
};

/// `Item` is the key itself, or a pair of it and a value.
template <class Link, class Key, class Item>
class __ring {
 public:
  using key_type = Key;
  using value_type = Item;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using reference = Item&;
  using const_reference = const Item&;
  using const_iterator = __node_iterator<Link, Item, const Item>;
  using iterator =
      __node_iterator<Link, Item, conditional_t<is_same_v<Key, Item>, const Item, Item>>;

  iterator begin() noexcept { return iterator(__end.following); }
  iterator end() noexcept { return iterator(&__end); }
  const_iterator begin() const noexcept { return const_iterator(__end.following); }
  const_iterator end() const noexcept { return const_iterator(&__end); }
  __CUBINET_MORE_ITERATORS
  size_t size() const noexcept { return __size; }
  bool empty() const noexcept { return __size == 0; }

 protected:
  using __Node = __node<Link, Item>;
  static const Key& __key_of(const Item& item) {
    if constexpr (is_same_v<Key, Item>)
      return item;
    else
      return item.first;
  }
  static const Key& __key_at(const __link* link) { return __key_of(*const_iterator(link)); }

  Link __end;
  size_t __size = 0;
};

// A member that finds something by a key, as a constant and not. Its result may name `Iterator`.
#define __CUBINET_LOOKUP_AS(head, Sought, name, Kind, constness, ...) \
  __CUBINET_UNWRAP head auto name(const Sought& key) constness {      \
    using Iterator = typename __ring_type::Kind;                      \
    return __VA_ARGS__;                                               \
  }
#define __CUBINET_LOOKUP(head, Sought, name, ...)                  \
  __CUBINET_LOOKUP_AS(head, Sought, name, iterator, , __VA_ARGS__) \
  __CUBINET_LOOKUP_AS(head, Sought, name, const_iterator, const, __VA_ARGS__)

/// Adds the members that insert and erase to an `Index`, which has `__locate(key, hint)`,
/// `__attach(place, node)` and `__detach(link)`.
template <class Index, bool unique>
class __keyed : public Index {
  using __Key = typename Index::key_type;
  using __Item = typename Index::value_type;
  using __Node = typename Index::__Node;

 public:
  using Index::Index;
  using typename Index::const_iterator;
  using typename Index::iterator;

  __keyed() = default;
  template <class Iterator, class... Rest, __if_iterator<Iterator> = 0>
  __keyed(Iterator first, Iterator last, const Rest&... rest) : Index(rest...) {
    insert(first, last);
  }
  template <class... Rest>
  __keyed(initializer_list<__Item> items, const Rest&... rest)
      : __keyed(items.begin(), items.end(), rest...) {}

  template <class... Arguments>
  auto emplace(Arguments&&... arguments) {
    return __result(__emplace(nullptr, std::forward<Arguments>(arguments)...));
  }
  template <class... Arguments>
  iterator emplace_hint(const_iterator hint, Arguments&&... arguments) {
    return __emplace(hint.__at, std::forward<Arguments>(arguments)...).first;
  }
  auto insert(const __Item& item) { return __result(__add(nullptr, this->__key_of(item), item)); }
  auto insert(__Item&& item) {
    return __result(__add(nullptr, this->__key_of(item), std::move(item)));
  }
  iterator insert(const_iterator hint, const __Item& item) {
    return __add(hint.__at, this->__key_of(item), item).first;
  }
  iterator insert(const_iterator hint, __Item&& item) {
    return __add(hint.__at, this->__key_of(item), std::move(item)).first;
  }
  template <class Given,
            enable_if_t<!is_same_v<__Key, __Item> && __is_constructible(__Item, Given), int> = 0>
  auto insert(Given&& given) {
    return emplace(std::forward<Given>(given));
  }
  template <class Iterator, __if_iterator<Iterator> = 0>
  void insert(Iterator first, Iterator last) {
    for (; first != last; ++first) __emplace(&this->__end, *first);
  }
  void insert(initializer_list<__Item> items) { insert(items.begin(), items.end()); }

  iterator erase(const_iterator position) {
    const iterator next(position.__at->following);
    this->__detach(position.__at);
    delete static_cast<__Node*>(position.__at);
    return next;
  }
  /// So that a key which takes anything does not take an iterator.
  template <class Given, enable_if_t<is_same_v<Given, iterator>, int> = 0>
  iterator erase(Given position) {
    return erase(const_iterator(position));
  }
  iterator erase(const_iterator first, const_iterator last) {
    while (first != last) first = erase(first);
    return iterator(last.__at);
  }
  size_t erase(const __Key& key) {
    const auto range = this->equal_range(key);
    const size_t before = this->size();
    erase(range.first, range.second);
    return before - this->size();
  }

 protected:
  /// Makes an element of the arguments, unless its key is there already.
  template <class... Arguments>
  __noinline__ pair<iterator, bool> __add(__link* hint, const __Key& key,
                                          Arguments&&... arguments) {
    const __place place = this->__locate(key, hint);
    if (place.found) return {iterator(place.link), false};
    __Node* node = new __Node(in_place_t{}, std::forward<Arguments>(arguments)...);
    this->__attach(place, node);
    return pair<iterator, bool>(iterator(node), true);
  }

 private:
  /// Where the key is plain to see, the arguments are left alone if it is there already.
  template <class... Arguments>
  pair<iterator, bool> __emplace(__link* hint, Arguments&&... arguments) {
    if constexpr (sizeof...(Arguments) == 1 &&
                  (__is_among<remove_reference_t<Arguments>, __Item> && ...)) {
      return __add(hint, this->__key_of(arguments...), std::forward<Arguments>(arguments)...);
    } else {
      __Node* node = new __Node(in_place_t{}, std::forward<Arguments>(arguments)...);
      const __place place = this->__locate(this->__key_of(node->item), hint);
      if (place.found) {
        delete node;
        return pair<iterator, bool>(iterator(place.link), false);
      }
      this->__attach(place, node);
      return pair<iterator, bool>(iterator(node), true);
    }
  }
  static auto __result(pair<iterator, bool> added) {
    if constexpr (unique)
      return added;
    else
      return added.first;
  }
};

/// Adds what a map of unique keys has.
template <class Index>
class __mapping : public __keyed<Index, true> {
  using __Key = typename Index::key_type;

 public:
  using mapped_type = typename Index::value_type::second_type;
  using typename Index::const_iterator;
  using typename Index::iterator;
  using __keyed<Index, true>::__keyed;

#define __CUBINET_BY_KEY(Reference)                                                         \
  template <class... Arguments>                                                             \
  pair<iterator, bool> try_emplace(Reference key, Arguments&&... arguments) {               \
    return this->__add(nullptr, key, piecewise_construct_t{},                               \
                       std::forward_as_tuple(static_cast<Reference>(key)),                  \
                       std::forward_as_tuple(std::forward<Arguments>(arguments)...));       \
  }                                                                                         \
  template <class Value>                                                                    \
  pair<iterator, bool> insert_or_assign(Reference key, Value&& value) {                     \
    const auto added =                                                                      \
        this->__add(nullptr, key, static_cast<Reference>(key), std::forward<Value>(value)); \
    if (!added.second) added.first->second = std::forward<Value>(value);                    \
    return added;                                                                           \
  }                                                                                         \
  mapped_type& operator[](Reference key) {                                                  \
    return try_emplace(static_cast<Reference>(key)).first->second;                          \
  }
  __CUBINET_BY_KEY(const __Key&)
  __CUBINET_BY_KEY(__Key&&)

  mapped_type& at(const __Key& key) {
    const auto found = this->find(key);
    if (found == this->end()) cubinet_raise("IndexError", "map::at");
    return found->second;
  }
  const mapped_type& at(const __Key& key) const { return const_cast<__mapping*>(this)->at(key); }
};

}  // namespace std

// The body of a container, given its base. A list keeps the order or the hash that it has.
#define __CUBINET_KEYED(Class, Item, ...)                                                        \
  : public __VA_ARGS__ {                                                                         \
    using __Base = __VA_ARGS__;                                                                  \
                                                                                                 \
   public:                                                                                       \
    using __Base::__Base;                                                                        \
    Class() = default;                                                                           \
    Class(initializer_list<__CUBINET_UNWRAP Item> items) : __Base(items.begin(), items.end()) {} \
    Class& operator=(initializer_list<__CUBINET_UNWRAP Item> items) {                            \
      this->__restart(items.size());                                                             \
      this->insert(items);                                                                       \
      return *this;                                                                              \
    }                                                                                            \
  }
