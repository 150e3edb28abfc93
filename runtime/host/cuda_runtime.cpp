// The CUDA runtime's errors and devices, and its calls that are simply the driver's.
#include "runtime/host/cuda_calls.hpp"
#include "runtime/host/cuda_error_names.hpp"
#include "runtime/host/device_properties.hpp"

namespace cubinet::detail::host {
namespace {

using cuda::Handle;
using Size = std::size_t;

template <const char* ErrorName::* Field>
const char* describe_error(Invocation&, Status status) {
  for (const ErrorName& known : error_names) {
    if (known.status == status) return known.*Field;
  }
  return "unrecognized error code";
}

template <bool Clear>
Status last_error(Invocation& call) {
  call.unseen_launch_failure.reset();
  return call.read_error(Clear);
}

Status device_count(Invocation& call, int* count) {
  if (count == nullptr) return noted(call, cuda::invalid_value);
  try {
    *count = call.driver().device_count();
    return cuda::success;
  } catch (const NoDeviceError&) {
    *count = 0;
    return noted(call, Driver::installed_version() ? no_device : insufficient_driver);
  }
}

Status get_device(Invocation& call, int* device) {
  if (device == nullptr) return noted(call, cuda::invalid_value);
  *device = call.driver().current_device();
  return cuda::success;
}

template <class Use>
Status with_device(Invocation& call, int ordinal, Use use) {
  const Driver& driver = call.driver();
  return noted(call, ordinal < 0 || ordinal >= driver.device_count()
                         ? invalid_device
                         : use(driver, driver.device(ordinal).handle));
}

/// With one GPU, the framework and the driver cannot disagree.
Framework* framework_with_a_device(Invocation& call) {
  return call.driver().device_count() > 1 ? &call.extension.framework : nullptr;
}

/// For the framework too. With `KeepsContext`, a green context of that GPU stays current.
template <bool KeepsContext>
Status set_device(Invocation& call, int ordinal) {
  return with_device(call, ordinal, [&](const Driver& driver, int) {
    Framework* framework = framework_with_a_device(call);
    if (framework != nullptr && framework->current_device() != ordinal)
      framework->set_device(ordinal);
    if (KeepsContext && driver.current_device() == ordinal) return cuda::success;
    try {
      return driver.api().set_context(driver.primary_context(ordinal));
    } catch (const DriverError& error) {
      return error.result;
    }
  });
}

int framework_device(Invocation& call) {
  Framework* framework = framework_with_a_device(call);
  const auto own = framework != nullptr ? framework->current_device() : std::nullopt;
  return own ? *own : call.driver().current_device();
}

/// What a device guard puts back. As sysroot/native/torch.h has it.
struct SavedDevice {
  Handle context;
  int ordinal;
  int frameworks;
};

void save_device(Invocation& call, SavedDevice* saved) {
  const Driver& driver = call.driver();
  driver.api().current_context(&saved->context);
  saved->ordinal = driver.current_device();
  saved->frameworks = framework_device(call);
}

/// The thread may have had no context, or a green one, where `cudaSetDevice` would make a primary.
void restore_device(Invocation& call, const SavedDevice* saved) {
  Framework* framework = framework_with_a_device(call);
  if (framework == nullptr) return;
  if (framework->current_device() != saved->frameworks)
    framework->restore_device(saved->frameworks);
  const Driver& driver = call.driver();
  if (saved->context == nullptr && driver.current_device() == saved->ordinal) return;
  // With no context, libcudart would go back to the last GPU that it was given.
  const bool has_one = saved->context == nullptr && driver.has_primary_context(saved->ordinal);
  driver.api().set_context(has_one ? driver.primary_context(saved->ordinal) : saved->context);
}

Status device_attribute(Invocation& call, int* value, int attribute, int ordinal) {
  return with_device(call, ordinal, [&](const Driver& driver, int device) {
    return driver.api().device_attribute(value, attribute, device);
  });
}

template <int Release>
Status device_properties(Invocation& call, std::byte* into, int ordinal) {
  if (into == nullptr) return noted(call, cuda::invalid_value);
  return with_device(call, ordinal, [&](const Driver& driver, int device) {
    return fill_device_properties(driver, device, Release, into);
  });
}

template <std::size_t Length>
struct Symbol {
  constexpr Symbol(const char (&name)[Length]) { std::copy_n(name, Length, text); }
  char text[Length];
};

/// A runtime call that is the driver's, with the same arguments.
template <Symbol Name, class... Parameters>
Status forward(Invocation& call, Parameters... arguments) {
  return CurrentDevice(call).ask(Name.text, arguments...);
}

template <Symbol Name, class... Parameters>
constexpr Native same = native<forward<Name, Parameters...>>;

Status elapsed_time(Invocation& call, float* time, Handle start, Handle end) {
  if (time == nullptr) return noted(call, cuda::invalid_value);
  return forward<"cuEventElapsedTime">(call, time, start, end);
}

}  // namespace

NativeTable cuda_runtime_natives() {
  return {
      {"cudaGetLastError", native<last_error<true>>},
      {"cudaPeekAtLastError", native<last_error<false>>},
      {"cudaGetErrorName", native<describe_error<&ErrorName::name>>},
      {"cudaGetErrorString", native<describe_error<&ErrorName::text>>},
      {"cudaGetDeviceCount", native<device_count>},
      {"cudaGetDevice", native<get_device>},
      {"cudaSetDevice", native<set_device<false>>},
      {"cubinet_enter_device", native<set_device<true>>},
      {"cubinet_framework_device", native<framework_device>},
      {"cubinet_save_device", native<save_device>},
      {"cubinet_restore_device", native<restore_device>},
      {"cudaDeviceGetAttribute", native<device_attribute>},
      {"cudaGetDeviceProperties_v2", native<device_properties<12>>},
      {"cudaGetDeviceProperties", native<device_properties<13>>},
      {"cudaDeviceSynchronize", same<"cuCtxSynchronize">},
      {"cudaThreadSynchronize", same<"cuCtxSynchronize">},
      {"cudaStreamCreate", native<[](Invocation& call, Handle* made) {
         return forward<"cuStreamCreate">(call, made, 0U);
       }>},
      {"cudaEventCreate", native<[](Invocation& call, Handle* made) {
         return forward<"cuEventCreate">(call, made, 0U);
       }>},
      {"cudaEventElapsedTime_v2", native<elapsed_time>},
      {"cudaMemGetInfo", same<"cuMemGetInfo_v2", Size*, Size*>},
      {"cudaStreamCreateWithFlags", same<"cuStreamCreate", Handle*, unsigned>},
      {"cudaStreamDestroy", same<"cuStreamDestroy_v2", Handle>},
      {"cudaEventCreateWithFlags", same<"cuEventCreate", Handle*, unsigned>},
      {"cudaEventDestroy", same<"cuEventDestroy_v2", Handle>},
      {"cudaEventQuery", same<"cuEventQuery", Handle>},
      {"cudaEventSynchronize", same<"cuEventSynchronize", Handle>},
      {"cudaEventElapsedTime", native<elapsed_time>},
  };
}

}  // namespace cubinet::detail::host
