#include "python_bindings/src/kernel_object.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "python_bindings/src/argument_reader.hpp"
#include "python_bindings/src/launch_call.hpp"
#include "python_bindings/src/tracers.hpp"
#include "python_bindings/src/untraced.hpp"
#include "python_bindings/src/vectorcall_type.hpp"
#include "runtime/base/dtypes.hpp"

namespace cubinet::python {
namespace {

using detail::concat;

/// A template, each of whose instances is loaded when a call first needs it.
class Deducer {
 public:
  /// `rules` is a `Template` of cubinet/_core/templates.py.
  explicit Deducer(nb::object rules)
      : rules_(std::move(rules)),
        name_(nb::cast<std::string>(rules_.attr("name"))),
        arity_(nb::list(rules_.attr("parameters")).size()),
        deciding_(nb::cast<std::vector<std::size_t>>(rules_.attr("deciding"))),
        wants_ranks_(nb::cast<bool>(rules_.attr("wants_ranks"))) {}

  [[nodiscard]] const nb::object& rules() const { return rules_; }
  [[nodiscard]] std::string signature() const {
    return nb::cast<std::string>(rules_.attr("signature"));
  }

  nb::object instance_for(std::span<PyObject* const> arguments) {
    if (arguments.size() != arity_) {
      throw ArgumentError(concat(name_, " takes ", arity_, " arguments, but got ", arguments.size(),
                                 ".\nIts signature is ", signature()));
    }
    std::u16string key;  // each one's dtype and rank
    std::optional<int> device;
    for (const std::size_t index : deciding_) {
      TensorShape shape;
      const Array array = examine(arguments[index], index, wants_ranks_ ? &shape : nullptr);
      key += {static_cast<char16_t>(array.dtype), static_cast<char16_t>(shape.sizes.size())};
      if (!device) device = array.device;
    }
    if (const auto known = instances_.find(key); known != instances_.end()) [[likely]]
      return known->second;
    const Suspension tracing = untraced();
    nb::list found;
    for (std::size_t i = 0; i < key.size(); i += 2)
      found.append(nb::make_tuple(detail::describe(DType{key[i]}).name, int{key[i + 1]}));
    nb::object made = Callback(nb::getattr(rules_, "instantiate"))(found, device);
    return instances_.try_emplace(key, std::move(made)).first->second;
  }

 private:
  Array examine(nb::handle argument, std::size_t index, TensorShape* shape) const try {
    const nb::object tensor = tensor_in(argument);
    if (!tensor.is_valid()) return {};
    if (tensor_type(tensor).is_torch) refuse_if_traced(name_);
    std::vector<nb::object> owners;
    return read_tensor(tensor, tensor_type(tensor), std::nullopt, owners, shape).array;
  } catch (const UnreadableTensor& error) {
    throw ArgumentError(concat(name_, ": argument ", index + 1, ' ', error.what(), '.'));
  }

  nb::object rules_;
  std::string name_;
  std::size_t arity_;
  std::vector<std::size_t> deciding_;
  bool wants_ranks_;
  std::map<std::u16string, nb::object> instances_;
};

/// It has one of the first two.
struct KernelObject {
  std::unique_ptr<detail::LoadedKernel> kernel;
  std::unique_ptr<Deducer> deducer;
  nb::object origin;

  nb::object call(PyObject* const* values, std::size_t count, PyObject* keywords) const {
    const std::span arguments(values, count);
    launch(kernel ? *kernel : kernel_in(deducer->instance_for(arguments)), arguments, keywords);
    return nb::none();
  }
  [[nodiscard]] std::string repr() const { return "<cubinet.Kernel " + signature(*this) + ">"; }

  [[nodiscard]] detail::LoadedKernel& compiled() const {
    if (kernel) return *kernel;
    throw ArgumentError(concat(deducer->signature(),
                               " has code for each of its types.\nLoad one with template_args."));
  }

