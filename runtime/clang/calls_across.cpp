// nvcc's rules for a call of the other side's function, where Clang has others. It has no hook for
// them, so cmake/clang.cmake has the linker send two of its questions here.
#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

#include "runtime/clang/file_system.hpp"
#include "runtime/clang/marks.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {
namespace {

using Preference = clang::SemaCUDA::CUDAFunctionPreference;

/// Clang's headers, and what they make of CUDA's `crt`, have other functions than nvcc sees.
bool is_as_under_nvcc(const clang::FunctionDecl& function) {
  const auto file = file_at(function.getASTContext().getSourceManager(), function.getLocation());
  return !function.isImplicit() &&
         (users_file(file) || (file.starts_with(cuda_folders) && !file.contains("/crt/")));
}

/// `Never` matters as Clang gathers candidates, for which it enters an unevaluated context of its
/// own. `WrongSide` matters as it ranks them.
bool is_unevaluated(const clang::Sema& sema, Preference preference) {
  return sema.isUnevaluatedContext() && (preference == Preference::CFP_WrongSide ||
                                         sema.parentEvaluationContext().isUnevaluated());
}

}  // namespace

Preference clangs_preference(clang::SemaCUDA& rules, const clang::FunctionDecl* caller,
                             const clang::FunctionDecl* callee) asm("__real_" CUBINET_PREFERENCE);
Preference nvccs_preference(clang::SemaCUDA& rules, const clang::FunctionDecl* caller,
                            const clang::FunctionDecl* callee) asm("__wrap_" CUBINET_PREFERENCE);

/// A call that never runs may be of either side's function, or `decltype` and `std::is_invocable`
/// would give other answers. The caller's own side still wins a tie.
Preference nvccs_preference(clang::SemaCUDA& rules, const clang::FunctionDecl* caller,
                            const clang::FunctionDecl* callee) {
  const Preference preference = clangs_preference(rules, caller, callee);
  const bool is_only_named = preference < Preference::CFP_HostDevice &&
                             is_unevaluated(rules.SemaRef, preference) && is_as_under_nvcc(*callee);
  return is_only_named ? Preference::CFP_HostDevice : preference;
}

bool clang_allows(clang::SemaCUDA& rules, clang::SourceLocation place,
                  clang::FunctionDecl* callee) asm("__real_" CUBINET_CHECK);
bool nvcc_allows(clang::SemaCUDA& rules, clang::SourceLocation place,
                 clang::FunctionDecl* callee) asm("__wrap_" CUBINET_CHECK);

/// A `constexpr` device function is the host's too, and is still free to call device code. The link
/// refuses that call if a binding can reach it.
bool nvcc_allows(clang::SemaCUDA& rules, clang::SourceLocation place, clang::FunctionDecl* callee) {
  const clang::FunctionDecl* caller = rules.SemaRef.getCurFunctionDecl(true);
  return (!rules.getLangOpts().CUDAIsDevice && caller != nullptr && is_relaxed(*caller) &&
          callee->getBuiltinID() == 0) ||
         clang_allows(rules, place, callee);
}

}  // namespace cubinet::detail
