#include "runtime/extension/clang_source.hpp"

#include "runtime/base/platform/host.hpp"
#include "runtime/base/text.hpp"
#include "runtime/diagnosis/real_headers.hpp"
#include "runtime/extension/clang_command.hpp"
#include "runtime/extension/host_object.hpp"
#include "runtime/extension/lean_reading.hpp"
#include "runtime/headers/cuda_headers.hpp"
#include "runtime/headers/stand_ins.hpp"
#include "runtime/nvrtc/clang_report.hpp"

namespace cubinet::detail {
namespace {

std::string including(std::string_view header) {
  return concat("#include <cubinet/", header, ">\n");
}

/// Their functions have no marks, since NVRTC needs none.
std::string for_both_sides(const std::string& text) {
  return concat("#pragma clang force_cuda_host_device begin\n", text,
                "#pragma clang force_cuda_host_device end\n");
}

/// See clang/marks.hpp.
std::string with_merged_marks(const std::string& text) {
  return concat(
      "#pragma clang attribute cubinet.push(__attribute__((__cubinet_merged_marks)), apply_to = "
      "function)\n",
      text, "#pragma clang attribute cubinet.pop\n");
}

/// Sources that were written on Linux often include its headers, and use nothing of them.
void forgive_unused_system_headers(const SourceTree& tree,
                                   std::map<std::string, std::string>& headers) {
  std::set<std::string> probed;
  for (const SourceFile& file : tree.files()) {
    for (const Include& include : file.includes) {
      if (include.is_probe) probed.insert(include.name);
    }
  }
  for (const std::string& name : outside_includes(tree)) {
    if (name.ends_with(".h") && is_system_header(name) && !probed.contains(name) &&
        !is_file(find_sysroot() / "include/c" / to_path(name)))
      headers.emplace(name, concat("#if __has_include_next(<", name, ">)\n#include_next <", name,
                                   ">\n#endif\n"));
  }
}

/// What the precompiled header leaves for the source's own include to bring.
class FrameworkHeaders {
 public:
  FrameworkHeaders(const Unit& unit, const Reading& reading) : is_cuda_(reading.is_cuda) {
    const SourceTree& tree = unit.tree;
    const std::string definitions = unit.flags.all_definitions();
    OnDemand on_demand;
    OperatorList operators = OperatorList::ours();
    const auto want_those_in = [&](std::string_view text) {
      on_demand.want_those_in(text);
      operators.want_those_in(text);
    };
    want_those_in(definitions + reading.more_words);
    for (const std::size_t index : files_to_cut(tree)) want_those_in(tree.files()[index].text);
    more_operators = "#pragma once\n" + operators.more_functions();
    rare_ = on_demand.headers();
    // CUDA's headers for these take long to read.
    const auto needs = [&](std::string_view word) {
      return reading.is_for_the_device || tree.mentions(word) ||
             contains(definitions + reading.more_words, word);
    };
    if (needs("bfloat16")) halves_ = "#include <cuda_bf16.h>\n";
    if (needs("bfloat16") || needs("half")) halves_ += including("native/cuda_halves.h");
    has_cublas_ = tree.mentions("cublas") || tree.mentions("CUBLAS");
  }

  [[nodiscard]] std::string text_for(const std::string& name, std::string_view stand_in) const {
    const bool has_bindings = stand_in.starts_with("bindings/");
    const bool is_paddle = stand_in.starts_with("paddle/");
    const std::string cuda = including("native/torch_cuda.h");
    std::string text = "#pragma once\n";
    if (is_cuda_ || is_paddle || contains(lower_case(name), "cuda") || name.starts_with("THC"))
      text += cuda;
    const bool brings_cublas = has_cublas_ && stand_in == "torch/blas.h";
    if (is_cuda_ || brings_cublas) text += halves_;
    if (brings_cublas) text += "#include <cublas_v2.h>\n";
    if (is_paddle) return text + for_both_sides(including("paddle/types.h")) + including(stand_in);
    text += including("more_operators.h");
    if (has_bindings) text += "namespace py = pybind11;\n";

    if (stand_in != "torch/atomics.h" || is_cuda_) text += for_both_sides(including(stand_in));
    for (const std::string_view rare : rare_) {
      if (rare == "torch/tensor_info.h") {
        text += for_both_sides(including(rare));
      } else if (rare == "torch/warp.h") {
        if (stand_in == "torch/atomics.h") text += for_both_sides(including(rare));
      } else if (rare.starts_with("torch/") || (has_bindings && rare.starts_with("bindings/"))) {
        const bool needs_cuda = is_one_of(rare, {"torch/events.h", "torch/memory.h"});
        text += (needs_cuda ? cuda : "") + including(rare);
      } else if (rare.starts_with('<')) {
        text += concat("#include ", rare, '\n');
      }
    }
    return text;
  }

