#include "python_bindings/src/tensor_records.hpp"

#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <numeric>

#include "python_bindings/src/tensors.hpp"
#include "runtime/base/dtypes.hpp"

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

}  // namespace

std::pair<Int*, Int*> TensorRecords::Held::set_rank(std::size_t rank) {
  constexpr std::size_t usual_rank = 5;  // as many as libtorch keeps in place
  if (const std::size_t room = 2 * std::max(rank, usual_rank); extents.size() < room)
    extents.resize(room);
  const std::pair lists(extents.data(), &extents[extents.size() / 2]);
  dimensions = static_cast<Int>(rank);
  std::tie(sizes, strides) = lists;
  return lists;
}

bool TensorRecords::Held::read_quickly() {
  const TensorType& type = tensor_type(object);
  if (type.exchange == nullptr || type.exchange->export_view == nullptr) return false;
  dlpack::Tensor tensor;
  if (type.libtorch != nullptr ? !type.libtorch->describe(object, tensor)
                               : type.exchange->export_view(object, &tensor) != 0) {
    PyErr_Clear();
    return false;
  }
  const bool on_gpu = tensor.device_type == dlpack::cuda;
  dtype = data_dtype = scalar_type(tensor);
  if (dtype < 0 || (!on_gpu && tensor.device_type != dlpack::cpu) ||
      (tensor.strides == nullptr && tensor.dimensions > 0))
    return false;
  if (on_gpu) note_torch_on_gpu(type);
  data = static_cast<char*>(tensor.data) + tensor.byte_offset;
  device_type = on_gpu ? 1 : 0;
  device_index = on_gpu ? tensor.device_id : -1;
  layout = 0;
  const auto [own_sizes, own_strides] = set_rank(tensor.dimensions);
  std::copy_n(tensor.shape, tensor.dimensions, own_sizes);
  std::copy_n(tensor.strides, tensor.dimensions, own_strides);
  return true;
}

/// For an older torch, and for tensors that DLPack cannot describe.
void TensorRecords::Held::read_through_python() {
  using List = std::vector<Int>;
  std::uintptr_t address = 0;
  List shape;
  List steps;
  std::tie(address, dtype, data_dtype, device_type, device_index, layout, shape, steps) =
      nb::cast<std::tuple<std::uintptr_t, int, int, int, int, int, List, List>>(
          package_attribute("_torch_values", "describe_tensor")(nb::handle(object)));
  data = reinterpret_cast<void*>(address);
  const auto [own_sizes, own_strides] = set_rank(shape.size());
  std::ranges::copy(shape, own_sizes);
  std::ranges::copy(steps, own_strides);
}

TensorRecords::~TensorRecords() {
  while (!held_.empty()) release(held_.back());
}

void TensorRecords::read(TensorRecord* record) {
  if (record->defined == 0) return;
  Held& held = *static_cast<Held*>(record);
  if (!held.read_quickly()) held.read_through_python();
  held.elements =
      std::accumulate(held.sizes, held.sizes + held.dimensions, Int{1}, std::multiplies<>());
  held.contiguous =
      held.layout == 0 && is_contiguous(
                              held.dimensions, 1, [&](std::size_t i) { return held.sizes[i]; },
                              [&](std::size_t i) { return held.strides[i]; });
  if (std::exchange(held.is_stale, 0) != 0) fresh_.push_back(&held);
}

TensorRecord* TensorRecords::hold(nb::handle tensor) {
  static TensorRecord undefined = cubinet_abi::undefined_tensor;
  if (tensor.is_none()) return &undefined;
  Held& record = by_address_[tensor.ptr()];
  record.object = tensor.ptr();
  record.defined = 1;
  read(&record);
  if (record.references++ == 0) {
    tensor.inc_ref();
    record.position = held_.size();
    held_.push_back(&record);
  }
  return &record;
}

void TensorRecords::release(TensorRecord* record) {
  auto* held = static_cast<Held*>(record);
  held_.back()->position = held->position;
  held_[held->position] = held_.back();
  held_.pop_back();
  // Last, since freeing a tensor may run any Python code.
  nb::handle(held->object).dec_ref();
}

nb::handle TensorRecords::object_of(const TensorRecord* record) {
  return record->defined != 0 ? static_cast<const Held*>(record)->object : Py_None;
}

void TensorRecords::mark_stale() {
  for (Held* record : fresh_) {
    record->is_stale = 1;
    record->dimensions = 0;
    record->data_dtype = -1;
  }
  fresh_.clear();
}

void TensorRecords::read_all() {
  // By index: reading may run Python code, during which other threads add and remove records.
  for (std::size_t i = 0; i < held_.size(); ++i) {
    Held* record = held_[i];
    ++record->references;
    read(record);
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
