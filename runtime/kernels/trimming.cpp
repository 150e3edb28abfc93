#include "runtime/kernels/trimming.hpp"

#include "runtime/base/text.hpp"
#include "runtime/ptx/outline.hpp"

namespace cubinet::detail {
namespace {

constexpr std::size_t least_worth_a_run = 500;  // variables

/// What follows the module's heading, without those variables, which are in their order there.
std::string module_without(std::string_view ptx, const std::vector<const ptx::Variable*>& dropped) {
  constexpr std::string_view end_of_heading = ".address_size 64";
  std::size_t from = ptx.find(end_of_heading) + end_of_heading.size();
  std::string text;
  for (const ptx::Variable* variable : dropped) {
    const auto start = static_cast<std::size_t>(variable->text.data() - ptx.data());
    text += ptx.substr(from, start - from);
    from = ptx.find(';', start + variable->text.size()) + 1;
  }
  return text += ptx.substr(from);
}

/// NVRTC takes no PTX, but copies assembly language into its own. So this closes an empty kernel,
/// gives the module, and opens another. The assembler is told to keep neither.
std::string as_source(const std::string& module) {
  return concat("extern \"C\" __global__ void __cubinet_before() { asm volatile(R\"__ptx(ret; }",
                module, ".entry __cubinet_after() {)__ptx\"); }\n");
}

Fields assembler_options(const Pass& pass, const ptx::Outline& outline) {
  Fields options;
  for (const std::string& option : pass.options) {
    // The module has its own line information, to which NVRTC must not add.
    options.push_back(option == "--generate-line-info" ? "--ptxas-options=" + option : option);
  }
  if (contains(join(options, " "), "--entry=")) return options;
  for (const auto& function : outline.functions) {
    if (function.is_kernel && function.body)
      options.push_back(concat("--ptxas-options=--entry=", function.name));
  }
  return options;
}

}  // namespace

void drop_unused_variables(Compilation& compilation, const Pass& pass, JobResult& result) {
  // A debugger may ask for any. The cubin for a GPU that NVRTC does not know is the PTX itself.
  if (compilation.unit().flags.passed.contains("--device-debug") || result.cubin == result.ptx)
    return;
  const ptx::Outline outline = ptx::read_outline(result.ptx);
  if (outline.variables.size() < least_worth_a_run) return;
  const auto listed = ptx::used_variables(outline);
  const std::set<const ptx::Variable*> used(listed.begin(), listed.end());
  std::vector<const ptx::Variable*> unused;
  for (const auto& variable : outline.variables) {
    if (variable.space != ".shared" && !used.contains(&variable)) unused.push_back(&variable);
  }
  if (unused.size() < least_worth_a_run) return;

  if (const auto& say = compilation.context().log)
    say(concat("it runs again, since ", unused.size(), " of its variables are unused"));
  const std::string module = module_without(result.ptx, unused);
  JobResult trimmed = compilation.run_bare(as_source(module), assembler_options(pass, outline));
  if (has_compiled(trimmed) && contains(trimmed.ptx, module))
    result.cubin = std::move(trimmed.cubin);
}

}  // namespace cubinet::detail
