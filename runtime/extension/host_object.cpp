#include "runtime/extension/host_object.hpp"

#include "runtime/base/blockers.hpp"
#include "runtime/base/text.hpp"
#include "runtime/extension/clang_run.hpp"
#include "runtime/extension/clang_source.hpp"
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

/// Those that take NVRTC about as long as its own start does, or longer.
std::size_t count_long_kernels(const ClangReport& report) {
  constexpr std::size_t least_bytes = 500;
  std::set<std::string> names;
  for (const Outlined& each : report.outline) {
    if (each.kind == Outlined::Kind::kernel && each.last - each.first >= least_bytes)
      names.insert(each.names.begin(), each.names.end());
  }
  return std::ranges::count_if(
      report.entities, [&](const DeviceEntity& each) { return names.contains(each.identifier); });
}

KernelRoll roll_of(const ClangReport& report) {
  KernelRoll roll;
  std::size_t named = 0;
  for (const DeviceEntity& each : report.entities) {
    if (each.is_kernel)
      roll.hashes[each.symbol] = each.expression.empty() ? std::nullopt : std::optional(named++);
  }
  // A variable, or a kernel with no name, needs the whole file.
  roll.choose_groups(named == report.entities.size() ? count_long_kernels(report) : 0);
  return roll;
}

Sections sections_for(const Compilation& compilation, ClangReport report) {
  choose_one_compiler_if_needed(compilation.unit().flags, report);
  Sections sections{{"report", encode(report)}};
  sections["includes"] = encode_fields(compilation.lessons().includes);
  if (!report.warnings.empty()) sections["warnings"] = encode_fields(report.warnings);
  add_roll(roll_of(report), sections);
  return sections;
}

bool is_a_c_file(const Unit& unit) {
  const auto needs_cpp = [&](const std::string& header) {
    return framework_stand_in(header) && (!unit.flags.installed || header != "Python.h");
  };
  return unit.tree.files()[0].path.extension() == ".c" &&
         std::ranges::none_of(outside_includes(unit.tree), needs_cpp);
}

/// torch's build gives a C file to the C++ compiler, so some are C++. The errors are those of C.
ClangResult compile_c_file(Compilation& compilation) {
  const auto no_files = [](const SourceTree&) { return Fields(); };
  try {
    return run_clang_on(compilation, {Job::Kind::host_object, false, true}, no_files);
  } catch (const Blocked&) {
    try {
      return run_clang_on(compilation, {Job::Kind::host_object, false}, no_files);
    } catch (const Blocked&) {  // NOLINT(bugprone-empty-catch)
    }
    throw;
  }
}

}  // namespace

std::vector<std::size_t> files_to_cut(const SourceTree& tree) {
  std::vector<std::size_t> files;
  const std::vector<bool> are_left = in_large_libraries(tree);
  for (std::size_t i = 0; i < are_left.size(); ++i) {
    if (!are_left[i]) files.push_back(i);
  }
  return files;
}

Sections compile_host_object(Compilation& compilation, const ClangRun& how,
                             const std::function<void(const Sections&)>& hear_early) {
  const auto files_to_outline = [&](const SourceTree& tree) {
    Fields indices;
    for (const std::size_t index : how.is_cuda ? files_to_cut(tree) : std::vector<std::size_t>())
      indices.push_back(concat(index));
    return indices;
  };
  const auto tell = [&](ClangReport early) {
    hear_early(sections_for(compilation, std::move(early)));
  };
  ClangResult made = is_a_c_file(compilation.unit())
                         ? compile_c_file(compilation)
                         : run_clang_on(compilation, how, files_to_outline, tell);
  if (compilation.unit().flags.is_strict() && !made.report.entities.empty())
    refuse_calls_of_host_code(compilation);
  Sections sections = sections_for(compilation, std::move(made.report));
  sections["object"] = std::move(made.code);
  return sections;
}

Lessons lessons_in(const Sections& object) {
  return {decode_fields(object.at("includes")).value_or(Fields())};
}

ClangReport report_in(const Sections& object) { return decode_clang_report(object.at("report")); }

}  // namespace cubinet::detail
