// A tensor of any strides, as a kernel's parameter.
#pragma once

#include <cubinet/probe.h>

namespace cubinet {

/// Sizes and strides count elements. With `int` for `Index`, a tensor too large for it is refused.
template <class Item, int rank, class Index = long long>
class View {
  static_assert(rank > 0, "a View has at least one dimension");

 public:
  View() = default;
  template <class Given>
  View(Item* items, const Given* sizes, const Given* strides) : data_(items) {
    for (int axis = 0; axis < rank; ++axis) {
      sizes_[axis] = sizes[axis];
      strides_[axis] = strides[axis];
    }
  }
  operator View<const Item, rank, Index>() const { return {data_, sizes_, strides_}; }

  template <class... Indices>
  Item& operator()(Indices... indices) const {
    static_assert(sizeof...(indices) == rank, "a View takes one index for each dimension");
    Index offset = 0;
    int axis = 0;
    ((offset += static_cast<Index>(indices) * strides_[axis++]), ...);
    return data_[offset];
  }
  Index size(int axis) const { return sizes_[axis]; }
  Index stride(int axis) const { return strides_[axis]; }
  Item* data() const { return data_; }

 private:
  Item* data_;
  Index sizes_[rank];
  Index strides_[rank];
};

}  // namespace cubinet

template <class Item, int rank, class Index>
struct __cubinet::Structure<cubinet::View<Item, rank, Index>> : ViewStructure<Item, rank, Index> {};
