#include "python_bindings/src/tensors.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <unordered_map>

#include "python_bindings/src/untraced.hpp"
#include "runtime/base/dtypes.hpp"
#include "runtime/base/strides.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::python {
namespace {

using detail::concat;
using detail::DTypeCode;
using detail::is_contiguous;

const TensorType* started_torch = nullptr;

void* to_address(nb::handle integer) {
  void* address = PyLong_AsVoidPtr(integer.ptr());
  if (address == nullptr && PyErr_Occurred() != nullptr) throw nb::python_error();
  return address;
}

TensorType examine(nb::handle object) {
  const Suspension tracing = untraced();
  TensorType type;
  const nb::tuple facts(package_attribute("_core.frameworks", "examine")(object));
  type.framework = interned(nb::str(facts[0]).c_str());
  type.is_torch = nb::cast<bool>(facts[1]);
  type.has_cuda_interface = nb::cast<bool>(facts[2]);
  type.has_dlpack = nb::cast<bool>(facts[3]);
  type.is_cupy = nb::cast<bool>(facts[4]);
  if (type.is_torch) type.libtorch = Libtorch::for_objects_like(object);
  const nb::object capsule = nb::getattr(object.type(), "__dlpack_c_exchange_api__", nb::none());
  if (PyCapsule_IsValid(capsule.ptr(), "dlpack_exchange_api") != 0) {
    const auto* header = static_cast<const DLPackExchangeAPIHeader*>(
        PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
    while (header != nullptr && header->version.major != DLPACK_MAJOR_VERSION)
      header = header->prev_api;
    type.exchange = reinterpret_cast<const DLPackExchangeAPI*>(header);
  }
  return type;
}

Array to_array(const DLTensor& tensor, std::uint64_t flags, TensorShape* shape) {
  if (shape != nullptr) [[unlikely]] {
    shape->sizes.assign(tensor.shape, tensor.shape + tensor.ndim);
    shape->item_size = tensor.dtype.bits * tensor.dtype.lanes / 8U;
    if (tensor.strides == nullptr) {
      shape->fill_contiguous_strides();
    } else {
      shape->strides.assign(tensor.strides, tensor.strides + tensor.ndim);
    }
  }
  Array array;
  array.data = static_cast<const char*>(tensor.data) + tensor.byte_offset;
  array.dtype =
      tensor.dtype.lanes == 1
          ? detail::make_dtype(static_cast<DTypeCode>(tensor.dtype.code), tensor.dtype.bits)
          : DType::other;
  array.read_only = (flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0;
  array.contiguous = tensor.strides == nullptr ||
                     is_contiguous(
                         tensor.ndim, 1, [&](std::size_t i) { return tensor.shape[i]; },
                         [&](std::size_t i) { return tensor.strides[i]; });
  if (tensor.device.device_type == kDLCUDA || tensor.device.device_type == kDLCUDAManaged) {
    array.device = tensor.device.device_id;
  } else if (tensor.device.device_type != kDLCPU && tensor.device.device_type != kDLCUDAHost) {
    throw UnreadableTensor("is not on an NVIDIA GPU.\nMove it to one");
  }
  return array;
}

Array read_exchange(nb::handle object, const TensorType& type, std::vector<nb::object>& owners,
                    TensorShape* shape) {
  // A view has no read-only flag. That is right for torch, which has no such tensors.
  if (type.is_torch && type.exchange->dltensor_from_py_object_no_sync != nullptr) {
    DLTensor tensor;
    if (type.exchange->dltensor_from_py_object_no_sync(object.ptr(), &tensor) != 0)
      throw nb::python_error();
    return to_array(tensor, 0, shape);
  }
  DLManagedTensorVersioned* owned = nullptr;
  if (type.exchange->managed_tensor_from_py_object_no_sync(object.ptr(), &owned) != 0)
    throw nb::python_error();
  owners.push_back(nb::capsule(owned, [](void* pointer) noexcept {
    auto* tensor = static_cast<DLManagedTensorVersioned*>(pointer);
    if (tensor->deleter != nullptr) tensor->deleter(tensor);
  }));
  return to_array(owned->dl_tensor, owned->flags, shape);
}

/// The capsule is left unconsumed, so dropping it releases the tensor.
Array read_capsule(const nb::object& capsule, std::vector<nb::object>& owners, TensorShape* shape) {
  owners.push_back(capsule);
  if (PyCapsule_IsValid(capsule.ptr(), "dltensor_versioned") != 0) {
    const auto* owned = static_cast<DLManagedTensorVersioned*>(
        PyCapsule_GetPointer(capsule.ptr(), "dltensor_versioned"));
    return to_array(owned->dl_tensor, owned->flags, shape);
  }
  const auto* tensor = static_cast<DLTensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"));
  if (tensor == nullptr) throw nb::python_error();
  return to_array(*tensor, 0, shape);
}

DType read_typestr(std::string_view typestr, unsigned bytes) {
  constexpr auto codes =
      std::to_array<std::pair<char, DTypeCode>>({{'i', DTypeCode::signed_integer},
                                                 {'u', DTypeCode::unsigned_integer},
                                                 {'f', DTypeCode::floating},
                                                 {'c', DTypeCode::complex},
                                                 {'b', DTypeCode::boolean}});
  for (const auto& [letter, code] : codes) {
    if (typestr[1] == letter && typestr[0] != '>') return detail::make_dtype(code, bytes * 8);
  }
  return DType::other;
}

void read_interface_shape(nb::handle interface, unsigned bytes, TensorShape& shape) {
  shape.item_size = bytes;
  shape.sizes = nb::cast<std::vector<std::int64_t>>(interface["shape"]);
  const nb::object strides = interface.attr("get")("strides");
  if (strides.is_none()) return shape.fill_contiguous_strides();
  shape.strides = nb::cast<std::vector<std::int64_t>>(strides);
  for (std::int64_t& stride : shape.strides) {
    if (bytes == 0 || stride % bytes != 0)
      throw UnreadableTensor("has a stride that is no whole number of elements.\nPass a copy");
    stride /= bytes;
  }
}

TensorView read_cuda_interface(nb::handle interface, TensorShape* shape) {
  const auto optional = [&](const char* key) { return interface.attr("get")(key); };
  if (!optional("mask").is_none()) throw UnreadableTensor("is a masked array.\nPass its data");
  const nb::str typestr(interface["typestr"]);
  const std::string_view type = typestr.c_str();
  const unsigned bytes =
      type.size() > 2 ? detail::leading_number<unsigned>(type.substr(2)).value_or(0) : 0;

  TensorView view;
  view.array.data = to_address(interface["data"][0]);
  view.array.read_only = PyObject_IsTrue(nb::object(interface["data"][1]).ptr()) != 0;
  view.array.dtype = bytes == 0 ? DType::other : read_typestr(type, bytes);
  if (const nb::object strides = optional("strides"); !strides.is_none()) {
    const nb::object sizes = interface["shape"];
    view.array.contiguous = is_contiguous(
        nb::len(sizes), bytes, [&](std::size_t i) { return nb::cast<std::int64_t>(sizes[i]); },
        [&](std::size_t i) { return nb::cast<std::int64_t>(strides[i]); });
  }
  if (shape != nullptr) read_interface_shape(interface, bytes, *shape);
  if (const nb::object stream = optional("stream"); !stream.is_none())
    view.stream = to_address(stream);
  if (view.array.data != nullptr) {
    if (const auto location = engine()->driver().locate(view.array.data))
      view.array.device = location->device;
  }
  return view;
}

/// CuPy takes microseconds to make that interface's dictionary, and far less to give an attribute.
/// Returns false for an unusual dtype.
bool read_cupy(nb::handle object, Array& array) {
  static const std::array names{interned("dtype"), interned("data"), interned("ptr"),
                                interned("device_id"), interned("_c_contiguous")};
  static auto& dtypes = *new std::vector<std::pair<nb::object, DType>>();
  const auto& [dtype_name, data, ptr, device_id, c_contiguous] = names;
  const nb::object dtype = nb::getattr(object, dtype_name);
  auto known = std::ranges::find_if(dtypes, [&](const auto& each) { return each.first.is(dtype); });
  if (known == dtypes.end()) [[unlikely]] {
    constexpr std::size_t most = 64;
    const nb::object name = package_attribute("_core.frameworks", "cupy_dtype_name")(object);
    if (name.is_none() || dtypes.size() == most) return false;
    dtypes.emplace_back(dtype, detail::dtype_named(nb::str(name).c_str()).dtype);
    known = dtypes.end() - 1;
  }
  array.dtype = known->second;
  const nb::object memory = nb::getattr(object, data);
  array.data = to_address(nb::getattr(memory, ptr));
  array.device = nb::cast<int>(nb::getattr(memory, device_id));
  array.contiguous = nb::getattr(object, c_contiguous).ptr() == Py_True;
  return array.dtype != DType::other;
}

bool ask(nb::handle object, nb::handle method) {
  PyObject* self = object.ptr();
  PyObject* answer = PyObject_VectorcallMethod(method.ptr(), &self, 1, nullptr);
  if (answer == nullptr) throw nb::python_error();
  return nb::steal(answer).ptr() == Py_True;
}

/// Invalid if it is to be read through DLPack.
nb::object cuda_interface_of(nb::handle object, const TensorType& type) try {
  if (!type.has_cuda_interface || type.is_torch) return {};
  return object.attr("__cuda_array_interface__");
} catch (const nb::python_error& error) {
  if (!type.has_dlpack || !error.matches(PyExc_Exception)) throw;
  return {};
}

TensorView read_view(nb::handle object, const TensorType& type, std::optional<void*> stream,
                     std::vector<nb::object>& owners, TensorShape* shape) {
  const Suspension tracing = untraced();
  TensorView view;
  const auto through_dlpack = [&] {
    const auto where = stream ? stream : view.stream;
    view.is_lent = !view.stream && !type.is_torch && !type.is_cupy;
    const Callback export_tensor = package_attribute("_core.frameworks", "export_dlpack");
    return read_capsule(
        export_tensor(object, type.is_torch, detail::cuda::address_of(where.value_or(nullptr))),
        owners, shape);
  };
  if (type.exchange != nullptr) {
    view.array = read_exchange(object, type, owners, shape);
  } else if (const nb::object interface = cuda_interface_of(object, type); interface.is_valid()) {
    view = read_cuda_interface(interface, shape);
    // The interface has no name for bfloat16 or float8, and DLPack has none for a record. JAX's
    // names no stream, and only DLPack waits for the work that fills the array.
    const bool is_unnamed = view.array.dtype == DType::other;
    if (type.has_dlpack && (is_unnamed || (!view.stream && !type.is_cupy))) {
      try {
        view.array.dtype = through_dlpack().dtype;
      } catch (const nb::python_error& error) {
        if (!is_unnamed || !error.matches(PyExc_Exception)) throw;
      }
    }
  } else {
    view.array = through_dlpack();
    // JAX has no interface for bfloat16, and its DLPack does not say that an array is immutable.
    view.array.read_only |= std::string_view(nb::str(type.framework).c_str()).starts_with("jax");
    if (type.is_torch && view.array.dtype == DType::uint8) {
      const nb::str name(package_attribute("_core.frameworks", "dtype_name")(object));
      view.array.dtype = detail::dtype_named(name.c_str()).dtype;
    }
  }
  if (type.is_torch) {
    static const nb::handle is_neg = interned("is_neg");
    static const nb::handle is_conj = interned("is_conj");
    view.lazy = ask(object, is_neg) ||
                (detail::code_of(view.array.dtype) == DTypeCode::complex && ask(object, is_conj));
  }
  return view;
}

}  // namespace

const TensorType& tensor_type(nb::handle object) {
  static auto& known = *new std::unordered_map<PyTypeObject*, TensorType>();
  static std::pair<PyTypeObject*, const TensorType*> latest{};
  PyTypeObject* type = Py_TYPE(object.ptr());
  if (type != latest.first) [[unlikely]] {
    auto found = known.find(type);
    if (found == known.end()) {
      found = known.emplace(type, examine(object)).first;
      object.type().inc_ref();  // so that no other type can take its address
    }
    latest = {type, &found->second};
  }
  return *latest.second;
}

TensorView read_tensor(nb::handle object, const TensorType& type, std::optional<void*> stream,
                       std::vector<nb::object>& owners, TensorShape* shape) {
  if (DLTensor tensor; type.libtorch != nullptr && type.libtorch->describe(object, tensor))
    return {to_array(tensor, 0, shape), type.libtorch->is_lazy(object), {}};
  try {
    if (TensorView view; type.is_cupy && shape == nullptr && read_cupy(object, view.array))
      return view;
    return read_view(object, type, stream, owners, shape);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    const std::string reason = nb::str(error.value()).c_str();
    throw UnreadableTensor(
        concat("cannot be read as an array: ", reason.substr(0, reason.find('\n')),
               ".\nPass a dense tensor on the GPU"));
  }
}

std::optional<void*> current_stream(const TensorType& type, int device) {
  if (type.exchange != nullptr) {
    void* stream = nullptr;
    if (type.exchange->current_work_stream(kDLCUDA, device, &stream) != 0) throw nb::python_error();
    return stream;
  }
  if (type.is_cupy) {
    static const nb::handle ptr = interned("ptr");
    static const nb::handle current =
        nb::object(nb::module_::import_("cupy.cuda").attr("get_current_stream")).release();
    return to_address(nb::getattr(current(device), ptr));
  }
  if (!type.is_torch) return std::nullopt;
  return to_address(package_attribute("_core.frameworks", "torch_stream")(device));
}

std::optional<std::pair<int, void*>> torch_position() {
  static const Callback& position =
      *new Callback(package_attribute("_core.frameworks", "torch_position"));
  const nb::object found = position();
  if (found.is_none()) return std::nullopt;
  return std::pair(nb::cast<int>(found[0]), to_address(found[1]));
}

void* torch_stream(int device) {
  // Once torch has shown a tensor on a GPU, CUDA has started for good, and the fast path is safe.
  if (started_torch != nullptr) return current_stream(*started_torch, device).value_or(nullptr);
  return torch_position()
             ? to_address(package_attribute("_core.frameworks", "torch_stream")(device))
             : nullptr;
}

void note_torch_on_gpu(const TensorType& type) { started_torch = &type; }

bool was_torch_seen_on_gpu() { return started_torch != nullptr; }

void* read_stream(nb::handle stream) {
  static const Callback& handle_of =
      *new Callback(package_attribute("_core.frameworks", "stream_handle"));
  return to_address(handle_of(stream));
}

}  // namespace cubinet::python
