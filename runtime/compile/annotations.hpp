// Attributes and pragmas that NVRTC passed over. Only its log can say which are in force, so that
// is where they are found. docs/language.md describes the tables in annotations.cpp.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runtime/nvrtc/compiler_log.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// A declaration with an attribute that the linker honours.
struct Annotated {
  std::string attribute;  ///< `weak`, `constructor`, or with a priority as in `destructor_101`
  Place place;
  int last_line = 0;            ///< of the declaration, without any body
  std::set<std::string> words;  ///< among which is its name, unless a macro pastes that together
};

struct AnnotationReview {
  std::string refusals;                 ///< errors, as lines of a log
  bool may_take_another_branch = true;  ///< false if a source's own alternative would differ too
  std::vector<std::string> warnings;
  std::vector<Annotated> annotated;
};

AnnotationReview review_annotations(const std::string& log, const SourceTree& tree,
                                    std::string_view definitions, bool for_host);

/// Rewords the errors about the undeclared names that rewrites leave in place of what is refused.
std::string explain_rewrites(const std::string& log);

/// A line of a log, which diagnosis/diagnostics.cpp takes for a gap in cubinet.
std::string logged_refusal(const Place& place, std::string_view what);

}  // namespace cubinet::detail
