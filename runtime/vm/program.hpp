// An extension's host code, linked. It never changes, so any number of threads may run it.
#pragma once

#include <memory>
#include <unordered_map>

#include "runtime/vm/code.hpp"

namespace cubinet::detail::vm {

/// What host code holds when it takes a kernel's address.
struct Kernel {
  std::string symbol;
  std::size_t file = 0;
  std::size_t number = 0;        ///< among the program's kernels
  std::vector<Slot> parameters;  ///< in a launch's buffer
  std::size_t buffer_size = 0;
};

/// The host's copy of a variable. If a kernel uses it too, the cubin of `file` has the device's.
struct Variable {
  std::string symbol;
  std::size_t file = 0;
  std::span<std::byte> bytes;
  std::unique_ptr<std::byte[]> storage;
};

struct Program {
  /// Throws `Crash` if there is no function at `address`.
  [[nodiscard]] const Function& function_at(std::uint64_t address) const;
  // These give null if there is none.
  [[nodiscard]] const Kernel* kernel_at(const void* address) const;
  [[nodiscard]] const Variable* variable_at(const void* address) const;

  /// To be called in this order when the extension starts, and when the process ends.
  std::vector<const Function*> entries;
  std::vector<const Function*> destructors;

  std::unordered_map<const void*, std::unique_ptr<Function>> functions;
  std::unordered_map<const void*, std::unique_ptr<Kernel>> kernels;
  std::vector<Variable> variables;
  bool is_machine_code = false;      ///< then it has only kernels and variables
  std::vector<ir::Sources> sources;  ///< of each file
};

}  // namespace cubinet::detail::vm
