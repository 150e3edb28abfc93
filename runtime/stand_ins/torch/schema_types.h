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
  void operator+=(int64_t other) { number_ += other; }
  void operator*=(int64_t other) { number_ *= other; }
  void operator/=(int64_t other) { number_ /= other; }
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
  using size_type = size_t;
  using iterator = typename Items::iterator;
  using const_iterator = iterator;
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
  void append(const List& more) const { items_->insert(end(), more.begin(), more.end()); }
  iterator insert(iterator place, Item item) const {
    return items_->insert(place, std::move(item));
  }
  template <class... Range>
  iterator erase(Range... range) const {
    return items_->erase(range...);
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
struct Storage : __cubinet::TensorHandle {
  __CUBINET_LAZY size_t nbytes() const { return __ask<size_t>("nbytes"); }
  __CUBINET_LAZY void* mutable_data() const { return (void*)__ask<uint64_t>("data_ptr"); }
  __CUBINET_LAZY const void* data() const { return mutable_data(); }
  __CUBINET_LAZY bool is_alias_of(const Storage& other) const {
    return __ask<uint64_t>("_cdata") == other.__ask<uint64_t>("_cdata");
  }
  template <class Result>
  Result __ask(const char* name) const {
    return __cubinet::request<Result>(__cubinet::calls::ask_storage(),
                                      __cubinet::pointing(__cubinet::Kind::tensor, __record), name);
  }
};

struct Stream {
  template <class Given, class = decltype(std::declval<Given>().stream())>
  Stream(const Given& given) : __handle(given.stream()), __index(given.device_index()) {}
  DeviceIndex device_index() const { return __index; }
  Device device() const { return {kCUDA, __index}; }
  void* __handle;
  DeviceIndex __index;
};

}  // namespace c10

namespace at {

using TensorList = ArrayRef<Tensor>;
using ITensorListRef = TensorList;
using OptionalIntArrayRef = OptionalArrayRef<int64_t>;
using OptionalSymIntArrayRef = OptionalArrayRef<SymInt>;

/// Holds one of Python's. generators.h has what few sources need of it.
struct Generator : __cubinet::TensorHandle {
  bool defined() const { return __record->defined; }
  bool operator==(const Generator& other) const { return __record == other.__record; }
  bool operator!=(const Generator& other) const { return !(*this == other); }
#define __CUBINET_OF_GENERATOR(Result, name, python)                             \
  template <class... Given>                                                      \
  Result name(const Given&... given) const {                                     \
    return __cubinet::request<std::conditional_t<true, Result, void(Given...)>>( \
        ::__cubinet::calls::ask_generator(), *this, python, given...);           \
  }
  __CUBINET_OF_GENERATOR(void, set_current_seed, "manual_seed")
  __CUBINET_OF_GENERATOR(uint64_t, current_seed, "initial_seed")
  __CUBINET_OF_GENERATOR(uint64_t, seed, "seed")
  __CUBINET_OF_GENERATOR(void, set_offset, "set_offset")
  __CUBINET_OF_GENERATOR(uint64_t, get_offset, "get_offset")
  __CUBINET_OF_GENERATOR(void, set_state, "set_state")
  template <class Result = Tensor>
  Result get_state() const {
    return __cubinet::request<Result>(__cubinet::calls::ask_generator(), *this, "get_state");
  }
  __CUBINET_OF_GENERATOR(Generator, clone, "clone_state")
  __CUBINET_OF_GENERATOR(Device, device, "device")
  template <class Impl>
  Impl* get() const {
    return Impl::__of(__record);
  }
  template <class Impl = struct GeneratorImpl>
  auto& mutex() const {
    return get<Impl>()->mutex_;
  }
};

namespace Reduction {
enum Reduction { None, Mean, Sum, END };
}

}  // namespace at

namespace __cubinet {

template <class Type>
struct Convert<Type, std::enable_if_t<std::__is_among<Type, c10::SymInt, c10::QScheme>>> {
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
  using Letters = Code<'H', 'G', 'e', 'n', 'e', 'r', 'a', 't', 'o', 'r', ';'>;
  static Type from(Value& given) { return reinterpret_cast<Type&>(given.tensor); }
  static Value value(const Type& given) { return pointing(Kind::held, given.__record); }
};

template <class Type>
struct Convert<Type, std::enable_if_t<std::is_same_v<Type, c10::Storage>>> {
  static void push(const Type& given) {
    push_made(__cubinet::calls::storage(), pointing(Kind::tensor, given.__record));
  }
};

template <class Type>
struct Convert<Type, std::enable_if_t<std::is_same_v<Type, c10::Stream>>> {
  static void push(const Type& given) {
    push_made(__cubinet::calls::stream(), uint64_t(given.__handle), given.__index);
  }
};

}  // namespace __cubinet

#define __CUBINET_DISPATCH_KEYS(each)                                                             \
  each(CPU) each(CUDA) each(Meta) each(HIP) each(XLA) each(XPU) each(MPS) each(PrivateUse1)       \
      each(SparseCPU) each(SparseCUDA) each(QuantizedCPU) each(QuantizedCUDA) each(BackendSelect) \
          each(Functionalize) each(ADInplaceOrView) each(Autograd) each(AutogradCPU)              \
              each(AutogradCUDA) each(Autocast) each(AutocastCPU) each(AutocastCUDA)              \
                  each(CompositeExplicitAutograd) each(CompositeImplicitAutograd)
#define __CUBINET_KEY(name) name,
#define __CUBINET_KEY_NAME(name) #name,

namespace c10 {
/// Its numbers are not torch's.
enum class DispatchKey : uint16_t { __CUBINET_DISPATCH_KEYS(__CUBINET_KEY) };
__CUBINET_LAZY const char* __name_of(DispatchKey key) {
  constexpr const char* names[] = {__CUBINET_DISPATCH_KEYS(__CUBINET_KEY_NAME)};
  return names[int(key)];
}
}  // namespace c10

namespace at {
/// Only those that change no result, since they are not passed on.
enum class Tag { core, pointwise, pt2_compliant_tag };
}  // namespace at