  std::string more_operators;

 private:
  bool is_cuda_;
  std::string halves_;
  bool has_cublas_ = false;
  std::vector<std::string_view> rare_;
};

/// What a source uses with no include, as the earlier runs have shown.
std::string forgotten_includes(const Unit& unit, const Reading& reading) {
  const auto names = [&](std::string_view start) {
    return contains(reading.more_words, concat(" at::", start));
  };
  std::string text;
  // nvcc gives device code this one too.
  if (reading.is_for_the_device &&
      (names("arg(") || outside_includes(unit.tree).contains("complex")))
    text += "#include <complex>\nusing std::arg;\n";
  if (contains(reading.more_words, constructing_on_the_host))
    text += concat("#define ", constructing_on_the_host, '\n');
  if (unit.flags.installed) return text;
  if (contains(reading.more_words, " std::?") || names("std("))
    text += including("native/library.h");
  if (reading.is_cuda && contains(reading.more_words, " thrust::?"))
    text += including("native/thrust.h");
  if (!reading.is_cuda &&
      (names("cuda") || names("dim3(") || names("__host__") || names("__device__")))
    text += including("native/torch_cuda.h");
  return text;
}

std::string cuda_prelude(const Toolchain& toolchain, const Unit& unit, int capability) {
  std::string text =
      concat("#define __CUDACC_VER_MAJOR__ ", toolchain.major, "\n#define __CUDACC_VER_MINOR__ ",
             toolchain.minor, "\n#define __CUDACC_VER_BUILD__ 0\n#define __CUDA_ARCH_LIST__ ",
             capability, "0\n");
  if (unit.flags.relocatable) text += "#define __CUDACC_RDC__ 1\n";
  return text + including("native/cuda.h");
}

/// What comes before the user's macros.
std::string prelude_for(const Toolchain& toolchain, const Unit& unit, bool is_cuda,
                        int capability) {
  return including("native/prelude.h") +
         (is_cuda ? cuda_prelude(toolchain, unit, capability) : including("native/host_file.h"));
}

/// Whether the headers of torch, or those that they include, test this macro.
bool steers_torchs_headers(std::string_view macro) {
  constexpr std::string_view starts =
      "NDEBUG TORCH_ASSERT_ TORCH_STABLE_ONLY TORCH_TARGET_VERSION TORCH_API_INCLUDE_EXTENSION_H "
      "AT_PER_OPERATOR_HEADERS AT_PARALLEL_ C10_USE_ C10_MOBILE C10_CUDA_NO_ STRIP_ERROR_MESSAGES "
      "USE_CUDA USE_ROCM USE_DISTRIBUTED USE_C10D_ USE_RPC USE_TENSORPIPE Py_LIMITED_API "
      "PY_SSIZE_T_CLEAN PYBIND11_ FMT_ _GLIBCXX_ __CUDA_NO_ CUDA_NO_ CUDA_API_PER_THREAD_ THRUST_ "
      "CUB_ CCCL_ _LIBCUDACXX_";
  return macro != "_GLIBCXX_USE_CXX11_ABI" && starts_with_one_of(macro, split(starts, ' '));
}

bool steers_them_itself(const SourceTree& tree) {
  for (const std::size_t index : files_to_cut(tree)) {
    for (const Tokens line : directives(tree.files()[index].contents->directives)) {
      if (line.size() > 2 && is_one_of(line[1].text, {"define", "undef"}) &&
          steers_torchs_headers(line[2].text))
        return true;
    }
  }
  return false;
}

}  // namespace

std::set<std::string> outside_includes(const SourceTree& tree) {
  std::set<std::string> names;
  const auto add = [&](const Include& include) {
    if (!include.name.empty() && (!include.file || include.is_loose))
      names.insert(replace_all(include.name, "\\", "/"));
  };
  for (const SourceFile& file : tree.files()) std::ranges::for_each(file.includes, add);
  std::ranges::for_each(tree.forced_includes(), add);
  for (const auto& learned : tree.learned()) add(learned.include);
  return names;
}

std::optional<std::string> precompiled_text(const Toolchain& toolchain, const Unit& unit,
                                            bool is_cuda, int capability) {
  // Each is included by those after it in its row. So it adds nothing that the source lacks.
  constexpr std::array rows{
      "torch/extension.h", "torch/all.h torch/torch.h torch/python.h torch/extension.h",
      "ATen/ATen.h torch/types.h torch/script.h torch/serialize/tensor.h torch/autograd.h"};
  const std::set<std::string> names = outside_includes(unit.tree);
  const bool has_python = !unit.flags.installed->python_headers.empty();
  for (const auto* row : std::span(rows).subspan(has_python ? 0 : 1)) {
    const auto headers = split(row, ' ');
    if (std::ranges::none_of(headers, [&](auto each) { return names.contains(std::string(each)); }))
      continue;
    if (steers_them_itself(unit.tree)) break;
    std::string text = (is_cuda ? including("native/base.h") : "") +
                       prelude_for(toolchain, unit, is_cuda, capability);
    for (const auto& [name, value] : unit.flags.macros()) {
      if (steers_torchs_headers(name)) text += concat("#define ", name, ' ', value, '\n');
    }
    return concat(text, "#include <", headers[0], ">\n");
  }
  return std::nullopt;
}

std::optional<std::string_view> framework_stand_in(const std::string& header) {
  const auto found = stand_in_for(header);
  const bool is_one = found && (found->starts_with("torch/") || found->starts_with("bindings/") ||
                                found->starts_with("paddle/"));
  return is_one ? found : std::nullopt;
}

ClangSource clang_source(const Toolchain& toolchain, const Unit& unit, const Reading& reading) {
  ClangSource source{{}, render_for_clang(unit.tree), reading.is_cuda ? "base" : ""};
  std::optional<FrameworkHeaders> framework;
  for (const std::string& name : outside_includes(unit.tree)) {
    if (const auto stand_in = framework_stand_in(name)) {
      // With a stand-in, a function that takes a matrix would compile, and then refuse every call.
      if (unit.flags.installed || name.starts_with("pybind11/eigen")) continue;
      if (!framework)
        source.headers["cubinet/more_operators.h"] =
            framework.emplace(unit, reading).more_operators;
      source.headers[name] = framework->text_for(name, *stand_in);
      source.layer = "torch";
    } else if (const std::string lower = lower_case(name); lower != name) {
      // Windows finds a header in any case.
      source.headers[name] =
          concat("#if __has_include_next(<", name, ">) || !__has_include(<", lower,
                 ">)\n#include_next <", name, ">\n#else\n#include <", lower, ">\n#endif\n");
      if (!is_system_header(lower) && !stand_in_for(lower)) source.headers.erase(name);
    }
  }
  if (host_system == "windows") forgive_unused_system_headers(unit.tree, source.headers);
  source.headers["cubinet/view.h"] = for_both_sides("#include_next <cubinet/view.h>\n");
  const bool is_strict = unit.flags.is_strict();
  if (!is_strict && names_a_removed_cub_functor(unit.tree)) {
    constexpr const char* operators = "cub/thread/thread_operators.cuh";
    source.headers[operators] =
        concat("#include_next <", operators, ">\n", including("cuda/cub_functors.h"));
  }

  std::string& text = source.text;
  if (!reading.is_precompiled && !source.layer.empty()) text += including("native/base.h");
  if (!reading.is_precompiled && source.layer == "torch") text += including("native/torch.h");
  if (reading.may_be_lean && !source.layer.empty()) text += lean_definitions(unit, reading.is_cuda);
  text += prelude_for(toolchain, unit, reading.is_cuda, reading.capability);
  source.headers["cubinet/forgotten.h"] = forgotten_includes(unit, reading);
  text += including("forgotten.h");
  if (host_of(unit.flags) == Job::Host::libtorch && !is_strict && unit.tree.mentions(".type()"))
    text += including("native/removed_from_torch.h");
  // The library that is linked has one layout for its strings, whatever torch's had.
  text += concat("#pragma push_macro(\"_GLIBCXX_USE_CXX11_ABI\")\n#line 1 \"<defines>\"\n",
                 unit.flags.all_definitions(), "#pragma pop_macro(\"_GLIBCXX_USE_CXX11_ABI\")\n",
                 source.layer.empty() ? "" : "#include <assert.h>\n");
  const std::string roots = render_roots(unit.tree);
  text += reading.is_cuda ? with_merged_marks(roots) : roots;
  return source;
}

}  // namespace cubinet::detail
