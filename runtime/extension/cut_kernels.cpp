#include "runtime/extension/cut_kernels.hpp"

#include "runtime/base/blockers.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/binary/device_link.hpp"
#include "runtime/diagnosis/clang_errors.hpp"
#include "runtime/extension/clang_run.hpp"
#include "runtime/extension/host_object.hpp"
#include "runtime/extension/kernel_source.hpp"
#include "runtime/kernels/kernel_pass.hpp"
#include "runtime/kernels/trimming.hpp"
#include "runtime/kernels/warnings.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {
namespace {

using Entities = std::vector<const DeviceEntity*>;

/// The host would otherwise pass bytes that the kernel reads as something else.
void compare_parameters(const Unit& unit, const Entities& entities, const JobResult& result) {
  const ptx::Outline outline = ptx::read_outline(result.ptx);
  std::map<std::string_view, const ptx::Function*> kernels;
  for (const ptx::Function& function : outline.functions) kernels[function.name] = &function;
  std::vector<Blocker> blockers;
  for (std::size_t i = 0; i < entities.size(); ++i) {
    if (!entities[i]->is_kernel) continue;
    const auto found = kernels.find(result.lowered_names.at(i));
    const bool exists = found != kernels.end();
    if (exists && std::ranges::equal(found->second->parameters, entities[i]->parameter_sizes, {},
                                     &ptx::Storage::size))
      continue;
    blockers.push_back(
        {{unit.tree.files()[0].full_name(), 0, 0,
          concat("the kernel ", readable(entities[i]->symbol),
                 exists ? " has parameters of other sizes on the GPU than on the host"
                        : " exists on the host, but not on the GPU")},
         Fault::user,
         "Make its declaration and its types the same whatever __CUDA_ARCH__ and the compiler "
         "are.",
         {},
         true});
  }
  if (!blockers.empty()) report_blockers(blockers);
}

/// Tries ever more of the file. If none compiles, the attempt with the fewest errors is reported.
JobResult compile_by_name(Compilation& whole, const ClangReport& report, const Entities& entities,
                          bool is_linked, const std::function<bool()>& is_wanted) {
  std::unique_ptr<Compilation> nearest;
  JobResult failure;
  std::string earlier_digest;
  Lessons lessons;
  // Under NVRTC, CuTe has a tensor map of its own, which is aligned to less than the host's.
  const auto may_take_a_map = [](const DeviceEntity* each) { return each->alignment >= 128; };
  lessons.hides_nvrtc =
      needs_hidden_host_code(whole.unit().tree) ||
      (has_large_libraries(whole.unit().tree) && std::ranges::any_of(entities, may_take_a_map));
  for (std::size_t level = 0; level < cut_levels.size(); ++level) {
    CompileContext context = whole.context();
    if (!context.dump.empty() && level > 0) context.dump /= concat("cut", level + 1);
    Unit unit =
        cut_unit(whole.unit(), *context.toolchain, report.outline, entities, cut_levels[level]);
    std::string digest = unit.tree.digest() + render_roots(unit.tree);
    for (const SourceFile& file : unit.tree.files()) {
      for (const Include& include : file.includes) digest += include.name + '\n';
    }
    if (std::exchange(earlier_digest, digest) == digest) continue;
    if (context.log && level > 0)
      context.log("it runs again, since its kernels may need more of the file");

    auto part = std::make_unique<Compilation>(std::move(context), std::move(unit));
    part->adopt(lessons);
    Pass pass = is_linked ? relocatable_pass(*part) : kernel_pass(*part);
    pass.is_wanted = is_wanted;
    pass.options.emplace_back(option_for_warnings);
    pass.may_withdraw_macros = pass.may_show_hidden_code = level > 0;
    for (const DeviceEntity* each : entities) pass.name_expressions.push_back(each->expression);
    JobResult result = part->attempt(pass);
    if (result.status == JobResult::Status::unwanted) return result;
    if (has_compiled(result)) {
      for (const std::string& request : part->lessons().includes) whole.learn_include(request);
      if (!is_linked) drop_unused_variables(*part, pass, result);
      compare_parameters(whole.unit(), entities, result);
      return result;
    }
    if (nearest && read_errors(result.log).size() > read_errors(failure.log).size()) continue;
    nearest = std::move(part);
    failure = std::move(result);
  }
  nearest->fail(failure);
}

JobResult compile_with_clang(Compilation& compilation, const Entities& entities, bool is_linked) {
  JobResult result{JobResult::Status::compiled, {}};
  for (const DeviceEntity* each : entities) result.lowered_names.push_back(each->symbol);
  const auto wanted = [&](const SourceTree&) {
    return is_linked ? Fields() : result.lowered_names;
  };
  ClangResult made = run_clang_on(compilation, {Job::Kind::device_ptx, true}, wanted);
  result.ptx = std::move(made.code);
  const Unit& unit = compilation.unit();
  compare_parameters(unit, entities, result);
  try {
    const bool had_libdevice = !find_libdevice(*compilation.context().toolchain).empty();
    if (!is_linked) result.cubin = assemble_ptx(compilation, result.ptx, had_libdevice);
  } catch (const Blocked&) {
    if (made.set_aside.empty()) throw;
    report_clang_errors(made.set_aside, {}, unit.tree, unit.flags,
                        *compilation.context().toolchain);
  }
  return result;
}

std::optional<JobResult> try_clang(Compilation& compilation, const Entities& entities,
                                   bool is_linked) try {
  return compile_with_clang(compilation, entities, is_linked);
} catch (const Blocked&) {
  return std::nullopt;
}

/// Such as Eigen, whose host and device code are so entangled that NVRTC takes a dozen runs.
bool has_a_library_not_for_nvrtc(const SourceTree& tree) {
  const std::vector<bool> is_a_librarys = in_crowded_folders(tree);
  return std::ranges::any_of(files_to_cut(tree), [&](std::size_t at) { return is_a_librarys[at]; });
}

/// NVRTC has only our stand-ins for the libraries, and Clang has the real ones and g++'s
/// extensions. If neither compiles the kernels, the error is NVRTC's.
JobResult compile_by_either(Compilation& compilation, const ClangReport& report,
                            const Entities& entities, bool is_linked,
                            const std::function<bool()>& is_wanted) {
  const bool clang_comes_first = has_a_library_not_for_nvrtc(compilation.unit().tree) &&
                                 !has_large_libraries(compilation.unit().tree);
  if (auto result = clang_comes_first ? try_clang(compilation, entities, is_linked) : std::nullopt)
    return std::move(*result);
  try {
    return compile_by_name(compilation, report, entities, is_linked, is_wanted);
  } catch (const Blocked& failure) {
    const bool is_certain = std::ranges::any_of(failure.blockers, &Blocker::is_certain) &&
                            !compilation.unit().flags.installed;
    if (clang_comes_first || is_certain) throw;
    if (const auto& log = compilation.context().log) log("Clang tries what NVRTC has refused");
    if (auto result = try_clang(compilation, entities, is_linked)) return std::move(*result);
    throw;
  }
}

Fields symbols_and_names(const Entities& entities, const JobResult& result) {
  Fields pairs;
  for (std::size_t i = 0; i < entities.size(); ++i)
    pairs.insert(pairs.end(), {entities[i]->symbol, result.lowered_names.at(i)});
  return pairs;
}

/// Those that have a name, and the others.
std::pair<Entities, Entities> by_compiler(const ClangReport& report, const Fields* symbols) {
  const auto wanted =
      symbols != nullptr ? std::set(symbols->begin(), symbols->end()) : std::set<std::string>();
  std::pair<Entities, Entities> both;
  for (const DeviceEntity& each : report.entities) {
    if (symbols == nullptr || wanted.contains(each.symbol))
      (each.expression.empty() ? both.second : both.first).push_back(&each);
  }
  return both;
}

/// The rest of a log may hold paths, and ptxas's times differ between equal compiles.
void keep_only_the_resources(std::string& log) {
  std::string kept;
  for (const auto line : split(log, '\n')) {
    if ((line.starts_with("ptxas") || contains(line, "bytes stack frame")) &&
        !contains(line, "Compile time"))
      kept += concat(line, '\n');
  }
  log = std::move(kept);
}

std::optional<Sections> compile_cubins(Compilation& compilation, const ClangReport& report,
                                       const Fields* symbols,
                                       const std::function<bool()>& is_wanted) {
  const auto [named, unnamed] = by_compiler(report, symbols);
  std::vector<NamedCubin> cubins;
  std::string log;
  if (!named.empty()) {
    JobResult result = compile_by_either(compilation, report, named, false, is_wanted);
    if (!has_compiled(result) ||
        (symbols != nullptr && !shares_nothing(ptx::read_outline(result.ptx))))
      return std::nullopt;
    cubins.push_back({std::move(result.cubin), symbols_and_names(named, result)});
    log = std::move(result.log);
  }
  if (!unnamed.empty()) {
    if (symbols != nullptr && report.has_mutable_device_variables) return std::nullopt;
    JobResult result = compile_with_clang(compilation, unnamed, false);
    cubins.push_back({std::move(result.cubin), symbols_and_names(unnamed, result)});
  }
  Sections sections = to_sections(std::move(cubins));
  sections["log"] = std::move(log);
  keep_warnings(compilation.unit(), sections, true);
  keep_only_the_resources(sections["log"]);
  return sections;
}

}  // namespace

