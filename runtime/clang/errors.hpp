#pragma once

#include <clang/Frontend/TextDiagnosticPrinter.h>

#include "runtime/nvrtc/clang_report.hpp"

namespace clang {
class ASTContext;
}

namespace cubinet::detail {

/// Writes Clang's usual log, and lists each error at the nearest line of the user's.
class ErrorCollector final : public clang::TextDiagnosticPrinter {
 public:
  ErrorCollector(llvm::raw_ostream& log, clang::DiagnosticOptions& options,
                 std::vector<ClangError>& errors)
      : TextDiagnosticPrinter(log, options), errors_(errors) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override;

  const clang::ASTContext* tree = nullptr;  ///< while there is one

 private:
  clang::SourceLocation last_place_;
  std::vector<ClangError>& errors_;
  bool takes_notes_ = false;
};

}  // namespace cubinet::detail
