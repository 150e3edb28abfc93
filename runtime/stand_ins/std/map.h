// `map`, `set` and their kin. The index is a treap: a search tree that is also a heap of random
// priorities, which keeps its depth logarithmic whatever the keys are.
#pragma once

#include <cubinet/std/keyed.h>

namespace std {

/// The ring's end stands above the root, which is its first child.
struct __tree_link : __link {
  void adopt(int side, __tree_link* child) {
    children[side] = child;
    if (child) child->parent = this;
  }
  /// Changes places with its parent.
  void rise() {
    __tree_link* above = parent;
    const int side = above->children[1] == this;
    above->parent->adopt(above->parent->children[1] == above, this);
    above->adopt(side, children[!side]);
    adopt(!side, above);
  }
  __noinline__ void attach(__tree_link* after, uint64_t number) {
    put_before(after);
    if (after->children[0])
      static_cast<__tree_link*>(previous)->adopt(1, this);
    else
      after->adopt(0, this);
    for (int round = 0; round < 2; ++round) number = (number ^ number >> 29) * 0x9e3779b97f4a7c15;
    for (priority = number; parent->parent && parent->priority < priority;) rise();
  }
  __noinline__ void detach() {
    while (children[0] && children[1])
      children[children[0]->priority < children[1]->priority]->rise();
    parent->adopt(parent->children[1] == this, children[!children[0]]);
    unlink();
  }

  __tree_link* parent = nullptr;
  __tree_link* children[2] = {};
  uint64_t priority = 0;  ///< in the end's link, how many elements were ever added
};

template <class Key, class Item, class Less, bool unique>
class __tree : public __ring<__tree_link, Key, Item> {
  using __ring_type = __ring<__tree_link, Key, Item>;

 public:
  using key_compare = Less;

  __tree() : before_() {}
  explicit __tree(const Less& before) : before_(before) {}
  __tree(const __tree& other) : before_(other.before_) { __append(other); }
  __tree(__tree&& other) noexcept(__is_nothrow_constructible(Less, const Less&))
      : before_(other.before_) {
    __swap_elements(other);
  }
  __tree& operator=(const __tree& other) {
    if (this != &other) {
      clear();
      before_ = other.before_;
      __append(other);
    }
    return *this;
  }
  __tree& operator=(__tree&& other) noexcept(__is_nothrow_assignable(Less&, Less&&)) {
    clear();
    before_ = std::move(other.before_);
    __swap_elements(other);
    return *this;
  }
  ~__tree() { clear(); }

  Less key_comp() const { return before_; }
  void swap(__tree& other) {
    __swap_elements(other);
    std::__swap(before_, other.before_);
  }
  __noinline__ void clear() noexcept {
    for (__link& end = this->__end; end.previous != &end;) {
      auto* node = static_cast<typename __ring_type::__Node*>(end.previous);
      node->unlink();
      delete node;
    }
    this->__end.children[0] = nullptr;
    this->__size = 0;
  }

#define __CUBINET_TREE_LOOKUPS(head, Sought)                                     \
  __CUBINET_LOOKUP(head, Sought, find, Iterator(__find(key)))                    \
  __CUBINET_LOOKUP(head, Sought, lower_bound, Iterator(__bound<false>(key)))     \
  __CUBINET_LOOKUP(head, Sought, upper_bound, Iterator(__bound<true>(key)))      \
  __CUBINET_LOOKUP(head, Sought, equal_range,                                    \
                   pair<Iterator, Iterator>(lower_bound(key), upper_bound(key))) \
  __CUBINET_UNWRAP head bool contains(const Sought& key) const {                 \
    return __find(key) != &this->__end;                                          \
  }                                                                              \
  __CUBINET_UNWRAP head size_t count(const Sought& key) const {                  \
    if constexpr (unique && is_same_v<Sought, Key>)                              \
      return contains(key);                                                      \
    else                                                                         \
      return std::distance(lower_bound(key), upper_bound(key));                  \
  }
  __CUBINET_TREE_LOOKUPS((), Key)
  __CUBINET_TREE_LOOKUPS(
      (template <class Sought, class Its = Less, class = typename Its::is_transparent>), Sought)
  __CUBINET_COMPARE_ELEMENTS(__tree)

 protected:
  /// Among equal keys, a new one goes as near as it can to just before the hint, or else last.
  __place __locate(const Key& key, __link* hint) const {
    const __link* end = &this->__end;
    if constexpr (unique) {
      if (hint && (hint->previous == end || before_(this->__key_at(hint->previous), key)) &&
          (hint == end || before_(key, this->__key_at(hint))))
        return {hint, false};
      __link* link = __bound<false>(key);
      return {link, link != end && !before_(key, this->__key_at(link))};
    } else {
      if (hint && hint != end && before_(this->__key_at(hint), key))
        return {__bound<false>(key), false};
      const bool fits =
          hint && (hint->previous == end || !before_(key, this->__key_at(hint->previous)));
      return {fits ? hint : __bound<true>(key), false};
    }
  }
  void __attach(__place place, __tree_link* node) {
    node->attach(static_cast<__tree_link*>(place.link), ++this->__end.priority);
    ++this->__size;
  }
  void __detach(__link* link) {
    static_cast<__tree_link*>(link)->detach();
    --this->__size;
  }
  void __restart(size_t) { clear(); }

 private:
  template <bool is_upper, class Sought>
  __noinline__ __link* __bound(const Sought& key) const {
    const __link* best = &this->__end;
    for (const __tree_link* link = this->__end.children[0]; link;) {
      bool is_passed = false;
      if constexpr (is_upper)
        is_passed = !before_(key, this->__key_at(link));
      else
        is_passed = bool(before_(this->__key_at(link), key));
      if (!is_passed) best = link;
      link = link->children[is_passed];
    }
    return const_cast<__link*>(best);
  }
  template <class Sought>
  const __link* __find(const Sought& key) const {
    const __link *link = __bound<false>(key), *end = &this->__end;
    return link == end || before_(key, this->__key_at(link)) ? end : link;
  }
  __noinline__ void __append(const __tree& other) {
    for (const Item& item : other)
      __attach({&this->__end}, new typename __ring_type::__Node(in_place_t{}, item));
  }
  __noinline__ void __swap_elements(__tree& other) {
    __tree_link* root = this->__end.children[0];
    this->__end.adopt(0, other.__end.children[0]);
    other.__end.adopt(0, root);
    std::__swap_rings(this->__end, other.__end);
    std::swap(this->__end.priority, other.__end.priority);
    std::swap(this->__size, other.__size);
  }

  mutable remove_const_t<Less> before_;
};

template <class Key, class Less = less<Key>>
class set __CUBINET_KEYED(set, (Key), __keyed<__tree<Key, Key, Less, true>, true>);
template <class Key, class Less = less<Key>>
class multiset __CUBINET_KEYED(multiset, (Key), __keyed<__tree<Key, Key, Less, false>, false>);
template <class Key, class Mapped, class Less = less<Key>>
class map __CUBINET_KEYED(map, (pair<const Key, Mapped>),
                          __mapping<__tree<Key, pair<const Key, Mapped>, Less, true>>);
template <class Key, class Mapped, class Less = less<Key>>
class multimap __CUBINET_KEYED(multimap, (pair<const Key, Mapped>),
                               __keyed<__tree<Key, pair<const Key, Mapped>, Less, false>, false>);

}  // namespace std

#include <cubinet/std/unordered_map.h>
