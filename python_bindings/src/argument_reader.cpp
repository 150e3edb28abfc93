#include "python_bindings/src/argument_reader.hpp"

#include "python_bindings/src/tracers.hpp"
#include "runtime/base/dtypes.hpp"
#include "runtime/base/text.hpp"

#include <cstring>

namespace cubinet::python {
namespace {

using detail::concat;

bool is_sequence(nb::handle object) {
  return PyTuple_Check(object.ptr()) || PyList_Check(object.ptr());
}

bool has_buffer(nb::handle object) { return PyObject_CheckBuffer(object.ptr()) != 0; }

/// Invalid unless the object is a `Wrapper`.
template <class Wrapper>
nb::object unwrapped(nb::handle object) {
  return nb::isinstance<Wrapper>(object) ? nb::cast<const Wrapper&>(object).target : nb::object();
}

Argument read_number(const detail::ArgumentPlace& place, nb::handle object, bool wants_real) {
  const nb::object number = plain_number(object);
  if (number.is_none()) place.refuse_kind(describe_type(object));
  if (PyFloat_CheckExact(number.ptr()) || wants_real) {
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
  place.refuse("is out of range: it does not fit in 64 bits");
}

Array resolved(const detail::ArgumentPlace& place, const TensorView& view) {
  if (view.lazy) [[unlikely]] {
    place.refuse(
        "is a lazily negated or conjugated view.\nCall resolve_neg() and resolve_conj() first");
  }
  return view.array;
}

[[noreturn]] void refuse_unknown_memory(const detail::ArgumentPlace& place) {
  place.refuse(
      "leads to memory of unknown size, which tuning could not restore.\nPass tensors, declare "
      "it const, or give restore=False");
}

bool may_be_written_through(const Parameter& parameter) {
  if (parameter.kind != Parameter::Kind::structure)
    return parameter.kind == Parameter::Kind::pointer && !parameter.read_only;
  return parameter.members.empty() ||
         std::ranges::any_of(parameter.members, may_be_written_through);
}

/// Of memory that a GPU can reach.
bool holds_an_address(Argument::Bytes bytes) {
  const void* word = nullptr;
  for (; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(static_cast<void*>(&word), bytes.data(), sizeof word);
    if (word != nullptr && engine()->driver().locate(word)) return true;
  }
  return false;
}

/// From the tensor's lowest element to its highest.
detail::MemorySpan span_of(const Array& array, const TensorShape& shape) {
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  for (std::size_t i = 0; i < shape.sizes.size(); ++i)
    (shape.strides[i] < 0 ? lowest : highest) += (shape.sizes[i] - 1) * shape.strides[i];
  return {detail::cuda::address_of(array.data) + lowest * shape.item_size,
          (highest - lowest + 1) * shape.item_size};
}

}  // namespace

nb::object plain_number(nb::handle object) {
  if (PyLong_CheckExact(object.ptr()) || PyFloat_CheckExact(object.ptr()) ||
      PyBool_Check(object.ptr())) {
    return nb::borrow(object);
  }
  static const Callback& convert =
      *new Callback(package_attribute("_core.frameworks", "plain_number"));
  return convert(object);
}

nb::object tensor_in(nb::handle object) {
  if (PyLong_CheckExact(object.ptr()) || PyFloat_CheckExact(object.ptr())) return {};
  if (tensor_type(object).is_tensor()) return nb::borrow(object);
  if (is_sequence(object)) {
    for (const nb::handle item : object) {
      if (nb::object found = tensor_in(item); found.is_valid()) return found;
    }
    return {};
  }
  for (const auto unwrap :
       {unwrapped<StridedTensor>, unwrapped<MappedTensor>, unwrapped<UncheckedPointer>}) {
    if (const nb::object target = unwrap(object); target.is_valid()) return tensor_in(target);
  }
  return {};
}

ArgumentReader::ArgumentReader(const Signature& signature, std::span<PyObject* const> objects,
                               std::optional<void*> stream,
                               std::vector<detail::MemorySpan>* written)
    : signature_(signature), arguments_(objects.size()), written_(written), named_stream_(stream) {
  detail::check_argument_count(signature, objects.size());
  for (std::size_t i = 0; i < objects.size(); ++i) arguments_[i] = read({signature, i}, objects[i]);
  if (leader_ == nullptr) {
    if (const auto position = torch_position()) std::tie(device_, stream_) = *position;
  } else if (!named_stream_ && !stream_) {
    stream_ = current_stream(*leader_, device_.value_or(0));
  }
  if (named_stream_) stream_ = named_stream_;
}

Argument ArgumentReader::read(const Place& place, nb::handle object) {
  switch (place.parameter.kind) {
    case Parameter::Kind::pointer: return read_pointer(place, object);
    case Parameter::Kind::scalar:
      return read_number(place, object, !detail::is_integer(place.parameter.dtype));
    default: return read_structure(place, object);
  }
}

Argument ArgumentReader::read_pointer(const Place& place, nb::handle object) {
  if (object.is_none()) return nullptr;
  const Parameter& parameter = place.parameter;
  const bool is_written = !parameter.read_only;
  if (const TensorType& type = tensor_type(object); type.is_tensor()) [[likely]] {
    if (written_ != nullptr && !parameter.members.empty() && !parameter.members[0].read_only)
      refuse_unknown_memory(place);
    return resolved(place, read_placed(place, object, type, is_written));
  }
  if (is_sequence(object) && !parameter.members.empty()) return read_members(place, object);
  if (const nb::object target = unwrapped<StridedTensor>(object); target.is_valid()) {
    Array array = resolved(place, read_placed(place, target, tensor_type(target), is_written));
    array.contiguous = true;
    return array;
  }
  const nb::object target = unwrapped<UncheckedPointer>(object);
  if (!target.is_valid()) place.refuse_kind(describe_type(object));
  if (PyLong_Check(target.ptr())) {
    const void* address = PyLong_AsVoidPtr(target.ptr());
    if (written_ != nullptr && is_written && address != nullptr) refuse_unknown_memory(place);
    return Pointer{address};
  }
  const Array array = read_placed(place, target, tensor_type(target), is_written).array;
  return Pointer{array.data, array.device};
}

Argument ArgumentReader::read_structure(const Place& place, nb::handle object) {
  using enum Parameter::Form;
  const Parameter& parameter = place.parameter;
  const bool is_number = PyLong_Check(object.ptr()) || PyFloat_Check(object.ptr());
  if (parameter.form == view) {
    if (object.is_none()) return nullptr;
    const nb::object target = unwrapped<StridedTensor>(object);
    if (target.is_valid() || tensor_type(object).is_tensor())
      return read_shaped(place, target.is_valid() ? nb::handle(target) : object,
                         !parameter.members[0].read_only);
  } else if (parameter.form == untyped) {
    if (is_number && !has_buffer(object)) {
      if (parameter.dtype != DType::any || parameter.type.ends_with("char"))
        return read_number(place, object, false);
      const std::size_t bits = parameter.size * 8;
      place.refuse(
          concat("is a plain number, and the binary does not say whether an integer or a "
                 "real is wanted.\nPass one with its type, such as numpy.int",
                 bits, "(n)", bits > 8 ? concat(" or numpy.float", bits, "(x)") : ""));
    }
    if (!has_buffer(object) || tensor_type(object).has_cuda_interface)
      return read_pointer(place, object);
  } else if (is_number && parameter.form == array && place.member_count() == 1 &&
             !has_buffer(object)) {
    return read(place.member(0), object);
  }
  if (is_sequence(object)) return read_members(place, object);
  if (const nb::object target = unwrapped<MappedTensor>(object); target.is_valid()) {
    read_placed(place, target, tensor_type(target), true);
    return Argument::Bytes(nb::cast<const MappedTensor&>(object).map);
  }
  const nb::object found = package_attribute("_core.frameworks", "bytes_of")(object);
  if (found.is_none()) place.refuse_kind(describe_type(object));
  const auto bytes = nb::borrow<nb::bytes>(owners_.emplace_back(found));
  const Argument::Bytes given(static_cast<const std::byte*>(bytes.data()), bytes.size());
  if (written_ != nullptr && may_be_written_through(parameter) && holds_an_address(given))
    refuse_unknown_memory(place);
  return given;
}

Argument ArgumentReader::read_members(const Place& place, nb::handle object) {
  const auto items = nb::borrow<nb::tuple>(owners_.emplace_back(nb::tuple(object)));
  place.check_member_count(items.size());
  const auto members = memory_.allocate<Argument>(items.size());
  for (std::size_t i = 0; i < members.size(); ++i) members[i] = read(place.member(i), items[i]);
  return Members{members.data(), members.size()};
}

Argument ArgumentReader::read_shaped(const Place& place, nb::handle object, bool is_written) {
  auto& [shape, shaped] = shapes_.emplace_front();
  const Array array =
      resolved(place, read_placed(place, object, tensor_type(object), is_written, &shape));
  return shaped = {array, shape.sizes, shape.strides, shape.item_size};
}

TensorView ArgumentReader::read_placed(const Place& place, nb::handle object,
                                       const TensorType& type, bool is_written,
                                       TensorShape* shape) {
  if (type.is_torch && !std::exchange(has_seen_torch_, true)) refuse_if_traced(signature_.name);
  is_written &= written_ != nullptr;
  if (is_written && shape == nullptr) shape = &shapes_.emplace_front().first;
  TensorView view;
  try {
    view = read_tensor(object, type, named_stream_, owners_, shape);
  } catch (const UnreadableTensor& error) {
    place.refuse(error.what());
  }
  if (is_written && !view.array.read_only && std::ranges::count(shape->sizes, 0) == 0)
    written_->push_back(span_of(view.array, *shape));
  has_lent_memory_ |= view.is_lent && view.array.device;
  if (view.array.device) follow(place, view, type);
  return view;
}

void ArgumentReader::follow(const Place& place, const TensorView& view, const TensorType& type) {
  if (leader_ == nullptr) {
    leader_ = &type;
    device_ = view.array.device;
    stream_ = view.stream;
  } else if (!named_stream_ && view.array.device == device_) {
    if (!leader_->framework.is(type.framework)) [[unlikely]] {
      place.refuse(concat("is from ", nb::str(type.framework).c_str(),
                          ", but an earlier one is from ", nb::str(leader_->framework).c_str(),
                          ", and each has its own current stream.\nChoose one with stream="));
    }
    if (!stream_) stream_ = view.stream;
    if (view.stream && view.stream != stream_)
      place.refuse("is on another stream than an earlier one.\nChoose one with stream=");
  }
}

}  // namespace cubinet::python
