// Host code is compiled without the bodies of kernels and of device functions. That saves time, and
// spares them Clang's strictness.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/Lex/Token.h>

namespace cubinet::detail {

/// One that only a GPU runs, whether a kernel or not.
bool is_device_only(const clang::FunctionDecl& function);

/// What tells a device function of the user's from all others, in every run. Empty for any other.
std::string name_if_dispensable(const clang::FunctionDecl* function);
/// Does nothing to any other function.
void give_a_default_constructor_to_the_host(clang::FunctionDecl* function);
/// It cannot launch a kernel of the user's. It may not compile where `__CUDA_ARCH__` is defined,
/// since nvcc would not mind that.
bool is_a_librarys_host_code(const clang::FunctionDecl& function);

/// Clang makes a kernel's launcher only if the kernel has a body. So each that was skipped gets an
/// empty one, which ends where the real one did.
class KernelBodyFiller {
 public:
  /// Call it just before the kernel's body is skipped.
  void expect(clang::FunctionDecl& kernel);
  /// For each token that the parser takes.
  void see(const clang::Token& token);
  /// For when no more tokens may come.
  void fill_in();

 private:
  clang::FunctionDecl* kernel_ = nullptr;
  clang::SourceLocation last_seen_;
  clang::SourceRange body_;
  int depth_ = 0;
};

}  // namespace cubinet::detail
