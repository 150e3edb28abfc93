#include <set>

#include "runtime/base/text.hpp"
#include "runtime/host/cuda_streams.hpp"

namespace cubinet::detail::glue {
namespace {

using Word = std::uint64_t;
using Words = std::array<Word, 32>;

/// Null if no cuBLAS is loaded. Throws if it lacks the symbol.
void* find_symbol(const std::string& name) {
  for (const auto file : cuda_layout().cublas) {
    const auto library = SharedLibrary::if_loaded(to_path(file));
    if (!library) continue;
    if (void* symbol = library->find(name.c_str())) return symbol;
    throw ptx::Unreadable(concat(name, ", which ", file, " does not have"));
  }
  return nullptr;
}

/// In the 64-bit calling conventions that CUDA supports, every integer or pointer takes one word,
/// and the caller removes them. So one prototype serves for any function of such parameters.
Word call_words(void* symbol, const Words& words) {
  return std::apply(
      [&](auto... each) { return reinterpret_cast<Word (*)(decltype(each)...)>(symbol)(each...); },
      words);
}

class Library {
 public:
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
    if (found == nullptr) found = find_symbol(name);
    if (found == nullptr)
      throw Raised("host code called " + name +
                   ", but torch has not loaded cuBLAS.\nInstall a CUDA build of torch.");
    return found;
  }

  std::mutex mutex_;
  std::map<std::string, void*> symbols_;
  /// Handles that host code believes are on stream 0. They must follow its kernels.
  std::set<Word> on_stream_zero_;
};

void forward_to_cublas(Machine& machine, const Function& function, const CallSite& site,
                       Frame frame) {
  static Library& library = *new Library();
  Words words{};
  for (std::size_t i = 0; i < site.arguments.size(); ++i) {
    std::memcpy(&words[i], frame + site.arguments[i].offset, function.parameters[i].size);
  }
  auto& call = static_cast<Invocation&>(machine);
  call.calling_file = function.file;
  const Word result = library.call(call, function.name, words);
  if (site.result.size != 0) set_register(frame, site.result.offset, result);
}

}  // namespace

std::optional<Native> find_cublas_native(const ptx::Function& declaration) {
  // The old interface, with no handle, passes floats and structs by value. cuBLASLt is elsewhere.
  const auto& parameters = declaration.parameters;
  const auto is_word = [](const ptx::Storage& parameter) {
    return is_one_of(parameter.type, {"b32", "b64"});
  };
  const std::string name(declaration.name);
  if (!name.starts_with("cublas") || name.starts_with("cublasLt") ||
      parameters.size() > Words().size() ||
      !std::all_of(parameters.begin(), parameters.end(), is_word) ||
      (parameters.size() > 1 && parameters[0].size != 8)) {
    return std::nullopt;
  }
  find_symbol(name);
  return Native{forward_to_cublas, parameters.size()};
}

}  // namespace cubinet::detail::glue
