// One source on its way through NVRTC.
#pragma once

#include "runtime/compile/nvrtc_job.hpp"

namespace cubinet::detail {

/// What a compile gives, by name.
using Sections = std::map<std::string, std::string>;

class Compilation {
 public:
  Compilation(CompileContext context, Unit unit);
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  /// Runs the pass, and again for as long as a remedy in remedies.cpp finds a reason to. An error
  /// in the source is returned, not thrown.
  JobResult attempt(Pass pass);
  /// The same, but it throws that error.
  JobResult complete(Pass pass);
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
  bool learn_include(const std::string& request) { return known_.unit.tree.learn(request); }

  [[nodiscard]] const CompileContext& context() const { return context_; }
  [[nodiscard]] const Unit& unit() const { return known_.unit; }
  [[nodiscard]] Target target() const { return context_.target; }

 private:
  JobResult run_job(const Job& job, const std::function<bool()>& is_wanted);

  CompileContext context_;
  Knowledge known_;
  int runs_ = 0;
};

}  // namespace cubinet::detail
