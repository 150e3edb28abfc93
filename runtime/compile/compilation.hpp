// One source on its way through NVRTC.
#pragma once

#include "runtime/compile/annotations.hpp"
#include "runtime/compile/compile_context.hpp"
#include "runtime/compile/lessons.hpp"
#include "runtime/compile/on_demand.hpp"
#include "runtime/compile/operator_list.hpp"
#include "runtime/compile/repairer.hpp"
#include "runtime/nvrtc/flags.hpp"
#include "runtime/source/rewrite.hpp"

namespace cubinet::detail {

/// What a compile gives, by name.
using Sections = std::map<std::string, std::string>;

/// A source with its headers read and its flags understood.
struct Unit {
  Unit(const Source& source, Flags read_flags,
       std::shared_ptr<FileShelf> shelf = std::make_shared<FileShelf>())
      : flags(std::move(read_flags)), tree(source, flags.search, std::move(shelf)) {}

  /// What its flags choose for that GPU (nvrtc/listed_targets.hpp). Empty too if the source could
  /// not tell, since the GPU's own target then gives the same results.
  [[nodiscard]] std::string virtual_target(Target gpu) const;

  Flags flags;
  SourceTree tree;
};

/// Why to run again, completing "since ...". Nothing, if there is no reason to.
using Retry = std::optional<std::string>;

/// What to make of a unit. It may take several runs of NVRTC.
struct Pass {
  Fields options{};
  Rewrites rewrites{};
  std::string epilogue{};
  Fields name_expressions{};
  bool is_cuda = true;  ///< otherwise it stands for a run of the host compiler
  bool may_withdraw_macros = true;
  bool may_show_hidden_code = false;  ///< as any pass over host code may
  /// If set, it is tried before any repair, and may change the members above.
  std::function<Retry(Pass&, const JobResult&)> remedy{};
  /// If set, a run is stopped once this gives false.
  std::function<bool()> is_wanted{};

  /// The same pass without the assembler.
  [[nodiscard]] Pass to_ptx(Target target) const {
    Pass pass = *this;
    std::replace(pass.options.begin(), pass.options.end(), target.option("sm"),
                 target.option("compute"));
    return pass;
  }
};

inline bool has_compiled(const JobResult& result) {
  return result.status == JobResult::Status::compiled;
}

class Compilation {
 public:
  Compilation(CompileContext context, Unit unit)
      : context_(std::move(context)), unit_(std::move(unit)), repairer_(unit_.tree) {}
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  /// Runs the pass, and again for as long as a remedy in remedies.cpp finds a reason to. An error
  /// in the source is returned, not thrown. `first` is from `run`, if that was called already.
  JobResult attempt(Pass pass, std::optional<JobResult> first = std::nullopt);
  /// The same, but it throws that error.
  JobResult complete(Pass pass, std::optional<JobResult> first = std::nullopt);
  /// One run, from which nothing is learned.
  JobResult run(const Pass& pass);
  /// One run of other text, with no header.
  JobResult run_bare(std::string source, Fields options);

  /// Throws the error of a failed attempt.
  [[noreturn]] void fail(const JobResult& result) const;

  [[nodiscard]] Lessons lessons() const;
  /// Call it before any attempt.
  void adopt(const Lessons& lessons);
  /// As `SourceTree::learn`.
  bool learn_include(const std::string& request) { return unit_.tree.learn(request); }

  [[nodiscard]] const CompileContext& context() const { return context_; }
  [[nodiscard]] const Unit& unit() const { return unit_; }
  [[nodiscard]] Target target() const { return context_.target; }
  /// Of the last attempt, if it succeeded.
  [[nodiscard]] const std::vector<Annotated>& annotated() const { return review_.annotated; }

 private:
  friend class Remedies;

  /// What holds for this compile alone, and not for the file's other passes.
  struct Adjustments {
    bool needs_libraries = false;          ///< see lean_prelude.hpp
    bool keeps_constants = false;          ///< see stand_ins/prelude.h
    bool has_own_definitions = false;      ///< see stand_ins/glue.h
    std::set<std::string> absent_headers;  ///< empty ones stand in, to find the other errors
    std::set<std::string> spared_chains;   ///< see source/sequencing.hpp
    bool is_settled = false;  ///< an attempt has succeeded, and the later ones must agree with it
  };

  /// Sets the job's source, and the headers that are the user's.
  void render(const Pass& pass, Job& job);
  /// Those that leave out what the source does not seem to use.
  [[nodiscard]] Fields lean_options(const Pass& pass) const;

  CompileContext context_;
  Unit unit_;
  Repairer repairer_;
  OperatorList operators_ = OperatorList::ours();
  OnDemand on_demand_;
  std::size_t files_read_ = 0;  ///< for those two
  Lessons lessons_;             ///< but for those that the tree and the repairer keep
  Adjustments adjustments_;
  int runs_ = 0;

  // Of the last run.
  bool was_lean_ = false;
  bool has_chains_ = false;
  std::map<std::string, Switches> families_;  ///< of the macros that it was given
  AnnotationReview review_;
};

}  // namespace cubinet::detail
