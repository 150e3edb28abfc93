// `device_ptr`, `device_vector` and `host_vector`.
#pragma once

#include <cubinet/thrust/steps.h>

THRUST_NAMESPACE_BEGIN

template <class Item>
class device_ptr;

/// Host code reads and writes through it with a copy, and a kernel directly.
template <class Item>
class device_reference {
 public:
  using value_type = std::remove_const_t<Item>;
  explicit device_reference(Item* place) : __place(place) {}
  device_reference(const device_reference&) = default;
  template <class Other, std::enable_if_t<std::is_convertible_v<Other*, Item*>, int> = 0>
  device_reference(const device_reference<Other>& other) : __place(other.__place) {}

  operator value_type() const {
    if constexpr (!__cubinet::steps::is_host_code) return *__place;
    alignas(Item) char bytes[sizeof(Item)];
    return __cubinet::steps::copy_bytes(bytes, __place, sizeof bytes),
           reinterpret_cast<Item&>(bytes);
  }
  const device_reference& operator=(const value_type& value) const {
    __cubinet::steps::is_host_code ? __cubinet::steps::copy_bytes(__place, &value, sizeof value)
                                   : void(*__place = value);
    return *this;
  }
  const device_reference& operator=(const device_reference& other) const {
    return *this = value_type(other);
  }
#define __CUBINET_THROUGH_REFERENCE(op)                                \
  const device_reference& operator op(const value_type& other) const { \
    value_type value = *this;                                          \
    return *this = (value op other);                                   \
  }
  __CUBINET_THROUGH_REFERENCE(+=)
  __CUBINET_THROUGH_REFERENCE(-=)
  __CUBINET_THROUGH_REFERENCE(*=)
  __CUBINET_THROUGH_REFERENCE(/=)
  device_ptr<Item> operator&() const { return device_ptr<Item>(__place); }

  Item* __place;
};

template <class Item>
class device_ptr {
 public:
  using element_type = Item;
  using value_type = std::remove_const_t<Item>;
  using difference_type = ptrdiff_t;
  using pointer = device_ptr;
  using raw_pointer = Item*;
  using reference = device_reference<Item>;
  using iterator_category = detail::iterator_category_with_system_and_traversal<
      random_access_host_iterator_tag, device_system_tag, random_access_traversal_tag>;

  constexpr device_ptr(std::nullptr_t = nullptr) {}
  template <class Other>
  constexpr explicit device_ptr(Other* place) : place_(static_cast<Item*>(place)) {}
  template <class Other, std::enable_if_t<std::is_convertible_v<Other*, Item*>, int> = 0>
  constexpr device_ptr(const device_ptr<Other>& other) : place_(other.get()) {}

  constexpr Item* get() const { return place_; }
  constexpr explicit operator bool() const { return place_ != nullptr; }
  constexpr device_ptr base() const { return *this; }
  reference operator*() const { return reference(place_); }
  constexpr device_ptr& operator+=(ptrdiff_t steps) { return place_ += steps, *this; }
  constexpr device_ptr& operator++() { return *this += 1; }
  constexpr device_ptr& operator--() { return *this += -1; }
  __CUBINET_ITERATOR_STEPS(device_ptr)
  friend constexpr ptrdiff_t operator-(device_ptr left, device_ptr right) {
    return left.place_ - right.place_;
  }
  friend constexpr bool operator==(device_ptr left, device_ptr right) {
    return left.place_ == right.place_;
  }
  friend constexpr bool operator<(device_ptr left, device_ptr right) {
    return left.place_ < right.place_;
  }
  __CUBINET_DERIVED_COMPARISONS(device_ptr)

 private:
  Item* place_ = nullptr;
};

template <class Item>
device_ptr<Item> device_pointer_cast(Item* place) {
  return device_ptr<Item>(place);
}
template <class Item>
Item* raw_pointer_cast(device_ptr<Item> place) {
  return place.get();
}

THRUST_NAMESPACE_END

#include <thrust/detail/raw_pointer_cast.h>

