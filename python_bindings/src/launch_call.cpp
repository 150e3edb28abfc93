#include "python_bindings/src/launch_call.hpp"

#include "python_bindings/src/tensors.hpp"
#include "runtime/base/dtypes.hpp"
#include "runtime/base/text.hpp"
#include "runtime/driver/arguments.hpp"

namespace cubinet::python {
namespace {

using detail::concat;

/// A Python number for a NumPy scalar or the like, or None. A tensor is never one: reading it would
/// wait for the GPU, and would hide arguments given in the wrong order.
nb::object plain_number(nb::handle object) {
  if (PyLong_CheckExact(object.ptr()) || PyFloat_CheckExact(object.ptr()) ||
      PyBool_Check(object.ptr())) {
    return nb::borrow(object);
  }
  static const nb::handle convert = package_attribute("_core.frameworks", "plain_number").release();
  return convert(object);
}

/// One that does not fit is clamped, and then refused with the device's limit.
std::int64_t read_extent(nb::handle object, const char* keyword) {
  const nb::object number = plain_number(object);
  if (!PyLong_Check(number.ptr())) {
    throw ArgumentError(
        concat(keyword, " holds ", describe_type(object), ".\nUse integers; divide with //."));
  }
  int overflow = 0;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  return overflow == 0 ? value : overflow * std::numeric_limits<std::int64_t>::max();
}

Dim3 read_shape(nb::handle object, const char* keyword) {
  if (PyLong_CheckExact(object.ptr()) ||
      (!PyTuple_Check(object.ptr()) && !PyList_Check(object.ptr()))) {
    return read_extent(object, keyword);
  }
  const std::size_t size = nb::len(object);
  if (size < 1 || size > 3) {
    throw ArgumentError(concat(keyword, " has ", size, " extents.\nGive one, two or three."));
  }
  const auto extent = [&](std::size_t i) { return i < size ? read_extent(object[i], keyword) : 1; };
  return {extent(0), extent(1), extent(2)};
}

class Call {
 public:
  Call(const Signature& signature, std::size_t count) : signature_(signature), arguments_(count) {}

  void read_keywords(PyObject* const* values, PyObject* names) {
    enum Keyword : std::uint8_t { grid, block, shared_mem, stream, cluster, cooperative, overlap };
    static const std::array known{interned("grid"),   interned("block"),   interned("shared_mem"),
                                  interned("stream"), interned("cluster"), interned("cooperative"),
                                  interned("overlap")};
    std::array<nb::handle, 7> given{};
    for (Py_ssize_t i = 0, count = names != nullptr ? PyTuple_Size(names) : 0; i < count; ++i) {
      const nb::handle name = PyTuple_GetItem(names, i);
      auto found =
          std::find_if(known.begin(), known.end(), [&](nb::handle each) { return each.is(name); });
      if (found == known.end()) {
        found = std::find_if(known.begin(), known.end(),
                             [&](nb::handle each) { return each.equal(name); });
      }
      if (found == known.end()) {
        throw ArgumentError(
            concat("a launch has no keyword '", nb::str(name).c_str(),
                   "'.\nPass the kernel's arguments by position, then grid, block, shared_mem, "
                   "stream, cluster, cooperative or overlap."));
      }
      if (values[i] != Py_None) given[found - known.begin()] = values[i];
    }
    if (!given[grid] || !given[block]) {
      throw ArgumentError("a launch needs its shape.\nGive grid= and block=, by keyword.");
    }
    shape_.grid = read_shape(given[grid], "grid");
    shape_.block = read_shape(given[block], "block");
    if (given[shared_mem]) shape_.shared_mem = read_extent(given[shared_mem], "shared_mem");
    if (given[stream]) named_stream_ = read_stream(given[stream]);
    if (given[cluster]) shape_.cluster = read_shape(given[cluster], "cluster");
    if (given[cooperative]) shape_.cooperative = static_cast<bool>(nb::bool_(given[cooperative]));
    if (given[overlap]) shape_.overlap = static_cast<bool>(nb::bool_(given[overlap]));
  }

  void read_argument(std::size_t index, nb::handle object) {
    switch (signature_.parameters[index].kind) {
      case Parameter::Kind::pointer: arguments_[index] = read_pointer(index, object); break;
      case Parameter::Kind::scalar: arguments_[index] = read_scalar(index, object); break;
      case Parameter::Kind::structure: arguments_[index] = read_structure(index, object); break;
    }
  }

