#include "python_bindings/src/host_values.hpp"

#include <bit>

#include "runtime/base/text.hpp"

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

/// When it converts, pybind11 truncates any number but a `float`.
bool convert_integer(nb::handle object, const HostType& type, Rules rules, Value& value) {
  nb::object index = nb::steal(PyNumber_Index(object.ptr()));
  if (!index.is_valid()) {
    if (!succeeded() &&
        (rules == Rules::exact || PyFloat_Check(object.ptr()) || PyNumber_Check(object.ptr()) == 0))
      return false;
    index = nb::steal(PyNumber_Long(object.ptr()));
    if (!index.is_valid()) return succeeded();
  }
  const unsigned unused = 64 - 8 * type.size;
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

bool is_named(nb::handle object, std::initializer_list<std::string_view> type_names) {
  return detail::is_one_of(nb::inst_name(object).c_str(), type_names);
}

bool convert_boolean(nb::handle object, Rules rules, Value& value) {
  if (!PyBool_Check(object.ptr()) &&
      (rules == Rules::exact ? !is_named(object, {"bool", "bool_"})  // NumPy's
                             : PyType_GetSlot(Py_TYPE(object.ptr()), Py_nb_bool) == nullptr))
    return false;
  value.kind = Kind::boolean;
  value.integer = PyObject_IsTrue(object.ptr());
  return succeeded();
}

bool convert_scalar(nb::handle object, Value& value) {
  if (PyBool_Check(object.ptr())) return convert_boolean(object, Rules::exact, value);
  if (PyComplex_Check(object.ptr())) {
    value.kind = Kind::complex;
    value.real = PyComplex_RealAsDouble(object.ptr());
    value.count = std::bit_cast<Int>(PyComplex_ImagAsDouble(object.ptr()));
    return true;
  }
  if (convert_real(object, Rules::exact, value) ||
      convert_integer(object, {'i', 8, {}}, Rules::exact, value))
    return true;
  if (!convert_integer(object, {'u', 8, {}}, Rules::exact, value))
    return convert_real(object, Rules::converting, value);
  value.kind = Kind::unsigned_integer;
  return true;
}

/// Whether pybind11, or for sizes torch, would take the object's items for this kind of type.
bool has_items_for(nb::handle object, char letter, Rules rules) {
  PyObject* given = object.ptr();
  if (PyList_Check(given) || PyTuple_Check(given)) return true;
  if (letter == 'I' && rules == Rules::exact) return false;
  if (PySequence_Check(given) != 0)
    return letter == '(' || (!PyUnicode_Check(given) && !PyBytes_Check(given));
  return letter != '(' && rules != Rules::exact &&
         (PyAnySet_Check(given) ||
          is_named(object, {"generator", "dict_keys", "dict_values", "dict_items", "map", "zip"}));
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
  const auto is_in = [&](std::string_view set) { return detail::contains(set, {&type.letter, 1}); };
  if (is_in("iuc")) type.size = take() - '0';
  for (char next = 0; is_in("oAH") && (next = take()) != ';';) type.bound_name += next;
  if (is_in("A")) type.size = std::stoul(std::exchange(type.bound_name, {}));
  if (is_in("[A?*{EV")) type.parts.push_back(parse(letters));
  if (is_in("I")) type.parts.push_back({'i', 8, {}});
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
    case 'c':
    case 's': return "str";
    case 'T': return "Tensor";
    case 'S': return "Scalar";
    case 'd': return "ScalarType";
    case 'D': return "Device";
    case 'L': return "Layout";
    case 'M': return "MemoryFormat";
    case 'o': return bound_name;
    case 'O': return "object";
    case 'H': return bound_name.empty() ? "object" : bound_name;
    case '{': return "Dict" + names[0];
    case 'E': return "Set(" + names[0] + ")";
    case 'V': return "Union" + names[0];
    case 'I':
    case '[': return names[0] + "[]";
    case 'A': return detail::concat(names[0], '[', size, ']');
    case '*':
    case '?': return names[0] + "?";
    default: return "(" + detail::join(names, ", ") + ")";
  }
}

