#include "runtime/clang/like_gcc.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "runtime/base/text.hpp"
#include "runtime/clang/file_system.hpp"

namespace cubinet::detail {

void initialise_in_order(llvm::Module& module) {
  llvm::DenseMap<const llvm::Value*, std::size_t> places;  // a function's is its variable's
  llvm::Function* all = nullptr;
  for (llvm::Function& function : module) {
    places.try_emplace(&function, places.size());
    if (function.getName().starts_with("_GLOBAL__sub_I_")) all = &function;
  }
  if (all == nullptr) return;
  llvm::transformGlobalCtors(module, [&](llvm::Constant* entry) -> llvm::Constant* {
    auto* own = llvm::cast<llvm::Function>(entry->getOperand(1));
    const bool is_usual = llvm::cast<llvm::ConstantInt>(entry->getOperand(0))->equalsInt(65535);
    if (!is_usual || llvm::cast<llvm::Constant>(entry->getOperand(2))->isNullValue()) return entry;
    llvm::Instruction* next = &all->front().front();
    for (llvm::Instruction& each : all->front()) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
      if (call != nullptr && places.lookup(call->getCalledOperand()) < places.lookup(own))
        next = each.getNextNode();
    }
    own->setComdat(nullptr);  // it has a guard, so each file may keep its own
    llvm::IRBuilder<>(next).CreateCall(own);
    return nullptr;
  });
}

void keep_instances(clang::CodeGenerator& generator) {
  for (llvm::Function& function : *generator.GetModule()) {
    if (!function.hasLinkOnceODRLinkage()) continue;
    const auto* instance = llvm::dyn_cast_or_null<clang::FunctionDecl>(
        generator.GetDeclForMangledName(function.getName()));
    const auto* pattern =
        instance != nullptr ? instance->getTemplateInstantiationPattern() : nullptr;
    // Only one that is declared apart from its definition can be missing elsewhere.
    if (pattern == nullptr || pattern->isFirstDecl() || pattern->isInlined()) continue;
    const clang::SourceManager& sources = pattern->getASTContext().getSourceManager();
    if (users_file(file_at(sources, pattern->getLocation())))
      function.setLinkage(llvm::GlobalValue::WeakODRLinkage);
  }
}

void drop_symbol_versions(llvm::Module& module) {
  std::string rest;
  for (const auto line : split(module.getModuleInlineAsm(), '\n')) {
    if (!trim(line).starts_with(".symver")) rest += concat(line, '\n');
  }
  module.setModuleInlineAsm(trim(rest));
}

}  // namespace cubinet::detail
