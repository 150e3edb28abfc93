#include "runtime/kernels/kernel_pass.hpp"

#include <set>

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/binary/device_link.hpp"
#include "runtime/kernels/kernel_names.hpp"
#include "runtime/kernels/probes.hpp"
#include "runtime/kernels/subjects.hpp"
#include "runtime/kernels/trimming.hpp"
#include "runtime/kernels/warnings.hpp"
#include "runtime/nvrtc/compiler_log.hpp"
#include "runtime/ptx/outline.hpp"
#include "runtime/rewrite/kernel_bodies.hpp"

namespace cubinet::detail {
namespace {

/// A template argument may be a type that the source never includes.
std::string headers_for(const std::string& expression) {
  constexpr auto homes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"__half", "cuda_fp16.h"},
      {"__nv_bfloat16", "cuda_bf16.h"},
      {"__nv_fp8", "cuda_fp8.h"},
      {"::Half", "c10/util/Half.h"},
      {"::BFloat16", "c10/util/BFloat16.h"},
  });
  std::string text;
  for (const auto& [type, header] : homes) {
    if (contains(expression, type)) text += concat("#include <", header, ">\n");
  }
  return text;
}

KernelInfo describe_kernel(const ptx::Function& function, std::string name,
                           const std::string& probe, const std::string& log,
                           const Declarations& declarations) {
  auto parameters = read_probe(probe);
  if (parameters.size() != function.parameters.size()) {
    throw UnsupportedError("the parameters of " + name +
                           " do not match its compiled form.\n"
                           "Remove any parameter of an empty type.");
  }
  std::set<std::vector<std::string>> namings;
  for (const auto& declaration : declarations) {
    if (declaration.body && declaration.parameter_names.size() == parameters.size() &&
        !match_names({declaration.name}, without_arguments(name)).empty()) {
      namings.insert(declaration.parameter_names);
    }
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    parameters[i].size = function.parameters[i].size;
    if (namings.size() == 1) parameters[i].name = (*namings.begin())[i];
  }
  const auto [registers, shared_mem, spill_bytes] = read_resources(log, function.name);
  return {{std::move(name), std::move(parameters)},
          std::string(function.name),
          registers,
          shared_mem,
          largest_block(registers, function.max_threads),
          spill_bytes};
}

[[noreturn]] void report_bad_name(const std::string& expression, const LoggedError& error,
                                  const std::string& log, const Declarations& declarations) {
  const auto declared = [&](const KernelDeclaration& each) {
    return each.name == without_arguments(expression);
  };
  const auto found = std::find_if(declarations.begin(), declarations.end(), declared);
  std::string advice;
  if (found == declarations.end()) {
    const std::string names = join(distinct_names(declarations), ", ");
    advice = names.empty() ? "The source declares no __global__ function."
                           : "The source declares: " + names;
  } else if (found->is_template) {
    advice = "It is a template: give each of its arguments in template_args.";
  } else if (contains(expression, "<")) {
    advice = "It is not a template: leave out template_args.";
  } else {
    advice =
        "If it is overloaded, take it from load_module by name and parameter types. If it is "
        "inside an #if, define what that tests.";
  }
  const auto cause = error.message.substr(0, error.message.find('\n'));
  throw CompileError(concat("cannot find the kernel ", expression, ": ", cause, ".\n", advice), log,
                     {{{}, 0, 0, cause}});
}

/// As far as the tokens tell. A template that is named twice may have other instances.
bool may_have_other_kernels(const Unit& unit, const std::string& expression) {
  const std::string definitions = unit.flags.all_definitions();
  const MacroIndex macros(unit.tree, definitions);
  const KernelBodies bodies(macros, false);
  std::string_view name = without_arguments(expression);
  const bool is_template = name.size() != expression.size();
  name.remove_prefix(name.rfind(':') + 1);
  std::size_t kernels = 0;
  std::size_t mentions = 0;
  for (const auto& file : unit.tree.files()) {
    if (!bodies.may_be_in(file.text) && !(is_template && contains(file.text, name))) continue;
    const auto tokens = tokenize(file.text);
    // A macro that holds a whole kernel may be used many times.
    for (const auto& body : bodies.find(tokens))
      kernels += tokens[body.open].directive != 0 ? 2 : 1;
    mentions += std::count(tokens.begin(), tokens.end(), name);
  }
  return kernels > 1 || (is_template && mentions > 1);
}

/// The result of `pass` with only the kernel that it names first. A pass with no bodies finds which
/// that is. Nothing, if the whole file must be compiled.
std::optional<JobResult> attempt_alone(Compilation& compilation, Pass pass) {
  CompileContext context = compilation.context();
  if (!context.dump.empty()) context.dump /= "listing";
  Compilation listing(std::move(context), compilation.unit());
  Pass marking = pass.to_ptx(compilation.target());
  mark_kernels(marking);
  JobResult marked = listing.attempt(marking);
  if (!has_compiled(marked)) return std::nullopt;
  compilation.adopt(listing.lessons());
  const auto kernel = read_roll(ptx::read_outline(marked.ptx)).alone(marked.lowered_names.at(0));
  if (!kernel) return std::nullopt;

  if (const auto& say = compilation.context().log)
    say("it runs again, since it is now known which kernel to keep");
  keep_only(pass, *kernel);
  pass.name_expressions.resize(1);
  JobResult result = compilation.complete(pass);
  if (!stands_alone(result, *kernel)) return std::nullopt;
  drop_unused_variables(compilation, pass, result);
  result.lowered_names = std::move(marked.lowered_names);
  return result;
}