  static std::string signature(const KernelObject& self) {
    return self.kernel ? self.kernel->info().signature.to_string() : self.deducer->signature();
  }
  template <int KernelInfo::* Field>
  static int field(const KernelObject& self) {
    return self.compiled().info().*Field;
  }
  static nb::object ptx(const KernelObject& self) {
    return package_attribute("_core.inspection", "kept_ptx")(to_str(self.compiled().binary().ptx));
  }
  static nb::object sass(const KernelObject& self) {
    const std::string& cubin = self.compiled().binary().cubin;
    return package_attribute("_core.inspection", "disassemble")(
        nb::bytes(cubin.data(), cubin.size()), self.compiled().info().symbol);
  }
};

using KernelType = VectorcallType<KernelObject>;

int occupancy(nb::handle self, nb::handle block, std::int64_t shared_mem) {
  const detail::LoadedKernel& kernel = kernel_in(self);
  const Dim3 shape = read_shape(block, "block");
  const auto position = torch_position();
  const GilReleased unlocked;
  return kernel.occupancy(shape, shared_mem,
                          position ? std::optional(position->first) : std::nullopt);
}

/// Each is a `Parameter` of cubinet/_core/templates.py, but for its last member.
nb::list parameters_of(nb::handle kernel) {
  nb::list found;
  for (const Parameter& each : kernel_in(kernel).info().signature.parameters) {
    const bool is_view = each.form == Parameter::Form::view;
    const bool is_pointer = each.kind == Parameter::Kind::pointer;
    const char* number = each.dtype == DType::boolean     ? "bool"
                         : detail::is_integer(each.dtype) ? "SymInt"
                                                          : "float";
    found.append(
        nb::make_tuple(each.name,
                       is_pointer || is_view                  ? "Tensor?"
                       : each.kind == Parameter::Kind::scalar ? number
                                                              : "",
                       is_view ? !each.members[0].read_only : is_pointer && !each.read_only,
                       is_pointer ? each.alignment : 0));
  }
  return found;
}

}  // namespace

nb::object make_kernel(std::unique_ptr<detail::LoadedKernel> kernel, nb::object origin) {
  return KernelType::wrap({std::move(kernel), nullptr, std::move(origin)});
}

detail::LoadedKernel& kernel_in(nb::handle object) { return KernelType::unwrap(object).compiled(); }

void bind_kernel_type(nb::module_& module) {
  static auto properties = std::to_array<PyGetSetDef>({
      KernelType::property<KernelObject::signature>("signature",
                                                    "The name and the parameters, as C++."),
      KernelType::property<KernelObject::field<&KernelInfo::registers>>(
          "registers", "Registers for each thread."),
      KernelType::property<KernelObject::field<&KernelInfo::static_shared_mem>>(
          "static_shared_mem", "Bytes of shared memory that the kernel declares."),
      KernelType::property<KernelObject::field<&KernelInfo::max_threads_per_block>>(
          "max_threads_per_block", "The largest block that it can run in."),
      KernelType::property<KernelObject::field<&KernelInfo::spill_bytes>>(
          "spill_bytes", "Bytes that its code stores to local memory for want of registers."),
      KernelType::property<KernelObject::ptx>("ptx", "The PTX of its load."),
      KernelType::property<KernelObject::sass>("sass", "Its machine code, from nvdisasm."),
      {},
  });
  module.attr("Kernel") =
      KernelType::create("cubinet.Kernel",
                         "kernel(*args, grid, block, shared_mem=0, stream=None, cluster=None, "
                         "cooperative=False, overlap=False)",
                         properties.data());
  KernelType::method("occupancy", occupancy, nb::arg("block"), nb::arg("shared_mem") = 0,
                     "How many such blocks one multiprocessor can hold at once.");
  module.def("deducing_kernel", [](nb::object rules, nb::object origin) {
    return KernelType::wrap(
        {nullptr, std::make_unique<Deducer>(std::move(rules)), std::move(origin)});
  });
  module.def("template_of", [](nb::handle kernel) {
    const auto& deducer = KernelType::unwrap(kernel).deducer;
    return deducer ? deducer->rules() : nb::none();
  });
  module.def("instance_for", [](nb::handle kernel, const nb::tuple& arguments) {
    const auto& deducer = KernelType::unwrap(kernel).deducer;
    return deducer ? deducer->instance_for(items_of(arguments)) : nb::borrow(kernel);
  });
  module.def("parameters_of", parameters_of);
}

}  // namespace cubinet::python
