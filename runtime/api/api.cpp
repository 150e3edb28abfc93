// The public C++ API, over the engine.
#include <cubinet/cubinet.hpp>

#include "runtime/api/assembly.hpp"
#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/platform/terminal.hpp"
#include "runtime/base/text.hpp"
#include "runtime/deploy/exporting.hpp"
#include "runtime/load/kernels.hpp"

namespace cubinet {
namespace {

using detail::KernelSources;
using detail::Use;

/// Never destroyed, since other threads may be loading while the process exits.
const Runtime& default_runtime() {
  static const Runtime* const runtime = new Runtime();
  return *runtime;
}

}  // namespace

Source::Source(std::string path_or_text) {
  const auto dot = path_or_text.rfind('.');
  if (dot != std::string::npos && path_or_text.find_first_of("\n{;") == std::string::npos &&
      detail::is_one_of(
          detail::lower_case(path_or_text.substr(dot)),
          {".cu", ".cuh", ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".ptx", ".cubin"})) {
    path = detail::to_path(path_or_text);
  } else {
    text = std::move(path_or_text);
  }
}

void Kernel::launch(const Launch& shape, std::span<const Argument> arguments) const {
  loaded_->launch(shape, arguments, std::nullopt, true);
}

const KernelInfo& Kernel::info() const { return loaded_->info(); }

int Kernel::occupancy(Dim3 block, std::int64_t shared_mem) const {
  return loaded_->occupancy(block, shared_mem, std::nullopt);
}

Kernel Module::operator[](const std::string& name) const {
  return Kernel(std::make_shared<detail::LoadedKernel>(loaded_, name));
}

void Module::read(const std::string& variable, std::span<std::byte> into, void* stream) const {
  loaded_->read(loaded_->variable(variable), into, stream, std::nullopt);
}

void Module::write(const std::string& variable, std::span<const std::byte> from,
                   void* stream) const {
  loaded_->write(loaded_->variable(variable), from, stream, std::nullopt);
}

Runtime::Runtime(Settings settings)
    : settings_(std::move(settings)), engine_(detail::make_engine()) {
  // The wheel's library lies in cubinet/_core, among NVIDIA's packages.
  const detail::Path folder = detail::own_binary().parent_path();
  if (folder.filename() == "_core")
    settings_.package_dirs.push_back(folder.parent_path().parent_path());
}

Kernel Runtime::load_kernel(const Source& source, const std::string& name,
                            const Options& options) const {
  return Module(
      KernelSources({source, name, options}).load(engine_, settings_, {}, Use::shared))[""];
}

Module Runtime::load_module(const Source& source, const Options& options) const {
  return Module(KernelSources({source, "", options}).load(engine_, settings_, {}, Use::own));
}

Binary Runtime::compile_kernel(const Source& source, const std::string& name,
                               const Options& options, const std::string& arch) const {
  Settings settings = settings_;
  if (!arch.empty()) settings.arch = arch;
  return KernelSources({source, name, options})
      .load(engine_, settings, {}, Use::shared)
      ->code()
      .binary;
}

Stats Runtime::stats() const { return engine_->stats(); }

void Runtime::add_bundle(const std::filesystem::path& file) const { engine_->add_bundle(file); }

Kernel load_kernel(const Source& source, const std::string& name, const Options& options) {
  return default_runtime().load_kernel(source, name, options);
}

Module load_module(const Source& source, const Options& options) {
  return default_runtime().load_module(source, options);
}

Binary compile_kernel(const Source& source, const std::string& name, const Options& options,
                      const std::string& arch) {
  return default_runtime().compile_kernel(source, name, options, arch);
}

Stats stats() { return default_runtime().stats(); }

void add_bundle(const std::filesystem::path& file) { default_runtime().add_bundle(file); }

}  // namespace cubinet

/// For runtime/launcher. No exception can pass through the system's loader, so a failure is
/// printed, and the operators are then missing.
extern "C" CUBINET_EXPORT void cubinet_start_export(const char* library) try {
  using namespace cubinet::detail;
  start_export(make_engine(), std::filesystem::absolute(to_path(library)));
} catch (const std::exception& error) {
  cubinet::detail::print_error(
      cubinet::detail::concat("cubinet: ", library, " did not start: ", error.what(), '\n'));
}
