#include "runtime/clang/consumer.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/BackendUtil.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "runtime/base/text.hpp"
#include "runtime/clang/device_module.hpp"
#include "runtime/clang/file_record.hpp"
#include "runtime/clang/file_system.hpp"
#include "runtime/clang/imports.hpp"
#include "runtime/clang/inlining.hpp"
#include "runtime/clang/late_bodies.hpp"
#include "runtime/clang/layouts.hpp"
#include "runtime/clang/like_gcc.hpp"
#include "runtime/clang/linkage.hpp"
#include "runtime/clang/marks.hpp"
#include "runtime/clang/outliner.hpp"
#include "runtime/clang/skipping.hpp"
#include "runtime/clang/throwing_destructors.hpp"

namespace cubinet::detail {
namespace {

using namespace clang;

std::set<std::size_t> files_to_outline(const Job& job) {
  std::set<std::size_t> files;
  for (const std::string& name : job.name_expressions)
    files.insert(leading_number(name).value_or(0));
  return files;
}

/// pybind11 has tables and functions that use only each other. LLVM would optimise all 2,000, and
/// drop them at the end.
void drop_dead_code(llvm::Module& module) {
  llvm::ModuleAnalysisManager none;
  llvm::GlobalDCEPass().run(module, none);
}

/// The code is made only once the whole file has been parsed without an error.
class Consumer final : public ASTConsumer {
 public:
  Consumer(CompilerInstance& compiler, const Job& job, JobResult& result, ClangReport& report,
           const Tell& tell)
      : compiler_(compiler),
        job_(job),
        result_(result),
        report_(report),
        tell_(tell),
        outliner_(compiler.getSourceManager(), files_to_outline(job)) {
    context_.setDiscardValueNames(true);
    context_.setDiagnosticHandlerCallBack(take_diagnostic, this);
    compiler.getPreprocessor().setTokenWatcher([this](const Token& token) {
      filler_.see(token);
      late_bodies_.see(token);
      outliner_.see(token);
    });
  }

  bool shouldSkipFunctionBody(Decl* declaration) override {
    FunctionDecl* function = declaration->getAsFunction();
    if (compiler_.getPreprocessor().isMacroDefined(constructing_on_the_host))
      give_a_default_constructor_to_the_host(function);
    if (function == nullptr) return false;
    if (!job_.skipped_bodies.empty() &&
        llvm::is_contained(job_.skipped_bodies, name_if_dispensable(function)))
      return true;
    if (!(is_for_the_host()
              ? is_device_only(*function)
              : is_an_unwanted_kernel(*function) || is_a_librarys_host_code(*function)))
      return late_bodies_.put_off(*function);
    if (function->hasAttr<CUDAGlobalAttr>()) filler_.expect(*function);
    return true;
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    filler_.fill_in();
    pass_on([=](ASTConsumer& next) { next.HandleTopLevelDecl(group); });
    // A run that lacks a header is lost, so the parser stops.
    return std::ranges::all_of(report_.errors, &std::string::empty, &ClangError::missing_header);
  }
  void HandleInlineFunctionDefinition(FunctionDecl* each) override {
    pass_on([=](ASTConsumer& next) { next.HandleInlineFunctionDefinition(each); });
  }
  void HandleTagDeclDefinition(TagDecl* each) override {
    if (const auto* record = dyn_cast<CXXRecordDecl>(each)) {
      classes_.push_back(record);
      give_defaulted_members_to_both(*record);
    }
    pass_on([=](ASTConsumer& next) { next.HandleTagDeclDefinition(each); });
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl* each) override {
    steps_.emplace_back(
        [=](ASTConsumer& next) { next.HandleCXXStaticMemberVarInstantiation(each); });
  }
  void CompleteTentativeDefinition(VarDecl* each) override {
    pass_on([=](ASTConsumer& next) { next.CompleteTentativeDefinition(each); });
  }
  void HandleVTable(CXXRecordDecl* each) override {
    pass_on([=](ASTConsumer& next) { next.HandleVTable(each); });
  }

