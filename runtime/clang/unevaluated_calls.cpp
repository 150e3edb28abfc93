// To nvcc, a call that never runs may be of either side's function. Clang passes over the other
// side's, so `decltype` and `std::is_invocable` would give other answers. It has no hook for that,
// so cmake/clang.cmake has the linker send its question here.
#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

#include "runtime/clang/file_system.hpp"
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

/// The caller's own side still wins a tie.
Preference nvccs_preference(clang::SemaCUDA& rules, const clang::FunctionDecl* caller,
                            const clang::FunctionDecl* callee) {
  const Preference preference = clangs_preference(rules, caller, callee);
  const bool is_only_named = preference < Preference::CFP_HostDevice &&
                             is_unevaluated(rules.SemaRef, preference) && is_as_under_nvcc(*callee);
  return is_only_named ? Preference::CFP_HostDevice : preference;
}

}  // namespace cubinet::detail
