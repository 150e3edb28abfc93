#include "runtime/compile/host_pass.hpp"

#include "runtime/base/text.hpp"
#include "runtime/compile/annotated_symbols.hpp"
#include "runtime/ir/lowering.hpp"
#include "runtime/ir/stored_form.hpp"
#include "runtime/source/statements.hpp"

namespace cubinet::detail {
namespace {

/// The optimiser takes it that no signed number wraps, that no function is replaced, and that no
/// call returns twice.
constexpr const char* unoptimised = "-Xnvvm=-opt=0";

bool derives_a_class(const SourceFile& file) {
  const auto tokens = tokenize(file.text);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!is_one_of(tokens[i].text, {"struct", "class"}) || (i > 0 && tokens[i - 1] == "enum"))
      continue;
    const std::size_t end = find_outside_groups(tokens, i, {":", "{", ";", ",", ">", ")"});
    if (end < tokens.size() && tokens[end] == ":") return true;
  }
  return false;
}

Pass host_pass(const Compilation& compilation, bool is_cuda) {
  const Flags& flags = compilation.unit().flags;
  // None of the user's code flags: host arithmetic is exact, and never fused.
  Pass pass{.options = {concat("--std=c++", flags.standard), compilation.target().option("compute"),
                        "--relocatable-device-code=true", "--fmad=false", "--generate-line-info",
                        "-D__CUBINET_GLUE"},
            .rewrites = {.skip_kernel_bodies = true, .for_host = true},
            .is_cuda = is_cuda};
  if (is_cuda && can_mark_kernels(*compilation.context().toolchain)) mark_kernels(pass);
  pass.options.insert(pass.options.end(), host_code_options.begin(), host_code_options.end());
  if (std::ranges::any_of(compilation.unit().tree.files(), derives_a_class))
    pass.options.insert(pass.options.end(), whole_struct_options.begin(),
                        whole_struct_options.end());
  // NVRTC takes its front end's options as nvcc does.
  if (flags.switches.contains("-funsigned-char"))
    pass.options.emplace_back("-Xcudafe=--unsigned_chars");
  if (flags.switches.contains("-fsigned-char"))
    pass.options.emplace_back("-Xcudafe=--signed_chars");
  if (flags.switches.contains("-fwrapv")) pass.options.emplace_back(unoptimised);
  pass.remedy = [&compilation](Pass& own, const JobResult& result) -> Retry {
    if (!has_compiled(result)) return drop_failed_marks(own, result);
    const bool has_try = contains(result.ptx, "cubinet_enter_try");
    if (own.options.back() == unoptimised ||
        (!has_try &&
         std::ranges::count(compilation.annotated(), "weak", &Annotated::attribute) == 0))
      return std::nullopt;
    own.options.emplace_back(unoptimised);
    return has_try ? "a handler needs the registers as they were at its try"
                   : "what is weak must not be inlined";
  };
  return pass;
}

void keep_only_users_files(ptx::Outline& outline, const SourceTree& tree) {
  // NVRTC puts the worker's folder before each name.
  std::string_view folder;
  for (const auto& [index, name] : outline.files) {
    if (constexpr std::string_view known = "cubinet/prelude.h"; name.ends_with(known))
      folder = name.substr(0, name.size() - known.size());
  }
  for (auto& [index, name] : outline.files) {
    if (name.starts_with(folder)) name.remove_prefix(folder.size());
  }
  std::erase_if(outline.files, [&](const auto& file) { return tree.find(file.second) == nullptr; });
}

/// A global whose initialiser was repaired is declared `extern`, and claimed (stand_ins/repairs.h).
void define_claimed_variables(ptx::Outline& outline) {
  constexpr std::string_view prefix = "cubinet_claim_";
  for (const auto& function : outline.functions) {
    if (!function.name.starts_with(prefix)) continue;
    const auto words = ptx::words_in(function.body.value_or(""));
    const bool is_weak = function.name.substr(prefix.size()).starts_with("weak");
    for (auto& variable : outline.variables) {
      if (variable.linkage == ptx::Linkage::external && words.contains(variable.storage.name))
        variable.linkage = is_weak ? ptx::Linkage::weak : ptx::Linkage::visible;
    }
  }
}

/// NVRTC makes `free` of every `delete` that no class has taken over.
void warn_of_replaced_allocation(const ptx::Outline& outline, const Compilation& compilation) {
  const auto is_replaced = [](const ptx::Function& function) {
    return function.body && function.linkage == ptx::Linkage::visible &&
           is_one_of(function.name, {"_Znwm", "_Znam", "_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm",
                                     "_Znwy", "_Znay", "_ZdlPvy", "_ZdaPvy"});
  };
  if (std::ranges::none_of(outline.functions, is_replaced)) return;
  compilation.context().warn(
      concat(compilation.unit().tree.files()[0].full_name(),
             " replaces the global operator new or delete, but most of its allocations still use "
             "malloc and free. Make those operators members of your classes."));
}

bool is_extern_variable(const ir::Symbol& symbol) {
  const auto* variable = std::get_if<ir::Variable>(&symbol.value);
  return variable != nullptr && !symbol.is_defined && !variable->is_constant_memory;
}

}  // namespace

Sections compile_host_code(Compilation& compilation, bool is_cuda) {
  JobResult result = compilation.complete(host_pass(compilation, is_cuda));
  ptx::Outline outline = ptx::read_outline(result.ptx);
  keep_only_users_files(outline, compilation.unit().tree);
  define_claimed_variables(outline);
  warn_of_replaced_allocation(outline, compilation);
  ir::Module module = ir::lower(outline);
  if (auto errors = apply_annotations(compilation.annotated(), module); !errors.empty())
    compilation.fail({JobResult::Status::failed, std::move(errors)});

  Sections sections{{"ir", ir::encode(module)}};
  sections["log"] = std::move(result.log);
  if (const Lessons lessons = compilation.lessons(); lessons != Lessons())
    sections["lessons"] = encode(lessons);
  add_roll(read_roll(outline), sections);
  if (is_cuda && std::ranges::any_of(module.symbols, is_extern_variable)) sections["externs"] = "";
  return sections;
}

ir::Module module_in(const Sections& host) { return ir::decode(host.at("ir")); }

Lessons lessons_in(const Sections& host) {
  return host.contains("lessons") ? decode_lessons(host.at("lessons")) : Lessons();
}

bool has_extern_variables(const Sections& host) { return host.contains("externs"); }

}  // namespace cubinet::detail
