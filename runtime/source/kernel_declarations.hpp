// What the tokens alone say about a file's kernels. The compiler has the last word on everything
// but the names of parameters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/source/tokens.hpp"

namespace cubinet::detail {

struct KernelDeclaration {
  std::string name;  ///< with its named namespaces
  bool is_template = false;
  bool is_conditional = false;               ///< within an `#if`, or a macro's definition
  std::vector<std::string> parameter_names;  ///< empty where a parameter has none
  /// These two have each one's tokens, with a space between them.
  std::vector<std::string> parameters;
  std::vector<std::string> template_parameters;
  std::optional<std::size_t> body;  ///< the index of its `{`
};

/// Leaves out any `__global__` whose declaration a macro makes uncertain.
std::vector<KernelDeclaration> find_kernel_declarations(Tokens tokens);

}  // namespace cubinet::detail
