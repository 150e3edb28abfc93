#include "runtime/compile/absent_headers.hpp"

#include "runtime/base/text.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {
namespace {

constexpr std::size_t most_absent_headers = 30;  // each costs a run
constexpr std::string_view driver_include = "#include <cuda.h>\n";

/// `<cuda.h>` is large, and few use it. Naming it in the request would also change every key.
bool lacks_driver_header(const Job& job, const SourceTree& tree,
                         const std::vector<LoggedError>& errors) {
  const auto& forced = tree.forced_includes();
  if (!tree.files()[0].path.empty() || contains(job.source, driver_include) ||
      std::count(job.options.begin(), job.options.end(), "-D__CUBINET_HOST_FILE") != 0 ||
      std::none_of(forced.begin(), forced.end(),
                   [](const Include& each) { return each.name == "torch/extension.h"; })) {
    return false;
  }
  return std::any_of(errors.begin(), errors.end(), [](const LoggedError& error) {
    return contains(error.message, "\"cu") || contains(error.message, "\"CU");
  });
}

}  // namespace

JobResult run_past_absent_headers(Job job, const SourceTree& tree,
                                  const std::function<JobResult(const Job&)>& run) {
  std::string earlier_logs;
  for (std::size_t absent = 0;;) {
    JobResult result = run(job);
    if (result.status != JobResult::Status::failed) return result;
    const auto errors = read_errors(result.log);
    const auto header = errors.empty() ? std::nullopt : errors.back().missing_header();
    // A name that starts with `@` is a macro include's request, which the caller answers.
    if (header && !header->starts_with('@') && ++absent < most_absent_headers &&
        job.headers.emplace(*header, "\n").second) {
      earlier_logs += result.log;
      // The run must still fail, and before the optimiser.
      if (absent == 1) job.source += "\n#error a header is missing\n";
    } else if (!header && lacks_driver_header(job, tree, errors)) {
      job.source.insert(job.source.rfind("#include <@0>"), driver_include);
    } else {
      result.log.insert(0, earlier_logs);
      return result;
    }
  }
}

}  // namespace cubinet::detail
