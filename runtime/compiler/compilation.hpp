// One source on its way through the cache and NVRTC.
#pragma once

#include <functional>
#include <optional>

#include "runtime/compiler/build_context.hpp"
#include "runtime/compiler/flags.hpp"
#include "runtime/compiler/repairer.hpp"
#include "runtime/source/rewrite.hpp"

namespace cubinet::detail {

/// A source with its headers read and its flags understood.
struct Unit {
  Unit(const Source& source, Flags read_flags)
      : flags(std::move(read_flags)), tree(source, flags.search) {}

  Flags flags;
  SourceTree tree;
};

/// One run of NVRTC over a unit.
struct Pass {
  Fields options{};
  Rewrites rewrites{};
  std::string epilogue{};
  Fields name_expressions{};
};

class Compilation {
 public:
  Compilation(const BuildContext& context, Unit unit, std::function<void()> poll)
      : context_(context), unit_(std::move(unit)), poll_(std::move(poll)), repairer_(unit_.tree) {}

  /// Runs the pass again for each macro include that it reveals, and for each wave of errors that
  /// can be repaired. Any other error in the source is returned, not thrown.
  JobResult attempt(const Pass& pass);
  /// Throws the error of a failed attempt.
  [[noreturn]] void fail(const JobResult& result) const;

  [[nodiscard]] const Unit& unit() const { return unit_; }
  [[nodiscard]] Target target() const { return context_.target; }

 private:
  JobResult run_once(const Pass& pass);
  /// Returns whether the failed pass is worth running again.
  bool learn_from(const JobResult& failure, Pass pass);

  const BuildContext& context_;
  Unit unit_;
  std::function<void()> poll_;
  Repairer repairer_;
};

}  // namespace cubinet::detail