namespace __cubinet::steps {

template <class Iterator, class = void>
constexpr bool is_on_gpu = false;
template <class Iterator>
constexpr bool
    is_on_gpu<Iterator, std::enable_if_t<std::is_class_v<Iterator>,
                                         std::void_t<typename Iterator::iterator_category>>> =
        !std::is_base_of_v<std::input_iterator_tag, typename Iterator::iterator_category> &&
        !std::is_same_v<std::output_iterator_tag, typename Iterator::iterator_category> &&
        std::is_same_v<
            typename std::conditional_t<true, ::thrust::iterator_system<Iterator>, void>::type,
            ::thrust::device_system_tag>;

/// What a step uses in place of an iterator, so that functions get plain references.
template <class Given>
Given plain(Given given) {
  return given;
}
template <class Item>
Item* plain(::thrust::device_ptr<Item> given) {
  return given.get();
}

/// Either side may be the host's or the GPU's.
template <class Input, class Output>
Output copied(Input first, Input last, Output output, cudaStream_t stream = nullptr) {
  using Item = std::__value_of<Input>;
  if constexpr (!is_on_gpu<Input> && !is_on_gpu<Output>) {
    return std::copy(first, last, output);
  } else if constexpr (!is_on_gpu<Output>) {
    const auto staged = gathered<Item>(Policy<true>{stream}, last - first,
                                       [from = plain(first)](int64_t at) { return from[at]; });
    std::vector<Item> items(last - first);
    copy_bytes(items.data(), staged.items, items.size() * sizeof(Item), stream);
    return std::copy(items.begin(), items.end(), output);
  } else if constexpr (!is_on_gpu<Input>) {
    const std::vector<Item> items(first, last);
    const Buffer<Item, true> staged({stream}, items.size());
    copy_bytes(staged.items, items.data(), items.size() * sizeof(Item), stream);
    const ::thrust::device_ptr<Item> start(staged.items);
    return copied(start, start + items.size(), output, stream);
  } else {
    const Policy<true> policy{stream};
    policy.each(last - first,
                [from = plain(first), to = plain(output)](int64_t at) { to[at] = Item(from[at]); });
    return policy.finish(), output + (last - first);
  }
}

}  // namespace __cubinet::steps

THRUST_NAMESPACE_BEGIN

template <class Item>
class device_vector {
  using __Memory = __cubinet::steps::Buffer<Item, true>;

 public:
  using value_type = Item;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using pointer = device_ptr<Item>;
  using iterator = pointer;
  using const_pointer = device_ptr<const Item>;
  using const_iterator = const_pointer;
  using reference = device_reference<Item>;

  device_vector() {}
  explicit device_vector(size_t count, const Item& value = Item()) { resize(count, value); }
  template <class Iterator, std::__if_iterator<Iterator> = 0>
  device_vector(Iterator first, Iterator last) {
    assign(first, last);
  }
  device_vector(std::initializer_list<Item> items) { assign(items.begin(), items.end()); }
  device_vector(const device_vector& other) { assign(other.begin(), other.end()); }
  device_vector(device_vector&& other) { swap(other); }
  template <class Other>
  device_vector(const device_vector<Other>& other) {
    assign(other.begin(), other.end());
  }
  template <class Other>
  device_vector(const std::vector<Other>& other) {
    assign(other.begin(), other.end());
  }
  device_vector& operator=(device_vector other) { return swap(other), *this; }

  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  pointer data() { return pointer(memory_.items); }
  const_pointer data() const { return const_pointer(memory_.items); }
  iterator begin() { return data(); }
  iterator end() { return data() + size_; }
  const_iterator begin() const { return data(); }
  const_iterator end() const { return data() + size_; }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  reference operator[](size_t at) { return begin()[at]; }
  reference front() { return *begin(); }
  reference back() { return end()[-1]; }
  Item operator[](size_t at) const { return begin()[at]; }
  Item front() const { return *begin(); }
  Item back() const { return end()[-1]; }

  void reserve(size_t count) {
    if (count <= capacity_) return;
    __Memory larger({}, capacity_ = std::max(count, 2 * capacity_));
    if (size_ > 0) __cubinet::steps::copy_bytes(larger.items, memory_.items, size_ * sizeof(Item));
    std::swap(memory_.items, larger.items);
  }
  void resize(size_t count, const Item& value = Item()) {
    reserve(count);
    const __cubinet::steps::Policy<true> policy;
    policy.each(int64_t(count - size_),
                [value, added = memory_.items + size_](int64_t at) { added[at] = value; });
    policy.finish(), size_ = count;
  }
  template <class Iterator, std::__if_iterator<Iterator> = 0>
  void assign(Iterator first, Iterator last) {
    clear(), reserve(std::distance(first, last));
    size_ = __cubinet::steps::copied(first, last, begin()) - begin();
  }
  void assign(size_t count, const Item& value) { clear(), resize(count, value); }
  void push_back(const Item& value) { resize(size_ + 1, value); }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }
  iterator erase(iterator first, iterator last) {
    const device_vector rest(last, end());
    size_ = __cubinet::steps::copied(rest.begin(), rest.end(), first) - begin();
    return first;
  }
  void shrink_to_fit() { device_vector(*this).swap(*this); }
  void swap(device_vector& other) {
    std::swap(memory_.items, other.memory_.items), std::swap(size_, other.size_),
        std::swap(capacity_, other.capacity_);
  }

 private:
  __Memory memory_{{}, 0};
  size_t size_ = 0, capacity_ = 0;
};

template <class Item>
class host_vector : public std::vector<Item> {
 public:
  using std::vector<Item>::vector;
  host_vector() {}
  host_vector(std::vector<Item> items) : std::vector<Item>(std::move(items)) {}
  template <class Other>
  host_vector(device_ptr<Other> first, device_ptr<Other> last) : std::vector<Item>(last - first) {
    __cubinet::steps::copied(first, last, this->begin());
  }
  template <class Other>
  host_vector(const device_vector<Other>& items) : host_vector(items.begin(), items.end()) {}
};

THRUST_NAMESPACE_END
