#include "runtime/kernels/subjects.hpp"

#include <set>

#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/kernels/probes.hpp"
#include "runtime/nvrtc/compiler_log.hpp"

namespace cubinet::detail {
namespace {

/// A source may have a namespace `cuda` of its own.
bool is_a_librarys(std::string_view variable) {
  return starts_with_one_of(
      variable, {"__", "std::", "cub::", "thrust::", "cuda::std::", "cuda::ptx::", "cuda::__"});
}

}  // namespace

std::vector<Subject> subjects_in(const ptx::Outline& outline, const Declarations& declarations) {
  std::vector<std::pair<const ptx::Function*, SymbolName>> kernels;
  for (const auto& function : outline.functions) {
    if (!function.is_kernel || !function.body) continue;
    const std::string symbol(function.name);
    if (symbol.starts_with("_ZN3cub"))
      continue;  // its own kernels, which only its host code launches
    kernels.emplace_back(&function, read_symbol(symbol).value_or(SymbolName{symbol, {}}));
  }
  std::vector<Subject> subjects;
  for (const auto& kernel : kernels) {
    const auto& [function, symbol] = kernel;
    const auto same_name = [&](const auto& other) {
      return other.second.name == kernel.second.name;
    };
    if (std::count_if(kernels.begin(), kernels.end(), same_name) > 1) {
      const std::string list = concat('(', join(symbol.parameter_types, ", "), ')');
      subjects.push_back({symbol.name + list, "void" + list, function, nullptr});
    } else {
      // The symbol of an `extern "C"` kernel leaves out its namespaces.
      const std::string name = qualify(symbol.name, declarations);
      subjects.push_back({name, concat("decltype(", name, ')'), function, nullptr});
    }
  }
  for (const auto& variable : outline.variables) {
    const auto symbol = read_symbol(std::string(variable.storage.name));
    if (variable.space == ".shared" || variable.linkage == ptx::Linkage::external || !symbol ||
        is_a_librarys(symbol->name) || symbol->name.find_first_of("$( ") != std::string::npos) {
      continue;
    }
    subjects.push_back(
        {symbol->name, concat("void(decltype(&", symbol->name, "))"), nullptr, &variable});
  }
  return subjects;
}

void probe_ahead(const Unit& unit, Pass& pass) {
  const Declarations declarations = declarations_in(unit.tree);
  std::set<std::string> names;
  for (const KernelDeclaration& each : declarations) {
    if (each.is_template || each.is_conditional || (each.body && !names.insert(each.name).second))
      return;
  }
  if (names.empty()) return;
  for (const std::string& name : names)
    pass.name_expressions.push_back(probe_expression(concat("decltype(", name, ')')));
  pass.remedy = [other = std::move(pass.remedy)](Pass& own, const JobResult& result) -> Retry {
    const auto is_a_probes = [](const LoggedError& error) {
      return error.place.file == "__nv_name_map";
    };
    if (std::ranges::any_of(read_errors(result.log), is_a_probes) &&
        !std::exchange(own.name_expressions, {}).empty())
      return "one of its kernels is not where it seemed to be";
    return other ? other(own, result) : std::nullopt;
  };
  list_members(unit, pass);
}

std::optional<Fields> probes_in(const JobResult& result, const Pass& pass,
                                const std::vector<Subject>& subjects) {
  std::map<std::string_view, std::string_view> known;
  for (std::size_t i = 0; i < result.lowered_names.size(); ++i)
    known[pass.name_expressions.at(i)] = result.lowered_names[i];
  Fields probes;
  for (const Subject& subject : subjects) {
    const auto found = known.find(probe_expression(subject.function_type));
    if (found == known.end()) return std::nullopt;
    probes.emplace_back(found->second);
  }
  return probes;
}

Fields probe_subjects(Compilation& compilation, std::vector<Subject>& subjects, std::string& log) {
  if (subjects.empty()) return {};
  const auto ask_about_subjects = [&](Pass& pass) {
    pass.epilogue = "#line 1 \"<probes>\"\n";
    pass.name_expressions.clear();
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      const std::string& type = subjects[i].function_type;
      pass.epilogue +=
          concat("using __cubinet_type", i, " = ", contains(type, "{") ? "?" : type, ";\n");
      pass.name_expressions.push_back(probe_expression(concat("__cubinet_type", i)));
    }
  };
  Pass probing{.options = {concat("--std=c++", compilation.unit().flags.standard),
                           compilation.target().option("compute")},
               .rewrites = {.skip_kernel_bodies = true}};
  ask_about_subjects(probing);
  probing.remedy = [&](Pass& pass, const JobResult& result) -> Retry {
    std::set<std::size_t, std::greater<>> unnameable;
    for (const auto& error : read_errors(result.log)) {
      const auto index = static_cast<std::size_t>(error.place.line - 1);
      if (error.place.file == "<probes>" && index < subjects.size()) unnameable.insert(index);
    }
    if (unnameable.empty()) return std::nullopt;
    for (const std::size_t index : unnameable) {
      log += concat("cubinet: ", subjects[index].name,
                    " cannot be named from outside its file, so it is not listed\n");
      subjects.erase(subjects.begin() + static_cast<std::ptrdiff_t>(index));
    }
    ask_about_subjects(pass);
    return "some kernels or variables cannot be named from outside";
  };
  list_members(compilation.unit(), probing);
  if (const auto& say = compilation.context().log)
    say("it runs again, since the kernels' parameters are not known yet");
  return compilation.complete(probing).lowered_names;
}

}  // namespace cubinet::detail
