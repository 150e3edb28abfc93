#include "runtime/compile/host_pass.hpp"

#include <set>

#include "runtime/base/text.hpp"
#include "runtime/compile/annotated_symbols.hpp"
#include "runtime/compile/call_folding.hpp"
#include "runtime/compile/kernel_parts.hpp"
#include "runtime/ir/ptx_outline.hpp"

namespace cubinet::detail::glue {
namespace {

/// `.loc FILE LINE COLUMN, ..., inlined_at FILE LINE COLUMN`: the innermost place that is the
/// user's.
std::string users_position(std::string_view location, const std::set<int>& user_files) {
  for (const std::string_view marker : {".loc", "inlined_at"}) {
    ptx::Reader reader(between(location, marker, "\n").value_or(""));
    if (reader.done()) continue;
    const auto file = static_cast<int>(reader.number());
    const auto line = reader.number();
    if (user_files.contains(file) && line != 0) return concat(".loc ", file, ' ', line);
  }
  return {};
}

std::string slim_body(std::string_view body, const std::set<int>& user_files) {
  std::vector<std::string> lines;
  std::string position;
  std::optional<std::size_t> call_start;
  for (const auto raw : split(body, '\n')) {
    const auto line = trim(raw);
    if (line.starts_with(".loc") && !line.starts_with(".local")) {
      const std::string next = users_position(line, user_files);
      if (!next.empty() && next != position) lines.push_back(position = next);
    } else if (line.starts_with("{ // callseq")) {
      lines.emplace_back("{");
      call_start = lines.size();
    } else if (line.starts_with("} // callseq") && call_start) {
      lines[*call_start - 1] = fold_call(std::span(lines).subspan(*call_start));
      lines.resize(*call_start);
      call_start.reset();
    } else if (!line.empty() && !line.starts_with("//")) {
      lines.push_back(replace_all(std::string(line), "+0]", "]"));
    }
  }
  return join(lines, "\n") + '\n';
}

/// Each parameter's name repeats its function's, which may have hundreds of characters.
std::string slim_function(const ptx::Function& function, const std::set<int>& user_files) {
  const std::string rest =
      !function.body
          ? ";\n"
          : concat("{\n", function.is_kernel ? "" : slim_body(*function.body, user_files), "}\n");
  std::string text = concat(function.head, rest);
  for (const char before : {' ', '\t', '['})
    text = replace_all(text, concat(before, function.name, "_param_"), concat(before, "$param"));
  return text;
}

constexpr std::string_view claim_prefix = "cubinet_claim_";

/// A global whose initialiser was repaired is declared `extern`, and claimed (stand_ins/repairs.h).
std::string definition_of(const ptx::Variable& variable, const ptx::Outline& outline) {
  for (const auto& function : outline.functions) {
    if (variable.linkage != ptx::Linkage::external || !function.name.starts_with(claim_prefix))
      continue;
    for (ptx::Reader reader(function.body.value_or("")); !reader.done();) {
      if (reader.next() != variable.storage.name) continue;
      const std::string linkage = concat('.', between(function.name, claim_prefix, "_").value());
      return replace_all(std::string(variable.text), ".extern", linkage);
    }
  }
  return std::string(variable.text);
}

/// NVRTC emits every constant that was instantiated, and most of those only steered the compile.
/// Another file can need only one that is visible, or that the user may have instantiated for it.
std::vector<ptx::Variable> needed_variables(const ptx::Outline& outline) {
  std::set<std::string_view> mentioned;
  for (const auto& function : outline.functions) {
    if (!function.is_kernel) mentioned.merge(ptx::words_in(function.body.value_or("")));
  }
  for (const auto& variable : outline.variables)
    mentioned.merge(ptx::words_in(variable.initializer));
  auto variables = outline.variables;
  std::erase_if(variables, [&](const ptx::Variable& variable) {
    const std::string_view name = variable.storage.name;
    const bool is_ours =
        name.starts_with("_ZSt") || name.starts_with("_ZNSt") || name.starts_with("_ZN9__cubinet");
    return !mentioned.contains(name) &&
           (variable.linkage == ptx::Linkage::internal || variable.space == ".shared" ||
            (variable.linkage == ptx::Linkage::weak && is_ours));
  });
  return variables;
}

std::string slim(const std::string& ptx, const SourceTree& tree) {
  const ptx::Outline outline = ptx::read_outline(ptx);
  std::string text;
  std::set<int> user_files;
  // NVRTC puts the worker's folder before each name.
  std::string_view folder;
  for (const auto& [index, name] : outline.files) {
    if (constexpr std::string_view known = "cubinet/prelude.h"; name.ends_with(known))
      folder = name.substr(0, name.size() - known.size());
  }
  for (auto [index, name] : outline.files) {
    if (name.starts_with(folder)) name.remove_prefix(folder.size());
    if (tree.find(name) == nullptr) continue;
    user_files.insert(index);
    text += concat(".file ", index, " \"", name, "\"\n");
  }
  for (const auto& variable : needed_variables(outline))
    text += definition_of(variable, outline) + ";\n";
  // The linker needs no declaration of what the file defines.
  std::set<std::string_view> defined;
  for (const auto& function : outline.functions) {
    if (function.body) defined.insert(function.name);
  }
  for (const auto& function : outline.functions) {
    if (function.body || !defined.contains(function.name))
      text += slim_function(function, user_files);
  }
  return text;
}

}  // namespace

DeviceCode build_kernels(const BuildContext& context, const Unit& unit) {
  const auto compile = [](Compilation& compilation) {
    return to_sections(compile_whole_or_in_parts(compilation));
  };
  return to_device_code(build_cached(context, unit, {"cubin"}, compile), context.target);
}

Built build_glue(const BuildContext& context, const Unit& unit, bool is_cuda) {
  const auto compile = [&](Compilation& compilation) -> Sections {
    // None of the user's code flags: host arithmetic is exact, and never fused.
    Pass pass{.options = {concat("--std=c++", unit.flags.standard),
                          context.target.option("compute"), "--relocatable-device-code=true",
                          "--fmad=false", "--generate-line-info", "-D__CUBINET_GLUE"},
              .rewrites = {.skip_kernel_bodies = true, .for_host = true},
              .is_cuda = is_cuda};
    pass.options.insert(pass.options.end(), host_code_options.begin(), host_code_options.end());
    // NVRTC takes its front end's options as nvcc does.
    const Switches& switches = unit.flags.switches;
    if (switches.contains("-funsigned-char"))
      pass.options.emplace_back("-Xcudafe=--unsigned_chars");
    if (switches.contains("-fsigned-char")) pass.options.emplace_back("-Xcudafe=--signed_chars");
    const auto run = [&] {
      JobResult result = compilation.attempt(pass);
      if (result.status != JobResult::Status::compiled) compilation.fail(result);
      return result;
    };
    // The optimiser takes it that no signed number wraps, and that no function is replaced.
    const std::string unoptimised = "-Xnvvm=-opt=0";
    const bool wraps = switches.contains("-fwrapv");
    if (wraps) pass.options.push_back(unoptimised);
    JobResult result = run();
    const auto is_weak = [](const Annotated& each) { return each.attribute == "weak"; };
    if (!wraps &&
        std::any_of(compilation.annotated().begin(), compilation.annotated().end(), is_weak)) {
      pass.options.push_back(unoptimised);
      result = run();
    }
    std::string glue = slim(result.ptx, compilation.unit().tree);
    if (auto errors = apply_annotations(compilation.annotated(), glue); !errors.empty())
      compilation.fail({JobResult::Status::failed, std::move(errors)});
    return {{"glue", std::move(glue)}, {"log", result.log}};
  };
  return build_cached(context, unit, {"glue", is_cuda ? "cuda" : "host"}, compile);
}

}  // namespace cubinet::detail::glue