bool HostValues::convert(nb::handle object, const HostType& type, Rules rules, Value& value) {
  switch (type.letter) {
    case 'T':
      if (!framework_.is_tensor(object) && !(object.is_none() && rules == Rules::result))
        return false;
      value.kind = Kind::tensor;
      value.tensor = records_.hold(object.is_none() ? nullptr : object.ptr());
      value.count = reinterpret_cast<Int>(std::exchange(last_tensor_, &value));
      return true;
    case 'i':
    case 'u': return convert_integer(object, type, rules, value);
    case 'f': return convert_real(object, rules, value);
    case 'b': return convert_boolean(object, rules, value);
    case 's': return convert_text(object, value);
    case 'c': return convert_character(object, type, rules, value);
    case 'S': return convert_scalar(object, value);
    case 'o': return convert_instance(object, type, value);
    case 'O':
      value.kind = Kind::object;
      value.pointer = owners_.emplace_back(nb::borrow(object)).ptr();
      return true;
    case 'H': return convert_held(object, type, rules, value);
    case '{':
      return PyDict_Check(object.ptr()) &&
             convert_items(nb::steal(PyDict_Items(object.ptr())), type, rules, value);
    case 'E':
      return PyAnySet_Check(object.ptr()) && convert_items(nb::list(object), type, rules, value);
    case 'V': return convert_choice(object, type.parts[0], rules, value);
    case 'd':
      return framework_.from_python(object, Kind::dtype, value) ||
             (rules == Rules::result && convert_integer(object, {'i', 1, {}}, rules, value));
    case 'L': return framework_.from_python(object, Kind::layout, value);
    case 'M': return framework_.from_python(object, Kind::memory_format, value);
    case 'D': return framework_.from_python(object, Kind::device, value);
    case '[':
    case 'A':
    case 'I':
    case '(': return convert_items(object, type, rules, value);
    case '*':
      value.kind = Kind::none;
      return object.is_none() ? rules != Rules::exact
                              : convert(object, type.parts[0], rules, value);
    default:
      value.kind = Kind::none;
      return type.letter != '?' || object.is_none() || convert(object, type.parts[0], rules, value);
  }
}

bool HostValues::convert_items(nb::handle object, const HostType& type, Rules rules, Value& value) {
  if (!has_items_for(object, type.letter, rules)) return false;
  const nb::tuple items = nb::steal<nb::tuple>(PySequence_Tuple(object.ptr()));
  if (!items.is_valid()) return succeeded();
  const bool is_tuple = type.letter == '(';
  if (is_tuple && items.size() != type.parts.size()) return false;
  if (type.letter == 'A' && items.size() != type.size) return false;
  auto& values = arrays_.emplace_front(items.size());
  value.kind = Kind::values;
  value.count = static_cast<Int>(values.size());
  value.items = values.data();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!convert(items[i], type.parts[is_tuple ? i : 0], rules, values[i])) return false;
  }
  return true;
}

bool HostValues::convert_held(nb::handle object, const HostType& type, Rules rules, Value& value) {
  nb::object held = nb::borrow(object);
  if (!type.bound_name.empty()) {
    held = answer_(Request::adapt,
                   nb::make_tuple(to_str(type.bound_name), object, rules != Rules::exact));
    if (held.is(nb::not_implemented())) return false;
  }
  value.kind = Kind::held;
  value.tensor = records_.hold_unread(held.ptr());
  value.count = reinterpret_cast<Int>(std::exchange(last_tensor_, &value));
  return true;
}

/// As in pybind11, one that fits with no conversion comes first.
bool HostValues::convert_choice(nb::handle object, const HostType& choices, Rules rules,
                                Value& value) {
  for (const Rules tried : {Rules::exact, rules}) {
    for (std::size_t i = 0; i < choices.parts.size(); ++i) {
      auto& pair = arrays_.emplace_front(2);
      pair[0].integer = static_cast<Int>(i);
      value.kind = Kind::values;
      value.items = pair.data();
      if (convert(object, choices.parts[i], tried, pair[1])) return true;
    }
  }
  return false;
}

bool HostValues::convert_text(nb::handle object, Value& value) {
  Py_ssize_t size = 0;
  if (PyUnicode_Check(object.ptr())) {
    value.pointer = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
  } else if (PyBytes_Check(object.ptr())) {
    value.pointer = PyBytes_AsString(object.ptr());
    size = PyBytes_Size(object.ptr());
  } else if (PyByteArray_Check(object.ptr())) {
    return convert_text(nb::steal(PyBytes_FromObject(object.ptr())), value);
  } else {
    return false;
  }
  owners_.push_back(nb::borrow(object));
  value.kind = Kind::text;
  value.count = size;
  return succeeded();
}

/// As in pybind11, any text or None chooses this overload. One that is not a single character gives
/// -1, and host code then raises.
bool HostValues::convert_character(nb::handle object, const HostType& type, Rules rules,
                                   Value& value) {
  value.integer = -1;
  if (object.is_none()) return rules != Rules::exact;
  const bool is_unicode = PyUnicode_Check(object.ptr());
  if ((!is_unicode && type.size > 1) || !convert_text(object, value)) return false;
  Int code = -1;
  if (PyObject_Length(object.ptr()) == 1) {
    code = is_unicode ? PyUnicode_ReadChar(object.ptr(), 0)
                      : *static_cast<const unsigned char*>(value.pointer);
  }
  value.kind = Kind::character;
  value.integer = code >> (8 * type.size) == 0 ? code : -1;
  return true;
}

bool HostValues::convert_instance(nb::handle object, const HostType& type, Value& value) {
  const nb::object number =
      answer_(Request::unwrap_instance, nb::make_tuple(to_str(type.bound_name), object));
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
