// Every reason for which a pass runs again.
#pragma once

#include "runtime/compile/annotations.hpp"
#include "runtime/compile/nvrtc_job.hpp"

namespace cubinet::detail {

/// Lasts for one attempt. Each remedy looks at the last run and, if it can help, changes what the
/// next one is given and says why.
class Remedies {
 public:
  using Run = std::function<JobResult(const Pass&)>;

  /// `known` and `pass` are what the remedies change.
  Remedies(const CompileContext& context, Knowledge& known, Pass& pass, Run run)
      : context_(context), known_(known), pass_(pass), run_(std::move(run)) {}

  /// If there is no reason to run again, `result` is left as the attempt's own.
  Retry apply_to(JobResult& result, Omissions omissions);

 private:
  /// The search for the families of predefined macros that a source must do without.
  struct MacroSearch {
    Switches withdrawn_before;
    std::map<std::string, Switches> untried;
    JobResult best;  ///< the first failure, until a run succeeds
    AnnotationReview review{};
    std::optional<std::pair<std::string, Switches>> on_trial{};
    Fields missed{};
  };

  Retry stand_in_for_an_absent_header(JobResult& result);
  Retry include_the_driver_header(JobResult& result);
  Retry review_the_annotations(JobResult& result);
  Retry restore_the_libraries(JobResult& result);
  Retry ask_the_pass(JobResult& result);
  Retry keep_the_constants(JobResult& result);
  Retry allow_designators(JobResult& result);
  Retry supply_a_header(JobResult& result);
  Retry include_a_standard_header(JobResult&);
  Retry declare_an_operator(JobResult& result);
  Retry add_a_rare_stand_in(JobResult& result);
  Retry leave_out_unreadable_host_code(JobResult& result);
  Retry show_hidden_host_code(JobResult& result);
  Retry withdraw_macros(JobResult& result);
  Retry place_the_assemblers_errors(JobResult& result);
  Retry settle(JobResult& result);

  /// Makes `result` a failure that no remedy can mend.
  void refuse(JobResult& result, std::string log);

  const CompileContext& context_;
  Knowledge& known_;
  Pass& pass_;
  Run run_;
  Omissions omissions_;  ///< of the last run
  AnnotationReview review_;
  std::vector<LoggedError> errors_;  ///< of the last run, while they may be mended
  bool may_be_mended_ = false;
  std::string earlier_logs_;                 ///< of the runs that each named an absent header
  std::optional<JobResult> with_host_code_;  ///< the failure for which some was first left out
  std::optional<MacroSearch> search_;
  std::optional<JobResult> as_nvrtc_;  ///< the failure for which libraries were shown as by nvcc
};

}  // namespace cubinet::detail