  void launch(detail::LoadedKernel& kernel) {
    std::optional<int> device;
    if (!named_stream_ && leader_ != nullptr && !tensor_stream_)
      tensor_stream_ = current_stream(*leader_, leader_device_);
    if (leader_ == nullptr) {
      if (const auto position = torch_position()) std::tie(device, tensor_stream_) = *position;
    }
    shape_.stream = named_stream_ ? *named_stream_ : tensor_stream_.value_or(nullptr);
    if (kernel.launch(shape_, arguments_.span(), device, false)) [[likely]]
      return;
    const nb::gil_scoped_release unlocked;
    kernel.launch(shape_, arguments_.span(), device, true);
  }

 private:
  Argument read_pointer(std::size_t index, nb::handle object) {
    if (object.is_none()) return nullptr;
    if (const TensorType& type = tensor_type(object); type.is_tensor()) [[likely]] {
      const TensorView view = read_placed(index, object, type);
      if (view.lazy) {
        detail::refuse_argument(
            signature_, index,
            "is a lazily negated or conjugated view.\nCall resolve_neg() and resolve_conj() first");
      }
      return view.array;
    }
    if (!nb::isinstance<UncheckedPointer>(object))
      detail::refuse_kind(signature_, index, describe_type(object));
    const nb::handle target = nb::cast<const UncheckedPointer&>(object).target;
    if (PyLong_Check(target.ptr())) return Pointer{PyLong_AsVoidPtr(target.ptr())};
    const Array array = read_placed(index, target, tensor_type(target)).array;
    return Pointer{array.data, array.device};
  }

  /// Reads a tensor, and lets the first one on a GPU choose the stream.
  TensorView read_placed(std::size_t index, nb::handle object, const TensorType& type) {
    TensorView view;
    try {
      view = read_tensor(object, type, named_stream_, owners_);
    } catch (const UnreadableTensor& error) {
      detail::refuse_argument(signature_, index, error.what());
    }
    if (!view.array.device) return view;
    if (leader_ == nullptr) {
      leader_ = &type;
      leader_device_ = *view.array.device;
      tensor_stream_ = view.stream;
    } else if (!named_stream_ && *view.array.device == leader_device_) {
      if (!leader_->framework.is(type.framework)) [[unlikely]] {
        detail::refuse_argument(
            signature_, index,
            concat("is from ", nb::str(type.framework).c_str(), ", but an earlier one is from ",
                   nb::str(leader_->framework).c_str(),
                   ", and each has its own current stream.\nChoose one with stream="));
      }
      if (!tensor_stream_) tensor_stream_ = view.stream;
      if (view.stream && view.stream != tensor_stream_) {
        detail::refuse_argument(
            signature_, index,
            "is on another stream than an earlier one.\nChoose one with stream=");
      }
    }
    return view;
  }

  Argument read_scalar(std::size_t index, nb::handle object) {
    const nb::object number = plain_number(object);
    if (number.is_none()) detail::refuse_kind(signature_, index, describe_type(object));
    if (PyFloat_CheckExact(number.ptr()) ||
        !detail::is_integer(signature_.parameters[index].dtype)) {
      const double real = PyFloat_AsDouble(number.ptr());
      if (real != -1 || PyErr_Occurred() == nullptr) return real;
    } else {
      int overflow = 0;
      const std::int64_t value = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
      if (overflow == 0) return value;
      const std::uint64_t large = PyLong_AsUnsignedLongLong(number.ptr());
      if (PyErr_Occurred() == nullptr) return large;
    }
    PyErr_Clear();
    detail::refuse_argument(signature_, index, "is out of range: it does not fit in 64 bits");
  }

  Argument read_structure(std::size_t index, nb::handle object) {
    const nb::object view = nb::steal(PyMemoryView_FromObject(object.ptr()));
    if (!view.is_valid()) {
      PyErr_Clear();
      detail::refuse_kind(signature_, index, describe_type(object));
    }
    const nb::bytes bytes(view.attr("tobytes")());
    owners_.push_back(bytes);
    return Argument::Bytes(static_cast<const std::byte*>(bytes.data()), bytes.size());
  }

  const Signature& signature_;
  detail::ParameterArray<Argument> arguments_;
  Launch shape_;
  std::vector<nb::object> owners_;
  std::optional<void*> named_stream_;
  std::optional<void*> tensor_stream_;
  const TensorType* leader_ = nullptr;
  int leader_device_ = 0;
};

}  // namespace

void launch(detail::LoadedKernel& kernel, PyObject* const* arguments, std::size_t count,
            PyObject* keywords) {
  const Signature& signature = kernel.info().signature;
  Call call(signature, count);
  call.read_keywords(arguments + count, keywords);
  detail::check_argument_count(signature, count);
  for (std::size_t i = 0; i < count; ++i) call.read_argument(i, arguments[i]);
  call.launch(kernel);
}

}  // namespace cubinet::python
