#include "runtime/host/libtorch_embedder.hpp"

#include "runtime/base/on_exit.hpp"

namespace cubinet::detail::host {
namespace {

/// What libtorch has loaded of CUDA. Each is null in a build for the CPU alone.
struct TorchsCuda {
  TorchsCuda() {
    const auto library = SharedLibrary::if_loaded("libtorch_cuda.so");
    if (!library) return;
    library->bind(count_devices, "_ZN3c104cuda12device_countEv");
    library->bind(current_stream, "aoti_torch_get_current_cuda_stream");
    library->bind(take_error, "cudaGetLastError");
    library->bind(peek_at_error, "cudaPeekAtLastError");
    library->bind(get_version, "cudaRuntimeGetVersion");
  }

  std::int8_t (*count_devices)() = nullptr;
  int (*current_stream)(int, void**) = nullptr;
  int (*take_error)() = nullptr;
  int (*peek_at_error)() = nullptr;
  int (*get_version)(int*) = nullptr;
};

const TorchsCuda& torchs_cuda() {
  static const TorchsCuda found;
  return found;
}

}  // namespace

class LibtorchEmbedder::Call final : public Invocation {
 public:
  explicit Call(LibtorchEmbedder& embedder) : Invocation(embedder.extension_), embedder_(embedder) {
    locks.is_released = true;
  }

 private:
  void wait(const std::function<void()>& task) override {
    locks.has_embedders = false;
    embedder_.mutex_.unlock();
    const OnExit on_exit([this] {
      embedder_.mutex_.lock();
      locks.has_embedders = true;
    });
    embedder_.program_.wait(task);
  }

  Thrown describe_embedders_error() override try { throw; } catch (const std::exception& error) {
    return {error.what(), "RuntimeError"};
  }

  /// No call ends here, at which a failure could be raised. So the real runtime is given an error
  /// too, which torch's next check finds unless host code has taken it, as under torch's build.
  void note_error(int status) override {
    Invocation::note_error(status);
    if (torchs_cuda().get_version != nullptr) torchs_cuda().get_version(nullptr);
  }

  int read_error(bool clears) override {
    const auto read = clears ? torchs_cuda().take_error : torchs_cuda().peek_at_error;
    if (last_error() != 0 && read != nullptr && read() == 0) last_error() = 0;
    return Invocation::read_error(clears);
  }

  [[noreturn]] static void refuse() { throw Error("only cubinet's stand-ins may ask for that"); }
  void push_values(std::span<const cubinet_abi::Value>) override { refuse(); }
  std::int64_t keep() override { refuse(); }
  cubinet_abi::Value* ask(cubinet_abi::Request, const char*, std::size_t) override { refuse(); }
  cubinet_abi::Value* call_operator(const BoundImport&, const cubinet_abi::Value*,
                                    const char*) override {
    refuse();
  }

  LibtorchEmbedder& embedder_;
};

LibtorchEmbedder::LibtorchEmbedder(ExtensionCode code, Program program)
    : program_(std::move(program)), extension_(std::move(code), *this, *this) {}

void LibtorchEmbedder::start() const try {
  for (const void* function : library().starts)
    reinterpret_cast<void (*)()>(const_cast<void*>(function))();
} catch (const std::exception& error) {
  // torch's errors end with a backtrace.
  const std::string_view message = error.what();
  throw Raised(std::string(message.substr(0, message.find("\nException raised from"))));
}

void* LibtorchEmbedder::release_lock() {
  mutex_.unlock();
  return this;
}

int LibtorchEmbedder::take_lock() {
  mutex_.lock();
  return 0;
}

std::unique_ptr<Invocation> LibtorchEmbedder::make_invocation() {
  return std::make_unique<Call>(*this);
}

cuda::Handle LibtorchEmbedder::current_stream(int device) {
  const TorchsCuda& torch = torchs_cuda();
  void* stream = nullptr;
  if (torch.count_devices == nullptr || device >= torch.count_devices()) return stream;
  if (torch.current_stream == nullptr || torch.current_stream(device, &stream) != 0)
    throw Error(concat("torch did not name its current stream on GPU ", device));
  return stream;
}

}  // namespace cubinet::detail::host
