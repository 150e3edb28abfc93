// Runs host code that has torch's own headers. libtorch and Python call that directly, and it comes
// to the runtime only for CUDA. So the lock is one of its own, and any thread may launch.
#pragma once

#include "runtime/host/invocation.hpp"

namespace cubinet::detail::host {

/// It is never freed, as a native extension is never unloaded.
class LibtorchEmbedder final : Embedder, Framework {
 public:
  struct Program {
    /// Runs a task that may compile.
    std::function<void(const std::function<void()>&)> wait;
    std::function<bool()> has_ended;
    std::optional<int> cuda_release;  ///< torch's
  };

  LibtorchEmbedder(ExtensionCode code, Program program);

  /// Runs the static initialisers. Throws `Raised` if one of them throws.
  void start() const;

  [[nodiscard]] const Library& library() const { return extension_.library; }

 private:
  class Call;

  void* release_lock() override;
  void retake_lock(void*) override { mutex_.lock(); }
  int take_lock() override;
  void give_lock_back(int) override { mutex_.unlock(); }
  [[nodiscard]] bool has_ended() const override { return program_.has_ended(); }
  std::unique_ptr<Invocation> make_invocation() override;

  cuda::Handle current_stream(int device) override;
  std::optional<int> cuda_release() override { return program_.cuda_release; }
  // Only the stand-ins ask for these.
  void retain(Tensor) override {}
  void release(Tensor) override {}
  void describe(Tensor, TensorDescription&) override {}
  std::string what_it_lacks(const std::string& import) override { return import; }

  Program program_;
  std::mutex mutex_;
  Extension extension_;
};

}  // namespace cubinet::detail::host
