#include "runtime/glue/early_load.hpp"

namespace cubinet::detail::glue {

EarlyLoad::EarlyLoad(Engine& engine, const ExtensionCode& code) {
  constexpr std::size_t small = 1U << 20U;  // little is lost if it is never launched
  const auto device = engine.device_in_use();
  if (!device) return;
  auto modules = code.modules;
  std::erase_if(modules, [&](const auto& module) {
    if (!module) return true;
    const Binary& binary = module->code().binary;
    return binary.cubin.empty() || binary.cubin.size() > small ||
           binary.arch != engine.target_of(*device).name();
  });
  if (modules.empty()) return;
  thread_ = std::jthread([modules = std::move(modules), device] {
    try {
      for (const auto& module : modules) module->on(*device, {});
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the launch will report it
    }
  });
}

}  // namespace cubinet::detail::glue
