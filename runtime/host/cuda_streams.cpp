#include "runtime/host/cuda_streams.hpp"

namespace cubinet::detail::host {
namespace {

using cuda::Handle;

/// What stream 0 is under nvcc, in the file that is calling.
Handle default_stream(const Invocation& call) {
  return reinterpret_cast<Handle>(call.extension.files[call.calling_file].has_per_thread_stream
                                      ? cuda::per_thread_stream
                                      : cuda::legacy_stream);
}

/// Makes later work on `second` wait for what is on `first`. These calls fail only where the work
/// itself then does, which reports it.
void join_streams(const Driver& driver, int device, Handle first, Handle second) {
  Handle event = nullptr;
  {
    const ContextScope scope(driver, driver.context_for(device, first));
    if (driver.call("cuEventCreate", &event, cuda::untimed_event) != cuda::success) return;
    driver.call("cuEventRecord", event, first);
  }
  const ContextScope scope(driver, driver.context_for(device, second));
  driver.call("cuStreamWaitEvent", second, event, 0U);
  driver.call("cuEventDestroy_v2", event);
}

/// A graph can depend on nothing outside it.
bool needs_joining(const Driver& driver, Handle current) {
  return !cuda::is_default_stream(current) && !driver.is_capturing(current);
}

bool is_blocking(const Driver& driver, Handle stream) {
  unsigned flags = 0;
  return cuda::is_default_stream(stream) ||
         (driver.call("cuStreamGetFlags", stream, &flags) == cuda::success && flags == 0);
}

Handle lend_current_stream(Invocation& call, int device) {
  Handle stream = call.current_stream(device);
  // stand_ins/torch/cuda.h gives the default stream this name.
  call.lent_stream = stream != nullptr ? stream : reinterpret_cast<Handle>(cuda::legacy_stream);
  return stream;
}

/// Stream 0 is finished when both of the streams that it stands for are. An event between them
/// would itself be unfinished work.
Status ask_about_stream(Invocation& call, const char* symbol, Handle named) {
  const CurrentDevice device(call);
  if (named != nullptr) return device.ask(symbol, named);
  Handle current = call.current_stream(device.context.home.device);
  if (current == nullptr) return device.ask(symbol, default_stream(call));
  const Status status = device.ask(symbol, current);
  const bool asks_both = status == cuda::success && call.extension.keeps_default_order &&
                         needs_joining(device.driver, current);
  return asks_both ? device.ask(symbol, default_stream(call)) : status;
}

Status query_stream(Invocation& call, Handle stream) {
  return ask_about_stream(call, "cuStreamQuery", stream);
}

Status synchronize_stream(Invocation& call, Handle stream) {
  return ask_about_stream(call, "cuStreamSynchronize", stream);
}

Status wait_for_event(Invocation& call, Handle stream, Handle event, unsigned flags) {
  const CurrentDevice device(call);
  const StreamUse use(device, stream);
  return device.ask("cuStreamWaitEvent", use.handle(), event, flags);
}

Status record_event(Invocation& call, Handle event, Handle stream) {
  const CurrentDevice device(call);
  const StreamUse use(device, stream);
  return device.ask("cuEventRecord", event, use.handle());
}

}  // namespace

void keep_default_order(Invocation& call, int device) {
  if (call.extension.keeps_default_order.exchange(true)) return;
  const Driver& driver = call.driver();
  if (Handle current = call.current_stream(device); needs_joining(driver, current))
    join_streams(driver, device, current, default_stream(call));
}

StreamUse::StreamUse(Invocation& call, int device, Handle named)
    : driver_(call.driver()),
      device_(device),
      handle_(named != nullptr ? named : call.current_stream(device)) {
  const bool keeps_order = call.extension.keeps_default_order;
  if (named != nullptr) {
    if (named != call.lent_stream && !keeps_order && is_blocking(driver_, named))
      keep_default_order(call, device);
  } else if (handle_ == nullptr) {
    if (call.extension.files[call.calling_file].has_per_thread_stream)
      handle_ = default_stream(call);
  } else if (keeps_order && needs_joining(driver_, handle_)) {
    joined_ = default_stream(call);
    join_streams(driver_, device, joined_, handle_);
  }
}

StreamUse::~StreamUse() {
  try {
    if (joined_ != nullptr) join_streams(driver_, device_, handle_, joined_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the work has failed in the same way
  }
}

DefaultStreamUse::DefaultStreamUse(Invocation& call) {
  try {
    const Driver& driver = call.driver();
    device_ = driver.current_device();
    current_ = call.current_stream(device_);
    if (!needs_joining(driver, current_)) return;
    join_streams(driver, device_, current_, reinterpret_cast<Handle>(cuda::legacy_stream));
    driver_ = &driver;
  } catch (const NoDeviceError&) {  // NOLINT(bugprone-empty-catch): many such calls need none
  }
}

DefaultStreamUse::~DefaultStreamUse() {
  try {
    if (driver_ != nullptr)
      join_streams(*driver_, device_, reinterpret_cast<Handle>(cuda::legacy_stream), current_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the work has failed in the same way
  }
}

NativeTable cuda_stream_natives() {
  return {
      {"cubinet_current_stream", native<lend_current_stream>},
      {"cudaStreamQuery", native<query_stream>},
      {"cudaStreamSynchronize", native<synchronize_stream>},
      {"cudaStreamWaitEvent", native<wait_for_event>},
      {"cudaEventRecord", native<record_event>},
  };
}

}  // namespace cubinet::detail::host