/// The PTX is for people, so it leaves out the empty kernels that stand for the source's others.
void keep_results(JobResult result, Binary& binary) {
  std::size_t from = 0;
  const std::string_view ptx = result.ptx;
  for (const auto& function : ptx::read_outline(ptx).functions) {
    if (!function.body || !contains(*function.body, "// in another group")) continue;
    binary.ptx += ptx.substr(from, static_cast<std::size_t>(function.head.data() - &ptx[from]));
    from = ptx.find('}', static_cast<std::size_t>(&function.body->back() - ptx.data())) + 1;
  }
  binary.ptx += ptx.substr(from);
  std::vector<std::string_view> lines = split(binary.ptx, '\n');
  std::erase_if(lines, [](std::string_view line) { return line.starts_with("\t// .globl"); });
  binary.ptx = join(lines, "\n");
  binary.cubin = std::move(result.cubin);
  binary.log = std::move(result.log);
}

DeviceCode compile_one(Compilation& compilation, Pass pass, const std::string& wanted,
                       bool is_linked) {
  const std::string expression = qualify(wanted, declarations_in(compilation.unit().tree));
  pass.epilogue.insert(0, headers_for(expression));
  list_members(compilation.unit(), pass);
  pass.name_expressions = {expression, probe_expression(concat("decltype(", expression, ')'))};
  auto alone = !is_linked && can_mark_kernels(*compilation.context().toolchain) &&
                       may_have_other_kernels(compilation.unit(), expression)
                   ? attempt_alone(compilation, pass)
                   : std::nullopt;
  JobResult result = alone ? std::move(*alone) : compilation.attempt(pass);
  const Declarations declarations = declarations_in(compilation.unit().tree);
  if (!has_compiled(result)) {
    const auto errors = read_errors(result.log);
    if (!errors.empty() && errors[0].place.file == "__nv_name_map") {
      report_bad_name(expression, errors[0], result.log, declarations);
    }
    compilation.fail(result);
  }
  DeviceCode code;
  const std::string& symbol = result.lowered_names.at(0);
  for (const auto& function : ptx::read_outline(result.ptx).functions) {
    if (function.name != symbol || !function.body) continue;
    const auto name = symbol.starts_with("_Z") ? read_symbol(symbol) : std::nullopt;
    code.binary.kernels.push_back(describe_kernel(function, name ? name->name : expression,
                                                  result.lowered_names.at(1), result.log,
                                                  declarations));
  }
  if (code.binary.kernels.empty()) {
    throw CompileError(expression +
                           " is not a kernel with a body in this source.\n"
                           "Name a __global__ function that the source defines.",
                       result.log);
  }
  if (!alone && !is_linked) drop_unused_variables(compilation, pass, result);
  keep_results(std::move(result), code.binary);
  return code;
}

void warn_of_lost_instances(const Compilation& compilation, const Declarations& declarations) {
  const std::set<std::string> gone = compilation.lessons().left_out.words;
  for (const KernelDeclaration& each : declarations) {
    if (!each.is_template || !each.body ||
        !gone.contains(each.name.substr(each.name.rfind(':') + 1)))
      continue;
    compilation.context().warn(concat(compilation.unit().tree.files()[0].full_name(),
                                      " has host code that NVRTC cannot read, so ",
                                      "the module lacks any instance of ", each.name,
                                      " that only this code makes. Instantiate ",
                                      "it explicitly, or load it with load_kernel."));
  }
}

DeviceCode compile_all(Compilation& compilation, Pass pass) {
  probe_ahead(compilation.unit(), pass);
  JobResult result = compilation.complete(pass);
  const Declarations declarations = declarations_in(compilation.unit().tree);
  warn_of_lost_instances(compilation, declarations);
  const ptx::Outline outline = ptx::read_outline(result.ptx);
  auto subjects = subjects_in(outline, declarations);
  std::optional<Fields> found = probes_in(result, pass, subjects);
  const Fields probes =
      found ? std::move(*found) : probe_subjects(compilation, subjects, result.log);

  DeviceCode code;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const Subject& subject = subjects[i];
    if (subject.kernel != nullptr) {
      code.binary.kernels.push_back(
          describe_kernel(*subject.kernel, subject.name, probes.at(i), result.log, declarations));
      continue;
    }
    Parameter pointer = read_probe(probes.at(i)).at(0);
    pointer.name = subject.name;
    pointer.size = subject.variable->storage.size;
    code.variables.push_back({std::string(subject.variable->storage.name), std::move(pointer)});
  }
  keep_results(std::move(result), code.binary);
  return code;
}

}  // namespace

Pass kernel_pass(const Compilation& compilation) {
  Pass pass{.options = compilation.unit().flags.nvrtc_options()};
  pass.options.insert(pass.options.end(),
                      {compilation.target().option("sm"), "--ptxas-options=-v"});
  return pass;
}

Pass relocatable_pass(const Compilation& compilation) {
  Pass pass = kernel_pass(compilation).to_ptx(compilation.target());
  pass.options.emplace_back("--relocatable-device-code=true");
  return pass;
}

Sections compile_kernels(Compilation& compilation, const std::optional<std::string>& expression,
                         bool is_linked) {
  Pass pass = is_linked ? relocatable_pass(compilation) : kernel_pass(compilation);
  ask_for_warnings(compilation.unit(), expression.value_or(""), pass);
  DeviceCode code;
  if (!expression) {
    keep_results(compilation.complete(pass), code.binary);
  } else {
    code = expression->empty() ? compile_all(compilation, pass)
                               : compile_one(compilation, pass, *expression, is_linked);
  }
  Sections sections = to_sections(code);
  keep_warnings(compilation.unit(), sections);
  return sections;
}

}  // namespace cubinet::detail
