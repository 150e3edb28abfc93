#include "runtime/clang/compile.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>

#include "runtime/clang/consumer.hpp"
#include "runtime/clang/end_of_head.hpp"
#include "runtime/clang/errors.hpp"
#include "runtime/clang/file_system.hpp"
#include "runtime/clang/precompile.hpp"

namespace cubinet::detail {
namespace {

class CodeAction final : public clang::ASTFrontendAction {
 public:
  CodeAction(const Job& job, JobResult& result, ClangReport& report, const Tell& tell)
      : job_(job), result_(result), report_(report), tell_(tell) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    static_cast<ErrorCollector&>(compiler.getDiagnosticClient()).compiler = &compiler;
    predefined_ = compiler.getPreprocessor().getPredefines();
    if (!job_.head.empty()) {
      auto& files = llvm::cast<llvm::vfs::OverlayFileSystem>(compiler.getVirtualFileSystem());
      compiler.getPreprocessor().AddPragmaHandler(new EndOfHead(job_, files));
    }
    return make_consumer(compiler, job_, result_, report_, tell_);
  }

  /// One precompiled header serves many flags, so their macros replace those that it was made with.
  void ExecuteAction() override {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    preprocessor.setPredefines(std::move(predefined_));
    ASTFrontendAction::ExecuteAction();
    // If the parser has stopped at a missing header, this finds the others much sooner.
    preprocessor.setTokenWatcher(nullptr);
    getCompilerInstance().getSema().TUScope = nullptr;  // it went with the parser
    if (preprocessor.getCurrentFileLexer() != nullptr) preprocessor.LexTokensUntilEOF();
  }

  const Job& job_;
  JobResult& result_;
  ClangReport& report_;
  const Tell& tell_;
  std::string predefined_;
};

}  // namespace

JobResult run_clang(const std::string& sysroot, const Job& job, const Tell& tell) {
  JobResult result;
  ClangReport report;
  llvm::raw_string_ostream log(result.log);
  clang::DiagnosticOptions style;
  style.ShowPresumedLoc = true;
  ErrorCollector errors(log, style, report);
  const auto files = files_of(sysroot, job);

  std::vector<const char*> arguments{"/clang++"};
  for (const std::string& option : job.options) arguments.push_back(option.c_str());
  if (job.kind != Job::Kind::precompile) arguments.push_back(main_file);
  clang::CreateInvocationOptions reading;
  reading.VFS = files;
  reading.Diags = clang::CompilerInstance::createDiagnostics(*files, style, &errors, false);
  reading.Diags->setIgnoreAllWarnings(true);
  if (auto invocation = clang::createInvocation(arguments, reading);
      invocation && report.errors.empty()) {
    clang::CompilerInstance compiler(std::move(invocation));
    compiler.setVirtualFileSystem(files);
    compiler.createDiagnostics(&errors, false);
    compiler.getDiagnostics().setFatalsAsError(true);  // to find every missing header
    compiler.setVerboseOutputStream(log);
    compiler.getFrontendOpts().DisableFree = compiler.getCodeGenOpts().DisableFree = false;
    compiler.getPreprocessorOpts().DisablePCHOrModuleValidation =
        clang::DisableValidationForModuleKind::All;
    if (job.kind == Job::Kind::precompile) {
      compiler.getFrontendOpts().OutputFile = job.folder;
      PrecompileAction action;
      compiler.ExecuteAction(action);
    } else {
      compiler.getFrontendOpts().SkipFunctionBodies = true;
      CodeAction action(job, result, report, tell);
      compiler.ExecuteAction(action);
    }
    if (!compiler.getDiagnostics().hasErrorOccurred()) result.status = JobResult::Status::compiled;
  }
  result.report = encode(report);
  return result;
}

}  // namespace cubinet::detail
