// A file's kernels and device variables, as its host code has them.
#pragma once

#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>

#include <set>

#include "runtime/nvrtc/clang_report.hpp"

namespace clang {
class DeclContext;
class VarDecl;
}  // namespace clang

namespace cubinet::detail {

/// A kernel's launcher, or the host's copy of a variable.
struct HostSide {
  std::string symbol;
  llvm::GlobalObject* object;
};

/// Under nvcc a launcher has its kernel's own symbol, by which a C++ file may declare it. Call this
/// last, since Clang knows a function only by the name that it gave it.
void name_launchers_as_kernels(clang::CodeGenerator& generator);

class DeviceEntities {
 public:
  /// Call it before any code is made.
  void prepare_variables(const clang::DeclContext& scope, ClangReport& report);
  /// Adds them to the report too. With `is_relocatable`, other files may use the variables.
  std::vector<HostSide> list(clang::CodeGenerator& generator, bool is_relocatable,
                             ClangReport& report) const;

 private:
  std::set<const clang::VarDecl*> unmarked_;
};

}  // namespace cubinet::detail
