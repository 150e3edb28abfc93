// `TensorArg`, and the checks of ATen/TensorUtils.h.
#pragma once

namespace at {

using CheckedFrom = const char*;

struct TensorArg {
  TensorArg(const Tensor& given, const char* its_name, int place)
      : tensor(given), name(its_name), pos(place) {}
  const Tensor* operator->() const { return &tensor; }
  const Tensor& operator*() const { return tensor; }
  friend std::ostream& operator<<(std::ostream& stream, const TensorArg& given) {
    if (given.pos != 0) stream << "argument #" << given.pos << ' ';
    return stream << '\'' << given.name << '\'';
  }

  const Tensor& tensor;
  const char* name;
  int pos;
};
using TensorGeometryArg = TensorArg;

#define __CUBINET_CHECK_ARGUMENT(condition, ...) \
  TORCH_CHECK(condition, __VA_ARGS__, " (while checking arguments for ", from, ")")

__CUBINET_LAZY void checkDefined(CheckedFrom from, const TensorArg& given){
    __CUBINET_CHECK_ARGUMENT(given -> defined(), "Expected tensor for ", given,
                             " to be non-null, but it was undefined")} __CUBINET_LAZY
    void checkContiguous(CheckedFrom from, const TensorArg& given){
        __CUBINET_CHECK_ARGUMENT(given->is_contiguous(),
                                 "Expected contiguous tensor, but got non-contiguous tensor for ",
                                 given)} __CUBINET_LAZY
    void checkDimRange(CheckedFrom from, const TensorArg& given, int64_t least, int64_t end){
        __CUBINET_CHECK_ARGUMENT(given->dim() >= least && given->dim() < end, "Expected ", least,
                                 " to ", end - 1, " dimensions, but got ", given->dim(),
                                 "-dimensional tensor for ", given)} __CUBINET_LAZY
    void checkDim(CheckedFrom from, const TensorArg& given, int64_t rank){
        __CUBINET_CHECK_ARGUMENT(given->dim() == rank, "Expected ", rank,
                                 "-dimensional tensor, but got ", given->dim(),
                                 "-dimensional tensor for ", given)} __CUBINET_LAZY
    void checkDim(CheckedFrom from, const Tensor& tensor, const char* name, int place,
                  int64_t rank) {
  checkDim(from, TensorArg(tensor, name, place), rank);
}
__CUBINET_LAZY void checkSize(CheckedFrom from, const TensorArg& given, IntArrayRef sizes){
    __CUBINET_CHECK_ARGUMENT(given -> sizes() == sizes, "Expected tensor of size ", sizes,
                             ", but got tensor of size ", given->sizes(), " for ",
                             given)} __CUBINET_LAZY
    void checkSize(CheckedFrom from, const TensorArg& given, int64_t axis, int64_t size){
        __CUBINET_CHECK_ARGUMENT(given->size(axis) == size, "Expected tensor to have size ", size,
                                 " at dimension ", axis, ", but got size ", given->size(axis),
                                 " for ", given)} __CUBINET_LAZY
    void checkNumel(CheckedFrom from, const TensorArg& given, int64_t count){
        __CUBINET_CHECK_ARGUMENT(given->numel() == count, "Expected tensor for ", given,
                                 " to have ", count, " elements; but it actually has ",
                                 given->numel(), " elements")} __CUBINET_LAZY
    void checkScalarTypes(CheckedFrom from, const TensorArg& given, ArrayRef<ScalarType> types){
        __CUBINET_CHECK_ARGUMENT(std::count(types.begin(), types.end(), given->scalar_type()) > 0,
                                 "Expected tensor for ", given, " to have one of the scalar types ",
                                 types, "; but got ", given->toString(), " instead")} __CUBINET_LAZY
    void checkScalarType(CheckedFrom from, const TensorArg& given, ScalarType type) {
  checkScalarTypes(from, given, type);
}
__CUBINET_LAZY void checkDeviceType(CheckedFrom from, ArrayRef<Tensor> tensors, DeviceType type) {
  for (const Tensor& each : tensors) {
    __CUBINET_CHECK_ARGUMENT(!each.defined() || each.device().type() == type,
                             "Expected tensor to have ", type, " DeviceType, but got tensor with ",
                             each.device().type(), " DeviceType")
  }
}
__CUBINET_LAZY void checkLayout(CheckedFrom from, ArrayRef<Tensor> tensors, Layout layout) {
  for (const Tensor& each : tensors) {
    __CUBINET_CHECK_ARGUMENT(!each.defined() || each.layout() == layout,
                             "Expected tensor to have another layout")
  }
}
__CUBINET_LAZY void checkAllDefined(CheckedFrom from, ArrayRef<TensorArg> all) {
  for (const TensorArg& each : all) checkDefined(from, each);
}
__CUBINET_LAZY void checkAllContiguous(CheckedFrom from, ArrayRef<TensorArg> all) {
  for (const TensorArg& each : all)
    if (each->defined()) checkContiguous(from, each);
}

// Of two tensors, and of each defined one in a list with the first.
#define __CUBINET_CHECK_SAME(What, property, words, also)                                       \
  __CUBINET_LAZY void checkSame##What(CheckedFrom from, const TensorArg& left,                  \
                                      const TensorArg& right){also __CUBINET_CHECK_ARGUMENT(    \
      left -> property == right->property, "Expected tensor for ", left,                        \
      " to have " words " as tensor for ", right, "; but ", left->property, " does not equal ", \
      right->property)} __CUBINET_LAZY void checkAllSame##What(CheckedFrom from,                \
                                                               ArrayRef<TensorArg> all) {       \
    const TensorArg* first = nullptr;                                                           \
    for (const TensorArg& each : all)                                                           \
      if (each->defined()) first ? checkSame##What(from, *first, each) : void(first = &each);   \
  }
__CUBINET_CHECK_SAME(Dim, dim(), "the same dimension", )
__CUBINET_CHECK_SAME(Size, sizes(), "the same size", )
__CUBINET_CHECK_SAME(Numel, numel(), "the same number of elements", )
__CUBINET_CHECK_SAME(Type, type(), "the same type", )
__CUBINET_CHECK_SAME(GPU, get_device(), "the same device",
                     __CUBINET_CHECK_ARGUMENT(!left->is_cpu() && !right->is_cpu(), "Tensor for ",
                                              left->is_cpu() ? left : right,
                                              " is on CPU, but expected it to be on GPU"))

namespace cuda {
__CUBINET_LAZY bool check_device(ArrayRef<Tensor> tensors) {
  return std::all_of(tensors.begin(), tensors.end(), [](const Tensor& each) {
    return each.device() == Device(kCUDA, current_device());
  });
}
}  // namespace cuda

}  // namespace at
