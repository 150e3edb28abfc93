// `unordered_map` and `unordered_set`, which iterate in the order that they do under g++: a new
// element goes first in its bucket, and a new bucket first of all.
#pragma once

#include <cubinet/std/keyed.h>

/// How many buckets the host's library takes when asked for `least`.
extern "C" size_t cubinet_bucket_count(size_t least);

namespace std {

struct __hashed_link : __link {
  size_t hash = 0;
};

template <class Key, class Item, class Hash, class Equal>
class __buckets : public __ring<__hashed_link, Key, Item> {
  using __ring_type = __ring<__hashed_link, Key, Item>;

 public:
  using hasher = Hash;
  using key_equal = Equal;

  __buckets() : hash_(), same_() {}
  explicit __buckets(size_t least, const Hash& hash = Hash(), const Equal& same = Equal())
      : hash_(hash), same_(same) {
    if (least > 0) __spread(cubinet_bucket_count(least));
  }
  __buckets(const __buckets& other) : hash_(other.hash_), same_(other.same_) { __copy(other); }
  __buckets(__buckets&& other) noexcept : hash_(other.hash_), same_(other.same_) {
    __swap_elements(other);
    other.most_load_ = most_load_;
  }
  __buckets& operator=(const __buckets& other) {
    if (this != &other) {
      clear();
      hash_ = other.hash_;
      same_ = other.same_;
      __copy(other);
    }
    return *this;
  }
  __buckets& operator=(__buckets&& other) noexcept {
    __buckets(std::move(other)).swap(*this);
    return *this;
  }
  ~__buckets() { clear(); }

  Hash hash_function() const { return hash_; }
  Equal key_eq() const { return same_; }
  void swap(__buckets& other) noexcept {
    __swap_elements(other);
    std::__swap(hash_, other.hash_);
    std::__swap(same_, other.same_);
  }
  __noinline__ void clear() noexcept {
    for (__link& end = this->__end; end.following != &end;) {
      auto* node = static_cast<typename __ring_type::__Node*>(end.following);
      __first(node->hash) = nullptr;
      node->unlink();
      delete node;
    }
    this->__size = 0;
  }

  size_t bucket_count() const noexcept { return firsts_.empty() ? 1 : firsts_.size(); }
  float load_factor() const noexcept { return float(this->__size) / float(bucket_count()); }
  float max_load_factor() const noexcept { return most_load_; }
  void max_load_factor(float load) {
    most_load_ = load;
    limit_ = 0;
  }
  void rehash(size_t least) {
    const size_t count = cubinet_bucket_count(std::max(least, __needed(this->__size + 1)));
    if (count != bucket_count()) __spread(count);
  }
  void reserve(size_t elements) { rehash(__needed(elements)); }

  __CUBINET_LOOKUP((), Key, find, Iterator(__locate(key, nullptr).link))
  __CUBINET_LOOKUP((), Key, equal_range, __range(find(key)))
  bool contains(const Key& key) const { return __locate(key, nullptr).found; }
  size_t count(const Key& key) const { return contains(key); }

  friend bool operator==(const __buckets& left, const __buckets& right) {
    if (left.size() != right.size()) return false;
    for (const Item& item : left) {
      const auto found = right.find(__buckets::__key_of(item));
      if (found == right.end() || !(*found == item)) return false;
    }
    return true;
  }
  friend bool operator!=(const __buckets& left, const __buckets& right) { return !(left == right); }

 protected:
  __noinline__ __place __locate(const Key& key, __link*) const {
    const size_t hash = hash_(key);
    if (this->__size != 0) {
      for (__hashed_link* link = __first(hash); link; link = __next_in_bucket(link))
        if (link->hash == hash && same_(key, this->__key_at(link))) return {link, true, hash};
    }
    return {const_cast<__hashed_link*>(&this->__end), false, hash};
  }
  __noinline__ void __attach(__place place, __hashed_link* node) {
    if (++this->__size > limit_) {
      // The first table has room for 11.
      const double least = std::max<size_t>(this->__size, limit_ ? 0 : 11) / double(most_load_);
      if (least >= bucket_count())
        __spread(cubinet_bucket_count(std::max(size_t(least) + 1, 2 * bucket_count())));
      if (firsts_.empty()) __spread(1);
      limit_ = bucket_count() * double(most_load_);
    }
    node->hash = place.hash;
    __enter(node);
  }
  __noinline__ void __detach(__link* link) {
    auto* node = static_cast<__hashed_link*>(link);
    if (__first(node->hash) == node) __first(node->hash) = __next_in_bucket(node);
    node->unlink();
    --this->__size;
  }
  void __restart(size_t elements) {
    clear();
    if (__needed(elements) > bucket_count()) rehash(__needed(elements));
  }

 private:
  size_t __needed(size_t elements) const { return size_t(ceil(elements / double(most_load_))); }
  __hashed_link*& __first(size_t hash) const { return firsts_[hash % firsts_.size()]; }
  __hashed_link* __next_in_bucket(__hashed_link* link) const {
    auto* next = static_cast<__hashed_link*>(link->following);
    return next != &this->__end && &__first(next->hash) == &__first(link->hash) ? next : nullptr;
  }
  template <class Iterator>
  pair<Iterator, Iterator> __range(Iterator found) const {
    return {found, found.__at == &this->__end ? found : std::next(found)};
  }
  void __enter(__hashed_link* node) {
    __hashed_link*& first = __first(node->hash);
    node->put_before(first ? first : this->__end.following);
    first = node;
  }
  __noinline__ void __spread(size_t count) {
    firsts_.assign(count, nullptr);
    limit_ = count * double(most_load_);
    __link *const end = &this->__end, *link = end->following;
    end->previous = end->following = end;
    while (link != end) __enter(static_cast<__hashed_link*>(std::exchange(link, +link->following)));
  }
  /// Into an empty one, in the same order.
  __noinline__ void __copy(const __buckets& other) {
    firsts_.assign(other.firsts_.size(), nullptr);
    most_load_ = other.most_load_;
    limit_ = other.limit_;
    for (auto at = other.begin(); at != other.end(); ++at, ++this->__size) {
      auto* node = new typename __ring_type::__Node(in_place_t{}, *at);
      node->hash = static_cast<__hashed_link*>(at.__at)->hash;
      node->put_before(&this->__end);
      if (!__first(node->hash)) __first(node->hash) = node;
    }
  }
  void __swap_elements(__buckets& other) {
    std::__swap_rings(this->__end, other.__end);
    firsts_.swap(other.firsts_);
    std::swap(this->__size, other.__size);
    std::swap(limit_, other.limit_);
    std::swap(most_load_, other.most_load_);
  }

  mutable vector<conditional_t<is_void_v<Key>, Key, __hashed_link*>> firsts_;  ///< of each bucket
  size_t limit_ = 0;  ///< the size beyond which the table may have to grow
  float most_load_ = 1;
  mutable Hash hash_;
  mutable Equal same_;
};

template <class Key, class Hash = hash<Key>, class Equal = equal_to<Key>>
class unordered_set __CUBINET_KEYED(unordered_set, (Key),
                                    __keyed<__buckets<Key, Key, Hash, Equal>, true>);
template <class Key, class Mapped, class Hash = hash<Key>, class Equal = equal_to<Key>>
class unordered_map __CUBINET_KEYED(
    unordered_map, (pair<const Key, Mapped>),
    __mapping<__buckets<Key, pair<const Key, Mapped>, Hash, Equal>>);

}  // namespace std
