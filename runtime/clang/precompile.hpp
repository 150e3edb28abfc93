// Writing a precompiled header that leaves little to do at the end of each file that uses it.
#pragma once

#include <clang/Frontend/FrontendActions.h>

namespace cubinet::detail {

class PrecompileAction final : public clang::GeneratePCHAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override;
};

}  // namespace cubinet::detail
