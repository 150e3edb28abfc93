#include <set>

#include "runtime/base/platform/foreign_call.hpp"
#include "runtime/base/text.hpp"
#include "runtime/host/cuda_streams.hpp"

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

class Library {
 public:
  explicit Library(int release) : release_(release) {}

  Word call(Invocation& invocation, const std::string& name, Words words) {
    const CurrentDevice device(invocation);
    std::optional<StreamUse> use;
    const auto stream_for = [&](Word named) {
      // To cuBLAS, stream 0 is never the thread's own.
      cuda::Handle stream = use.emplace(device, reinterpret_cast<cuda::Handle>(named)).handle();
      return named == 0 && cuda::is_default_stream(stream) ? 0 : cuda::address_of(stream);
    };
    std::unique_lock lock(mutex_);
    void* function = symbol(name);
    const bool sets_stream = name == "cublasSetStream_v2";
    if (sets_stream && words[1] == 0) on_stream_zero_.insert(words[0]);
    const bool is_on_zero = on_stream_zero_.contains(words[0]);
    if ((sets_stream && words[1] != 0) || name == "cublasDestroy_v2")
      on_stream_zero_.erase(words[0]);
    void* set_stream = symbol("cublasSetStream_v2");
    lock.unlock();
    if (sets_stream) {
      words[1] = stream_for(words[1]);
    } else if (is_on_zero) {
      call_words(set_stream, {words[0], stream_for(0)});
    }
    const Word status = call_words(function, words);
    if (name == "cublasCreate_v2" && static_cast<int>(status) == 0) {
      lock.lock();
      on_stream_zero_.insert(*reinterpret_cast<const Word*>(words[0]));
    }
    return status;
  }

 private:
  void* symbol(const std::string& name) {
    void*& found = symbols_[name];
    if (found != nullptr) return found;
    if (const auto cublas = loaded_cublas(release_)) found = cublas->first.find(name.c_str());
    if (found == nullptr) {
      throw Raised("host code called " + name +
                   ", but torch has not loaded cuBLAS.\nInstall a CUDA build of torch.");
    }
    return found;
  }

  int release_;
  std::mutex mutex_;
  std::map<std::string, void*> symbols_;
  /// Handles that host code believes are on stream 0. They must follow its kernels.
  std::set<Word> on_stream_zero_;
};

void forward_to_cublas(Machine& machine, const Function& function, const CallSite& site,
                       Frame frame) {
  Words words{};
  for (std::size_t i = 0; i < site.arguments.size(); ++i) {
    std::memcpy(&words[i], frame + site.arguments[i].offset, function.parameters[i].size);
  }
  auto& call = static_cast<Invocation&>(machine);
  // Not a static's initialiser, since asking the framework may let another thread in.
  static Library* library = nullptr;
  if (library == nullptr) library = new Library(call.extension.release_of_libraries());
  call.calling_file = function.file;
  const Word result = library->call(call, function.name, words);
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
