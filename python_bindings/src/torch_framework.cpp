#include "python_bindings/src/torch_framework.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python_bindings/src/tensors.hpp"
#include "python_bindings/src/unboxed_operator.hpp"
#include "python_bindings/src/untraced.hpp"
#include "runtime/base/dtypes.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::python {
namespace {

using cubinet_abi::Int;
using detail::host::TensorDescription;

/// torch's number for a dtype, or -1 if we have no name for it.
int scalar_type(const DLTensor& tensor) {
  static std::vector<std::pair<DType, int>> numbers;
  if (numbers.empty()) [[unlikely]] {
    const auto names =
        nb::cast<std::vector<std::string_view>>(package_attribute("_torch.values", "DTYPE_NAMES"));
    numbers.clear();
    for (const auto& info : detail::dtypes) {
      const auto found = std::find(names.begin(), names.end(), info.name);
      if (found != names.end()) numbers.emplace_back(info.dtype, found - names.begin());
    }
  }
  const DType dtype =
      detail::make_dtype(static_cast<detail::DTypeCode>(tensor.dtype.code), tensor.dtype.bits);
  for (const auto& [known, number] : numbers) {
    if (known == dtype && tensor.dtype.lanes == 1) return number;
  }
  return -1;
}

bool describe_quickly(nb::handle object, TensorDescription& into) {
  const TensorType& type = tensor_type(object);
  if (type.exchange == nullptr || type.exchange->dltensor_from_py_object_no_sync == nullptr)
    return false;
  DLTensor tensor;
  if (type.libtorch != nullptr
          ? !type.libtorch->describe(object, tensor)
          : type.exchange->dltensor_from_py_object_no_sync(object.ptr(), &tensor) != 0) {
    PyErr_Clear();
    return false;
  }
  const bool on_gpu = tensor.device.device_type == kDLCUDA;
  into.dtype = into.data_dtype = scalar_type(tensor);
  if (into.dtype < 0 || (!on_gpu && tensor.device.device_type != kDLCPU) ||
      (tensor.strides == nullptr && tensor.ndim > 0))
    return false;
  if (on_gpu) note_torch_on_gpu(type);
  into.data = static_cast<char*>(tensor.data) + tensor.byte_offset;
  into.device_type = on_gpu ? 1 : 0;
  into.device_index = on_gpu ? tensor.device.device_id : -1;
  into.layout = 0;
  const auto [sizes, strides] = into.set_rank(tensor.ndim);
  std::copy_n(tensor.shape, tensor.ndim, sizes);
  std::copy_n(tensor.strides, tensor.ndim, strides);
  return true;
}

/// One of the few values that a function of cubinet/_torch/values.py makes from numbers.
template <class... Numbers>
nb::object torch_value(const char* maker, Numbers... numbers) {
  static auto& made = *new std::map<std::tuple<const char*, Numbers...>, nb::handle>();
  nb::handle& known = made[{maker, numbers...}];
  if (!known) known = package_attribute("_torch.values", maker)(numbers...).release();
  return nb::borrow(known);
}

class Torch final : public Framework {
 public:
  void describe(Tensor tensor, TensorDescription& description) override {
    auto* object = static_cast<PyObject*>(tensor);
    if (describe_quickly(object, description)) return;
    // This is an older torch, or a tensor that DLPack cannot describe.
    describe_through_python("_torch.values", object, description);
  }

  void* current_stream(int device) override { return torch_stream(device); }

  std::optional<int> current_device() override {
    return nb::cast<std::optional<int>>(current_gpu_());
  }
  void set_device(int ordinal) override { set_gpu_(ordinal); }
  void restore_device(int ordinal) override { restore_gpu_(ordinal); }

  std::optional<int> cuda_release() override {
    return nb::cast<std::optional<int>>(package_attribute("_torch.gpus", "cuda_release")());
  }

  std::string what_it_lacks(const std::string& import) override {
    return nb::cast<std::string>(package_attribute("_torch.operators", "what_torch_lacks")(import));
  }

  bool is_tensor(nb::handle object) override { return tensor_type(object).is_torch; }

  nb::object to_python(const Value& value) override {
    switch (value.kind) {
      case Kind::layout: return torch_value("make_layout", value.integer);
      case Kind::dtype: return torch_value("make_dtype", value.integer);
      case Kind::device: return torch_value("make_device", value.count, value.integer);
      case Kind::memory_format: return torch_value("make_memory_format", value.integer);
      case Kind::options: {
        const auto& [dtype, type, index, requires_grad, pinned, format] =
            *static_cast<const cubinet_abi::Options*>(value.pointer);
        return torch_value("make_options", dtype, type, index, requires_grad, pinned, format,
                           value.count - 1);
      }
      default: return nb::none();
    }
  }

  bool from_python(nb::handle object, Kind kind, Value& value) override {
    const char* reader = kind == Kind::dtype    ? "read_dtype"
                         : kind == Kind::layout ? "read_layout"
                         : kind == Kind::device ? "read_device"
                                                : "read_memory_format";
    const nb::object numbers = package_attribute("_torch.values", reader)(object);
    if (numbers.is_none()) return false;
    value.kind = kind;
    std::tie(value.count, value.integer) = nb::cast<std::pair<Int, Int>>(numbers);
    return true;
  }

  /// cubinet/_torch/operators.py describes the names of imports.
  Operator find_operator(const std::string& import) override {
    const auto words = detail::split(import, 'J');
    auto [function, is_mutable] = nb::cast<std::pair<nb::object, bool>>(
        package_attribute("_torch.operators", "plan")(import));
    Operator found{std::string(words.at(1)), words.size() - 3, is_mutable, std::move(function)};
    if (auto unboxed = UnboxedOperator::find(import)) found.try_directly = std::move(*unboxed);
    return found;
  }

  Suspension suspend_tracing() override { return untraced(); }

  Suspension suspend_overrides() override {
    static const nb::handle enter = interned("__enter__");
    static const nb::handle exit = interned("__exit__");
    nb::object guard = disable_torch_function_();
    guard.attr(enter)();
    return {std::move(guard), [](nb::handle entered) {
              Py_XDECREF(PyObject_CallMethodObjArgs(entered.ptr(), exit.ptr(), nullptr));
            }};
  }

 private:
  Callback current_gpu_ = package_attribute("_torch.gpus", "current");
  Callback set_gpu_ = package_attribute("_torch.gpus", "set_current");
  Callback restore_gpu_ = package_attribute("_torch.gpus", "restore");
  nb::object disable_torch_function_ = package_attribute("_torch.values", "DisableTorchFunction");
};

}  // namespace

Framework& torch_framework() {
  // Not a static's initialiser, since an import may let another thread in.
  static Torch* torch = nullptr;
  if (torch == nullptr) torch = new Torch();
  return *torch;
}

}  // namespace cubinet::python
