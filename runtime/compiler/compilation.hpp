// One source on its way through the cache and NVRTC.
#pragma once

#include <functional>
#include <optional>

#include "runtime/compiler/build_context.hpp"
#include "runtime/compiler/flags.hpp"
#include "runtime/compiler/operator_list.hpp"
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

  /// The same pass without the assembler.
  [[nodiscard]] Pass to_ptx(Target target) const {
    Pass pass = *this;
    std::replace(pass.options.begin(), pass.options.end(), target.option("sm"),
                 target.option("compute"));
    return pass;
  }
};

class Compilation {
 public:
  using Poll = std::function<void()>;

  Compilation(BuildContext context, Unit unit, Poll poll)
      : context_(std::move(context)), unit_(std::move(unit)), repairer_(unit_.tree) {
    context_.poll = std::move(poll);
  }
  /// A copy for another thread, which knows all that `other` has learned.
  Compilation(const Compilation& other, Poll poll)
      : Compilation(other.context_, other.unit_, std::move(poll)) {
    repairer_.take_repairs_of(other.repairer_);
    operators_ = other.operators_;
    files_read_for_operators_ = other.files_read_for_operators_;
    keeps_constants_ = other.keeps_constants_;
    has_own_definitions_ = other.has_own_definitions_;
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  /// Runs the pass again for each macro include that it reveals, and for each wave of errors that
  /// can be repaired. Any other error in the source is returned, not thrown. `watch` is called
  /// while NVRTC runs, and may throw to stop it.
  JobResult attempt(const Pass& pass, const Poll& watch = nullptr);
  /// Throws the error of a failed attempt.
  [[noreturn]] void fail(const JobResult& result) const;

  /// For the key of what a copy compiled.
  void take_includes_of(const Compilation& copy) { unit_.tree = copy.unit_.tree; }

  [[nodiscard]] const BuildContext& context() const { return context_; }
  [[nodiscard]] const Unit& unit() const { return unit_; }
  [[nodiscard]] Target target() const { return context_.target; }

 private:
  JobResult run_once(const Pass& pass, const Poll& watch = nullptr);
  /// Returns whether the failed pass is worth running again.
  bool learn_from(const JobResult& failure, const Pass& pass);

  BuildContext context_;
  Unit unit_;
  Repairer repairer_;
  OperatorList operators_ = OperatorList::ours();
  std::size_t files_read_for_operators_ = 0;
  bool keeps_constants_ = false;      ///< see headers/prelude.h
  bool has_own_definitions_ = false;  ///< see headers/glue.h
};

}  // namespace cubinet::detail
