#pragma once

#include <functional>

#include "runtime/vm/program.hpp"

namespace cubinet::detail::vm {

/// What stands for a function that no file defines. With neither member, it is unknown.
struct Import {
  Native native{};
  std::string refusal{};  ///< completes "cubinet cannot run ..."
};

using FindImport = std::function<Import(const std::string& name, const ir::Function& declaration)>;

/// Takes all that the entry points can reach, and nothing else. Throws one `CompileError` or
/// `UnsupportedError` for all that cannot be linked or run, each at the user's file and line.
Program link(std::vector<ir::Module> files, const FindImport& find_import);

}  // namespace cubinet::detail::vm
