// Which kernel a load means, as far as the source's tokens tell.
#pragma once

#include "runtime/compile/compilation.hpp"
#include "runtime/source/kernel_declarations.hpp"

namespace cubinet::detail {

using Declarations = std::vector<KernelDeclaration>;

/// Of the files that have `word` in them.
Declarations declarations_in(const SourceTree& tree, std::string_view word = {});
std::vector<std::string> distinct_names(const Declarations& declarations);

/// The name with the namespaces that the source puts it in, if only one fits.
std::string qualify(const std::string& expression, const Declarations& declarations);

/// A kernel's name with its template arguments. It is empty only if both inputs are.
std::string kernel_expression(const Unit& unit, std::string name,
                              const std::vector<std::string>& template_args);

/// The one definition of that kernel, or of the source's only one if `name` is empty. Its
/// specialisations do not count.
std::optional<KernelDeclaration> find_definition(const SourceTree& tree, std::string_view name);

/// Whether the source names the kernel anywhere else, as it would to instantiate it.
bool is_named_again(const SourceTree& tree, const KernelDeclaration& kernel);

}  // namespace cubinet::detail
