#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python_bindings/src/bindings.hpp"
#include "python_bindings/src/interpreter_state.hpp"
#include "runtime/cli/command_line.hpp"
#include "runtime/host/exceptions.hpp"

// NOLINTNEXTLINE: the macro's expansion is nanobind's
NB_MODULE(_native, module) {
  using namespace cubinet;
  using namespace cubinet::python;
  // Kernels are often held by module-level names until the interpreter ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error&) {
      set_python_error();
    } catch (const cubinet::detail::host::Raised&) {
      set_python_error();
    }
  });

  watch_for_exit();
  module.attr("version") = CUBINET_VERSION;
  bind_kernels(module);
  bind_wrappers(module);
  bind_tuning(module);
  bind_xla(module);
  bind_extensions(module);
  module.def("count_compile", [] { engine()->count_compile(); });
  module.def("stats", [] {
    const Stats counters = engine()->stats();
    return nb::make_tuple(counters.compiles, counters.hits, counters.bundle_hits,
                          counters.store_hits, counters.remote_hits, counters.compile_seconds);
  });
  module.def("run_command_line", [](std::vector<std::string> arguments) {
    Settings settings = load_settings();
    settings.warn = nullptr;
    const auto disassemble = [](const std::string& cubin) {
      const GilHeld gil;
      return nb::cast<std::string>(package_attribute(
          "_core.inspection", "disassemble")(nb::bytes(cubin.data(), cubin.size())));
    };
    const auto survey_python = [] {
      const GilHeld gil;
      cubinet::detail::PythonSurvey survey;
      const nb::object found = package_attribute("_install.diagnosing", "survey")();
      survey.install_command = nb::cast<std::string>(found[0]);
      survey.findings = nb::cast<decltype(survey.findings)>(found[1]);
      return survey;
    };
    const auto torch_version = [] {
      const GilHeld gil;
      const nb::object found =
          package_attribute("_install.installers", "installed_version")("torch");
      return found.is_none() ? std::string() : nb::cast<std::string>(found);
    };
    const GilReleased unlocked;
    return cubinet::detail::run_command_line(
        std::move(arguments), {engine(), settings, disassemble, survey_python, torch_version});
  });
}
