#include "runtime/clang/skipping.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Stmt.h>

namespace cubinet::detail {

bool is_device_only(const clang::FunctionDecl& function) {
  return function.hasAttr<clang::CUDAGlobalAttr>() ||
         (function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAHostAttr>());
}

bool is_a_librarys_host_code(const clang::FunctionDecl& function) {
  return !function.hasAttr<clang::CUDAGlobalAttr>() && !function.hasAttr<clang::CUDADeviceAttr>() &&
         !function.isTemplated() && !function.isTemplateInstantiation() &&
         function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation());
}

void KernelBodyFiller::expect(clang::FunctionDecl& kernel) {
  fill_in();
  kernel_ = &kernel;
  // The parser has taken the opening brace already.
  body_ = last_seen_;
  depth_ = 1;
}

void KernelBodyFiller::see(const clang::Token& token) {
  last_seen_ = token.getLocation();
  if (kernel_ == nullptr) return;
  if (depth_ == 0) return fill_in();
  depth_ += static_cast<int>(token.is(clang::tok::l_brace));
  depth_ -= static_cast<int>(token.is(clang::tok::r_brace));
  body_.setEnd(last_seen_);
}

void KernelBodyFiller::fill_in() {
  if (kernel_ == nullptr || !kernel_->hasSkippedBody()) return;
  kernel_->setHasSkippedBody(false);
  kernel_->setBody(clang::CompoundStmt::Create(kernel_->getASTContext(), {}, {}, body_.getBegin(),
                                               body_.getEnd()));
  kernel_ = nullptr;
}

}  // namespace cubinet::detail
