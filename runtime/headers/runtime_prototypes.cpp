#include "runtime/headers/runtime_prototypes.hpp"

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

/// Empty if the runtime has no such function.
std::string runtime_prototype(std::string_view header, const std::string& name) {
  const auto found = between(header, concat("cudaError_t CUDARTAPI ", name, '('), ");");
  // NVRTC lacks the types of callbacks.
  if (!found || contains(*found, "Fn_t") || contains(*found, "Callback")) return {};
  std::string parameters = replace_all(std::string(*found), "__dv(", "= (");
  // With relocatable code, NVRTC declares some of them for kernels.
  const std::string symbol = "cubinet_" + name;
  std::string text =
      concat("#define ", name, ' ', symbol, "\ncudaError_t ", symbol, '(', parameters, ");\n");
  if (parameters.starts_with("void **") || parameters.starts_with("void**")) {
    text += concat("template <class Type, class... Rest> cudaError_t ", symbol,
                   "(Type** address, Rest... rest) { return ", symbol,
                   "((void**)address, rest...); }\n");
  }
  return text;
}

}  // namespace

std::string runtime_prototypes(const Toolchain& toolchain, const std::set<std::string>& words) {
  std::optional<std::string> header;
  std::string prototypes = "\n";
  for (const std::string& word : words) {
    if (needs_no_prototype(word)) continue;
    if (!header) header = read_cuda_header(toolchain, "cuda_runtime_api.h").value_or("");
    prototypes += runtime_prototype(*header, word);
  }
  return prototypes;
}

}  // namespace cubinet::detail
