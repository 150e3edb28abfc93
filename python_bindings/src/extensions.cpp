#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python_bindings/src/bindings.hpp"
#include "python_bindings/src/extension_function.hpp"
#include "python_bindings/src/tensors.hpp"

namespace cubinet::python {
namespace {

namespace glue = detail::glue;
using Strings = std::vector<std::string>;

/// Each source is a path, or else text; and whether it is CUDA.
glue::ExtensionCode build(const std::vector<std::tuple<detail::Path, std::string, bool>>& sources,
                          Strings host_flags, Strings cuda_flags,
                          std::vector<detail::Path> include_dirs,
                          std::map<std::string, std::string> optional_macros) {
  glue::ExtensionRequest request{{},
                                 std::move(host_flags),
                                 std::move(cuda_flags),
                                 std::move(include_dirs),
                                 std::move(optional_macros),
                                 load_settings(),
                                 std::nullopt};
  for (const auto& [path, text, is_cuda] : sources) {
    Source source(path);
    source.text = text;
    request.sources.push_back({std::move(source), is_cuda});
  }
  if (const auto position = torch_position()) request.device = position->first;
  const nb::gil_scoped_release unlocked;
  return glue::build_extension(engine(), request);
}

/// Links the code and runs its entry points, whose requests describe what it defines.
void start(const glue::ExtensionCode& code, nb::object answer) {
  RunningExtension& running = *new RunningExtension(code, std::move(answer));
  for (const glue::Function* entry : running.glue.program.entries()) {
    ExtensionCall::run(running, [&](ExtensionCall& call) { return call.enter(*entry, {}); });
  }
}

}  // namespace

void bind_extensions(nb::module_& module) {
  bind_extension_functions(module);
  nb::class_<glue::ExtensionCode>(module, "Extension")
      .def_ro("digest", &glue::ExtensionCode::digest)
      .def_ro("from_cache", &glue::ExtensionCode::from_cache)
      .def("start", start);
  module.def("build_extension", build);
}

}  // namespace cubinet::python
