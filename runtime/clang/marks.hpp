// nvcc's rules for `__host__` and `__device__`, where Clang has others.
//
// A function has the marks of all its declarations, where Clang would see overloads. An attribute
// brings that about, which extension/clang_source.cpp has a pragma give to each function.
#pragma once

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
}  // namespace clang

namespace cubinet::detail {

/// Whether it is a `constexpr` device function. Host code may call one, since torch passes
/// `--expt-relaxed-constexpr`.
bool is_relaxed(const clang::FunctionDecl& function);

/// nvcc ignores the marks of a member that is defaulted in its class.
void give_defaulted_members_to_both(const clang::CXXRecordDecl& record);

}  // namespace cubinet::detail
