// The CUDA runtime's errors, devices, memory, streams and events, done through the driver.
#include "runtime/glue/cuda_calls.hpp"

namespace cubinet::detail::glue {
namespace {

using cuda::Address;
using cuda::Handle;
using Size = std::size_t;

struct KnownError {
  Status status;
  const char* name;
  const char* text;
};

constexpr auto known_errors = std::to_array<KnownError>({
    {0, "cudaSuccess", "no error"},
    {1, "cudaErrorInvalidValue", "invalid argument"},
    {2, "cudaErrorMemoryAllocation", "out of memory"},
    {invalid_configuration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
    {invalid_symbol, "cudaErrorInvalidSymbol", "invalid device symbol"},
    {invalid_device_function, "cudaErrorInvalidDeviceFunction", "invalid device function"},
    {no_device, "cudaErrorNoDevice", "no CUDA-capable device is detected"},
    {invalid_device, "cudaErrorInvalidDevice", "invalid device ordinal"},
    {not_ready, "cudaErrorNotReady", "device not ready"},
});

template <bool Name>
const char* describe_error(Invocation& call, Status status) {
  for (const auto& known : known_errors) {
    if (known.status == status) return Name ? known.name : known.text;
  }
  const cuda::Api& api = call.extension.engine->driver().api();
  const char* text = nullptr;
  (Name ? api.error_name : api.error_string)(status, &text);
  return text != nullptr ? text : "unrecognized error code";
}

template <bool Clear>
Status last_error(Invocation& call) {
  call.unseen_launch_failure.reset();
  return Clear ? std::exchange(call.last_error, 0) : call.last_error;
}

Status device_count(Invocation& call, int* count) {
  try {
    *count = call.extension.engine->driver().device_count();
    return cuda::success;
  } catch (const NoDeviceError&) {
    *count = 0;
    return noted(call, no_device);
  }
}

Status get_device(Invocation& call, int* device) {
  *device = call.extension.engine->driver().current_device();
  return cuda::success;
}

template <class Use>
Status with_device(Invocation& call, int ordinal, Use use) {
  const Driver& driver = call.extension.engine->driver();
  return noted(call, ordinal < 0 || ordinal >= driver.device_count()
                         ? invalid_device
                         : use(driver, driver.device(ordinal).handle));
}

Status set_device(Invocation& call, int ordinal) {
  return with_device(call, ordinal, [&](const Driver& driver, int) {
    return driver.api().set_context(driver.context(ordinal));
  });
}

Status device_attribute(Invocation& call, int* value, int attribute, int ordinal) {
  return with_device(call, ordinal, [&](const Driver& driver, int device) {
    return driver.api().device_attribute(value, attribute, device);
  });
}

Status device_name(Invocation& call, char* name, int capacity, Size* memory, int ordinal) {
  return with_device(call, ordinal, [&](const Driver& driver, int device) {
    const Status status = driver.call("cuDeviceGetName", name, capacity, device);
    return status != cuda::success ? status : driver.call("cuDeviceTotalMem_v2", memory, device);
  });
}

/// Marks a parameter for which 0 means the framework's current stream.
struct Stream {
  Handle handle;
};

template <class T>
T translated(const CurrentDevice&, T argument) {
  return argument;
}
Handle translated(const CurrentDevice& device, Stream stream) {
  return device.stream(stream.handle);
}

template <std::size_t Length>
struct Symbol {
  constexpr Symbol(const char (&name)[Length]) { std::copy_n(name, Length, text); }
  char text[Length];
};

/// A runtime call that is the driver's, with the same arguments.
template <Symbol Name, class... Parameters>
Status forward(Invocation& call, Parameters... arguments) {
  const CurrentDevice device(call);
  return device.ask(Name.text, translated(device, arguments)...);
}

template <Symbol Name, class... Parameters>
constexpr Native same = native<forward<Name, Parameters...>>;

/// The runtime takes empty allocations and null frees, and the driver does not.
template <Symbol Name, class... Rest>
Status allocate_on_device(Invocation& call, Address* address, Size size, Rest... rest) {
  *address = 0;
  return size == 0 ? cuda::success : forward<Name>(call, address, size, rest...);
}

template <Symbol Name, class... Rest>
Status release_on_device(Invocation& call, Address address, Rest... rest) {
  return address == 0 ? cuda::success : forward<Name>(call, address, rest...);
}

/// Addresses are unified, so the direction is known without being told.
Status copy(Invocation& call, Address to, Address from, Size size, int /*direction*/,
            Stream stream) {
  return size == 0 ? cuda::success : forward<"cuMemcpyAsync">(call, to, from, size, stream);
}

Status fill(Invocation& call, Address to, unsigned char value, Size size, Stream stream) {
  return size == 0 ? cuda::success : forward<"cuMemsetD8Async">(call, to, value, size, stream);
}

}  // namespace

NativeTable cuda_runtime_natives() {
  return {
      {"cubinet_cudaGetLastError", native<last_error<true>>},
      {"cubinet_cudaPeekAtLastError", native<last_error<false>>},
      {"cubinet_cudaGetErrorName", native<describe_error<true>>},
      {"cubinet_cudaGetErrorString", native<describe_error<false>>},
      {"cubinet_cudaGetDeviceCount", native<device_count>},
      {"cubinet_cudaGetDevice", native<get_device>},
      {"cudaSetDevice", native<set_device>},
      {"cubinet_cudaDeviceGetAttribute", native<device_attribute>},
      {"cubinet_device_name", native<device_name>},
      {"cubinet_cudaDeviceSynchronize", same<"cuCtxSynchronize">},
      {"cubinet_cudaMalloc", native<allocate_on_device<"cuMemAlloc_v2">>},
      {"cudaMallocHost", native<allocate_on_device<"cuMemAllocHost_v2">>},
      {"cudaMallocManaged", native<allocate_on_device<"cuMemAllocManaged", unsigned>>},
      {"cubinet_cudaFree", native<release_on_device<"cuMemFree_v2">>},
      {"cudaFreeHost", native<release_on_device<"cuMemFreeHost">>},
      {"cudaMallocAsync", native<allocate_on_device<"cuMemAllocAsync", Stream>>},
      {"cudaFreeAsync", native<release_on_device<"cuMemFreeAsync", Stream>>},
      {"cudaStreamQuery", same<"cuStreamQuery", Stream>},
      {"cudaMemGetInfo", same<"cuMemGetInfo_v2", Size*, Size*>},
      {"cubinet_cudaMemcpyAsync", native<copy>},
      {"cubinet_cudaMemsetAsync", native<fill>},
      {"cubinet_cudaStreamCreateWithFlags", same<"cuStreamCreate", Handle*, unsigned>},
      {"cubinet_cudaStreamDestroy", same<"cuStreamDestroy_v2", Handle>},
      {"cudaStreamSynchronize", same<"cuStreamSynchronize", Stream>},
      {"cubinet_cudaStreamWaitEvent", same<"cuStreamWaitEvent", Stream, Handle, unsigned>},
      {"cubinet_cudaEventCreateWithFlags", same<"cuEventCreate", Handle*, unsigned>},
      {"cubinet_cudaEventDestroy", same<"cuEventDestroy_v2", Handle>},
      {"cubinet_cudaEventRecord", same<"cuEventRecord", Handle, Stream>},
      {"cudaEventQuery", same<"cuEventQuery", Handle>},
      {"cudaEventSynchronize", same<"cuEventSynchronize", Handle>},
      {"cudaEventElapsedTime", same<"cuEventElapsedTime", float*, Handle, Handle>},
  };
}

}  // namespace cubinet::detail::glue
