// A header may declare a function template that one source defines and only uses. Other files can
// call those instances if g++ has not inlined them away, as NVRTC always would.
#pragma once

#include <set>

#include "runtime/source/edits.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

class SharedTemplates {
 public:
  /// Finds those that the source itself defines and a header names. The tree must outlive this.
  explicit SharedTemplates(const SourceTree& tree);

  /// Keeps them from being inlined. That takes every declaration, since NVRTC heeds only the first.
  void keep(Tokens tokens, Edits& edits) const;

 private:
  std::set<std::string_view> names_;
};

}  // namespace cubinet::detail
