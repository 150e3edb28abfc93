#include "runtime/extension/host_object.hpp"

#include "runtime/base/platform/host.hpp"
#include "runtime/base/text.hpp"
#include "runtime/compile/run_report.hpp"
#include "runtime/diagnosis/link_errors.hpp"
#include "runtime/extension/clang_command.hpp"
#include "runtime/extension/clang_run.hpp"
#include "runtime/kernels/kernel_groups.hpp"

namespace cubinet::detail {
namespace {

/// Two compilers' cubins cannot share a variable, and their relocatable code is not linked
/// together.
void choose_one_compiler_if_needed(const Flags& flags, ClangReport& report) {
  const auto is_unnamed = [](const DeviceEntity& each) { return each.expression.empty(); };
  if ((!report.has_mutable_device_variables && !flags.relocatable) ||
      std::ranges::none_of(report.entities, is_unnamed))
    return;
  for (DeviceEntity& each : report.entities) each.expression.clear();
}

KernelRoll roll_of(const ClangReport& report) {
  KernelRoll roll;
  std::size_t named = 0;
  for (const DeviceEntity& each : report.entities) {
    if (each.is_kernel)
      roll.hashes[each.symbol] = each.expression.empty() ? std::nullopt : std::optional(named++);
  }
  roll.split_if_large();
  return roll;
}

Sections sections_for(const Compilation& compilation, ClangReport report) {
  choose_one_compiler_if_needed(compilation.unit().flags, report);
  Sections sections{{"report", encode(report)}};
  sections["includes"] = encode_fields(compilation.lessons().includes);
  add_roll(roll_of(report), sections);
  return sections;
}

/// See sysroot/native/support.cpp for what is wrapped.
constexpr std::string_view link_words =
    "--gc-sections --no-demangle --threads=1 --error-limit=0 --wrap=pthread_mutex_lock "
    "--wrap=pthread_rwlock_rdlock --wrap=pthread_rwlock_wrlock --wrap=pthread_once "
    "--wrap=__cxa_guard_acquire";

}  // namespace

std::vector<std::size_t> files_to_cut(const SourceTree& tree) {
  std::vector<std::size_t> files;
  const std::vector<bool> are_left = in_large_libraries(tree);
  for (std::size_t i = 0; i < are_left.size(); ++i) {
    if (!are_left[i]) files.push_back(i);
  }
  return files;
}

Sections compile_host_object(Compilation& compilation, bool is_cuda,
                             const std::function<void(const Sections&)>& hear_early) {
  const auto files_to_outline = [&](const SourceTree& tree) {
    Fields indices;
    for (const std::size_t index : is_cuda ? files_to_cut(tree) : std::vector<std::size_t>())
      indices.push_back(concat(index));
    return indices;
  };
  auto [object, report] = run_clang_on(
      compilation, is_cuda, Job::Kind::host_object, files_to_outline,
      [&](ClangReport early) { hear_early(sections_for(compilation, std::move(early))); });
  Sections sections = sections_for(compilation, std::move(report));
  sections["object"] = std::move(object);
  return sections;
}

Lessons lessons_in(const Sections& object) {
  return {decode_fields(object.at("includes")).value_or(Fields())};
}

ClangReport report_in(const Sections& object) { return decode_clang_report(object.at("report")); }

Sections link_host_library(const CompileContext& context, const std::vector<HostObject>& objects) {
  Job job;
  job.kind = Job::Kind::link_library;
  for (const std::string_view words : {link_words, host_target.linker_options}) {
    for (const auto word : split(words, ' ')) job.options.emplace_back(word);
  }
  Sections sections;
  std::set<std::string> imports;
  std::vector<const SourceTree*> trees;
  for (const auto& [tree, object] : objects) {
    job.headers[object_name(trees.size())] = object->at("object");
    trees.push_back(tree);
    const ClangReport report = report_in(*object);
    imports.insert(report.imports.begin(), report.imports.end());
    if (report.starts_threads) sections["threads"] = "";
    if (report.uses_openmp) sections["openmp"] = "";
  }
  JobResult result = run_and_report(context, find_sysroot(), job, 1);
  if (!has_compiled(result)) report_link_errors(result.log, trees);
  sections["library"] = std::move(result.cubin);
  sections["imports"] = encode_fields({imports.begin(), imports.end()});
  return sections;
}

}  // namespace cubinet::detail
