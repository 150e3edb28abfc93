// Tensors made of host code's own numbers: `tensor` copies them, and `from_blob` borrows them.
#pragma once

#include <cubinet/std/functional.h>
#include <cubinet/torch/tensor.h>

namespace __cubinet {

/// A number, a range of them, or braces around more of these. It may point into its source.
class Numbers {
  template <class Type>
  using TypeOf = c10::CppTypeToScalarType<Type>;

 public:
  __CUBINET_LAZY Numbers() : type_(c10::kFloat), items_(nullptr), count_(0), push_(push_nested<>) {}
  template <class Type, c10::ScalarType type = TypeOf<Type>::value>
  Numbers(const Type& number) : type_(type), items_(&number), push_(push_number<Type>) {}
  template <class Range, class Type = typename Range::value_type, class = typename Range::iterator,
            c10::ScalarType type = TypeOf<Type>::value>
  Numbers(const Range& range) : type_(type), items_(&range), push_(push_range<Range>) {}
  Numbers(const std::initializer_list<Numbers>& nested)
      : type_(nested.size() ? nested.begin()->type_ : c10::kFloat),
        items_(nested.begin()),
        count_(nested.size()),
        push_(push_nested<>) {}

  __CUBINET_LAZY at::Tensor to_tensor(const c10::TensorOptions& options) const {
    push_(*this);
    push(type_);
    push(options);
    return finish_request<at::Tensor>(calls::tensor_of());
  }

 private:
  template <class Type>
  static void push_number(const Numbers& self) {
    push(c10::Scalar(*static_cast<const Type*>(self.items_)));
  }
  /// torch converts a range as a whole, and single numbers one by one, with a check.
  template <class Range>
  static void push_range(const Numbers& self) {
    const Range& range = *static_cast<const Range*>(self.items_);
    for (const typename Range::value_type number : range) push(c10::Scalar(number));
    push_value(make_value(Kind::tuple, 0, range.size()));
  }
  __CUBINET_LAZY static void push_nested(const Numbers& self) {
    for (size_t at = 0; at < self.count_; ++at) {
      const Numbers& item = static_cast<const Numbers*>(self.items_)[at];
      TORCH_CHECK(item.type_ == self.type_,
                  "Expected all elements of the tensor to have the same scalar type");
      item.push_(item);
    }
    push_value(make_value(Kind::list, 0, self.count_));
  }

  c10::ScalarType type_;
  const void* items_;
  size_t count_ = 0;
  void (*push_)(const Numbers&);
};

/// Python calls it, with a function's address, when the last tensor on the memory is gone.
template <class Deleter>
void run_deleter(void*, Value* arguments) {
  Deleter* deleter = (Deleter*)arguments[0].pointer;
  (*deleter)((void*)arguments[1].pointer);
  delete deleter;
}

template <class Deleter>
at::Tensor from_blob(void* memory, c10::IntArrayRef sizes, at::OptionalIntArrayRef strides,
                     const Deleter& deleter, const c10::TensorOptions& options) {
  push(uint64_t(memory));
  push(sizes);
  push(std::optional<c10::IntArrayRef>(strides));
  push(options);
  if constexpr (!std::is_null_pointer_v<Deleter>) {
    using Kept = std::decay_t<Deleter>;
    const cubinet_abi::Binding binding{run_deleter<Kept>, nullptr, "(u8u8)n"};
    push_value(pointing(Kind::function, &binding));
    push(uint64_t(new Kept(deleter)));
  }
  return finish_request<at::Tensor>(__cubinet::calls::from_blob());
}

template <class Deleter>
using IfDeleter = std::enable_if_t<std::is_invocable_v<Deleter&, void*>, at::Tensor>;

}  // namespace __cubinet

namespace at {

__CUBINET_LAZY Tensor from_blob(void* memory, IntArrayRef sizes,
                                const TensorOptions& options = {}) {
  return __cubinet::from_blob(memory, sizes, nullopt, nullptr, options);
}
__CUBINET_LAZY Tensor from_blob(void* memory, IntArrayRef sizes, IntArrayRef strides,
                                const TensorOptions& options = {}) {
  return __cubinet::from_blob(memory, sizes, strides, nullptr, options);
}
template <class Deleter>
__cubinet::IfDeleter<Deleter> from_blob(void* memory, IntArrayRef sizes, Deleter deleter,
                                        const TensorOptions& options = {}) {
  return __cubinet::from_blob(memory, sizes, nullopt, deleter, options);
}
template <class Deleter>
__cubinet::IfDeleter<Deleter> from_blob(void* memory, IntArrayRef sizes, IntArrayRef strides,
                                        Deleter deleter, const TensorOptions& options = {}) {
  return __cubinet::from_blob(memory, sizes, strides, deleter, options);
}

/// Unlike `torch::tensor`, it always has one dimension, and by default the numbers' own type.
template <class Range, class Type = typename Range::value_type, class = typename Range::iterator>
Tensor tensor(const Range& numbers,
              const TensorOptions& options = CppTypeToScalarType<Type>::value) {
  return __cubinet::Numbers(numbers).to_tensor(options.dtype(options.dtype()).requires_grad(false));
}
template <class Type>
Tensor tensor(std::initializer_list<Type> numbers,
              const TensorOptions& options = CppTypeToScalarType<Type>::value) {
  return at::tensor(ArrayRef<Type>(numbers), options);
}
template <class Type, ScalarType type = CppTypeToScalarType<Type>::value>
Tensor tensor(Type number, const TensorOptions& options = type) {
  return at::tensor(ArrayRef<Type>(number), options);
}

}  // namespace at

namespace torch {
__CUBINET_LAZY Tensor tensor(const __cubinet::Numbers& numbers, const TensorOptions& options = {}) {
  return numbers.to_tensor(options);
}
}  // namespace torch
