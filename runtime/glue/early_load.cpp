#include "runtime/glue/early_load.hpp"

namespace cubinet::detail::glue {

EarlyLoad::EarlyLoad(Engine& engine, const ExtensionCode& code) {
  const auto device = engine.device_in_use();
  if (!device) return;
  auto modules = code.modules;
  std::erase(modules, nullptr);
  if (modules.empty()) return;
  thread_ = std::jthread([modules = std::move(modules), device] {
    try {
      for (const auto& module : modules) module->load_early(*device);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the launch will report it
    }
  });
}

}  // namespace cubinet::detail::glue