std::optional<Sections> compile_some_kernels(Compilation& compilation, const ClangReport& report,
                                             const Fields& symbols,
                                             const std::function<bool()>& is_wanted) {
  return compile_cubins(compilation, report, &symbols, is_wanted);
}

Sections inspect_kernel(Compilation& compilation, const ClangReport& report,
                        const std::string& symbol) {
  const Fields symbols{symbol};
  const auto [named, unnamed] = by_compiler(report, &symbols);
  JobResult result = named.empty() ? compile_with_clang(compilation, unnamed, false)
                                   : compile_by_either(compilation, report, named, false, nullptr);
  keep_only_the_resources(result.log);
  return {{"cubin", std::move(result.cubin)},
          {"ptx", std::move(result.ptx)},
          {"log", std::move(result.log)},
          {"symbol", result.lowered_names.at(0)}};
}

Sections compile_all_kernels(Compilation& compilation, const ClangReport& report, bool is_linked) {
  if (!is_linked) return compile_cubins(compilation, report, nullptr, nullptr).value();
  const auto [named, unnamed] = by_compiler(report, nullptr);
  JobResult result = unnamed.empty() ? compile_by_either(compilation, report, named, true, nullptr)
                                     : compile_with_clang(compilation, unnamed, true);
  const Fields names = symbols_and_names(unnamed.empty() ? named : unnamed, result);
  Sections sections = sections_of_relocatable(std::move(result));
  sections["names"] = encode_fields(names);
  return sections;
}

}  // namespace cubinet::detail
