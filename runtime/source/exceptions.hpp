// NVRTC has no exceptions. stand_ins/throw.h and stand_ins/catch.h define what takes their place.
#pragma once

#include <set>

#include "runtime/source/edits.hpp"
#include "runtime/source/source_tree.hpp"

namespace cubinet::detail {

/// What the rewrites of one file need to know of all.
struct ExceptionFacts {
  ExceptionFacts() = default;
  explicit ExceptionFacts(const SourceTree& tree);

  /// The classes that are related to one that may be thrown or caught. The tree owns the names.
  std::set<std::string_view> classes;
  /// Some destructor has a statement in it.
  bool has_destructors = false;
};

/// Rewrites `throw`, `try` and `catch`, has those classes list their bases, and marks destructors.
void rewrite_exceptions(Tokens tokens, const ExceptionFacts& facts, Edits& edits);

/// Comes after all other rewrites. A handler must see what the body of its `try` did to local
/// variables, which the optimiser would keep in registers. So each body is repeated in a lambda
/// that is never instantiated, but whose captures put those variables in memory.
std::string capture_try_bodies(std::string text);

}  // namespace cubinet::detail
