#include "runtime/compile/library_prototypes.hpp"

#include "runtime/base/library_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/source/tokens.hpp"
#include "runtime/stand_ins/embedded.hpp"

namespace cubinet::detail {
namespace {

std::optional<std::string> read_cuda_header(const Toolchain& toolchain, std::string_view name) {
  for (const Path& folder : toolchain.include_dirs) {
    if (auto text = read_file(folder / to_path(name))) return text;
  }
  return std::nullopt;
}

/// Those that our stand-ins declare or use, and the types that NVRTC has.
bool needs_no_prototype(std::string_view word) {
  static const auto& ours = *new auto([] {
    std::set<std::string_view> words;
    for (const auto& [name, text] : embedded_headers()) {
      if (!name.starts_with("cuda/")) continue;
      const auto tokens = tokenize(text);
      for (std::size_t i = 1; i < tokens.size(); ++i) {
        if (is_one_of(tokens[i - 1].text,
                      {"cudaError_t", "define", "void", "cudaChannelFormatDesc"}))
          words.insert(tokens[i].text);
      }
    }
    return words;
  }());
  return ours.contains(word) || contains(word, "_") || word.starts_with("cudaError") ||
         word.starts_with("cudaMemcpyHost") || word.starts_with("cudaMemcpyDevice") ||
         word == "cudaSuccess";
}

/// The real runtime knows neither our kernels and variables, nor the functions of host code.
bool takes_what_is_ours(std::string_view parameters) {
  constexpr auto signs = std::to_array<std::string_view>(
      {"*func,", "*func)", "* func,", "* func)", "symbol", "Fn_t", "Callback", "KernelNodeParams",
       "HostNodeParams", "cudaGraphNodeParams", "entryFuncAddr"});
  return !contains(parameters, "funcPtr") &&
         std::ranges::any_of(signs, [&](auto sign) { return contains(parameters, sign); });
}

/// Empty if the runtime has no such function, or it cannot be forwarded.
std::string runtime_prototype(std::string_view header, const std::string& name) {
  const auto found = between(header, concat("cudaError_t CUDARTAPI ", name, '('), ");");
  if (!found || takes_what_is_ours(concat(*found, ')'))) return {};
  std::string parameters = replace_all(std::string(*found), "__dv(", "= (");
  // The header may make the name stand for a later version.
  const auto meaning = between(header, concat("#define ", name, ' '), "\n").value_or("");
  const auto version = leading_number(between(meaning, "_v", ")").value_or(""));
  const std::string symbol = concat("cubinet_", name, version ? concat("_v", *version) : "");
  std::string text =
      concat("#define ", name, ' ', symbol, "\ncudaError_t ", symbol, '(', parameters, ");\n");
  if (parameters.starts_with("void **") || parameters.starts_with("void**")) {
    text += concat("template <class Type, class... Rest> cudaError_t ", symbol,
                   "(Type** address, Rest... rest) { return ", symbol,
                   "((void**)address, rest...); }\n");
  }
  if (name == "cudaGraphInstantiate") {  // as it was before CUDA 12
    text +=
        "inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* made, cudaGraph_t graph, "
        "cudaGraphNode_t*, char*, size_t) { return cudaGraphInstantiate(made, graph, 0); }\n";
  }
  return text;
}

}  // namespace

void declare_library_functions(const Toolchain& toolchain, const std::set<std::string>& words,
                               std::map<std::string, std::string>& headers) {
  std::set<const CudaLibrary*> named;
  std::optional<std::string> runtime;
  std::string prototypes;
  for (const std::string& word : words) {
    const CudaLibrary* library = library_of_function(word);
    named.insert(library);
    if (library->prefix != "cuda" || needs_no_prototype(word)) continue;
    if (!runtime) runtime = read_cuda_header(toolchain, "cuda_runtime_api.h").value_or("");
    prototypes += runtime_prototype(*runtime, word);
  }
  headers["cubinet/cuda/prototypes.h"] = prototypes + "\n";
  for (const CudaLibrary* library : named) {
    for (const auto name : split(library->headers, ' ')) {
      if (auto text = name.empty() ? std::nullopt : read_cuda_header(toolchain, name)) {
        // cuRAND's header hides its functions from NVRTC.
        *text = replace_all(std::move(*text), "#ifndef __CUDACC_RTC__", "#if 1");
        headers[std::string(name)] =
            replace_all(std::move(*text), "extern \"C\"", "extern \"C++\"");
      }
    }
  }
}

}  // namespace cubinet::detail
