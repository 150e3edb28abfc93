#pragma once

#include <clang/Frontend/TextDiagnosticPrinter.h>

#include "runtime/nvrtc/clang_report.hpp"

namespace clang {
class CompilerInstance;
}

namespace cubinet::detail {

/// Writes Clang's usual log, and lists each error at the nearest line of the user's. Of the
/// warnings, it lists those that g++ would give too.
class ErrorCollector final : public clang::TextDiagnosticPrinter {
 public:
  ErrorCollector(llvm::raw_ostream& log, clang::DiagnosticOptions& options, ClangReport& report)
      : TextDiagnosticPrinter(log, options), errors_(report.errors), warnings_(report.warnings) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override;

  const clang::CompilerInstance* compiler = nullptr;  ///< while it reads a source

 private:
  clang::SourceLocation last_place_;
  std::vector<ClangError>& errors_;
  Fields& warnings_;
  bool takes_notes_ = false;
};

}  // namespace cubinet::detail
