#pragma once

#include <cubinet/torch/checks.h>

namespace c10 {

using std::make_optional, std::nullopt, std::nullopt_t, std::optional, std::string_view;

template <class Type>
class ArrayRef {
 public:
  using value_type = Type;
  using size_type = size_t;
  using iterator = const Type*;
  using const_iterator = iterator;

  constexpr ArrayRef() {}
  constexpr ArrayRef(const Type& only) : items_(&only), size_(1) {}
  constexpr ArrayRef(const Type* items, size_t total) : items_(items), size_(total) {}
  constexpr ArrayRef(const Type* first, const Type* last) : items_(first), size_(last - first) {}
  constexpr ArrayRef(const std::initializer_list<Type>& items)
      : items_(items.begin()), size_(items.size()) {}
  ArrayRef(const std::vector<Type>& items) : items_(items.data()), size_(items.size()) {}
  template <size_t length>
  constexpr ArrayRef(const std::array<Type, length>& items) : items_(items.data()), size_(length) {}
  template <size_t length>
  constexpr ArrayRef(const Type (&items)[length]) : items_(items), size_(length) {}

  constexpr const Type* data() const { return items_; }
  constexpr size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr iterator begin() const { return items_; }
  constexpr iterator end() const { return items_ + size_; }
  constexpr iterator cbegin() const { return begin(); }
  constexpr iterator cend() const { return end(); }
  constexpr auto rbegin() const { return std::reverse_iterator<iterator>(end()); }
  constexpr auto rend() const { return std::reverse_iterator<iterator>(begin()); }
  constexpr const Type& operator[](size_t index) const { return items_[index]; }
  constexpr const Type& at(size_t index) const {
    if (index >= size_) cubinet_raise("RuntimeError", "ArrayRef: the index is out of range");
    return items_[index];
  }
  constexpr const Type& front() const { return at(0); }
  constexpr const Type& back() const { return at(size_ - 1); }
  __CUBINET_COMPARE_ELEMENTS(ArrayRef)

  bool equals(ArrayRef other) const { return *this == other; }
  std::vector<Type> vec() const { return std::vector<Type>(begin(), end()); }
  ArrayRef slice(size_t start, size_t total) const {
    TORCH_CHECK(start + total <= size_, "ArrayRef: the slice is out of range");
    return ArrayRef(items_ + start, total);
  }
  ArrayRef slice(size_t start) const { return slice(start, size_ - std::min(start, size_)); }

  friend __noinline__ std::ostream& operator<<(std::ostream& stream, ArrayRef list) {
    stream << '[';
    for (const Type& item : list) stream << (&item == list.items_ ? "" : ", ") << item;
    return stream << ']';
  }

 private:
  const Type* items_ = nullptr;
  size_t size_ = 0;
};
using IntArrayRef = ArrayRef<int64_t>;
using IntList = IntArrayRef;
template <class Type, size_t = 0>
struct SmallVector : std::vector<Type> {
  using std::vector<Type>::vector;
  SmallVector() {}
  SmallVector(std::vector<Type> items) : std::vector<Type>(std::move(items)) {}
  explicit SmallVector(ArrayRef<Type> items) : std::vector<Type>(items.begin(), items.end()) {}
  template <class Items, std::enable_if_t<std::is_same_v<Items, ArrayRef<Type>>, int> = 0>
  SmallVector& operator=(const Items& items) {
    return *this = SmallVector(items);
  }
  void append(std::initializer_list<Type> items) { this->insert(this->end(), items); }
  void append(const SmallVector& items) { append(items.begin(), items.end()); }
  void append(size_t count, const Type& value) { this->insert(this->end(), count, value); }
  template <class Iterator, std::__if_iterator<Iterator> = 0>
  void append(Iterator first, Iterator last) {
    this->insert(this->end(), first, last);
  }
};
using DimVector = SmallVector<int64_t, 5>;

template <class Integer>
struct __integer_range {
  Integer operator*() const { return first; }
  void operator++() { ++first; }
  bool operator!=(const __integer_range&) const { return first < last; }
  __integer_range begin() const { return *this; }
  __integer_range end() const { return *this; }
  Integer first, last;
};
template <class Integer>
__integer_range<Integer> irange(Integer last) {
  return {0, last};
}
template <class Start, class Integer>
__integer_range<Integer> irange(Start first, Integer last) {
  return {Integer(first), last};
}

}  // namespace c10

namespace std {
template <class Type>
ostream& operator<<(ostream& stream, const vector<Type>& items) {
  for (const Type& item : items) stream << (&item == items.data() ? "" : " ") << item;
  return stream;
}
}  // namespace std

template <class Item, size_t room>
struct __cubinet::Convert<c10::SmallVector<Item, room>> : ConvertList<Item> {};

template <class Item>
struct __cubinet::Convert<c10::ArrayRef<Item>> : ConvertList<Item> {
  /// torch has its own conversion for sizes.
  static __CUBINET_CONSTANT bool is_sizes = std::is_same_v<Item, int64_t>;
  using Letters = std::conditional_t<is_sizes, Code<'I'>, typename ConvertList<Item>::Letters>;
  static void push(c10::ArrayRef<Item> items) {
    is_sizes ? push_value(pointing(Kind::integers, items.data(), items.size()))
             : ConvertList<Item>::push(items);
  }
};
