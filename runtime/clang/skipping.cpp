#include "runtime/clang/skipping.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Stmt.h>

#include "runtime/base/text.hpp"
#include "runtime/clang/file_system.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {

bool is_device_only(const clang::FunctionDecl& function) {
  using Host = clang::CUDAHostAttr;
  using Device = clang::CUDADeviceAttr;
  if (function.hasAttr<clang::CUDAGlobalAttr>()) return true;
  if (!function.hasAttr<Device>() || !function.hasAttr<Host>()) return function.hasAttr<Device>();
  // See marks.cpp.
  const auto is_its_own = [](const clang::Attr* mark) { return !mark->isInherited(); };
  return function.getTemplateSpecializationKind() == clang::TSK_ExplicitSpecialization &&
         llvm::any_of(function.specific_attrs<Device>(), is_its_own) &&
         llvm::none_of(function.specific_attrs<Host>(), is_its_own);
}

std::string name_if_dispensable(const clang::FunctionDecl* function) {
  if (function == nullptr || !function->hasAttr<clang::CUDADeviceAttr>()) return {};
  if (const auto* pattern = function->getTemplateInstantiationPattern()) function = pattern;
  const clang::SourceManager& sources = function->getASTContext().getSourceManager();
  const clang::SourceLocation place = sources.getExpansionLoc(function->getLocation());
  const auto file = users_file(file_at(sources, place));
  if (!file || function->hasAttr<clang::CUDAGlobalAttr>()) return {};
  return concat(*file, ':', sources.getExpansionLineNumber(place), ' ',
                function->getNameAsString());
}

void give_a_default_constructor_to_the_host(clang::FunctionDecl* function) {
  const auto* constructor = llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(function);
  if (constructor == nullptr || !constructor->isDefaultConstructor() || !is_device_only(*function))
    return;
  for (clang::FunctionDecl* each : function->redecls())
    each->addAttr(clang::CUDAHostAttr::CreateImplicit(each->getASTContext()));
}

bool is_a_librarys_host_code(const clang::FunctionDecl& function) {
  const clang::SourceManager& sources = function.getASTContext().getSourceManager();
  return !function.hasAttr<clang::CUDAGlobalAttr>() && !function.hasAttr<clang::CUDADeviceAttr>() &&
         !function.isTemplated() && !function.isTemplateInstantiation() &&
         sources.isInSystemHeader(function.getLocation()) &&
         !file_at(sources, function.getLocation())
              .starts_with(cuda_folders);  // CUB has such a kernel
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
