// A tensor's sizes and strides as a kernel's argument, and the offset of its nth element.
#pragma once

#define MAX_TENSORINFO_DIMS 25

namespace at::cuda::detail {

template <class Type, class Index>
struct TensorInfo {
  TensorInfo() : data(nullptr), dims(0) {}
  TensorInfo(Type* items, int rank, const Index* extents, const Index* steps)
      : data(items), dims(rank) {
    TORCH_CHECK(rank < MAX_TENSORINFO_DIMS, "CUDA Tensors cannot have more than 25 dimensions");
    std::copy_n(extents, rank, sizes);
    std::copy_n(steps, rank, strides);
  }

  void reduceDim(int axis) {
    TORCH_CHECK(axis >= 0 && axis < dims, "expected dim between 0 and dims - 1");
    sizes[axis] = 1;
  }
  /// Joins the neighbours that are contiguous, other than `kept`, and returns where that is now.
  int collapseDims(int kept = -1) {
    TORCH_CHECK(kept >= -1 && kept < dims, "expected excluded dim between -1 and dims - 1");
    int count = 0, moved = -1;
    for (int axis = 0; axis < dims; ++axis) {
      if (axis != kept && sizes[axis] == 1) continue;
      const bool joins =
          axis != kept && count - 1 != moved && strides[count - 1] == sizes[axis] * strides[axis];
      if (axis == kept) moved = count;
      sizes[count - joins] = sizes[axis] * (joins ? sizes[count - 1] : 1);
      strides[count - joins] = strides[axis];
      count += !joins;
    }
    dims = count;
    if (count == 0 || (count == 1 && sizes[0] == 1)) {
      dims = sizes[0] = strides[0] = 1;
      return 0;
    }
    return moved;
  }
  bool isContiguous() const { return dims == 1 && strides[0] == 1; }

  Type* data;
  Index sizes[MAX_TENSORINFO_DIMS];
  Index strides[MAX_TENSORINFO_DIMS];
  int dims;
};

/// A `rank` of -1 stands for the tensor's own.
template <class Type, class Index, int rank>
struct IndexToOffset {
  static Index get(Index position, const TensorInfo<Type, Index>& info) {
    Index offset = 0;
    for (int axis = (rank < 0 ? info.dims : rank) - 1; axis > 0; --axis) {
      offset += position % info.sizes[axis] * info.strides[axis];
      position /= info.sizes[axis];
    }
    return offset + position * info.strides[0];
  }
};

template <class Type, class Index>
TensorInfo<Type, Index> getTensorInfo(const Tensor& tensor) {
  const std::vector<Index> sizes(tensor.sizes().begin(), tensor.sizes().end());
  const std::vector<Index> strides(tensor.strides().begin(), tensor.strides().end());
  return {tensor.data_ptr<Type>(), int(tensor.dim()), sizes.data(), strides.data()};
}

__CUBINET_LAZY bool canUse32BitIndexMath(const Tensor& tensor, int64_t limit = INT_MAX) {
  if (tensor.numel() >= limit) return false;
  int64_t last = 0;
  for (int64_t axis = 0; axis < tensor.dim() && tensor.numel() > 0; ++axis)
    last += (tensor.size(axis) - 1) * tensor.stride(axis);
  return last < limit;
}

}  // namespace at::cuda::detail

namespace at::native {
using cuda::detail::canUse32BitIndexMath;
}
