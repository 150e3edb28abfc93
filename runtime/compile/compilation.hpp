// One source on its way through the cache and NVRTC.
#pragma once

#include <functional>
#include <optional>

#include "runtime/compile/annotations.hpp"
#include "runtime/compile/operator_list.hpp"
#include "runtime/compile/repairer.hpp"
#include "runtime/load/build_context.hpp"
#include "runtime/nvrtc/flags.hpp"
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
  bool is_cuda = true;  ///< otherwise it stands for a run of the host compiler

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
  /// A copy for another thread, which knows all that `other` has learned, and leaves warnings to
  /// it.
  Compilation(const Compilation& other, Poll poll)
      : Compilation(other.context_, other.unit_, std::move(poll)) {
    repairer_.take_repairs_of(other.repairer_);
    operators_ = other.operators_;
    files_read_for_operators_ = other.files_read_for_operators_;
    adjustments_ = other.adjustments_;
    context_.warn = [](const std::string&) {};
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  /// Runs the pass again for each macro include that it reveals, for each wave of errors that can
  /// be repaired, and without the predefined macros that lead to an error. Any other error in the
  /// source is returned, not thrown. `watch` is called while NVRTC runs, and may throw to stop it.
  JobResult attempt(const Pass& pass, const Poll& watch = nullptr);
  /// Throws the error of a failed attempt.
  [[noreturn]] void fail(const JobResult& result) const;

  /// For the key of what a copy compiled.
  void take_includes_of(const Compilation& copy) { unit_.tree = copy.unit_.tree; }

  [[nodiscard]] const BuildContext& context() const { return context_; }
  [[nodiscard]] const Unit& unit() const { return unit_; }
  [[nodiscard]] Target target() const { return context_.target; }
  /// Of the last attempt, if it succeeded.
  [[nodiscard]] const std::vector<Annotated>& annotated() const { return review_.annotated; }

 private:
  /// What failed runs have taught, besides repairs.
  struct Adjustments {
    bool keeps_constants = false;      ///< see stand_ins/prelude.h
    bool has_own_definitions = false;  ///< see stand_ins/glue.h
    bool may_lack_intrinsics = false;  ///< a header of a processor's intrinsics is then empty
    std::set<std::string> empty_headers;
    Switches withdrawn;       ///< families of stand_ins/predefined.txt
    bool is_settled = false;  ///< an attempt has succeeded, and the later ones must agree with it
  };

  /// Sets the job's source, and the headers that are the user's.
  void render(const Pass& pass, Job& job);
  JobResult run_once(const Pass& pass, const Poll& watch = nullptr);
  JobResult run_with_repairs(const Pass& pass, const Poll& watch);
  /// Nothing, if the source fails whichever families of macros it is given.
  std::optional<JobResult> run_with_fewer_macros(const Pass& pass, const Poll& watch);
  /// Returns whether the failed pass is worth running again.
  bool learn_from(const JobResult& failure, const Pass& pass);

  BuildContext context_;
  Unit unit_;
  Repairer repairer_;
  OperatorList operators_ = OperatorList::ours();
  std::size_t files_read_for_operators_ = 0;
  Adjustments adjustments_;
  std::map<std::string, Switches> families_;  ///< of the macros that the last run was given
  AnnotationReview review_;
};

}  // namespace cubinet::detail
