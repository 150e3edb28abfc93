#include "runtime/clang/device_module.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Transforms/IPO/Internalize.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace cubinet::detail {

std::string finish_device_module(llvm::Module& module, const Job& job) {
  const auto is_unwanted = [&](llvm::Value* value) {
    const auto* function = llvm::dyn_cast<llvm::Function>(value);
    return !job.name_expressions.empty() && function != nullptr && !function->isDeclaration() &&
           !llvm::is_contained(job.name_expressions, function->getName());
  };
  llvm::removeFromUsedLists(module, is_unwanted);
  for (llvm::Function& function : module) {
    if (is_unwanted(&function)) {
      function.setComdat(nullptr);
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
    } else if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel &&
               function.hasLocalLinkage()) {
      function.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
  }

  // Without it, the assembler names any function that is missed.
  const auto bitcode = llvm::MemoryBuffer::getFile(job.builtins);
  if (!bitcode) return {};
  auto library = llvm::getLazyBitcodeModule(**bitcode, module.getContext());
  if (!library) return "cannot read " + job.builtins + ": " + llvm::toString(library.takeError());
  (*library)->setTargetTriple(module.getTargetTriple());
  (*library)->setDataLayout(module.getDataLayout());
  const auto hide = [](llvm::Module& whole, const llvm::StringSet<>& added) {
    llvm::internalizeModule(
        whole, [&](const llvm::GlobalValue& each) { return !added.contains(each.getName()); });
  };
  const bool has_failed =
      llvm::Linker::linkModules(module, std::move(*library), llvm::Linker::LinkOnlyNeeded, hide);
  return has_failed ? "cannot link " + job.builtins : "";
}

}  // namespace cubinet::detail
