

#include "runtime/base/platform/foreign_call.hpp"
#include "runtime/base/text.hpp"
#include "runtime/host/library_calls.hpp"

namespace cubinet::detail::host {
namespace {

using Word = std::uint64_t;
using Words = std::array<Word, 32>;

/// The one of that release, if it is loaded, and the name of its file.
std::optional<std::pair<SharedLibrary, std::string>> loaded_cublas(int release) {
  const std::string file = cuda_library_file("cublas", release);
  const auto library = SharedLibrary::if_loaded(to_path(file));
  return library ? std::optional(std::pair(*library, file)) : std::nullopt;
}

Word call_words(void* symbol, const Words& words) {
  std::array<ForeignArgument, Words().size()> arguments;
  for (std::size_t i = 0; i < words.size(); ++i)
    arguments[i] = {std::as_bytes(std::span(&words[i], 1))};
  return call_foreign(symbol, arguments);
}

void forward_to_cublas(Machine& machine, const Function& function, const CallSite& site,
                       Frame frame) {
  Words words{};
  for (std::size_t i = 0; i < site.arguments.size(); ++i) {
    std::memcpy(&words[i], frame + site.arguments[i].offset, function.parameters[i].size);
  }
  auto& call = static_cast<Invocation&>(machine);
  call.calling_file = function.file;
  auto* stream =
      function.name == "cublasSetStream_v2" ? reinterpret_cast<cuda::Handle*>(&words[1]) : nullptr;
  const CublasCall under_way(call, function.name, reinterpret_cast<void*>(words[0]), stream);
  const Word result = call_words(under_way.function, words);
  under_way.finish(static_cast<int>(result));
  if (site.result.size != 0) set_register(frame, site.result.offset, result);
}

}  // namespace

vm::Import find_cublas_import(const std::string& name, const ir::Function& declaration,
                              int release) {
  // The old interface, with no handle, passes floats and structs by value. cuBLASLt is elsewhere.
  const auto& parameters = declaration.parameters;
  if (!name.starts_with("cublas") || name.starts_with("cublasLt") ||
      parameters.size() > Words().size() || !declaration.takes_only_words ||
      (parameters.size() > 1 && parameters[0].size != 8)) {
    return {};
  }
  if (const auto cublas = loaded_cublas(release);
      cublas && cublas->first.find(name.c_str()) == nullptr)
    return {.refusal = concat(name, ", which ", cublas->second, " does not have")};
  return {{forward_to_cublas, parameters.size()}};
}

}  // namespace cubinet::detail::host
