// Indexing a tensor's memory through its strides.
#pragma once

#include <cubinet/torch/array_ref.h>

namespace at {

template <class Type>
struct DefaultPtrTraits {
  using PtrType = Type*;
};
template <class Type>
struct RestrictPtrTraits {
  using PtrType = Type* __restrict__;
};

template <class Type, size_t rank, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
class TensorAccessor {
 public:
  using PtrType = typename Traits<Type>::PtrType;
  TensorAccessor(PtrType items, const Index* extents, const Index* steps)
      : data_(items), sizes_(extents), strides_(steps) {}

  Index size(Index axis) const { return sizes_[axis]; }
  Index stride(Index axis) const { return strides_[axis]; }
  c10::ArrayRef<Index> sizes() const { return {sizes_, rank}; }
  c10::ArrayRef<Index> strides() const { return {strides_, rank}; }
  Type* data() const { return data_; }

  decltype(auto) operator[](Index index) const {
    if constexpr (rank == 1) {
      return data_[strides_[0] * index];
    } else {
      return TensorAccessor<Type, rank - 1, Traits, Index>(data_ + strides_[0] * index, sizes_ + 1,
                                                           strides_ + 1);
    }
  }

 private:
  PtrType data_;
  const Index* sizes_;
  const Index* strides_;
};

/// Holds its own sizes and strides, so that it can be a kernel's argument.
template <class Type, size_t rank, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
class GenericPackedTensorAccessor {
 public:
  using PtrType = typename Traits<Type>::PtrType;
  template <class Given>
  GenericPackedTensorAccessor(PtrType items, const Given* extents, const Given* steps)
      : data_(items) {
    for (size_t axis = 0; axis < rank; ++axis) {
      sizes_[axis] = extents[axis];
      strides_[axis] = steps[axis];
    }
  }

  Index size(Index axis) const { return sizes_[axis]; }
  Index stride(Index axis) const { return strides_[axis]; }
  Type* data() const { return data_; }
  decltype(auto) operator[](Index index) const {
    return TensorAccessor<Type, rank, Traits, Index>(data_, sizes_, strides_)[index];
  }

 private:
  PtrType data_;
  Index sizes_[rank];
  Index strides_[rank];
};

template <class Type, size_t rank, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<Type, rank, Traits, Index>;
template <class Type, size_t rank, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<Type, rank, Traits, int32_t>;
template <class Type, size_t rank, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<Type, rank, Traits, int64_t>;

}  // namespace at

template <class Type, size_t rank, template <class> class Traits, class Index>
struct __cubinet::Structure<at::GenericPackedTensorAccessor<Type, rank, Traits, Index>>
    : ViewStructure<Type, rank, Index> {};
