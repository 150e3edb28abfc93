// Where C++ leaves a choice, and programs have come to rely on g++'s.
#pragma once

#include <clang/CodeGen/ModuleBuilder.h>

namespace cubinet::detail {

/// Clang would initialise inline variables, and those of templates, before all the file's others.
void initialise_in_order(llvm::Module& module);

/// torch's build does not optimise, so another file can call a template's instance that this one
/// only uses.
void keep_instances(clang::CodeGenerator& generator);

/// A source may ask for old versions of the C library's functions, to run on old systems. The
/// sysroot has only one of each.
void drop_symbol_versions(llvm::Module& module);

}  // namespace cubinet::detail
