#include "python_bindings/src/extension_call.hpp"

#include <nanobind/stl/pair.h>

#include <bit>

#include "python_bindings/src/extension_function.hpp"
#include "python_bindings/src/interrupts.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::python {
namespace {

using detail::concat;

template <class Item, class Convert>
nb::tuple to_tuple(const Value& value, Convert convert) {
  auto items = nb::steal<nb::tuple>(PyTuple_New(value.count));
  for (Py_ssize_t i = 0; i < value.count; ++i) {
    nb::object item = nb::cast(convert(static_cast<const Item*>(value.pointer)[i]));
    PyTuple_SetItem(items.ptr(), i, item.release().ptr());
  }
  return items;
}

nb::handle object_of(const TensorRecord* record) {
  auto* object = static_cast<PyObject*>(TensorRecords::object_of(record));
  return object != nullptr ? object : Py_None;
}

}  // namespace

std::unique_ptr<detail::host::Invocation> RunningExtension::make_invocation() {
  return std::unique_ptr<ExtensionCall>(new ExtensionCall(*this));
}

nb::object ExtensionCall::enter(const void* function, std::span<const std::uint64_t> arguments) {
  detail::host::run_machine_code(*this, function, arguments);
  finish();
  if (undecodable_) {
    undecodable_->restore();
    throw nb::python_error();
  }
  return pushed_.empty() ? nb::none() : std::move(pushed_.back());
}

detail::host::Thrown ExtensionCall::describe_embedders_error() {
  try {
    throw;
  } catch (const nb::python_error& error) {
    // Before Python 3.12, this is what makes the exception's object.
    static_cast<void>(error.what());
    const nb::object described =
        running_.answer(Request::describe_error, nb::make_tuple(error.value(), is_in_python_));
    if (described.is_none()) throw;
    const auto [message, classes] = nb::cast<std::pair<nb::bytes, nb::bytes>>(described);
    return {message.c_str(), classes.c_str()};
  }
}

void ExtensionCall::wait(const std::function<void()>& task) {
  give_up_turn();
  const Waiting waiting;
  task();
}

nb::tuple ExtensionCall::pop(std::size_t count) {
  auto items = nb::steal<nb::tuple>(PyTuple_New(static_cast<Py_ssize_t>(count)));
  for (; count > 0; pushed_.pop_back())
    PyTuple_SetItem(items.ptr(), static_cast<Py_ssize_t>(--count), pushed_.back().release().ptr());
  return items;
}

/// As in pybind11, a result must be UTF-8. A message or a docstring need not be.
nb::object ExtensionCall::to_text(std::string_view bytes) {
  PyObject* text = PyUnicode_FromStringAndSize(bytes.data(), static_cast<Py_ssize_t>(bytes.size()));
  if (text != nullptr) return nb::steal(text);
  undecodable_.emplace();
  return to_str(bytes);
}

nb::object ExtensionCall::to_python(const Value& value) {
  const auto as_is = [](auto number) { return number; };
  const auto each_value = [this](const Value& item) { return to_python(item); };
  switch (value.kind) {
    case Kind::absent:
    case Kind::none: return nb::none();
    case Kind::ellipsis: return nb::ellipsis();
    case Kind::boolean: return nb::bool_(value.integer != 0);
    case Kind::integer: return nb::int_(value.integer);
    case Kind::unsigned_integer: return nb::int_(static_cast<std::uint64_t>(value.integer));
    case Kind::real: return nb::float_(value.real);
    case Kind::text:
      return to_text(
          {static_cast<const char*>(value.pointer), static_cast<std::size_t>(value.count)});
    case Kind::character: return nb::module_::import_("builtins").attr("chr")(value.integer);
    case Kind::complex:
      return nb::steal(PyComplex_FromDoubles(value.real, std::bit_cast<double>(value.count)));
    case Kind::held:
    case Kind::tensor: return nb::borrow(object_of(value.tensor));
    case Kind::integers: return to_tuple<cubinet_abi::Int>(value, as_is);
    case Kind::reals: return to_tuple<double>(value, as_is);
    case Kind::tensors: return nb::list(to_tuple<TensorRecord*>(value, object_of));
    case Kind::values: return to_tuple<Value>(value, each_value);
    case Kind::slice:
      return nb::handle(reinterpret_cast<PyObject*>(&PySlice_Type))(
          *to_tuple<Value>(value, each_value));
    case Kind::list: return nb::list(pop(value.count));
    case Kind::tuple: return pop(value.count);
    case Kind::dict: return nb::module_::import_("builtins").attr("dict")(pop(value.count));
    case Kind::set: return nb::set(pop(value.count));
    case Kind::function:
      return make_function(running_, *static_cast<const cubinet_abi::Binding*>(value.pointer));
    case Kind::instance: {
      const auto& [type, length, number, address, is_new] =
          *static_cast<const cubinet_abi::Instance*>(value.pointer);
      return running_.answer(Request::wrap_instance,
                             nb::make_tuple(to_str({type, type + length}), number,
                                            detail::cuda::address_of(address), is_new));
    }
    case Kind::object: return nb::borrow(static_cast<PyObject*>(const_cast<void*>(value.pointer)));
    case Kind::kept: {
      nb::object kept = std::move(kept_.at(value.integer));
      while (!kept_.empty() && !kept_.back().is_valid()) kept_.pop_back();
      return kept;
    }
    default: return running_.framework.to_python(value);
  }
}

