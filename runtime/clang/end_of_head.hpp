// The worker's half of extension/shared_head.hpp.
#pragma once

#include <clang/Lex/Pragma.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "runtime/nvrtc/job.hpp"

namespace cubinet::detail {

/// At `#pragma cubinet_end_of_head`, this job and each later one go on in a copy of the process,
/// which sees that job's own root file.
class EndOfHead final : public clang::PragmaHandler {
 public:
  EndOfHead(const Job& job, llvm::vfs::OverlayFileSystem& files)
      : PragmaHandler("cubinet_end_of_head"), job_(job), files_(files) {}

  void HandlePragma(clang::Preprocessor&, clang::PragmaIntroducer, clang::Token&) override;

 private:
  const Job& job_;
  llvm::vfs::OverlayFileSystem& files_;
};

}  // namespace cubinet::detail
