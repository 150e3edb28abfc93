#include "runtime/base/undefined_symbols.hpp"

#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

/// How the names start that torch's build would find in a library.
constexpr auto library_prefixes = std::to_array<std::string_view>({"std::",
                                                                   "at::",
                                                                   "c10::",
                                                                   "torch::",
                                                                   "pybind11::",
                                                                   "cub::",
                                                                   "thrust::",
                                                                   "cuda::",
                                                                   "__",
                                                                   "operator new",
                                                                   "operator delete",
                                                                   "cubinet_",
                                                                   "cublas",
                                                                   "cudnn",
                                                                   "cufft",
                                                                   "curand",
                                                                   "cusolver",
                                                                   "cusparse",
                                                                   "cblas_",
                                                                   "nccl",
                                                                   "nvrtc",
                                                                   "nvtx",
                                                                   "nvml",
                                                                   "omp_",
                                                                   "Py",
                                                                   "_Py"});

bool is_of_a_library(const std::string& symbol, std::string_view name) {
  const bool is_mangled = symbol.starts_with("_Z");
  const auto starts = [&](std::string_view prefix) {
    return name.starts_with(prefix) && (!is_mangled || !is_identifier(name));
  };
  if (std::any_of(library_prefixes.begin(), library_prefixes.end(), starts)) return true;
  // `cuLaunchKernel` and `cudaMalloc`, but not `cuda_forward`.
  const std::string_view start = name.substr(0, name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
  if (!is_mangled && is_one_of(start, {"cu", "cuda"})) return true;
  const auto process = SharedLibrary::if_loaded({});
  return process && process->find(symbol.c_str()) != nullptr;
}

}  // namespace

Blocker explain_undefined(std::string_view symbol) {
  const std::string name = read_symbol(std::string(symbol)).value_or(SymbolName{}).name;
  const std::string gap = concat("cubinet cannot run ", readable(symbol),
                                 ", which neither the extension's sources nor cubinet define");
  if (is_of_a_library(std::string(symbol), name)) return {{{}, 0, 0, gap}};
  // g++ may happen to keep an instance that another file uses, where Clang inlines it.
  if (contains(name, "<") && !contains(name, "operator<"))
    return {{{}, 0, 0, gap}, Fault::cubinet, "Instantiate it explicitly where it is defined."};
  return {{{}, 0, 0, readable(symbol) + " is declared, but none of the sources defines it"},
          Fault::user,
          "Add the file or the library that defines it, or make its declaration match its "
          "definition."};
}

}  // namespace cubinet::detail
