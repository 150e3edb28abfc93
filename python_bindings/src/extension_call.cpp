#include "python_bindings/src/extension_call.hpp"

#include <nanobind/stl/pair.h>

#include <bit>
#include <thread>

#include "python_bindings/src/extension_function.hpp"
#include "python_bindings/src/tensors.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::python {
namespace {

namespace glue = detail::glue;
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

/// One of the few values that a function of cubinet/_torch_values.py makes from numbers.
template <class... Numbers>
nb::object torch_value(const char* maker, Numbers... numbers) {
  static auto& made = *new std::map<std::tuple<const char*, Numbers...>, nb::handle>();
  nb::handle& known = made[{maker, numbers...}];
  if (!known) known = package_attribute("_torch_values", maker)(numbers...).release();
  return nb::borrow(known);
}

void run_operator(glue::Machine& machine, const glue::Function& import, const glue::CallSite& site,
                  glue::Frame frame) {
  const auto* values = glue::read<const Value*>(frame, site.arguments[0].offset);
  const auto* result_type = glue::read<const char*>(frame, site.arguments[1].offset);
  const Value* result =
      static_cast<ExtensionCall&>(machine).call_operator(Operator::of(import, result_type), values);
  if (site.result.size != 0) glue::set_register(frame, site.result.offset, result);
}

void* stream_for_host_code(ExtensionCall& call, int device) { return call.current_stream(device); }

void yield(ExtensionCall& call) {
  call.wait([] { std::this_thread::sleep_for(std::chrono::microseconds(50)); });
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

RunningExtension::RunningExtension(glue::ExtensionCode code, nb::object answer_request)
    : is_legacy(code.is_legacy),
      glue(engine(), std::move(code),
           [this](const detail::ptx::Function& declaration) {
             return ExtensionCall::find_native(*this, declaration.name);
           }),
      answer(std::move(answer_request)),
      borrowed(nb::borrow<nb::dict>(package_attribute("_blobs", "borrowed"))) {
  is_linked = true;
}

void RunningExtension::collect() {
  // Tensors that die here may end the borrowing of memory, which the next round then frees.
  while (calls_running == 0 && !failed_calls.empty()) {
    const auto failed = std::exchange(failed_calls, {});
    std::vector<std::pair<std::uintptr_t, std::uintptr_t>> addresses;
    for (const auto& [key, pair] : borrowed)
      addresses.push_back(nb::cast<decltype(addresses)::value_type>(pair));
    std::vector<glue::Heap::Bytes> roots{std::as_bytes(std::span(addresses))};
    for (const auto& variable : glue.program.variables()) roots.emplace_back(variable.bytes);
    records.recount([&](const auto& visit) { glue.heap.collect(failed, std::move(roots), visit); });
    if (borrowed.size() < addresses.size())
      failed_calls.insert(failed_calls.end(), failed.begin(), failed.end());
  }
}

std::optional<glue::Native> ExtensionCall::find_native(const RunningExtension& running,
                                                       std::string_view name) {
  static const auto& table = *new glue::NativeTable{
      {"cubinet_push", glue::native<push>},
      {"cubinet_keep", glue::native<keep>},
      {"cubinet_request", glue::native<request>},
      {"cubinet_release_tensor", glue::native<release_tensor>},
      {"cubinet_read_tensor", glue::native<read_tensor>},
      {"cubinet_current_stream", glue::native<stream_for_host_code>},
      {"cubinet_yield", glue::native<yield>},
  };
  if (const auto found = table.find(name); found != table.end()) return found->second;
  if (!Operator::is_import(name)) return std::nullopt;
  // Code is decoded later only if it has linked with this torch before. Python must not run then,
  // since it may let another thread into the linker.
  if (!running.is_linked) Operator::require(name);
  return glue::Native{run_operator, 2};
}

nb::object ExtensionCall::enter(const glue::Function& function,
                                std::span<const std::uint64_t> arguments) {
  try {
    call(function, arguments);
  } catch (...) {
    running_.failed_calls.push_back(id);
    throw;
  }
  finish();
  if (undecodable_) {
    undecodable_->restore();
    throw nb::python_error();
  }
  return pushed_.empty() ? nb::none() : std::move(pushed_.back());
}

void* ExtensionCall::current_stream(int device) { return torch_stream(device); }

void ExtensionCall::wait(const std::function<void()>& task) {
  const nb::gil_scoped_release unlocked;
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
    case Kind::empty: return package_attribute("_torch_values", "EMPTY");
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
    case Kind::layout: return torch_value("make_layout", value.integer);
    case Kind::tensor: return nb::borrow(TensorRecords::object_of(value.tensor));
    case Kind::dtype: return torch_value("make_dtype", value.integer);
    case Kind::device: return torch_value("make_device", value.count, value.integer);
    case Kind::memory_format: return torch_value("make_memory_format", value.integer);
    case Kind::options: {
      const auto& [dtype, type, index, requires_grad, pinned, format] =
          *static_cast<const cubinet_abi::Options*>(value.pointer);
      return torch_value("make_options", dtype, type, index, requires_grad, pinned, format,
                         value.count - 1);
    }
    case Kind::integers: return to_tuple<cubinet_abi::Int>(value, as_is);
    case Kind::reals: return to_tuple<double>(value, as_is);
    case Kind::tensors: return nb::list(to_tuple<TensorRecord*>(value, TensorRecords::object_of));
    case Kind::values: return to_tuple<Value>(value, each_value);
    case Kind::slice:
      return nb::handle(reinterpret_cast<PyObject*>(&PySlice_Type))(
          *to_tuple<Value>(value, each_value));
    case Kind::list: return nb::list(pop(value.count));
    case Kind::tuple: return pop(value.count);
    case Kind::function:
      return make_function(running_, *static_cast<const cubinet_abi::Binding*>(value.pointer));
    case Kind::instance: {
      const auto& [type, length, number, address, is_new] =
          *static_cast<const cubinet_abi::Instance*>(value.pointer);
      return running_.answer(".wrap_instance",
                             nb::make_tuple(to_str({type, type + length}), number,
                                            detail::cuda::address_of(address), is_new));
    }
    case Kind::object: return nb::borrow(static_cast<PyObject*>(const_cast<void*>(value.pointer)));
    case Kind::kept: {
      nb::object kept = std::move(kept_.at(value.integer));
      while (!kept_.empty() && !kept_.back().is_valid()) kept_.pop_back();
      return kept;
    }
    default: return nb::none();
  }
}

void ExtensionCall::push(ExtensionCall& call, const Value* values, std::int64_t count) {
  for (const Value& value : std::span(values, count)) {
    if (value.kind != Kind::absent) call.pushed_.push_back(call.to_python(value));
  }
}

std::int64_t ExtensionCall::keep(ExtensionCall& call) {
  call.kept_.push_back(std::move(call.pushed_.back()));
  call.pushed_.pop_back();
  return static_cast<std::int64_t>(call.kept_.size()) - 1;
}

void ExtensionCall::disable_torch_function() {
  if (!without_torch_function_) without_torch_function_.emplace();
}

Value* ExtensionCall::give_back(std::string_view name, nb::handle result, const HostType& type) {
  undecodable_.reset();
  results_.clear();
  if (!results_.convert(result, type, HostValues::Rules::result, result_)) {
    throw glue::Raised(
        concat(name, " gave ", describe_type(result), " where host code expected ", type.name()));
  }
  return &result_;
}

Value* ExtensionCall::request(ExtensionCall& call, const char* name, const char* result_type) {
  call.disable_torch_function();
  const nb::object result = call.running_.answer(name, call.pop(call.pushed_.size()));
  // Only legacy code names an operator here.
  if (name[0] != '.') call.running_.forget_what_was_read();
  std::string_view letters = result_type;
  return call.give_back(name, result, HostType::parse(letters));
}

Value* ExtensionCall::call_operator(const Operator& called, const Value* values) {
  const nb::tuple arguments = to_tuple<Value>(
      {Kind::values, static_cast<cubinet_abi::Int>(called.arity), {.pointer = values}},
      [this](const Value& item) { return to_python(item); });
  nb::object result;
  if (called.arity > 0 && values[0].kind == Kind::tensor) {
    if (const Libtorch* libtorch = tensor_type(arguments[0]).libtorch)
      result = libtorch->try_view(called.name, arguments);
  }
  if (!result.is_valid()) {
    disable_torch_function();
    result = called(arguments);
  }
  if (called.is_mutable) {
    // Any tensor may share the memory that was moved. The arguments' `sizes()` change at once.
    running_.records.mark_stale();
    for (const Value& value : std::span(values, called.arity)) {
      if (value.kind == Kind::tensor) running_.records.read(value.tensor);
    }
  }
  return give_back(called.name, result, called.result);
}

void ExtensionCall::read_tensor(ExtensionCall& call, TensorRecord* record) {
  call.running_.records.read(record);
}

void ExtensionCall::release_tensor(ExtensionCall& call, TensorRecord* record) {
  call.running_.records.release(record);
}

}  // namespace cubinet::python