void ExtensionCall::push_values(std::span<const Value> values) {
  for (const Value& value : values) {
    if (value.kind != Kind::absent) pushed_.push_back(to_python(value));
  }
}

std::int64_t ExtensionCall::keep() {
  kept_.push_back(std::move(pushed_.back()));
  pushed_.pop_back();
  return static_cast<std::int64_t>(kept_.size()) - 1;
}

void ExtensionCall::suspend_overrides() {
  is_in_python_ = false;
  if (!overrides_) overrides_.emplace(running_.framework.suspend_overrides());
}

Value* ExtensionCall::give_back(std::string_view name, nb::handle result, const HostType& type) {
  undecodable_.reset();
  results_.clear();
  if (!results_.convert(result, type, HostValues::Rules::result, result_)) {
    throw detail::host::Thrown(
        concat(name == "identity" ? "a cast" : name, " gave ", describe_type(result),
               " where host code expected ", type.name()),
        "RuntimeError pybind11::cast_error std::runtime_error");
  }
  return &result_;
}

Value* ExtensionCall::ask(Request request, const char* result_type, std::size_t count) {
  give_up_turn();
  const RequestRow& row = row_of(request);
  is_in_python_ = row.effect == cubinet_abi::Effect::runs_python;
  is_in_python_ ? overrides_.reset() : suspend_overrides();
  const nb::object result = running_.answer(request, pop(std::min(count, pushed_.size())));
  if (row.effect != cubinet_abi::Effect::none) extension.forget_what_was_read();
  std::string_view letters = result_type;
  return give_back(row.name, result, HostType::parse(letters));
}

Value* ExtensionCall::call_operator(const BoundImport& import, const Value* arguments,
                                    const char* result_type) {
  auto bound = running_.operators.find(&import);
  if (bound == running_.operators.end()) [[unlikely]] {
    std::string_view letters = result_type;
    RunningExtension::BoundOperator found{running_.framework.find_operator(import.name),
                                          HostType::parse(letters)};
    bound = running_.operators.emplace(&import, std::move(found)).first;
  }
  const auto& [called, type] = bound->second;
  give_up_turn();
  nb::object result;
  // A direct call holds the GIL, for which host code's other threads would wait.
  if (called.try_directly && !locks.is_released) {
    is_in_python_ = false;
    result = called.try_directly(arguments);
  }
  if (!result.is_valid()) {
    const nb::tuple objects = to_tuple<Value>(
        {Kind::values, static_cast<cubinet_abi::Int>(called.arity), {.pointer = arguments}},
        [this](const Value& item) { return to_python(item); });
    suspend_overrides();
    const StopsAtExit stops;
    result = nb::steal(PyObject_Call(called.function.ptr(), objects.ptr(), nullptr));
    if (!result.is_valid()) throw nb::python_error();
  }
  if (called.is_mutable) {
    // Any tensor may share the memory that was moved. The arguments' `sizes()` change at once.
    extension.tensors.mark_stale();
    for (const Value& value : std::span(arguments, called.arity)) {
      if (value.kind == Kind::tensor) extension.tensors.read(value.tensor);
    }
  }
  return give_back(called.name, result, type);
}

}  // namespace cubinet::python
