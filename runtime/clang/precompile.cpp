#include "runtime/clang/precompile.hpp"

#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Sema/Sema.h>

namespace cubinet::detail {
namespace {

/// Runs before the header is written.
class Finisher final : public clang::SemaConsumer {
 public:
  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }
  void HandleVTable(clang::CXXRecordDecl* record) override {
    to_emit_.emplace_back(record->getCanonicalDecl(), record->getLocation());
  }

  void HandleTranslationUnit(clang::ASTContext&) override {
    // Each file would otherwise instantiate the virtual functions of every class in use.
    sema_->TUScope = sema_->getCurScope();  // for a built-in function that one of them names first
    while (sema_->DefineUsedVTables()) sema_->PerformPendingInstantiations();
    sema_->TUScope = nullptr;
    sema_->VTableUses = std::move(to_emit_);
    // In CUDA, Clang lists every function for a check at the end of a file. It would then read
    // them all from the header, though the host's side needs no such check.
    sema_->DeclsToCheckForDeferredDiags.clear();
  }

 private:
  clang::Sema* sema_ = nullptr;
  decltype(clang::Sema::VTableUses) to_emit_;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> PrecompileAction::CreateASTConsumer(
    clang::CompilerInstance& compiler, llvm::StringRef file) {
  std::vector<std::unique_ptr<clang::ASTConsumer>> both;
  both.push_back(std::make_unique<Finisher>());
  both.push_back(GeneratePCHAction::CreateASTConsumer(compiler, file));
  return both.back() ? std::make_unique<clang::MultiplexConsumer>(std::move(both)) : nullptr;
}

}  // namespace cubinet::detail
