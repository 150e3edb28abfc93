#include "python_bindings/src/extension_function.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python_bindings/src/vectorcall_type.hpp"
#include "runtime/base/text.hpp"
#include "runtime/driver/arguments.hpp"

namespace cubinet::python {
namespace {

using detail::concat;
using Rules = HostValues::Rules;

struct Given {
  PyObject* const* values;
  std::size_t count;
  PyObject* keywords;
};

/// What `py::arg` and the marks beside it say of a parameter.
struct Described {
  std::string name;
  bool converts = true;
  bool takes_none = true;
  bool by_position = true;
  bool by_keyword = true;
  nb::object fallback{};  ///< invalid if it has no default
};

struct Overload {
  const void* trampoline;
  void* closure;
  std::vector<HostType> parameters;
  HostType result;
  std::vector<Described> described = std::vector<Described>(parameters.size());
  bool shares = false;  ///< it has a guard that releases the GIL

  [[nodiscard]] std::string parameter(std::size_t index) const {
    const std::string& name = described[index].name;
    return concat(parameters[index].name(), name.empty() ? "" : " ", name);
  }

  [[nodiscard]] std::string signature(const std::string& name) const {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < parameters.size(); ++i) parts.push_back(parameter(i));
    return concat(name, '(', detail::join(parts, ", "), ") -> ", result.name());
  }

  /// Puts each argument in its parameter's place. Returns a complaint, or nothing.
  std::string arrange(const Given& given, std::span<PyObject*> placed) const {
    if (given.count > placed.size())
      return concat("takes ", placed.size(), " arguments, but got ", given.count);
    if (given.count > 0 && !described[given.count - 1].by_position)
      return concat("takes ", described[given.count - 1].name, " only as a keyword");
    std::fill(std::copy_n(given.values, given.count, placed.begin()), placed.end(), nullptr);
    for (Py_ssize_t i = 0; given.keywords != nullptr && i < PyTuple_Size(given.keywords); ++i) {
      const std::string_view keyword =
          nb::borrow<nb::str>(PyTuple_GetItem(given.keywords, i)).c_str();
      const auto found = std::find_if(
          described.begin(), described.end(),
          [&](const Described& each) { return each.by_keyword && each.name == keyword; });
      if (found == described.end()) return concat("has no parameter named ", keyword);
      const auto index = static_cast<std::size_t>(found - described.begin());
      if (placed[index] != nullptr) return concat("got ", keyword, " twice");
      placed[index] = given.values[given.count + i];
    }
    for (std::size_t i = given.count; i < placed.size(); ++i) {
      if (placed[i] != nullptr) continue;
      if (!described[i].fallback.is_valid())
        return concat("is missing argument ", i + 1, " (", parameter(i), ')');
      placed[i] = described[i].fallback.ptr();
    }
    return {};
  }

  /// An invalid object, with `complaint` set, if the arguments do not fit.
  nb::object attempt(ExtensionCall& call, RunningExtension& running, const Given& given,
                     Rules rules, std::string& complaint) const {
    detail::ParameterArray<PyObject*> placed(parameters.size());
    complaint = arrange(given, placed.span());
    if (!complaint.empty()) return {};
    detail::ParameterArray<Value> values(parameters.size());
    HostValues owner(running.framework, running.host.tensors, running.answer);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if ((placed[i] != Py_None || described[i].takes_none) &&
          owner.convert(placed[i], parameters[i], described[i].converts ? rules : Rules::exact,
                        values[i])) [[likely]]
        continue;
      const bool is_large =
          PyLong_Check(placed[i]) && (parameters[i].letter == 'i' || parameters[i].letter == 'u');
      complaint = concat("argument ", i + 1, " (", parameter(i), ") is ",
                         is_large ? "out of range" : describe_type(placed[i]));
      if (PyList_Check(placed[i]) || PyTuple_Check(placed[i])) complaint += " that does not fit";
      return {};
    }
    const std::array arguments{detail::cuda::address_of(closure),
                               detail::cuda::address_of(values.span().data())};
    call.locks.is_released = shares;
    return call.enter(trampoline, arguments);
  }
};

struct FunctionObject {
  RunningExtension* running;
  std::vector<Overload> overloads;
  std::string name{};
  std::string doc{};
  nb::object origin{};

