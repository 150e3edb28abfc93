#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "python_bindings/src/bindings.hpp"
#include "python_bindings/src/launch_call.hpp"
#include "python_bindings/src/tensors.hpp"
#include "python_bindings/src/vectorcall_type.hpp"
#include "runtime/base/dtypes.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::python {
namespace {

using detail::LoadedModule;
using ModulePointer = std::shared_ptr<LoadedModule>;

struct KernelObject {
  std::unique_ptr<detail::LoadedKernel> kernel;

  nb::object call(PyObject* const* arguments, std::size_t count, PyObject* keywords) const {
    launch(*kernel, arguments, count, keywords);
    return nb::none();
  }
  [[nodiscard]] std::string repr() const { return "<cubinet.Kernel " + signature(*this) + ">"; }

  static std::string signature(const KernelObject& self) {
    return self.kernel->info().signature.to_string();
  }
  template <int KernelInfo::* Field>
  static int field(const KernelObject& self) {
    return self.kernel->info().*Field;
  }
};

using KernelType = VectorcallType<KernelObject>;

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
      {},
  });
  module.attr("Kernel") =
      KernelType::create("cubinet.Kernel",
                         "kernel(*args, grid, block, shared_mem=0, stream=None, cluster=None, "
                         "cooperative=False, overlap=False)",
                         properties.data());
}

/// For each: its name, its type in an operator's schema or else nothing, and whether it is
/// writable.
nb::list parameters_of(nb::handle kernel) {
  nb::list found;
  for (const Parameter& each : KernelType::unwrap(kernel).kernel->info().signature.parameters) {
    const bool is_pointer = each.kind == Parameter::Kind::pointer;
    const char* number = each.dtype == DType::boolean     ? "bool"
                         : detail::is_integer(each.dtype) ? "SymInt"
                                                          : "float";
    found.append(nb::make_tuple(each.name,
                                is_pointer                             ? "Tensor?"
                                : each.kind == Parameter::Kind::scalar ? number
                                                                       : "",
                                is_pointer && !each.read_only));
  }
  return found;
}

void bind_pointer(nb::module_& module) {
  const auto construct = [](UncheckedPointer* self, nb::handle target) {
    nb::object kept = nb::borrow(target);
    if (!tensor_type(target).is_tensor())
      kept = package_attribute("_core.frameworks", "checked_address")(target);
    new (self) UncheckedPointer{kept};
  };
  nb::class_<UncheckedPointer>(module, "Pointer",
                               "An address or a tensor, passed to a pointer parameter unchecked.")
      .def("__init__", construct, nb::arg("target").none());
}

/// Runs `copy(stream, device)` at torch's current position, without the GIL.
template <class Copy>
void copy_variable(Copy copy) {
  const auto position = torch_position();
  const nb::gil_scoped_release unlocked;
  copy(position ? position->second : nullptr,
       position ? std::optional(position->first) : std::nullopt);
}

/// A source crosses as a path, or as a `str` that may name one.
ModulePointer load(nb::handle source, const std::string& name, const Options& options,
                   const std::string& arch, bool shared) {
  const detail::KernelRequest request{nb::isinstance<nb::str>(source)
                                          ? Source(nb::cast<std::string>(source))
                                          : Source(nb::cast<detail::Path>(source)),
                                      name, options};
  Settings settings = load_settings();
  settings.arch = arch;
  const auto position = torch_position();
  const nb::gil_scoped_release unlocked;
  return detail::load_kernels(engine(), request, settings,
                              position ? std::optional(position->first) : std::nullopt, shared);
}

void bind_loaded_module(nb::module_& module) {
  nb::class_<LoadedModule>(module, "LoadedModule")
      .def("kernel",
           [](const ModulePointer& self, const std::string& name) {
             return KernelType::wrap({std::make_unique<detail::LoadedKernel>(self, name)});
           })
      .def("signatures",
           [](const LoadedModule& self) {
             nb::dict signatures;
             for (const auto& kernel : self.code().binary.kernels) {
               signatures[to_str(kernel.signature.name)] = to_str(kernel.signature.to_string());
             }
             return signatures;
           })
      .def("binary",
           [](const LoadedModule& self) {
             const Binary& binary = self.code().binary;
             return nb::make_tuple(nb::bytes(binary.cubin.data(), binary.cubin.size()), binary.arch,
                                   to_str(binary.log), binary.from_cache);
           })
      .def("has_variable", &LoadedModule::has_variable)
      .def("variable",
           [](const LoadedModule& self, const std::string& name) {
             const Parameter& pointer = self.variable(name).pointer;
             return nb::make_tuple(pointer.size, detail::describe(pointer.dtype).name);
           })
      .def("read",
           [](LoadedModule& self, const std::string& name) {
             const auto& variable = self.variable(name);
             std::vector<std::byte> bytes(variable.pointer.size);
             copy_variable([&](void* stream, std::optional<int> device) {
               self.read(variable, bytes, stream, device);
             });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("write", [](LoadedModule& self, const std::string& name, const nb::bytes& data) {
        const Argument::Bytes bytes(static_cast<const std::byte*>(data.data()), data.size());
        copy_variable([&](void* stream, std::optional<int> device) {
          self.write(self.variable(name), bytes, stream, device);
        });
      });
}

}  // namespace

void bind_kernels(nb::module_& module) {
  using Strings = std::vector<std::string>;
  bind_kernel_type(module);
  bind_pointer(module);
  bind_loaded_module(module);
  nb::class_<Options>(module, "Options")
      .def(nb::init<Strings, std::map<std::string, std::string>, Strings,
                    std::vector<detail::Path>>());
  module.def("load", load);
  module.def("parameters_of", parameters_of);
  module.def("cuda_type",
             [](std::string_view dtype) { return detail::dtype_named(dtype).cuda_type; });
}

}  // namespace cubinet::python
