// CUDA's headers define a thousand small functions for the host, most of them for halves, and a
// source calls a few at most. So the tokens of each body are kept, and parsed only if it is used.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/Sema/DeclSpec.h>

#include <list>

namespace cubinet::detail {

class LateBodies {
 public:
  /// Call it just before a body would be parsed. If it gives true, that must be skipped.
  bool put_off(clang::FunctionDecl& function);
  /// For each token that the parser takes.
  void see(const clang::Token& token);
  /// Call it at the end of the file.
  void parse_the_used(clang::Sema& sema);

 private:
  struct Body {
    clang::FunctionDecl* function;
    clang::CachedTokens tokens;
  };

  std::list<Body> bodies_;
  clang::Token last_seen_{};
  int depth_ = 0;  ///< of braces, in the last body
};

}  // namespace cubinet::detail
