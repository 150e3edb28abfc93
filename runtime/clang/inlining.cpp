#include "runtime/clang/inlining.hpp"

#include <llvm/IR/Instructions.h>

namespace cubinet::detail {
namespace {

/// It may throw, and is neither a template nor marked `inline`. Arithmetic's helpers are not so.
bool is_heavy(const llvm::Function* callee) {
  return callee != nullptr && !callee->isDeclaration() && !callee->isWeakForLinker() &&
         !callee->hasAvailableExternallyLinkage() &&
         !callee->hasFnAttribute(llvm::Attribute::InlineHint) &&
         !callee->hasFnAttribute(llvm::Attribute::AlwaysInline);
}

}  // namespace

void limit_inlining(llvm::Module& module) {
  constexpr std::size_t most_calls = 64;
  for (llvm::Function& function : module) {
    std::size_t calls = 0;
    for (llvm::BasicBlock& block : function) {
      auto* call = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator());
      if (call != nullptr && is_heavy(call->getCalledFunction()) && ++calls > most_calls)
        call->setIsNoInline();
    }
  }
}

}  // namespace cubinet::detail
