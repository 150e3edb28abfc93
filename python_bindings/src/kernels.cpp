#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "python_bindings/src/bindings.hpp"
#include "python_bindings/src/interrupts.hpp"
#include "python_bindings/src/kernel_object.hpp"
#include "python_bindings/src/tensors.hpp"
#include "runtime/base/dtypes.hpp"
#include "runtime/kernels/kernel_names.hpp"
#include "runtime/load/tuning.hpp"

namespace cubinet::python {
namespace {

using detail::KernelSources;
using detail::LoadedModule;
using ModulePointer = std::shared_ptr<LoadedModule>;

/// Runs `copy(stream, device)` at torch's current position, without the GIL.
template <class Copy>
void copy_variable(Copy copy) {
  const auto position = torch_position();
  const GilReleased unlocked;
  copy(position ? position->second : nullptr,
       position ? std::optional(position->first) : std::nullopt);
}

/// Python does not own the shelf itself, since a compile may let go of it without the GIL.
struct SharedShelf {
  std::shared_ptr<detail::FileShelf> files = std::make_shared<detail::FileShelf>();
};

/// A source crosses as a path, or as a `str` that may name one.
Source to_source(nb::handle source) {
  return nb::isinstance<nb::str>(source) ? Source(nb::cast<std::string>(source))
                                         : Source(nb::cast<detail::Path>(source));
}

void read_sources(KernelSources* self, const nb::list& sources, const std::string& name,
                  const Options& options, const SharedShelf& shelf) {
  detail::KernelRequest request{to_source(sources[0]), name, options};
  for (std::size_t i = 1; i < sources.size(); ++i) request.linked.push_back(to_source(sources[i]));
  const GilReleased unlocked;
  new (self) KernelSources(std::move(request), shelf.files);
}

ModulePointer load(const KernelSources& sources, const std::string& arch, std::string_view use,
                   std::optional<int> device) {
  Settings settings = load_settings();
  settings.arch = arch;
  if (const auto position = torch_position(); position && !device) device = position->first;
  const Waiting waiting;
  using enum detail::Use;
  return sources.load(engine(), settings, device,
                      use == "shared" ? shared
                      : use == "own"  ? own
                                      : trial);
}

/// A `Definition` of cubinet/_core/templates.py, or None.
nb::object definition_in(const KernelSources& sources) {
  if (sources.files().empty()) return nb::none();
  const detail::SourceTree& tree = sources.files()[0].unit->tree;
  const std::string_view name = detail::trim(sources.request().name);
  const auto found = detail::find_definition(tree, name);
  if (!found) return nb::none();
  return nb::make_tuple(found->name, found->template_parameters, found->parameters,
                        found->parameter_names,
                        name.empty() && found->is_template && detail::is_named_again(tree, *found));
}

/// Runs `use(context)` without the GIL.
template <class Use>
auto with_the_cache(int device, Use use) {
  const Settings settings = load_settings();
  const GilReleased unlocked;
  return use(engine()->context(settings, engine()->choose_target(settings, device).target));
}

void bind_sources(nb::module_& module) {
  using detail::LoadContext;
  nb::class_<SharedShelf>(module, "Shelf")
      .def(nb::init<>())
      .def("seal", [](const SharedShelf& self) { self.files->seal(); });
  nb::class_<KernelSources>(module, "Sources")
      .def("__init__", read_sources)
      .def("load", load, nb::arg(), nb::arg(), nb::arg().none(), stops_at_exit)
      .def("definition", definition_in)
      .def("find_winner",
           [](const KernelSources& self, int device, const std::string& subject) {
             return with_the_cache(device, [&](const LoadContext& context) {
               return detail::find_winner(context, self, subject);
             });
           })
      .def("keep_winner", [](const KernelSources& self, int device, const std::string& subject,
                             const std::string& winner, bool is_new) {
        with_the_cache(device, [&](const LoadContext& context) {
          detail::KernelRequest request = self.request();
          request.tuned = {subject, winner};
          if (is_new) detail::keep_winner(context, self, {subject, winner});
          engine()->record(request, context);
        });
      });
}

void bind_loaded_module(nb::module_& module) {
  nb::class_<LoadedModule>(module, "LoadedModule")
      .def("kernel",
           [](const ModulePointer& self, const std::string& name, nb::object origin) {
             return make_kernel(std::make_unique<detail::LoadedKernel>(self, name),
                                std::move(origin));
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
             int spill_bytes = 0;
             for (const KernelInfo& kernel : binary.kernels) spill_bytes += kernel.spill_bytes;
             return nb::make_tuple(nb::bytes(binary.cubin.data(), binary.cubin.size()), binary.arch,
                                   to_str(binary.log), binary.from_cache, to_str(binary.ptx),
                                   spill_bytes);
           })
      .def("has_variable", &LoadedModule::has_variable)
      .def("changeable_variables",
           [](LoadedModule& self) {
             std::vector<std::string> names;
             for (const auto& variable : self.code().variables) {
               if (self.is_on_a_gpu() && !variable.pointer.read_only)
                 names.push_back(variable.pointer.name);
             }
             return names;
           })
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
  bind_sources(module);
  bind_loaded_module(module);
  nb::class_<Options>(module, "Options")
      .def(nb::init<Strings, std::map<std::string, std::string>, Strings,
                    std::vector<detail::Path>>());
  module.def("is_path", [](nb::handle source) { return !to_source(source).path.empty(); });
  module.def("add_bundle", [](const detail::Path& file) { engine()->add_bundle(file); });
  module.def("cuda_type",
             [](std::string_view dtype) { return detail::dtype_named(dtype).cuda_type; });
}

}  // namespace cubinet::python
