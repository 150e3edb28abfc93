#include "runtime/host/library_calls.hpp"

#include <set>

#include "runtime/base/library_names.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail::host {
namespace {

/// Functions of the runtime that kept their names in CUDA 13, and took other parameters.
constexpr auto changed_in_13 = std::to_array<std::string_view>(
    {"cudaGraphAddDependencies", "cudaGraphAddNode", "cudaGraphGetEdges",
     "cudaGraphNodeGetDependencies", "cudaGraphNodeGetDependentNodes",
     "cudaGraphRemoveDependencies", "cudaMemAdvise", "cudaMemPrefetchAsync",
     "cudaMemcpy3DBatchAsync", "cudaMemcpyBatchAsync", "cudaSignalExternalSemaphoresAsync",
     "cudaStreamGetCaptureInfo", "cudaStreamUpdateCaptureDependencies",
     "cudaWaitExternalSemaphoresAsync"});

SharedLibrary open_library(const std::string& called, const std::string& file, int cuda_release) {
  try {
    return SharedLibrary(to_path(file));
  } catch (const std::runtime_error& error) {
    throw ToolchainError(
        concat("host code called ", called, ", but ", file, " cannot be loaded: ", error.what(),
               "\nInstall a build of torch for CUDA ", cuda_release, ", which brings it."));
  }
}

/// Extensions with different locks share it.
struct Cublas {
  void* symbol(const std::string& name, const Extension& extension) {
    const std::lock_guard lock(mutex);
    if (const auto found = symbols.find(name); found != symbols.end()) return found->second;
    const std::string file = cuda_library_file("cublas", extension.release_of_libraries());
    const auto library = SharedLibrary::if_loaded(to_path(file));
    if (!library)
      throw Raised("host code called " + name +
                   ", but torch has not loaded cuBLAS.\nInstall a CUDA build of torch.");
    void* found = library->find(name.c_str());
    if (found == nullptr)
      throw ToolchainError(concat("host code called ", name, ", which ", file,
                                  " does not have.\nInstall a newer one."));
    return symbols[name] = found;
  }

  void set_on_stream_zero(void* handle, bool is_on) {
    const std::lock_guard lock(mutex);
    is_on ? void(on_stream_zero.insert(handle)) : void(on_stream_zero.erase(handle));
  }
  bool is_on_stream_zero(void* handle) {
    const std::lock_guard lock(mutex);
    return on_stream_zero.contains(handle);
  }

  std::mutex mutex;
  std::map<std::string, void*> symbols;
  std::set<void*> on_stream_zero;
};

Cublas& cublas_state() {
  static auto& state = *new Cublas();
  return state;
}

struct CallUnderWay {
  const cubinet_abi::Import* import;
  std::optional<ForwardedCall> forwarded{};
  std::optional<CublasCall> cublas{};
};

int report_unloading() { return 4; }

}  // namespace

Forwarded plan_forwarding(const Extension& extension, const std::string& name) {
  const CudaLibrary& home = *library_of_function(name);
  const int wanted = extension.release_of_libraries();
  const int release = wanted == 12 || wanted == 13 ? wanted : extension.cuda_release;
  const bool has_changed = std::ranges::count(changed_in_13, without_stream_suffix(name)) != 0;

  if (release != extension.cuda_release && has_changed) {
    throw ToolchainError(concat("host code was compiled for CUDA ", extension.cuda_release, "'s ",
                                name, ", and torch has CUDA ", release,
                                "'s, whose parameters differ.\nCompile or pre-warm it with NVRTC ",
                                release, '.'));
  }

  const std::string file = home.file_in(release);
  const SharedLibrary library = open_library(name, file, release);
  Forwarded plan{.function = library.find(name.c_str())};
  if (plan.function == nullptr)
    throw ToolchainError(concat("host code called ", name, ", which ", file,
                                " does not have.\nInstall a newer one."));
  const bool is_runtime = home.prefix == "cuda";
  if (is_runtime) library.bind(plan.take_error, "cudaGetLastError");
  if (is_runtime || home.prefix == "cu") {
    plan.may_use_default_stream = contains(name, "Memcpy") || contains(name, "Memset");
    plan.allocates = contains(name, "alloc") || contains(name, "Alloc");
  } else {
    plan.may_use_default_stream = true;
  }
  // A handle keeps its stream, so 0 cannot mean the current one there.
  plan.keeps_its_stream = name.ends_with("SetStream");
  return plan;
}

