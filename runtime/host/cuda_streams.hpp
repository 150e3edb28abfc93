// Stream 0 is the framework's current stream, so that old code works on a side stream and in a
// graph. A side stream lacks the default stream's rule, that it is ordered with every blocking
// stream and across calls. Events supply that, once an extension does something that could tell.
#pragma once

#include "runtime/host/cuda_calls.hpp"

namespace cubinet::detail::host {

/// One piece of work on the stream that host code named.
class StreamUse {
 public:
  StreamUse(Invocation& call, int device, cuda::Handle named);
  StreamUse(const CurrentDevice& device, cuda::Handle named)
      : StreamUse(device.call, device.context.home.device, named) {}
  StreamUse(const StreamUse&) = delete;
  StreamUse& operator=(const StreamUse&) = delete;
  ~StreamUse();

  [[nodiscard]] cuda::Handle handle() const { return handle_; }

 private:
  const Driver& driver_;
  int device_;
  cuda::Handle handle_;
  cuda::Handle joined_ = nullptr;  ///< the default stream that is to wait for the work
};

/// A call that may put work on the real default stream, such as through a library's handle. That
/// work is ordered with the current stream's, unless a graph is being captured.
class DefaultStreamUse {
 public:
  explicit DefaultStreamUse(Invocation& call);
  DefaultStreamUse(const DefaultStreamUse&) = delete;
  DefaultStreamUse& operator=(const DefaultStreamUse&) = delete;
  ~DefaultStreamUse();

 private:
  const Driver* driver_ = nullptr;  ///< null if there is nothing to order
  int device_ = 0;
  cuda::Handle current_ = nullptr;
};

/// For when the extension gets memory, or uses a stream, whose order the framework cannot know.
void keep_default_order(Invocation& call, int device);

}  // namespace cubinet::detail::host
