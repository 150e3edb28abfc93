#include "runtime/driver/tensor_map.hpp"

#include "runtime/base/dtypes.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

template <class... Parts>
void require_of_map(bool holds, const Parts&... complaint) {
  if (!holds) throw ArgumentError(concat("tensor_map: ", complaint..., '.'));
}

/// A type that the driver lacks is copied as an integer of its width.
int map_data_type(DType dtype) {
  using enum DType;
  constexpr std::array known{uint8, uint16,  uint32,  int32,   uint64,
                             int64, float16, float32, float64, bfloat16};
  const auto* found = std::ranges::find(known, dtype);
  if (found == known.end())
    found = std::ranges::find(known, make_dtype(DTypeCode::unsigned_integer, bits_of(dtype)));
  require_of_map(found != known.end(), "the tensor has dtype ", describe(dtype).name,
                 ".\nView it as one of at most 8 bytes");
  return static_cast<int>(found - known.begin());
}

/// The driver numbers the choices from 0, which is none.
int map_choice(const char* keyword, int given, const std::array<int, 4>& choices) {
  const auto* found = std::ranges::find(choices, given);
  require_of_map(found != choices.end(), keyword, " is ", given, ".\nGive None, ", choices[1], ", ",
                 choices[2], " or ", choices[3]);
  return static_cast<int>(found - choices.begin());
}

}  // namespace

TensorMap encode_tensor_map(const Driver& driver, const ShapedArray& tensor, Tiling tiling) {
  const auto& [array, sizes, strides, item_size] = tensor;
  const std::size_t rank = sizes.size();
  const int type = map_data_type(array.dtype);
  const int swizzle = map_choice("swizzle", tiling.swizzle, {0, 32, 64, 128});
  const int promotion = map_choice("l2_promotion", tiling.l2_promotion, {0, 64, 128, 256});
  const std::int64_t item = bits_of(array.dtype) / 8;
  if (tiling.element_strides.empty()) tiling.element_strides.assign(rank, 1);
  require_of_map(array.device.has_value(), "the tensor is not on a GPU.\nMove it to one");
  require_of_map(rank >= 1 && rank <= 5, "the tensor has ", rank,
                 " dimensions.\nReshape it to have from 1 to 5");
  require_of_map(tiling.box.size() == rank && tiling.element_strides.size() == rank,
                 "the tensor has ", rank,
                 " dimensions.\nGive as many numbers in box, and in any element_strides");
  require_of_map(strides.back() == 1 || sizes.back() == 1,
                 "the tensor's last stride is not 1.\nPermute it, or pass a contiguous copy");
  require_of_map(cuda::address_of(array.data) % 16 == 0,
                 "the tensor is not aligned to 16 bytes.\nPass a copy");
  const std::int64_t row = tiling.box.back() * item;
  require_of_map(row % 16 == 0 && (swizzle == 0 || row <= tiling.swizzle), "a row of the box has ",
                 row, " bytes.\nMake it a multiple of 16, and no more than any swizzle");

  // The driver counts dimensions from the innermost, and leaves out its stride.
  std::array<std::uint64_t, 5> extents{};
  std::array<std::uint64_t, 5> byte_strides{};
  std::array<unsigned, 5> box{};
  std::array<unsigned, 5> steps{};
  for (std::size_t i = 0; i < rank; ++i) {
    const std::size_t axis = rank - 1 - i;
    require_of_map(sizes[axis] > 0, "the tensor is empty.\nSkip the launch");
    require_of_map(tiling.box[axis] >= 1 && tiling.box[axis] <= 256, "the box has ",
                   tiling.box[axis], " in dimension ", axis, ".\nIt must be from 1 to 256");
    require_of_map(tiling.element_strides[axis] >= 1 && tiling.element_strides[axis] <= 8,
                   "element_strides has ", tiling.element_strides[axis],
                   ".\nIt must be from 1 to 8");
    const std::int64_t stride = sizes[axis] == 1 ? 16 : strides[axis] * item;
    require_of_map(i == 0 || (stride >= 0 && stride % 16 == 0), "the stride of dimension ", axis,
                   " is ", stride, " bytes.\nPad the tensor so that it is a multiple of 16");
    extents[i] = static_cast<std::uint64_t>(sizes[axis]);
    byte_strides[i] = static_cast<std::uint64_t>(stride);
    box[i] = static_cast<unsigned>(tiling.box[axis]);
    steps[i] = static_cast<unsigned>(tiling.element_strides[axis]);
  }
  const int device = array.device.value_or(0);
  require_of_map(driver.device(device).capability >= 90, "this GPU is sm_",
                 driver.device(device).capability, ".\nTensor maps need sm_90 or later");
  const ContextScope scope(driver, driver.context_for(device));
  alignas(128) TensorMap map{};
  const cuda::Result result =
      driver.call("cuTensorMapEncodeTiled", &map, type, static_cast<unsigned>(rank), array.data,
                  extents.data(), &byte_strides[1], box.data(), steps.data(), 0, swizzle, promotion,
                  tiling.fills_with_nan ? 1 : 0);
  if (result != cuda::success) {
    require_of_map(false, "the driver refused it: ", driver.explain(result),
                   ".\nCheck that the box fits in shared memory, and that only reals get NaNs");
  }
  return map;
}

}  // namespace cubinet::detail