  void HandleTranslationUnit(ASTContext& tree) override {
    compiler_.getPreprocessor().setTokenWatcher(nullptr);
    if (!has_failed()) late_bodies_.parse_the_used(compiler_.getSema());
    if (!has_failed() && is_for_the_host()) refuse_lost_objects(tree);
    if (has_failed()) return;
    DeviceEntities entities;
    if (is_for_the_host()) {
      if (!job_.name_expressions.empty())
        report_.outline = outliner_.finish(*tree.getTranslationUnitDecl());
      entities.prepare_variables(*tree.getTranslationUnitDecl(), report_);
    }
    const auto generator = CreateLLVMCodeGen(compiler_, "cubinet", context_);
    generator->Initialize(tree);
    generator_ = generator.get();
    for (const auto& step : steps_) step(*generator);
    generator->HandleTranslationUnit(tree);
    generator_ = nullptr;
    if (has_failed()) return;

    llvm::Module& module = *generator->GetModule();
    if (is_for_the_host()) {
      const auto host_sides =
          entities.list(*generator, tree.getLangOpts().GPURelocatableDeviceCode, report_);
      if (shares_an_unsure_class()) {
        for (DeviceEntity& each : report_.entities) each.expression.clear();
      }
      initialise_in_order(module);
      keep_instances(*generator);
      drop_symbol_versions(module);
      report_.exports = set_linkage(module, job_.host);
      if (job_.host != Job::Host::nothing)
        add_file_record(module, job_.host, *route_imports(*generator, report_), host_sides);
      name_launchers_as_kernels(*generator);
      if (!host_sides.empty())
        tell_(encode(JobResult{
            .status = JobResult::Status::under_way, .log = {}, .report = encode(report_)}));
      drop_dead_code(module);
      limit_inlining(module);
    } else if (const std::string error = finish_device_module(module, job_); !error.empty()) {
      return fail(error);
    }
    llvm::SmallString<0> code;
    emitBackendOutput(
        compiler_, compiler_.getCodeGenOpts(), tree.getTargetInfo().getDataLayoutString(), &module,
        is_for_the_host() ? Backend_EmitObj : Backend_EmitAssembly,
        &compiler_.getVirtualFileSystem(), std::make_unique<llvm::raw_svector_ostream>(code));
    result_.cubin = code.str();
  }

 private:
  /// Making code reads more of a precompiled header, whose declarations then arrive here too.
  void pass_on(std::function<void(ASTConsumer&)> step) {
    generator_ != nullptr ? step(*generator_) : steps_.push_back(std::move(step));
  }

  [[nodiscard]] bool is_for_the_host() const { return job_.kind == Job::Kind::host_object; }
  /// The job has the symbols of the wanted ones, unless it wants all.
  [[nodiscard]] bool is_an_unwanted_kernel(const FunctionDecl& function) const {
    const auto may_be_it = [&](const std::string& symbol) {
      return contains(symbol, function.getName());
    };
    return function.hasAttr<CUDAGlobalAttr>() && !job_.name_expressions.empty() &&
           std::ranges::none_of(job_.name_expressions, may_be_it);
  }
  /// Any plain class of the user's may reach a kernel, as bytes.
  [[nodiscard]] bool shares_an_unsure_class() const {
    const std::set<std::size_t> own_files = files_to_outline(job_);
    return std::ranges::any_of(classes_, [&](const CXXRecordDecl* each) {
      const auto file = users_file(file_at(compiler_.getSourceManager(), each->getLocation()));
      return file && own_files.contains(*file) && each->isTriviallyCopyable() &&
             may_differ_under_msvc(*each);
    });
  }
  [[nodiscard]] bool has_failed() const { return compiler_.getDiagnostics().hasErrorOccurred(); }

  void fail(const std::string& message, SourceLocation place = {}) const {
    DiagnosticsEngine& engine = compiler_.getDiagnostics();
    engine.Report(place, engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << message;
  }

  /// The back end's errors are mostly about assembly language.
  static void take_diagnostic(const llvm::DiagnosticInfo* diagnostic, void* self) {
    if (diagnostic->getSeverity() != llvm::DS_Error) return;
    std::string message;
    llvm::raw_string_ostream stream(message);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    diagnostic->print(printer);
    std::uint64_t place = 0;
    if (const auto* own = dyn_cast<llvm::DiagnosticInfoSrcMgr>(diagnostic))
      place = own->getLocCookie();
    if (const auto* own = dyn_cast<llvm::DiagnosticInfoInlineAsm>(diagnostic))
      place = own->getLocCookie();
    static_cast<Consumer*>(self)->fail(message, SourceLocation::getFromRawEncoding(place));
  }

  CompilerInstance& compiler_;
  const Job& job_;
  JobResult& result_;
  ClangReport& report_;
  const Tell& tell_;
  KernelBodyFiller filler_;
  LateBodies late_bodies_;
  Outliner outliner_;
  std::vector<std::function<void(ASTConsumer&)>> steps_;
  std::vector<const CXXRecordDecl*> classes_;
  ASTConsumer* generator_ = nullptr;
  llvm::LLVMContext context_;
};

}  // namespace

std::unique_ptr<ASTConsumer> make_consumer(CompilerInstance& compiler, const Job& job,
                                           JobResult& result, ClangReport& report,
                                           const Tell& tell) {
  return std::make_unique<Consumer>(compiler, job, result, report, tell);
}

}  // namespace cubinet::detail
