// `IValue` holds the Python object that its value would become.
#pragma once

#include <cubinet/bindings/containers.h>

namespace c10 {

/// Its copies share their entries, which keep the order in which they were added.
template <class Key, class Item>
class Dict {
 public:
  struct Entry : std::pair<Key, Item> {
    const Key& key() const { return this->first; }
    const Item& value() const { return this->second; }
    void setValue(Item item) { this->second = std::move(item); }
  };

  using key_type = Key;
  using mapped_type = Item;
  using size_type = size_t;
  using iterator = Entry*;

  Dict() {}
  template <class Iterator>
  Dict(Iterator first, Iterator last) {
    for (; first != last; ++first) insert((*first).first, (*first).second);
  }
  Dict(const Dict&) = default;
  Dict& operator=(const Dict&) = default;

  size_t size() const { return state_->entries.size(); }
  bool empty() const { return size() == 0; }
  Entry* begin() const { return state_->entries.data(); }
  Entry* end() const { return begin() + size(); }
  Entry* find(const Key& key) const {
    const auto found = state_->places.find(key);
    return found == state_->places.end() ? end() : begin() + found->second;
  }
  bool contains(const Key& key) const { return find(key) != end(); }
  Item at(const Key& key) const { return begin()[state_->places.at(key)].second; }
  std::pair<Entry*, bool> insert(Key key, Item item) const {
    const bool is_new = state_->places.emplace(key, size()).second;
    if (is_new) state_->entries.push_back({{key, std::move(item)}});
    return {find(key), is_new};
  }
  std::pair<Entry*, bool> insert_or_assign(Key key, Item item) const {
    const auto placed = insert(std::move(key), item);
    placed.first->setValue(std::move(item));
    return placed;
  }
  size_t erase(const Key& key) const {
    if (!contains(key)) return 0;
    Dict rest;
    for (const Entry& each : *this)
      if (&each != find(key)) rest.insert(each.first, each.second);
    *state_ = std::move(*rest.state_);
    return 1;
  }
  void reserve(size_t) const {}
  void clear() const { *state_ = {}; }
  Dict copy() const { return Dict(begin(), end()); }

 private:
  struct State {
    std::vector<Entry> entries;
    std::map<Key, size_t> places;
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

class IValue {
 public:
  IValue() {}
  template <class Type, std::enable_if_t<!std::is_same_v<Type, IValue>, int> = 0>
  IValue(const Type& value)
      : __held(__cubinet::ask<__cubinet::Held>(__cubinet::calls::to_ivalue(), value)) {}

  template <class Type>
  Type to() const {
    __cubinet::push(__held);
    auto* value =
        cubinet_request_of(__cubinet::calls::identity(), __cubinet::type_of<Type>().c_str(), 1);
    return __cubinet::pass_as<Type>(__cubinet::ConvertOf<Type>::from(*value));
  }
  template <class Type>
  optional<Type> toOptional() const {
    return to<optional<Type>>();
  }
  template <class Type>
  std::shared_ptr<Type> toCustomClass() const {
    return to<std::shared_ptr<Type>>();
  }

#define __CUBINET_IVALUE_AS(name, kind, ...)                       \
  __CUBINET_LAZY __VA_ARGS__ to##name() const {                    \
    TORCH_CHECK(__is(kind), "an IValue is not of the kind " kind); \
    return to<__VA_ARGS__>();                                      \
  }
#define __CUBINET_IVALUE_KIND(name, ...)                       \
  __CUBINET_LAZY bool is##name() const { return __is(#name); } \
  __CUBINET_IVALUE_AS(name, #name, __VA_ARGS__)
  __CUBINET_IVALUE_KIND(Int, int64_t)
  __CUBINET_IVALUE_KIND(Double, double)
  __CUBINET_IVALUE_KIND(Bool, bool)
  __CUBINET_IVALUE_KIND(Scalar, Scalar)
  __CUBINET_IVALUE_KIND(Device, Device)
  __CUBINET_IVALUE_KIND(Generator, at::Generator)
  __CUBINET_IVALUE_KIND(IntList, List<int64_t>)
  __CUBINET_IVALUE_KIND(DoubleList, List<double>)
  __CUBINET_IVALUE_KIND(BoolList, List<bool>)
  __CUBINET_IVALUE_KIND(TensorList, List<at::Tensor>)
  __CUBINET_IVALUE_KIND(List, List<IValue>)
  __CUBINET_IVALUE_AS(SymInt, "Int", SymInt)
  __CUBINET_IVALUE_AS(StringRef, "String", std::string)
  __CUBINET_IVALUE_AS(StringView, "String", std::string_view)
  __CUBINET_IVALUE_AS(IntVector, "IntList", std::vector<int64_t>)
  __CUBINET_IVALUE_AS(SymIntVector, "IntList", std::vector<SymInt>)
  __CUBINET_IVALUE_AS(DimVector, "IntList", DimVector)
  __CUBINET_IVALUE_AS(DoubleVector, "DoubleList", std::vector<double>)
  __CUBINET_IVALUE_AS(TensorVector, "TensorList", std::vector<at::Tensor>)
  __CUBINET_LAZY ScalarType toScalarType() const { return to<ScalarType>(); }
  __CUBINET_LAZY Layout toLayout() const { return to<Layout>(); }
  __CUBINET_LAZY MemoryFormat toMemoryFormat() const { return to<MemoryFormat>(); }
  /// An undefined tensor is None here.
  __CUBINET_LAZY at::Tensor toTensor() const { return to<at::Tensor>(); }
  bool isTensor() const { return __is("Tensor"); }
  bool isString() const { return __is("String"); }
  bool isNone() const { return __is("None"); }

  bool __is(const char* kind) const {
    return __cubinet::ask<bool>(__cubinet::calls::is_ivalue(), kind, __held);
  }
  __cubinet::Held __held;
};

}  // namespace c10

namespace __cubinet {
template <>
struct Convert<c10::IValue> {
  using Letters = Code<'H', ';'>;
  static c10::IValue from(Value& given) {
    c10::IValue made;
    made.__held = Convert<Held>::from(given);
    return made;
  }
  static Value value(const c10::IValue& given) { return held_value(given.__held.record); }
};
template <class Key, class Item>
struct Convert<c10::Dict<Key, Item>>
    : ConvertContainer<c10::Dict<Key, Item>, std::pair<Key, Item>, '{', Kind::dict> {
  static void push(const c10::Dict<Key, Item>& entries) {
    for (const std::pair<Key, Item>& each : entries) __cubinet::push(each);
    push_value(make_value(Kind::dict, 0, entries.size()));
  }
};
}  // namespace __cubinet

namespace torch::jit {
using c10::IValue;
}
