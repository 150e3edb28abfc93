// The types that operators take, besides tensors, scalars and options.
#pragma once

#include <cubinet/torch/array_ref.h>
#include <cubinet/torch/handle.h>
#include <cubinet/torch/options.h>
#include <cubinet/torch/scalar.h>

namespace c10 {

/// Always a plain number, since host code is not traced.
class SymInt {
 public:
  constexpr SymInt(int64_t number = 0) : number_(number) {}
  constexpr operator int64_t() const { return number_; }
  int64_t expect_int() const { return number_; }
  int64_t guard_int(const char*, int64_t) const { return number_; }

 private:
  int64_t number_;
};
using SymBool = bool;
using SymIntArrayRef = ArrayRef<SymInt>;

template <class Item>
struct OptionalArrayRef : optional<ArrayRef<Item>> {
  using __Base = optional<ArrayRef<Item>>;
  OptionalArrayRef() {}
  OptionalArrayRef(nullopt_t) {}
  OptionalArrayRef(const __Base& items) : __Base(items) {}
  OptionalArrayRef(const optional<std::vector<Item>>& items)
      : __Base(items ? __Base(ArrayRef<Item>(*items)) : nullopt) {}
  OptionalArrayRef(const Item& only) : __Base(ArrayRef<Item>(only)) {}
  OptionalArrayRef(const std::initializer_list<Item>& items) : __Base(ArrayRef<Item>(items)) {}
  template <class Items, std::enable_if_t<std::is_convertible_v<const Items&, ArrayRef<Item>> &&
                                              !std::is_convertible_v<const Items&, Item>,
                                          int> = 0>
  OptionalArrayRef(const Items& items) : __Base(ArrayRef<Item>(items)) {}
};

/// Its copies share their elements.
template <class Item>
class List {
  using Items = std::vector<Item>;

 public:
  using value_type = Item;
  List() {}
  List(std::initializer_list<Item> items) { items_->assign(items.begin(), items.end()); }
  explicit List(ArrayRef<Item> items) { items_->assign(items.begin(), items.end()); }
  List(const List&) = default;
  List& operator=(const List&) = default;

  size_t size() const { return items_->size(); }
  bool empty() const { return items_->empty(); }
  auto begin() const { return items_->begin(); }
  auto end() const { return items_->end(); }
  Item get(size_t at) const { return items_->at(at); }
  decltype(auto) operator[](size_t at) const { return items_->at(at); }
  Items vec() const { return *items_; }
  List copy() const { return List(*items_); }

  void set(size_t at, Item item) const { items_->at(at) = std::move(item); }
  void push_back(Item item) const { items_->push_back(std::move(item)); }
  template <class... Parts>
  void emplace_back(Parts&&... parts) const {
    items_->emplace_back(std::forward<Parts>(parts)...);
  }
  void pop_back() const { items_->pop_back(); }
  void reserve(size_t total) const { items_->reserve(total); }
  void resize(size_t total) const { items_->resize(total); }
  void clear() const { items_->clear(); }

 private:
  std::shared_ptr<Items> items_ = std::make_shared<Items>();
};

enum class QScheme : uint8_t {
  PER_TENSOR_AFFINE,
  PER_CHANNEL_AFFINE,
  PER_TENSOR_SYMMETRIC,
  PER_CHANNEL_SYMMETRIC,
  PER_CHANNEL_AFFINE_FLOAT_QPARAMS
};
__CUBINET_CONSTANT QScheme kPerTensorAffine = QScheme::PER_TENSOR_AFFINE,
                           kPerChannelAffine = QScheme::PER_CHANNEL_AFFINE;

/// Holds a tensor of its own on the same memory.
struct Storage : __cubinet::TensorHandle {};

struct Stream {
  template <class Given, class = decltype(std::declval<Given>().stream())>
  Stream(const Given& given) : __handle(given.stream()), __index(given.device_index()) {}
  void* __handle;
  DeviceIndex __index;
};

}  // namespace c10

namespace at {

using TensorList = ArrayRef<Tensor>;
using ITensorListRef = TensorList;
using OptionalIntArrayRef = OptionalArrayRef<int64_t>;
using OptionalSymIntArrayRef = OptionalArrayRef<SymInt>;

/// None can be made, so operators use torch's default one.
class Generator {
  Generator(int);
};

namespace Reduction {
enum Reduction { None, Mean, Sum, END };
}

}  // namespace at

namespace __cubinet {

template <class Type>
struct Convert<Type, std::enable_if_t<std::__is_one_of<Type, c10::SymInt, c10::QScheme>>> {
  using Letters = Code<'i', '8'>;
  static Type from(Value& given) { return Type(given.integer); }
  static Value value(Type given) { return make_value(Kind::integer, int64_t(given)); }
};

template <class Item>
struct Convert<c10::List<Item>> : ConvertList<Item> {
  static c10::List<Item> from(Value& given) {
    return c10::List<Item>(ConvertList<Item>::from(given));
  }
};

template <class Item>
struct Convert<c10::OptionalArrayRef<Item>> : Convert<std::optional<std::vector<Item>>> {};

// These three are templates only so that they cost nothing unless they are used.
template <class Type>
struct Convert<Type, std::enable_if_t<std::is_same_v<Type, at::Generator>>> {
  static Value value(const Type&) { return make_value(Kind::none); }
};

template <class Type>
struct Convert<Type, std::enable_if_t<std::is_same_v<Type, c10::Storage>>> {
  static void push(const Type& given) {
    push_made(".storage", pointing(Kind::tensor, given.__record));
  }
};

template <class Type>
struct Convert<Type, std::enable_if_t<std::is_same_v<Type, c10::Stream>>> {
  static void push(const Type& given) {
    push_made(".stream", uint64_t(given.__handle), given.__index);
  }
};

}  // namespace __cubinet
