#include "runtime/vm/program.hpp"

namespace cubinet::detail::vm {

const Function& Program::function_at(std::uint64_t address) const {
  const auto found = functions.find(reinterpret_cast<const void*>(address));
  if (found == functions.end())
    throw Crash("an extension's host code called a null or wild function pointer");
  return *found->second;
}

const Kernel* Program::kernel_at(const void* address) const {
  const auto found = kernels.find(address);
  return found == kernels.end() ? nullptr : found->second.get();
}

const Variable* Program::variable_at(const void* address) const {
  for (const Variable& variable : variables) {
    if (variable.bytes.data() == address) return &variable;
  }
  return nullptr;
}

}  // namespace cubinet::detail::vm
