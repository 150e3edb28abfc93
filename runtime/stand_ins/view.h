// A tensor of any strides, as a kernel's parameter.
#pragma once

// nvcc and editors read this file too. cubinet's own compilers need no marks.
#if __has_include(<cubinet/probe.h>)
#include <cubinet/probe.h>
#define __CUBINET_BOTH_SIDES
#elif defined(__CUDACC__)
#define __CUBINET_BOTH_SIDES __host__ __device__
#else
#define __CUBINET_BOTH_SIDES
#endif

namespace cubinet {

/// Sizes and strides count elements. With `int` for `Index`, a tensor too large for it is refused.
template <class Item, int rank, class Index = long long>
class View {
  static_assert(rank > 0, "a View has at least one dimension");

 public:
  View() = default;
  template <class Given>
  __CUBINET_BOTH_SIDES View(Item* items, const Given* sizes, const Given* strides) : data_(items) {
    for (int axis = 0; axis < rank; ++axis) {
      sizes_[axis] = sizes[axis];
      strides_[axis] = strides[axis];
    }
  }
  __CUBINET_BOTH_SIDES operator View<const Item, rank, Index>() const {
    return {data_, sizes_, strides_};
  }

  template <class... Indices>
  __CUBINET_BOTH_SIDES Item& operator()(Indices... indices) const {
    static_assert(sizeof...(indices) == rank, "a View takes one index for each dimension");
    Index offset = 0;
    int axis = 0;
    ((offset += static_cast<Index>(indices) * strides_[axis++]), ...);
    return data_[offset];
  }
  __CUBINET_BOTH_SIDES Index size(int axis) const { return sizes_[axis]; }
  __CUBINET_BOTH_SIDES Index stride(int axis) const { return strides_[axis]; }
  __CUBINET_BOTH_SIDES Item* data() const { return data_; }

 private:
  Item* data_;
  Index sizes_[rank];
  Index strides_[rank];
};

}  // namespace cubinet

#if __has_include(<cubinet/probe.h>)
template <class Item, int rank, class Index>
struct __cubinet::Structure<cubinet::View<Item, rank, Index>> : ViewStructure<Item, rank, Index> {};
#endif
