#include "runtime/extension/clang_run.hpp"

#include "runtime/base/platform/code_file.hpp"
#include "runtime/base/text.hpp"
#include "runtime/compile/run_report.hpp"
#include "runtime/diagnosis/clang_errors.hpp"
#include "runtime/extension/clang_repairs.hpp"
#include "runtime/extension/shared_head.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {
namespace {

/// Clang reads one more line at the top of each file, and other names in its includes.
class OffsetMap {
 public:
  OffsetMap(const SourceTree& tree, const Job& job) : tree_(tree), job_(job) {}

  std::size_t original(std::size_t file, std::size_t offset) {
    auto [found, is_new] = lines_.try_emplace(file);
    auto& [read, own] = found->second;
    if (is_new)
      found->second = {line_starts(job_.headers.at(concat('@', file))),
                       line_starts(tree_.files()[file].text)};
    const auto line =
        static_cast<std::size_t>(std::ranges::upper_bound(read, offset) - read.begin()) - 1;
    if (line == 0) return 0;
    if (line >= own.size()) return tree_.files()[file].text.size();
    // A repair may have made the line longer.
    const std::string_view text = tree_.files()[file].text.substr(0, own[line] - 1);
    return std::min(own[line - 1] + offset - read[line],
                    std::max(own[line - 1], text.find_last_not_of(" \t\r")));
  }

 private:
  using Starts = std::vector<std::size_t>;

  static Starts line_starts(std::string_view text) {
    Starts starts{0};
    for (const auto line : split(text, '\n')) starts.push_back(starts.back() + line.size() + 1);
    return starts;
  }

  const SourceTree& tree_;
  const Job& job_;
  std::map<std::size_t, std::pair<Starts, Starts>> lines_;
};

void restore_offsets(const SourceTree& tree, const Job& job, ClangReport& report) {
  OffsetMap map(tree, job);
  for (Outlined& each : report.outline) {
    for (std::size_t* offset : {&each.first, &each.last, &each.body})
      *offset = map.original(each.file, *offset);
  }
  for (ClangError& error : report.errors) {
    if (error.file >= 0)
      error.offset = map.original(static_cast<std::size_t>(error.file), error.offset);
  }
}

void refuse_switches(const Unit& unit) {
  std::vector<Blocker> blockers;
  for (const std::string& flag : unit.flags.switches) {
    if (is_refused_switch(flag))
      blockers.push_back(
          {{unit.tree.files()[0].full_name(), 0, 0, "cubinet does not support the flag " + flag}});
  }
  if (!blockers.empty()) report_blockers(blockers);
}

/// A file's other device code was written for nvcc, and is NVRTC's to compile. Returns whether
/// there are more bodies to skip.
bool set_bodies_aside(const Job& job, const std::vector<ClangError>& errors,
                      std::vector<ClangError>& set_aside) {
  if (job.kind != Job::Kind::device_ptx || job.name_expressions.empty()) return false;
  const std::size_t known = set_aside.size();
  std::ranges::copy_if(errors, std::back_inserter(set_aside), [&](const ClangError& each) {
    return !each.function.empty() && std::ranges::count(job.skipped_bodies, each.function) == 0;
  });
  return set_aside.size() > known;
}

}  // namespace

ClangResult run_clang_on(Compilation& compilation, ClangRun how,
                         const std::function<Fields(const SourceTree&)>& names,
                         const std::function<void(ClangReport)>& hear_early) {
  const CompileContext& context = compilation.context();
  const Unit& unit = compilation.unit();
  refuse_switches(unit);
  std::map<std::string, std::string> rewritten;
  std::vector<ClangError> set_aside;
  for (int run = 1;; ++run) {
    Job job = clang_job(context, unit, how);
    const auto plain_headers = job.headers;
    for (const auto& [name, text] : rewritten) job.headers[name] = text;
    job.name_expressions = names(unit.tree);
    for (const ClangError& error : set_aside) job.skipped_bodies.push_back(error.function);
    if (how.shares_its_head)
      how.shares_its_head = !head_of(unit.tree).empty();  // it may have learned
    const auto listener = [&](const JobResult& news) {
      ClangReport early = decode_clang_report(news.report);
      restore_offsets(unit.tree, job, early);
      if (hear_early) hear_early(std::move(early));
    };
    JobResult result =
        run_and_report(context, find_sysroot(), how.shares_its_head ? with_a_shared_head(job) : job,
                       run, nullptr, listener);
    ClangReport report = decode_clang_report(result.report);
    const std::vector<ClangError> errors = report.errors;
    restore_offsets(unit.tree, job, report);
    if (has_compiled(result))
      return {std::move(result.cubin), std::move(report), std::move(set_aside)};

    Retry why;
    if (std::exchange(how.may_be_lean, false) && clang_job(context, unit, how).source != job.source)
      why = "it may need more of CUDA's headers";
    for (const ClangError& error : report.errors) {
      if (compilation.learn_include(error.missing_header)) {
        why = error.missing_header.starts_with('@')
                  ? "a macro includes " + unit.tree.learned().back().include.name
                  : error.missing_header + " has been found";
        rewritten.clear();
      }
      if (error.calls_the_other_side && error.header_place.starts_with(cuda_folders))
        how.more_words += constructing_on_the_host;
      if (error.is_unknown_name)
        how.more_words +=
            concat(" py::", error.name, "() at::", error.name, "() ", error.scope, "::?");
    }
    if (!why && clang_job(context, unit, how).headers != plain_headers)
      why = "a name may need another of our headers";
    for (auto& [name, text] : why ? decltype(rewritten)() : repaired_headers(job, errors)) {
      rewritten[name] = std::move(text);
      why = "it has what Clang takes only in other words";
    }
    if (!why && set_bodies_aside(job, report.errors, set_aside))
      why = "its kernels may not need the functions that Clang has refused";
    if (!why && std::exchange(how.shares_its_head, false))
      why = "an error may lie in the head that it shared";
    if (!why)
      report_clang_errors(report.errors, result.log, unit.tree, unit.flags, *context.toolchain);
    if (context.log) context.log("it runs again, since " + *why);
  }
}

void refuse_calls_of_host_code(const Compilation& compilation) {
  const CompileContext& context = compilation.context();
  const Unit& unit = compilation.unit();
  const Job job = clang_job(context, unit, {Job::Kind::device_ptx, true});
  const JobResult result = run_and_report(context, find_sysroot(), job, 0);
  ClangReport report = decode_clang_report(result.report);
  restore_offsets(unit.tree, job, report);
  // Its other errors prove nothing, since Clang refuses some device code that nvcc takes.
  std::erase_if(report.errors, [](const ClangError& each) {
    return !each.calls_the_other_side || each.header_place.starts_with(cuda_folders);
  });
  for (ClangError& error : report.errors) {
    error.message = concat("device code calls the host function '", error.name,
                           "', which nvcc refuses. Mark it __host__ __device__");
  }
  if (!report.errors.empty())
    report_clang_errors(report.errors, result.log, unit.tree, unit.flags, *context.toolchain);
}

std::optional<std::string> precompile_installed_header(const CompileContext& context,
                                                       const Unit& unit, bool is_cuda) {
  const auto file = hold_in_memory("torch's headers", {});
  const Job job = clang_job(context, unit, {Job::Kind::precompile, is_cuda, false, *file});
  if (!has_compiled(run_and_report(context, find_sysroot(), job, 1))) return std::nullopt;
  return read_file(*file);
}

}  // namespace cubinet::detail
