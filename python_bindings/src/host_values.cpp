#include "python_bindings/src/host_values.hpp"

#include <nanobind/stl/pair.h>

#include "python_bindings/src/tensors.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::python {
namespace {

using cubinet_abi::Int;
using Rules = HostValues::Rules;

/// Whether the Python call before it succeeded. Only a failure to convert is forgotten.
bool succeeded() {
  if (PyErr_Occurred() == nullptr) return true;
  if (PyErr_ExceptionMatches(PyExc_Exception) == 0) throw nb::python_error();
  PyErr_Clear();
  return false;
}

bool convert_integer(nb::handle object, const HostType& type, Value& value) {
  const nb::object index = nb::steal(PyNumber_Index(object.ptr()));
  if (!index.is_valid()) return succeeded();
  const unsigned unused = 64 - 8 * type.bytes;
  value.kind = Kind::integer;
  if (type.letter == 'u') {
    const std::uint64_t number = PyLong_AsUnsignedLongLong(index.ptr());
    value.integer = static_cast<Int>(number);
    return succeeded() && number << unused >> unused == number;
  }
  value.integer = PyLong_AsLongLong(index.ptr());
  return succeeded() && value.integer << unused >> unused == value.integer;
}

bool convert_real(nb::handle object, Rules rules, Value& value) {
  if (rules == Rules::exact && !PyFloat_Check(object.ptr())) return false;
  value.kind = Kind::real;
  value.real = PyFloat_AsDouble(object.ptr());
  return succeeded();
}

bool convert_boolean(nb::handle object, Rules rules, Value& value) {
  if (!PyBool_Check(object.ptr()) &&
      (rules == Rules::exact || (!object.is_none() && PyNumber_Check(object.ptr()) == 0)))
    return false;
  value.kind = Kind::boolean;
  value.integer = PyObject_IsTrue(object.ptr());
  return succeeded();
}

bool convert_scalar(nb::handle object, Value& value) {
  if (PyBool_Check(object.ptr())) return convert_boolean(object, Rules::exact, value);
  return convert_integer(object, {'i', 8, {}}, value) ||
         convert_real(object, Rules::converting, value);
}

/// `reader` gives the value's `count` and `integer`, or None.
bool convert_in_python(const char* reader, Kind kind, nb::handle object, Value& value) {
  const nb::object numbers = package_attribute("_torch_values", reader)(object);
  if (numbers.is_none()) return false;
  value.kind = kind;
  std::tie(value.count, value.integer) = nb::cast<std::pair<Int, Int>>(numbers);
  return true;
}

}  // namespace

HostType HostType::parse(std::string_view& letters) {
  const auto take = [&] {
    const char letter = letters.at(0);
    letters.remove_prefix(1);
    return letter;
  };
  HostType type;
  type.letter = take();
  if (type.letter == 'i' || type.letter == 'u') type.bytes = take() - '0';
  if (type.letter == '[' || type.letter == '?') type.parts.push_back(parse(letters));
  for (char next = 0; type.letter == 'o' && (next = take()) != ';';) type.bound_name += next;
  if (type.letter == '(') {
    while (!letters.starts_with(')')) type.parts.push_back(parse(letters));
    take();
  }
  return type;
}

std::string HostType::name() const {
  std::vector<std::string> names;
  for (const HostType& part : parts) names.push_back(part.name());
  switch (letter) {
    case 'b': return "bool";
    case 'i':
    case 'u': return "int";
    case 'f': return "float";
    case 's': return "str";
    case 'T': return "Tensor";
    case 'S': return "Scalar";
    case 'd': return "ScalarType";
    case 'D': return "Device";
    case 'o': return bound_name;
    case 'O': return "object";
    case '[': return names[0] + "[]";
    case '?': return names[0] + "?";
    default: return "(" + detail::join(names, ", ") + ")";
  }
}

bool HostValues::convert(nb::handle object, const HostType& type, Rules rules, Value& value) {
  switch (type.letter) {
    case 'T':
      if (!tensor_type(object).is_torch && !(object.is_none() && rules == Rules::result))
        return false;
      value.kind = Kind::tensor;
      value.tensor = records_.hold(object);
      value.count = reinterpret_cast<Int>(std::exchange(last_tensor_, &value));
      return true;
    case 'i':
    case 'u': return convert_integer(object, type, value);
    case 'f': return convert_real(object, rules, value);
    case 'b': return convert_boolean(object, rules, value);
    case 's': return convert_text(object, value);
    case 'S': return convert_scalar(object, value);
    case 'o': return convert_instance(object, type, value);
    case 'O':
      value.kind = Kind::object;
      value.pointer = owners_.emplace_back(nb::borrow(object)).ptr();
      return true;
    case 'd': return convert_in_python("read_dtype", Kind::dtype, object, value);
    case 'D': return convert_in_python("read_device", Kind::device, object, value);
    case '[':
    case '(': return convert_items(object, type, rules, value);
    default:
      value.kind = Kind::none;
      return type.letter != '?' || object.is_none() || convert(object, type.parts[0], rules, value);
  }
}

bool HostValues::convert_items(nb::handle object, const HostType& type, Rules rules, Value& value) {
  if (PySequence_Check(object.ptr()) == 0 || PyUnicode_Check(object.ptr()) ||
      PyBytes_Check(object.ptr()))
    return false;
  const nb::tuple items = nb::steal<nb::tuple>(PySequence_Tuple(object.ptr()));
  if (!items.is_valid()) return succeeded();
  const bool is_tuple = type.letter == '(';
  if (is_tuple && items.size() != type.parts.size()) return false;
  auto& values = arrays_.emplace_front(items.size());
  value.kind = Kind::values;
  value.count = static_cast<Int>(values.size());
  value.items = values.data();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!convert(items[i], type.parts[is_tuple ? i : 0], rules, values[i])) return false;
  }
  return true;
}

bool HostValues::convert_text(nb::handle object, Value& value) {
  Py_ssize_t size = 0;
  if (PyUnicode_Check(object.ptr())) {
    value.pointer = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
  } else if (PyBytes_Check(object.ptr())) {
    value.pointer = PyBytes_AsString(object.ptr());
    size = PyBytes_Size(object.ptr());
  } else {
    return false;
  }
  owners_.push_back(nb::borrow(object));
  value.kind = Kind::text;
  value.count = size;
  return succeeded();
}

bool HostValues::convert_instance(nb::handle object, const HostType& type, Value& value) {
  const nb::object number =
      answer_(".unwrap_instance", nb::make_tuple(to_str(type.bound_name), object));
  if (number.is_none()) return false;
  owners_.push_back(nb::borrow(object));
  value.kind = Kind::instance;
  value.integer = nb::cast<Int>(number);
  return true;
}

void HostValues::clear() {
  // Host code may have moved from a slot, or assigned another tensor to it.
  while (last_tensor_ != nullptr) {
    records_.drop(
        std::exchange(last_tensor_, reinterpret_cast<Value*>(last_tensor_->count))->tensor);
  }
  arrays_.clear();
  owners_.clear();
}

}  // namespace cubinet::python
