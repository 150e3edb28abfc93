// Attributes and pragmas that NVRTC passed over. Only its log can say which are in force, so that
// is where they are found. docs/language.md describes the tables in annotations.cpp.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runtime/nvrtc/compiler_log.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

struct AnnotationReview {
  std::string refusals;                 ///< errors, as lines of a log
  bool may_take_another_branch = true;  ///< false if a source's own alternative would differ too
  std::vector<std::string> warnings;
};

AnnotationReview review_annotations(const std::string& log, const SourceTree& tree,
                                    std::string_view definitions);

/// Rewords the errors about the undeclared names that rewrites leave in place of what is refused.
std::string explain_rewrites(const std::string& log);

}  // namespace cubinet::detail