  nb::object call(PyObject* const* values, std::size_t count, PyObject* keywords) const {
    return ExtensionCall::run(*running, [&](ExtensionCall& call) {
      std::string complaint;
      for (const Rules rules : {Rules::exact, Rules::converting}) {
        if (rules == Rules::exact && overloads.size() == 1) continue;
        for (const Overload& overload : overloads) {
          nb::object result =
              overload.attempt(call, *running, {values, count, keywords}, rules, complaint);
          if (result.is_valid()) return result;
        }
      }
      throw ArgumentError(concat(
          name, ": ", overloads.size() == 1 ? complaint : "no overload takes these arguments",
          ".\nCall it as ", signatures(" or ")));
    });
  }

  [[nodiscard]] std::string signatures(std::string_view separator) const {
    std::vector<std::string> all;
    for (const Overload& overload : overloads) all.push_back(overload.signature(name));
    return detail::join(all, separator);
  }
  [[nodiscard]] std::string repr() const { return "<cubinet function " + name + ">"; }

  static std::string get_name(const FunctionObject& self) { return self.name; }
  static std::string get_doc(const FunctionObject& self) {
    return concat(self.signatures("\n"), "\n\n", self.doc);
  }
  static nb::object get_signature(const FunctionObject& self) {
    nb::list overloads;
    for (const Overload& overload : self.overloads) {
      nb::list parameters;
      for (std::size_t i = 0; i < overload.parameters.size(); ++i) {
        const Described& each = overload.described[i];
        parameters.append(nb::make_tuple(
            each.name, overload.parameters[i].name(), each.by_position, each.by_keyword,
            each.fallback.is_valid() ? nb::make_tuple(each.fallback) : nb::make_tuple()));
      }
      overloads.append(nb::make_tuple(parameters, overload.result.name()));
    }
    return package_attribute("_torch.parameters", "signature_of")(overloads);
  }
  static auto get_types(const FunctionObject& self) {
    std::vector<std::string> names;
    for (const HostType& parameter : self.overloads[0].parameters)
      names.push_back(parameter.name());
    return std::pair(names, self.overloads[0].result.name());
  }
};

using FunctionType = VectorcallType<FunctionObject>;

/// Each of `parameters` is a `Parameter` of cubinet/_torch/parameters.py.
void describe_function(nb::handle object, std::string name, std::string doc,
                       const nb::list& parameters) {
  FunctionObject& function = FunctionType::unwrap(object);
  function.name = std::move(name);
  function.doc = std::move(doc);
  auto& described = function.overloads[0].described;
  for (std::size_t i = 0; i < std::min(described.size(), parameters.size()); ++i) {
    auto& [label, converts, takes_none, by_position, by_keyword, fallback] = described[i];
    std::vector<nb::object> defaults;
    std::tie(label, defaults, converts, takes_none, by_position, by_keyword) =
        nb::cast<std::tuple<std::string, decltype(defaults), bool, bool, bool, bool>>(
            parameters[i]);
    fallback = defaults.empty() ? nb::object() : defaults[0];
  }
}

}  // namespace

nb::object make_function(RunningExtension& running, const cubinet_abi::Binding& binding) {
  std::string_view letters = binding.type;
  auto parameters = HostType::parse(letters).parts;
  const auto* trampoline = reinterpret_cast<const void*>(binding.call);
  return FunctionType::wrap(
      {&running, {{trampoline, binding.closure, std::move(parameters), HostType::parse(letters)}}});
}

void bind_extension_functions(nb::module_& module) {
  static auto properties = std::to_array<PyGetSetDef>({
      FunctionType::property<FunctionObject::get_name>("__name__", nullptr),
      FunctionType::property<FunctionObject::get_name>("__qualname__", nullptr),
      FunctionType::property<FunctionObject::get_doc>("__doc__", nullptr),
      FunctionType::property<FunctionObject::get_signature>("__signature__", nullptr),
      FunctionType::property<FunctionObject::get_types>(
          "types", "The parameters' and the result's, as a schema writes them."),
      {},
  });
  module.attr("Function") =
      FunctionType::create("cubinet._core._native.Function", nullptr, properties.data());
  module.def("describe_function", describe_function);
  module.def("set_origin", [](nb::handle function, nb::tuple origin) {
    FunctionType::unwrap(function).origin = std::move(origin);
  });
  module.def("share_gil", [](nb::handle function) {
    FunctionType::unwrap(function).overloads[0].shares = true;
  });
  module.def("add_overload", [](nb::handle function, nb::handle overload) {
    FunctionType::unwrap(function).overloads.push_back(FunctionType::unwrap(overload).overloads[0]);
  });
}

}  // namespace cubinet::python
