#include "runtime/clang/late_bodies.hpp"

#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>

#include "runtime/clang/file_system.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {

bool LateBodies::put_off(clang::FunctionDecl& function) {
  // The parser has taken the opening brace already.
  if (!last_seen_.is(clang::tok::l_brace) || function.hasAttr<clang::CUDAGlobalAttr>() ||
      function.getTemplatedKind() != clang::FunctionDecl::TK_NonTemplate ||
      function.isTemplated() || function.getLexicalDeclContext()->isRecord() ||
      (!function.isInlined() && function.getStorageClass() != clang::SC_Static))
    return false;
  const llvm::StringRef file =
      file_at(function.getASTContext().getSourceManager(), function.getLocation());
  if (!file.starts_with(cuda_folders) || !file.ends_with(".hpp")) return false;
  bodies_.push_back({&function, {last_seen_}});
  depth_ = 1;
  return true;
}

void LateBodies::see(const clang::Token& token) {
  last_seen_ = token;
  if (depth_ == 0) return;
  bodies_.back().tokens.push_back(token);
  depth_ += static_cast<int>(token.is(clang::tok::l_brace));
  depth_ -= static_cast<int>(token.is(clang::tok::r_brace));
}

/// As Clang parses a template under `-fdelayed-template-parsing`.
void LateBodies::parse_the_used(clang::Sema& sema) {
  const auto parse_if_used = [&](Body& body) {
    if (!body.function->isUsed()) return false;
    body.function->setHasSkippedBody(false);
    sema.MarkAsLateParsedTemplate(body.function, body.function, body.tokens);
    sema.LateTemplateParser(sema.OpaqueParser, *sema.LateParsedTemplateMap[body.function]);
    return true;
  };
  sema.TUScope = sema.getCurScope();  // for a built-in function that is first named in a body
  // One body may use another.
  while (bodies_.remove_if(parse_if_used) != 0) sema.PerformPendingInstantiations();
  sema.TUScope = nullptr;
}

}  // namespace cubinet::detail
