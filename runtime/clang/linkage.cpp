#include "runtime/clang/linkage.hpp"

namespace cubinet::detail {

Fields set_linkage(llvm::Module& module, Job::Host host) {
  Fields exports;
  if (module.getTargetTriple().isOSWindows()) return exports;
  for (llvm::GlobalObject& each : module.global_objects()) {
    const llvm::StringRef name = each.getName();
    if (!each.hasExternalLinkage()) continue;
    if (each.isDeclaration()) {
      if (host != Job::Host::stand_ins && (name.starts_with("Py") || name.starts_with("_Py")))
        each.setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
    } else if (llvm::isa<llvm::Function>(each) && !name.starts_with("_") &&
               !name.contains("cubinet_")) {
      each.setVisibility(llvm::GlobalValue::ProtectedVisibility);
      if (!name.starts_with("PyInit_")) exports.emplace_back(name);
    }
  }
  return exports;
}

}  // namespace cubinet::detail
