#include "runtime/driver/driver.hpp"

#include <cubinet/errors.hpp>

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

[[noreturn]] void no_device(const std::string& cause) {
  throw NoDeviceError(cause +
                      ".\nCheck that nvidia-smi shows a GPU. To compile without one, name a "
                      "target, such as CUBINET_ARCH=sm_86.");
}

SharedLibrary open_driver() {
  try {
    static const SharedLibrary library(to_path(cuda_layout().driver));
    return library;
  } catch (const std::runtime_error& error) {
    no_device(concat("there is no NVIDIA driver (", error.what(), ')'));
  }
}

}  // namespace

Driver::Driver() : library_(open_driver()) {
#define CUBINET_BIND(name, symbol, parameters) \
  if (!library_.bind(api_.name, #symbol))      \
    no_device("the NVIDIA driver is too old: it has no " #symbol);
  CUBINET_DRIVER_FUNCTIONS(CUBINET_BIND)
#undef CUBINET_BIND
  if (const auto result = api_.init(0); result != cuda::success)
    no_device("CUDA did not start: " + explain(result));
  int count = 0;
  api_.device_count(&count);
  if (count == 0) no_device("the NVIDIA driver sees no GPU");

  for (int ordinal = 0; ordinal < count; ++ordinal) {
    Device& device = devices_.emplace_back();
    check(api_.device_get(&device.handle, ordinal), "open the GPU");
    const auto attribute = [&](int which) {
      int value = 0;
      check(api_.device_attribute(&value, which, device.handle), "read the GPU's limits");
      return value;
    };
    using namespace cuda::device_attribute;
    device.capability = attribute(capability_major) * 10 + attribute(capability_minor);
    device.max_shared_mem = attribute(max_shared_opt_in);
    for (int axis = 0; axis < 3; ++axis) {
      device.max_block.at(axis) = attribute(max_block_x + axis);
      device.max_grid.at(axis) = attribute(max_grid_x + axis);
    }
  }
}

std::optional<int> Driver::installed_version() {
  try {
    cuda::Api api;
    int version = 0;
    if (open_driver().bind(api.version, "cuDriverGetVersion") &&
        api.version(&version) == cuda::success) {
      return version;
    }
    return std::nullopt;
  } catch (const NoDeviceError&) {
    return std::nullopt;
  }
}

bool Driver::has_started() {
  const auto library = SharedLibrary::if_loaded(to_path(cuda_layout().driver));
  cuda::Api api;
  int count = 0;
  return library && library->bind(api.device_count, "cuDeviceGetCount") &&
         api.device_count(&count) == cuda::success;
}

const Device& Driver::device(int ordinal) const {
  if (ordinal < 0 || ordinal >= device_count()) {
    throw NoDeviceError(concat("there is no GPU ", ordinal, ": this process sees ", device_count(),
                               ".\nCheck CUDA_VISIBLE_DEVICES."));
  }
  return devices_[ordinal];
}

cuda::Handle Driver::primary_context(int ordinal) const {
  const Device& found = device(ordinal);
  cuda::Handle context = found.context.load();
  if (context == nullptr) {
    // Two threads may both get here. They receive the same context, which is never released.
    check(api_.retain_context(&context, found.handle), "start the GPU");
    found.context = context;
  }
  return context;
}

bool Driver::has_primary_context(int ordinal) const {
  unsigned flags = 0;
  int exists = 1;
  if (device(ordinal).context.load() == nullptr)
    call("cuDevicePrimaryCtxGetState", device(ordinal).handle, &flags, &exists);
  return exists != 0;
}

Context Driver::context_for(int ordinal, cuda::Handle stream) const {
  const bool is_threads = cuda::is_default_stream(stream);
  cuda::Handle found = nullptr;
  if (is_threads) {
    api_.current_context(&found);
  } else {
    found = context_of(stream);
  }
  if (found != nullptr && found == device(ordinal).context.load()) [[likely]]
    return {found, {ordinal}, is_threads};
  if (found == nullptr || device_of(found) != ordinal) return {primary_context(ordinal), {ordinal}};
  Context context{found, {ordinal}, is_threads};
  if (!shares_with_primary(ordinal, found, stream)) {
    check(call("cuCtxGetId", found, &context.home.number), "use this thread's CUDA context");
    ++context.home.number;  // the driver does not promise to avoid 0
  }
  return context;
}

bool Driver::shares_with_primary(int ordinal, cuda::Handle context, cuda::Handle stream) const {
  cuda::Handle green = nullptr;
  if (call("cuStreamGetGreenCtx", stream, &green) == cuda::success && green != nullptr) return true;
  return has_primary_context(ordinal) && context == primary_context(ordinal);
}

cuda::Handle Driver::context_of(cuda::Handle stream) const {
  cuda::Handle context = nullptr;
  cuda::Result result = api_.stream_context(stream, &context);
  // The drivers of CUDA 12 refuse a green context's stream.
  if (cuda::Handle green = nullptr;
      result == cuda::not_supported && call("cuStreamGetGreenCtx", stream, &green) == cuda::success)
    result = call("cuCtxFromGreenCtx", &context, green);
  check(result, "find the stream's GPU");
  return context;
}

int Driver::device_of(cuda::Handle context) const {
  if (device_count() == 1) return 0;
  const ContextScope scope(*this, {.handle = context, .home = {}});
  return current_device();
}

int Driver::current_device() const {
  int handle = 0;
  if (device_count() == 1 || api_.context_device(&handle) != cuda::success) return 0;
  for (int ordinal = 0; ordinal < device_count(); ++ordinal) {
    if (devices_[ordinal].handle == handle) return ordinal;
  }
  return 0;
}

std::optional<int> Driver::device_of_stream(cuda::Handle stream) const {
  if (cuda::is_default_stream(stream)) return std::nullopt;
  if (device_count() == 1) return 0;
  return device_of(context_of(stream));
}

std::optional<Location> Driver::locate(const void* pointer) const {
  using namespace cuda::pointer_attribute;
  unsigned type = 0;
  cuda::Address address = 0;
  int ordinal = 0;
  constexpr std::array which{memory_type, device_pointer, device_ordinal};
  std::array<void*, 3> answers{&type, &address, &ordinal};
  const auto result =
      api_.pointer_attributes(3, which.data(), answers.data(), cuda::address_of(pointer));
  if (result != cuda::invalid_value) check(result, "find where an array is");
  if (type == 0) return std::nullopt;
  // With no current context the driver gives no device address. Addresses are unified, though.
  if (address == 0) address = cuda::address_of(pointer);
  return Location{address, type == cuda::host_memory ? std::nullopt : std::optional(ordinal)};
}

std::string Driver::explain(cuda::Result result) const {
  const char* name = nullptr;
  const char* text = nullptr;
  api_.error_name(result, &name);
  api_.error_string(result, &text);
  return name != nullptr && text != nullptr ? concat(text, " (", name, ')')
                                            : concat("CUDA error ", result);
}

void Driver::fail(cuda::Result result, std::string_view what) const {
  const std::string cause = concat("cannot ", what, ": ", explain(result), '.');
  if (result == cuda::no_binary_for_gpu)
    throw NoCodeError(cause + "\nIt was compiled for another GPU: unset CUBINET_ARCH.");
  std::string_view remedy;
  if (result == cuda::cooperative_launch_too_large) {
    remedy = "\nAll its blocks must be resident at once: use a smaller grid.";
  } else if (result == cuda::invalid_cluster_size) {
    remedy = "\nUse a cluster of at most 8 blocks that divides the grid.";
  } else if (result >= 700 && result < 720 && result != cuda::out_of_resources) {
    remedy = "\nAn earlier kernel may have failed. Run with CUDA_LAUNCH_BLOCKING=1 to find it.";
  }
  throw DriverError(concat(cause, remedy), result);
}

}  // namespace cubinet::detail
