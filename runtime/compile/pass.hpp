#pragma once

#include "runtime/nvrtc/job.hpp"
#include "runtime/nvrtc/target.hpp"
#include "runtime/rewrite/rewrite.hpp"

#include <algorithm>

namespace cubinet::detail {

/// Why to run again, completing "since ...". Nothing, if there is no reason to.
using Retry = std::optional<std::string>;

/// What to make of a unit. It may take several runs of NVRTC.
struct Pass {
  Fields options{};
  Rewrites rewrites{};
  std::string epilogue{};
  Fields name_expressions{};
  bool may_withdraw_macros = true;
  bool may_show_hidden_code = false;  ///< that a library hides from NVRTC
  /// If set, it is tried before the other remedies, and may change the members above.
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

}  // namespace cubinet::detail
