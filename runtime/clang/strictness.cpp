#include "runtime/clang/strictness.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Lexer.h>

#include "runtime/base/text.hpp"
#include "runtime/clang/file_system.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {
namespace {

/// Those that are built into nvcc's front end, by how they start.
constexpr auto names_of_nvcc = std::to_array<std::string_view>(
    {"__nv_is_extended_", "__nv_atomic_", "__NV_ATOMIC_", "__NV_THREAD_SCOPE_"});

std::string message_of(const clang::Diagnostic& error) {
  llvm::SmallString<256> message;
  error.FormatDiagnostic(message);
  return std::string(message);
}

bool is_about_a_name_of_nvcc(const clang::Diagnostic& error) {
  const std::string message = message_of(error);
  return llvm::any_of(names_of_nvcc, [&](std::string_view start) {
    return message.starts_with(concat("use of undeclared identifier '", start));
  });
}

// NOLINTNEXTLINE(misc-no-recursion)
bool has_a_resolved_name_at(const clang::Stmt* code, clang::SourceLocation place) {
  if (code == nullptr) return false;
  if (llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(code) &&
      llvm::cast<clang::Expr>(code)->getExprLoc() == place)
    return true;
  for (const clang::Stmt* each : code->children()) {
    if (has_a_resolved_name_at(each, place)) return true;
  }
  return false;
}

// NOLINTNEXTLINE(misc-no-recursion)
bool is_a_dependent_call(const clang::DeclContext& scope, clang::SourceLocation place) {
  for (const clang::Decl* each : scope.noload_decls()) {
    const clang::SourceRange range = each->getSourceRange();
    if (range.isInvalid() || !each->getASTContext().getSourceManager().isPointWithin(
                                 place, range.getBegin(), range.getEnd()))
      continue;
    if (const auto* function = each->getAsFunction())
      return function->isTemplated() && !has_a_resolved_name_at(function->getBody(), place);
    if (const auto* pattern = llvm::dyn_cast<clang::ClassTemplateDecl>(each))
      each = pattern->getTemplatedDecl();
    const auto* inner = llvm::dyn_cast<clang::DeclContext>(each);
    if (inner != nullptr && is_a_dependent_call(*inner, place)) return true;
  }
  return false;
}

/// The function's name stands there, and no arguments follow.
bool is_an_address(const clang::Diagnostic& error, const clang::ASTContext& tree) {
  const clang::SourceManager& sources = tree.getSourceManager();
  const clang::SourceLocation place = sources.getSpellingLoc(error.getLocation());
  llvm::SmallString<64> buffer;
  const auto word = clang::Lexer::getSpelling(place, buffer, sources, tree.getLangOpts());
  const auto next = clang::Lexer::findNextToken(place, sources, tree.getLangOpts());
  return error.getLocation().isFileID() && next &&
         !next->isOneOf(clang::tok::l_paren, clang::tok::less) &&
         contains(message_of(error), concat("function '", word.str(), '\''));
}

/// CUDA's libraries call host functions in code that never runs. Host code may take a device
/// function's address, and a template for both sides may call one that its arguments choose.
bool may_cross_sides(const clang::Diagnostic& error, const clang::ASTContext& tree) {
  const bool is_for_both = message_of(error).ends_with("in __host__ __device__ function");
  if (tree.getLangOpts().CUDAIsDevice) {
    return is_for_both ||
           file_at(tree.getSourceManager(), error.getLocation()).starts_with(cuda_folders);
  }
  if (is_for_both) return is_a_dependent_call(*tree.getTranslationUnitDecl(), error.getLocation());
  return is_an_address(error, tree);
}

}  // namespace

bool is_about_a_builtin_variable(const clang::Diagnostic& error) {
  namespace diag = clang::diag;
  return llvm::is_contained<unsigned>({diag::err_ovl_deleted_init, diag::err_access_ctor},
                                      error.getID()) &&
         contains(message_of(error), "__cuda_builtin_");
}

bool is_taken_by_nvcc(const clang::Diagnostic& error, const clang::ASTContext& tree) {
  namespace diag = clang::diag;
  if (!tree.getLangOpts().CUDA) return false;
  if (error.getID() == diag::err_ref_bad_target) return may_cross_sides(error, tree);
  if (is_about_a_name_of_nvcc(error) || is_about_a_builtin_variable(error)) return true;
  if (error.getID() == diag::err_asm_invalid_input_constraint) return error.getArgStdStr(0) == "C";
  return tree.getLangOpts().CUDAIsDevice &&
         llvm::is_contained<unsigned>({diag::err_shared_var_init, diag::err_cuda_nonstatic_constdev,
                                       diag::err_switch_into_protected_scope,
                                       diag::err_typecheck_ordered_comparison_of_pointer_and_zero},
                                      error.getID());
}

}  // namespace cubinet::detail