ForwardedCall::ForwardedCall(Invocation& call, const Forwarded& plan, cuda::Handle* stream)
    : call_(call), plan_(plan) {
  if (stream != nullptr && !plan.keeps_its_stream) {
    *stream = use_.emplace(device_.emplace(call), *stream).handle();
  } else if (plan.may_use_default_stream) {
    default_use_.emplace(call);
  }
  if (plan.allocates) keep_default_order(call, call.driver().current_device());
}

void ForwardedCall::finish(Status status) {
  // The error is host code's to see, not the framework's.
  if (plan_.take_error == nullptr || status == cuda::success) return;
  plan_.take_error();
  noted(call_, status);
}

CublasCall::CublasCall(Invocation& call, const std::string& name, void* first, cuda::Handle* stream)
    : function(cublas_state().symbol(name, call.extension)), device_(call) {
  const auto stream_for = [&](cuda::Handle named) {
    // To cuBLAS, stream 0 is never the thread's own.
    cuda::Handle chosen = use_.emplace(device_, named).handle();
    return named == nullptr && cuda::is_default_stream(chosen) ? nullptr : chosen;
  };
  if (name == "cublasSetStream_v2" && stream != nullptr) {
    cublas_state().set_on_stream_zero(first, *stream == nullptr);
    *stream = stream_for(*stream);
  } else if (name == "cublasCreate_v2") {
    created_ = static_cast<void**>(first);
  } else if (name == "cublasDestroy_v2") {
    cublas_state().set_on_stream_zero(first, false);
  } else if (cublas_state().is_on_stream_zero(first)) {
    void* set_stream = cublas_state().symbol("cublasSetStream_v2", call.extension);
    reinterpret_cast<int (*)(void*, cuda::Handle)>(set_stream)(first, stream_for(nullptr));
  } else if (stream != nullptr) {
    *stream = stream_for(*stream);
  }
}

void CublasCall::finish(int status) const {
  if (created_ != nullptr && status == 0) cublas_state().set_on_stream_zero(*created_, true);
}

void* begin_library_call(const cubinet_abi::Import* import, void** stream, void* first,
                         void** state) {
  *state = nullptr;
  void* function = Visit(import).run<void*>([&](Invocation& call) {
    const auto& called = *static_cast<const BoundImport*>(import->context);
    auto under_way = std::make_unique<CallUnderWay>(import);
    void* real = nullptr;
    if (library_of_function(called.name)->prefix == "cublas") {
      real = under_way->cublas.emplace(call, called.name, first, stream).function;
    } else {
      auto plan = call.extension.forwarded.find(&called);
      if (plan == call.extension.forwarded.end())
        plan =
            call.extension.forwarded.emplace(&called, plan_forwarding(call.extension, called.name))
                .first;
      under_way->forwarded.emplace(call, plan->second, stream);
      real = plan->second.function;
    }
    *state = under_way.release();
    return real;
  });
  return function != nullptr ? function : reinterpret_cast<void*>(report_unloading);
}

void end_library_call(void* state, int status) {
  if (state == nullptr) return;
  auto* made = static_cast<CallUnderWay*>(state);
  Visit(made->import).run<void>([&](Invocation&) {
    const std::unique_ptr<CallUnderWay> under_way(made);
    under_way->cublas ? under_way->cublas->finish(status) : under_way->forwarded->finish(status);
  });
}

}  // namespace cubinet::detail::host
