#include "runtime/clang/errors.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

#include "runtime/base/text.hpp"
#include "runtime/clang/file_system.hpp"
#include "runtime/clang/skipping.hpp"
#include "runtime/clang/strictness.hpp"
#include "runtime/nvrtc/clang_files.hpp"
#include "runtime/nvrtc/host_flags.hpp"

namespace cubinet::detail {
namespace {

namespace diag = clang::diag;

constexpr auto unknown_names = std::to_array<unsigned>(
    {diag::err_no_member, diag::err_no_member_suggest, diag::err_no_member_template,
     diag::err_no_member_template_suggest, diag::err_no_template, diag::err_no_template_suggest,
     diag::err_typename_nested_not_found, diag::err_unknown_nested_typename_suggest,
     diag::err_undeclared_use, diag::err_undeclared_use_suggest, diag::err_undeclared_var_use,
     diag::err_undeclared_var_use_suggest, diag::err_unknown_typename,
     diag::err_unknown_typename_suggest, diag::err_using_directive_member_suggest,
     diag::err_using_directive_suggest});

constexpr auto repairs = std::to_array<std::pair<unsigned, ClangRepair::Kind>>({
    {diag::err_variable_object_no_init, ClangRepair::Kind::array_initialiser},
    {diag::err_static_non_static, ClangRepair::Kind::late_static},
    {diag::err_bound_member_function, ClangRepair::Kind::member_template},
    {diag::err_missing_dependent_template_keyword, ClangRepair::Kind::member_template},
    {diag::err_asm_invalid_escape, ClangRepair::Kind::register_name},
    {diag::err_expected_expression, ClangRepair::Kind::braced_launch},
    {diag::err_cuda_extern_shared, ClangRepair::Kind::sized_extern},
    {diag::err_pragma_loop_precedes_nonloop, ClangRepair::Kind::stray_unroll},
    {diag::err_pragma_loop_compatibility, ClangRepair::Kind::stray_unroll},
    {diag::err_expected, ClangRepair::Kind::operands_comma},
});

/// Each of these notes says how many the call had.
void count_the_arguments(const clang::Diagnostic& note, ClangError& error) {
  const unsigned id = note.getID();
  if (id != diag::note_ovl_candidate_arity && id != diag::note_ovl_candidate_arity_one) return;
  constexpr unsigned place = 5;
  const bool is_signed = note.getArgKind(place) == clang::DiagnosticsEngine::ak_sint;
  error.arguments = static_cast<int>(is_signed ? note.getArgSInt(place)
                                               : static_cast<std::int64_t>(note.getArgUInt(place)));
}

bool place_error(const clang::SourceManager& sources, clang::SourceLocation place,
                 ClangError& error) {
  place = sources.getFileLoc(place);
  const auto file = users_file(file_at(sources, place));
  if (file) error.file = static_cast<std::int64_t>(*file);
  if (file) error.offset = sources.getFileOffset(place);
  return file.has_value();
}

ClangRepair repair_at(const clang::SourceManager& sources, clang::SourceLocation place,
                      ClangRepair::Kind kind) {
  using enum ClangRepair::Kind;
  const bool lies_before = !llvm::is_contained({array_initialiser, register_name, member_template,
                                                braced_launch, operands_comma, copied_builtin},
                                               kind);
  while (sources.isMacroArgExpansion(place) && lies_before)
    place = sources.getImmediateExpansionRange(place).getBegin();
  // That error lies in CUDA's macro `__shared__`.
  while (kind == sized_extern && place.isMacroID() &&
         !users_file(file_at(sources, sources.getSpellingLoc(place))))
    place = sources.getImmediateExpansionRange(place).getBegin();
  place = sources.getSpellingLoc(place);
  const auto file = users_file(file_at(sources, place));
  return file ? ClangRepair{kind, *file, sources.getFileOffset(place)} : ClangRepair();
}

/// Those of the function template that is declared there.
// NOLINTNEXTLINE(misc-no-recursion)
ClangRepair::Kind marks_at(const clang::DeclContext& scope, clang::SourceLocation place) {
  using enum ClangRepair::Kind;
  for (const clang::Decl* each : scope.noload_decls()) {
    if (const auto* pattern = llvm::dyn_cast<clang::TemplateDecl>(each))
      each = pattern->getTemplatedDecl();
    if (llvm::isa_and_present<clang::FunctionDecl>(each) && each->getLocation() == place) {
      if (each->hasAttr<clang::CUDAGlobalAttr>()) return global;
      if (!each->hasAttr<clang::CUDADeviceAttr>()) return none;
      return each->hasAttr<clang::CUDAHostAttr>() ? host_and_device : device;
    }
    if (!llvm::isa_and_present<clang::NamespaceDecl, clang::CXXRecordDecl>(each)) continue;
    if (const auto found = marks_at(*llvm::cast<clang::DeclContext>(each), place); found != none)
      return found;
  }
  return none;
}

bool is_in_a_stand_in(const clang::SourceManager& sources, clang::SourceLocation place) {
  return file_at(sources, place).starts_with(concat(sysroot_folder, "include/ours/"));
}

/// Takes the first name among the diagnostic's arguments, and the first scope.
void name_the_subject(const clang::Diagnostic& diagnostic, ClangError& error) {
  using Engine = clang::DiagnosticsEngine;
  for (unsigned i = diagnostic.getNumArgs(); i-- > 0;) {
    const auto kind = diagnostic.getArgKind(i);
    if (kind == Engine::ak_identifierinfo) {
      if (const auto* word = diagnostic.getArgIdentifier(i)) error.name = word->getName();
    } else if (kind == Engine::ak_declarationname) {
      error.name =
          clang::DeclarationName::getFromOpaqueInteger(diagnostic.getRawArg(i)).getAsString();
    } else if (kind == Engine::ak_declcontext) {
      const auto* scope = reinterpret_cast<const clang::DeclContext*>(diagnostic.getRawArg(i));
      if (const auto* named = llvm::dyn_cast<clang::NamedDecl>(scope))
        error.scope = named->getQualifiedNameAsString();
    }
  }
}

void list_warning(const clang::Diagnostic& diagnostic, Fields& warnings) {
  const std::string_view group =
      diagnostic.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(diagnostic.getID());
  const auto* known = std::ranges::find(host_warnings, group, &HostWarning::for_clang);
  if (known == host_warnings.end() || !diagnostic.hasSourceManager()) return;
  const clang::SourceManager& sources = diagnostic.getSourceManager();
  if (!users_file(file_at(sources, diagnostic.getLocation()))) return;
  const clang::PresumedLoc place = sources.getPresumedLoc(diagnostic.getLocation());
  llvm::SmallString<256> message;
  diagnostic.FormatDiagnostic(message);
  warnings.insert(warnings.end(), {place.getFilename(), concat(place.getLine()),
                                   concat(first_host_warning + (known - host_warnings.begin())),
                                   std::string(message)});
}

}  // namespace

void ErrorCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                      const clang::Diagnostic& diagnostic) {
  if (level == clang::DiagnosticsEngine::Warning) list_warning(diagnostic, warnings_);
  if (level >= clang::DiagnosticsEngine::Error ||
      (level == clang::DiagnosticsEngine::Note && takes_notes_))
    TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
  const clang::SourceLocation place = diagnostic.getLocation();
  const clang::SourceManager* sources =
      place.isValid() && diagnostic.hasSourceManager() ? &diagnostic.getSourceManager() : nullptr;
  const bool is_parsing = compiler != nullptr && compiler->hasSema();
  if (level == clang::DiagnosticsEngine::Note) {
    if (!takes_notes_ || sources == nullptr) return;
    ClangError& error = errors_.back();
    error.is_of_a_stand_in |= is_in_a_stand_in(*sources, place);
    count_the_arguments(diagnostic, error);
    error.calls_the_other_side |= diagnostic.getID() == diag::note_ovl_candidate_bad_target &&
                                  users_file(file_at(*sources, place)).has_value();
    if (diagnostic.getID() == diag::note_cuda_ovl_candidate_target_mismatch && is_parsing)
      error.repair =
          repair_at(*sources, last_place_,
                    marks_at(*compiler->getASTContext().getTranslationUnitDecl(), place));
    // The notes lead outwards, through what was being instantiated.
    if (error.file < 0) place_error(*sources, place, error);
    return;
  }
  takes_notes_ = level >= clang::DiagnosticsEngine::Error &&
                 diagnostic.getID() != clang::diag::fatal_too_many_errors;
  if (!takes_notes_) return;

  llvm::SmallString<256> message;
  diagnostic.FormatDiagnostic(message);
  ClangError& error = errors_.emplace_back(ClangError{std::string(message)});
  name_the_subject(diagnostic, error);
  error.is_unknown_name =
      !error.name.empty() && llvm::is_contained(unknown_names, diagnostic.getID());
  error.is_stricter_than_nvcc =
      is_parsing && is_taken_by_nvcc(diagnostic, compiler->getASTContext());
  if (is_parsing) error.function = name_if_dispensable(compiler->getSema().getCurFunctionDecl());
  last_place_ = place;
  for (const auto& [id, kind] : repairs) {
    if (diagnostic.getID() == id) error.repair = repair_at(*sources, place, kind);
  }
  if (is_about_a_builtin_variable(diagnostic))
    error.repair = repair_at(*sources, place, ClangRepair::Kind::copied_builtin);
  if (diagnostic.getID() == clang::diag::err_pp_file_not_found)
    error.missing_header = diagnostic.getArgStdStr(0);
  if (sources == nullptr || place_error(*sources, place, error)) return;
  error.is_of_a_stand_in = is_in_a_stand_in(*sources, place);
  error.header_place =
      concat(file_at(*sources, place).str(), ':', sources->getExpansionLineNumber(place));
  if (error.missing_header.empty()) return;
  for (auto outer = place; outer.isValid() && !place_error(*sources, outer, error);)
    outer = sources->getIncludeLoc(sources->getFileID(sources->getExpansionLoc(outer)));
}

}  // namespace cubinet::detail
