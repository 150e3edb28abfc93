#include "python_bindings/src/tensor_records.hpp"

#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <numeric>
#include <unordered_map>

#include "python_bindings/src/tensors.hpp"
#include "runtime/compiler/dtypes.hpp"

namespace cubinet::python {
namespace {

using cubinet_abi::Int;

/// torch's number for a dtype, or -1 if we have no name for it.
int scalar_type(const dlpack::Tensor& tensor) {
  static std::vector<std::pair<DType, int>> numbers;
  if (numbers.empty()) [[unlikely]] {
    const auto names =
        nb::cast<std::vector<std::string_view>>(package_attribute("_torch_values", "DTYPE_NAMES"));
    numbers.clear();
    for (const auto& info : detail::dtypes) {
      const auto found = std::find(names.begin(), names.end(), info.name);
      if (found != names.end()) numbers.emplace_back(info.dtype, found - names.begin());
    }
  }
  const DType dtype = detail::make_dtype(static_cast<detail::DTypeCode>(tensor.code), tensor.bits);
  for (const auto& [known, number] : numbers) {
    if (known == dtype && tensor.lanes == 1) return number;
  }
  return -1;
}

bool read_quickly(nb::handle object, TensorRecord& record, std::vector<Int>& extents) {
  const TensorType& type = tensor_type(object);
  if (type.exchange == nullptr || type.exchange->export_view == nullptr) return false;
  dlpack::Tensor tensor;
  if (type.libtorch != nullptr ? !type.libtorch->describe(object, tensor)
                               : type.exchange->export_view(object.ptr(), &tensor) != 0) {
    PyErr_Clear();
    return false;
  }
  const bool on_gpu = tensor.device_type == dlpack::cuda;
  record.dtype = record.data_dtype = scalar_type(tensor);
  if (record.dtype < 0 || (!on_gpu && tensor.device_type != dlpack::cpu) ||
      (tensor.strides == nullptr && tensor.dimensions > 0))
    return false;
  if (on_gpu) note_torch_on_gpu(type);
  record.data = static_cast<char*>(tensor.data) + tensor.byte_offset;
  record.device_type = on_gpu ? 1 : 0;
  record.device_index = on_gpu ? tensor.device_id : -1;
  extents.resize(2 * static_cast<std::size_t>(tensor.dimensions));
  std::copy_n(tensor.strides, tensor.dimensions,
              std::copy_n(tensor.shape, tensor.dimensions, extents.begin()));
  return true;
}

/// For an older torch, and for tensors that DLPack cannot describe.
void read_through_python(nb::handle object, TensorRecord& record, std::vector<Int>& extents) {
  using Facts = std::tuple<std::uintptr_t, int, int, int, int, std::vector<Int>>;
  std::uintptr_t data = 0;
  std::tie(data, record.dtype, record.data_dtype, record.device_type, record.device_index,
           extents) =
      nb::cast<Facts>(package_attribute("_torch_values", "describe_tensor")(object));
  record.data = reinterpret_cast<void*>(data);
}

}  // namespace

TensorRecords::~TensorRecords() {
  while (!held_.empty()) release(held_.back());
}

void TensorRecords::read(Held& record) {
  if (!read_quickly(record.object, record, record.extents))
    read_through_python(record.object, record, record.extents);
  const std::size_t dimensions = record.extents.size() / 2;
  record.dimensions = static_cast<Int>(dimensions);
  record.sizes = record.extents.data();
  record.strides = record.sizes + dimensions;
  record.elements = std::accumulate(record.sizes, record.strides, Int{1}, std::multiplies<>());
  record.contiguous = is_contiguous(
      dimensions, 1, [&](std::size_t i) { return record.sizes[i]; },
      [&](std::size_t i) { return record.strides[i]; });
}

TensorRecord* TensorRecords::hold(nb::handle tensor) {
  static TensorRecord undefined = cubinet_abi::undefined_tensor;
  if (tensor.is_none()) return &undefined;
  if (spare_.empty()) {
    // Room for any usual rank, so that a `sizes()` taken before a reshape in place stays valid.
    spare_.push_back(&storage_.emplace_back());
    spare_.back()->extents.reserve(16);
  }
  Held* record = spare_.back();
  spare_.pop_back();
  record->object = tensor.ptr();
  try {
    read(*record);
  } catch (...) {
    spare_.push_back(record);
    throw;
  }
  tensor.inc_ref();
  record->references = 1;
  record->defined = 1;
  record->position = held_.size();
  held_.push_back(record);
  return record;
}

void TensorRecords::release(TensorRecord* record) {
  auto* held = static_cast<Held*>(record);
  held_.back()->position = held->position;
  held_[held->position] = held_.back();
  held_.pop_back();
  spare_.push_back(held);
  // Last, since freeing a tensor may run any Python code.
  nb::handle(held->object).dec_ref();
}

nb::handle TensorRecords::object_of(const TensorRecord* record) {
  return record->defined != 0 ? static_cast<const Held*>(record)->object : Py_None;
}

void TensorRecords::refresh() {
  // By index: reading may run Python code, during which other threads add and remove records.
  for (std::size_t i = 0; i < held_.size(); ++i) {
    Held* record = held_[i];
    ++record->references;
    read(*record);
    drop(record);
  }
}

void TensorRecords::recount(
    const std::function<void(const std::function<void(const void*)>&)>& scan) {
  std::unordered_map<const void*, Int> handles;
  for (const TensorRecord* record : held_) handles[record] = 0;
  scan([&](const void* word) {
    if (const auto found = handles.find(word); found != handles.end()) ++found->second;
  });
  // The tensors die only once every count is right.
  std::vector<nb::object> dying;
  for (Held* record : std::vector(held_)) {
    record->references = std::min(record->references, handles[static_cast<TensorRecord*>(record)]);
    if (record->references > 0) continue;
    dying.push_back(nb::borrow(record->object));
    release(record);
  }
}

}  // namespace cubinet::python
