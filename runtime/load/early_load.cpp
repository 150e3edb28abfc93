#include "runtime/load/early_load.hpp"

namespace cubinet::detail::glue {

EarlyLoad::EarlyLoad(Engine& engine, const ExtensionCode& code) {
  const auto context = engine.context_in_use();
  // The user may destroy a context of their own at any time.
  if (!context || context->home.number != 0) return;
  auto modules = code.modules;
  std::erase(modules, nullptr);
  if (modules.empty()) return;
  thread_ = std::jthread([modules = std::move(modules), context] {
    try {
      for (const auto& module : modules) module->load_early(*context);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the launch will report it
    }
  });
}

}  // namespace cubinet::detail::glue
