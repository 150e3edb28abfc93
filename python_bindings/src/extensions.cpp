#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python_bindings/src/bindings.hpp"
#include "python_bindings/src/extension_function.hpp"
#include "python_bindings/src/interrupts.hpp"
#include "python_bindings/src/libtorch.hpp"
#include "python_bindings/src/paddle_framework.hpp"
#include "python_bindings/src/tensors.hpp"
#include "python_bindings/src/torch_framework.hpp"
#include "runtime/host/libtorch_embedder.hpp"
#include "runtime/load/extension.hpp"
#include "runtime/load/variables.hpp"

namespace cubinet::python {
namespace {

using detail::ExtensionRequest;
using detail::LoadedExtension;
using detail::Path;
using Strings = std::vector<std::string>;

/// Each source is a path, or else text; and whether it is CUDA.
void construct(ExtensionRequest* self, std::string name,
               const std::vector<std::tuple<Path, std::string, bool>>& sources, Strings host_flags,
               Strings cuda_flags, std::vector<Path> include_dirs, std::string torch_version,
               Strings link_flags) {
  new (self) ExtensionRequest{std::move(name),
                              {},
                              std::move(host_flags),
                              std::move(cuda_flags),
                              std::move(include_dirs),
                              std::move(torch_version),
                              {},
                              std::move(link_flags)};
  for (const auto& [path, text, is_cuda] : sources) {
    Source source(path);
    source.text = text;
    self->sources.push_back({std::move(source), is_cuda});
  }
}

LoadedExtension build(const ExtensionRequest& request, bool spare_cuda, bool all_kernels,
                      bool may_compile, bool needs_a_target) {
  const Settings settings = load_settings();
  const auto position = torch_position();
  const Waiting waiting;
  return detail::load_extension(engine(), request, settings,
                                {position ? std::optional(position->first) : std::nullopt,
                                 spare_cuda, all_kernels, may_compile, needs_a_target});
}

nb::bytes build_library(const ExtensionRequest& request) {
  const Settings settings = load_settings();
  std::string bytes;
  {
    const Waiting waiting;
    bytes = detail::build_library(*engine(), request, settings);
  }
  return nb::bytes(bytes.data(), bytes.size());
}

auto list_kernels(const LoadedExtension& loaded) {
  const Waiting waiting;
  std::vector<std::tuple<std::string, std::string, std::string, std::size_t, std::string>> rows;
  for (auto& [name, signature, file_name, file, symbol] : loaded.kernels->list())
    rows.emplace_back(name, signature, file_name, file, symbol);
  return rows;
}

nb::tuple kernel_code(const LoadedExtension& loaded, std::size_t file, const std::string& symbol) {
  const auto code = [&] {
    const Waiting waiting;
    return loaded.kernels->code_of(file, symbol);
  }();
  return nb::make_tuple(nb::bytes(code.cubin.data(), code.cubin.size()), to_str(code.ptx),
                        code.symbol, code.registers, code.spill_bytes);
}

auto survey(const ExtensionRequest& request) {
  const auto [files, folders, has_macro_includes, advice] =
      detail::survey_extension(request, load_settings().package_dirs);
  return std::tuple(files, folders, has_macro_includes, advice,
                    detail::find_link_inputs(request.link_flags, {}).files);
}

/// Opens the code and runs its entry points, whose requests describe what it defines. It takes
/// the code out of `loaded`.
std::string start(LoadedExtension& loaded, nb::object answer, bool for_paddle) {
  Framework& framework = for_paddle ? paddle_framework() : torch_framework();
  RunningExtension& running =
      *new RunningExtension(std::move(loaded.code), framework, std::move(answer));
  for (const void* function : running.host.library.starts)
    ExtensionCall::run(running, [&](ExtensionCall& call) { return call.enter(function, {}); });
  return running.host.library.file;
}

/// Host code that has torch's own headers keeps the GIL, as it expects to. Only the threads that
/// ask a remote cache need it meanwhile.
void wait_for_native_code(const std::function<void()>& task) try {
  static const auto has_gil = reinterpret_cast<int (*)()>(
      detail::SharedLibrary::if_loaded({}).value().find("PyGILState_Check"));
  std::optional<Waiting> waiting;
  if (has_gil() != 0 && detail::environment("CUBINET_REMOTE")) waiting.emplace();
  task();
} catch (const nb::python_error& error) {
  const GilHeld gil;
  if (error.matches(PyExc_KeyboardInterrupt)) PyErr_SetInterrupt();
  throw Error(error.what());
}

/// The same for that kind of code, whose module Python then imports from the file.
std::string start_with_libtorch(LoadedExtension& loaded) {
  const auto& embedder = *new detail::host::LibtorchEmbedder(
      std::move(loaded.code), {wait_for_native_code, [] { return Py_IsInitialized() == 0; },
                               torch_framework().cuda_release()});
  embedder.start();
  return embedder.library().file;
}

}  // namespace

void bind_extensions(nb::module_& module) {
  bind_extension_functions(module);
  nb::class_<ExtensionRequest>(module, "ExtensionRequest")
      .def("__init__", construct)
      .def("build", build, nb::arg("spare_cuda") = false, nb::arg("all_kernels") = false,
           nb::arg("may_compile") = true, nb::arg("needs_a_target") = false, stops_at_exit)
      .def("build_library", build_library, stops_at_exit)
      .def("survey", survey);
  nb::class_<LoadedExtension>(module, "Extension")
      .def_ro("digest", &LoadedExtension::digest)
      .def_ro("from_cache", &LoadedExtension::from_cache)
      .def_ro("exports", &LoadedExtension::exports)
      .def("list_kernels", list_kernels, stops_at_exit)
      .def("kernel_code", kernel_code, stops_at_exit)
      .def_prop_ro("has_libtorch",
                   [](const LoadedExtension& loaded) { return loaded.code.has_libtorch; })
      .def("start_with_libtorch", start_with_libtorch, stops_at_exit)
      .def("renew", [](const LoadedExtension& loaded) { return loaded.sources.shelf->renew(); })
      .def("is_revision_of",
           [](const LoadedExtension& later, const LoadedExtension& earlier) {
             return detail::is_revision(later.sources, earlier.sources);
           })
      .def(
          "link",
          [](const LoadedExtension& loaded) {
            detail::host::check_imports(loaded.code.library, torch_framework());
          },
          stops_at_exit)
      .def("start", start, nb::arg("answer"), nb::arg("for_paddle") = false, stops_at_exit);
  module.def("philox_state", philox_state);
  module.def("convert_flag_paths", detail::convert_flag_paths);
  module.def("convert_link_paths", detail::convert_link_paths);
  module.def("targets_for_torch", [] {
    Strings names;
    for (const detail::Target target : detail::targets_for_torch()) names.push_back(target.name());
    return names;
  });
  module.def("capability_of",
             [](const std::string& arch) { return detail::Target::parse(arch).capability; });
}

}  // namespace cubinet::python
