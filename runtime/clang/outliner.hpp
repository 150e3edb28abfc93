// Lists the declarations in the user's files, for rewrite/cutting.hpp.
#pragma once

#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Token.h>

#include <set>

#include "runtime/source/outline.hpp"

namespace cubinet::detail {

class Outliner {
 public:
  /// `files` are the indices of those to outline.
  Outliner(const clang::SourceManager& sources, std::set<std::size_t> files)
      : sources_(sources), files_(std::move(files)) {}

  /// For each token that the parser takes. An explicit instantiation leaves no trace in the tree.
  void see(const clang::Token& token);
  Outline finish(const clang::TranslationUnitDecl& unit);

 private:
  /// Those among its parameters' that are outlined.
  [[nodiscard]] Fields own_classes_of(const clang::FunctionDecl& function) const;
  void add_scope(const clang::DeclContext& scope);
  void add_declaration(const clang::Decl& declaration);
  void add_members(const clang::CXXRecordDecl& record);
  /// Null if the range is not within one of the files.
  Outlined* add(Outlined::Kind kind, clang::SourceRange range, Fields names = {});

  const clang::SourceManager& sources_;
  std::set<std::size_t> files_;
  Outline outline_;
  bool starts_a_statement_ = true;
  clang::SourceLocation instantiation_;  ///< the `template` of one that has not ended
  bool follows_template_ = false;
  bool is_for_the_device_ = false;
};

}  // namespace cubinet::detail
