#include "python_bindings/src/extension_call.hpp"

#include <thread>

#include "python_bindings/src/extension_function.hpp"
#include "python_bindings/src/operator_calls.hpp"
#include "python_bindings/src/tensors.hpp"
#include "runtime/source/text.hpp"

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

template <class... Numbers>
nb::object torch_value(const char* maker, Numbers... numbers) {
  static auto& makers = *new std::map<const char*, nb::handle>();
  nb::handle& known = makers[maker];
  if (!known) known = package_attribute("_torch_values", maker).release();
  return known(numbers...);
}

bool may_change_a_tensors_shape(std::string_view name) {
  return name.ends_with("_out") ||
         detail::is_one_of(name, {"resize_", "resize_as_", "set_", "as_strided_", "t_",
                                  "transpose_", "squeeze_", "unsqueeze_"});
}

void* stream_for_host_code(ExtensionCall& call, int device) { return call.current_stream(device); }

void yield(ExtensionCall& call) {
  call.wait([] { std::this_thread::sleep_for(std::chrono::microseconds(50)); });
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

RunningExtension::RunningExtension(glue::ExtensionCode code, nb::object answer_request)
    : glue(engine(), std::move(code),
           [](const detail::ptx::Function& declaration) -> std::optional<glue::Native> {
             const auto& natives = ExtensionCall::natives();
             const auto found = natives.find(declaration.name);
             return found != natives.end() ? std::optional(found->second) : std::nullopt;
           }),
      answer(std::move(answer_request)) {}

const glue::NativeTable& ExtensionCall::natives() {
  static const auto& table = *new glue::NativeTable{
      {"cubinet_push", glue::native<push>},
      {"cubinet_keep", glue::native<keep>},
      {"cubinet_request", glue::native<request>},
      {"cubinet_release_tensor", glue::native<release_tensor>},
      {"cubinet_current_stream", glue::native<stream_for_host_code>},
      {"cubinet_yield", glue::native<yield>},
  };
  return table;
}

ExtensionCall::Counted::~Counted() {
  if (--running.calls_running > 0 || running.failed_calls.empty()) [[likely]]
    return;
  std::vector<glue::Heap::Bytes> globals;
  for (const auto& variable : running.glue.program.variables())
    globals.emplace_back(variable.bytes);
  running.records.recount([&](const auto& visit) {
    running.glue.heap.collect(std::exchange(running.failed_calls, {}), std::move(globals), visit);
  });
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

/// Lists of numbers become tuples, so that an argument's Python type tells which schema it fits.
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
      return to_str(
          {static_cast<const char*>(value.pointer), static_cast<std::size_t>(value.count)});
    case Kind::tensor: return nb::borrow(TensorRecords::object_of(value.tensor));
    case Kind::dtype: return torch_value("make_dtype", value.integer);
    case Kind::device: return torch_value("make_device", value.count, value.integer);
    case Kind::memory_format: return torch_value("make_memory_format", value.integer);
    case Kind::options: {
      const auto& [dtype, type, index, requires_grad, pinned, format] =
          *static_cast<const cubinet_abi::Options*>(value.pointer);
      return torch_value("make_options", dtype, type, index, requires_grad, pinned, format);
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

Value* ExtensionCall::request(ExtensionCall& call, const char* name, const char* result_type) {
  call.results_.clear();
  const nb::tuple arguments = call.pop(call.pushed_.size());
  const nb::object result =
      name[0] == '.' ? call.running_.answer(name, arguments) : call_operator(name, arguments);
  if (may_change_a_tensors_shape(name)) call.running_.records.refresh();
  std::string_view letters = result_type;
  const HostType type = HostType::parse(letters);
  if (!call.results_.convert(result, type, HostValues::Rules::result, call.result_)) {
    throw glue::Raised(
        concat(name, " gave ", describe_type(result), " where host code expected ", type.name()));
  }
  return &call.result_;
}

void ExtensionCall::release_tensor(ExtensionCall& call, TensorRecord* record) {
  call.running_.records.release(record);
}

}  // namespace cubinet::python
