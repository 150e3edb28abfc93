// `<<<>>>`, and the runtime's other calls that take a kernel or a variable.
#include "runtime/compiler/symbol_names.hpp"
#include "runtime/driver/arguments.hpp"
#include "runtime/glue/cuda_calls.hpp"

namespace cubinet::detail::glue {
namespace {

using Extents = std::array<unsigned, 3>;

/// Lies on the stack, just before the buffer into which host code stores the arguments.
struct alignas(64) PendingLaunch {
  const void* kernel;
  Extents grid;
  Extents block;
  unsigned shared_mem;
  std::byte* previous_top;
};

const DeviceFunction& loaded_on(Invocation& call, const Kernel& kernel, int device) {
  const DeviceFunction* function = kernel.loaded.find(device);
  if (function != nullptr) [[likely]]
    return *function;
  const std::string name = read_symbol(kernel.symbol).value_or(SymbolName{kernel.symbol, {}}).name;
  const auto& module = call.extension.modules[kernel.file];
  if (!module)
    throw Raised("the kernel " + name + " is defined in a C++ file.\nMove it to a .cu file.");
  call.wait([&] { function = &module->function(device, kernel.symbol, name); });
  kernel.loaded.remember(device, function);
  return *function;
}

Status launch(Invocation& call, const void* address, const Extents* grid, const Extents* block,
              void** arguments, std::size_t shared_mem, cuda::Handle stream, int cooperative) {
  const Kernel* kernel = call.program().kernel_at(address);
  if (kernel == nullptr)
    throw Raised("an extension's host code launched something that is not a kernel");
  const int device = call.extension.engine->driver().current_device();
  const DeviceFunction& function = loaded_on(call, *kernel, device);
  const auto shape = [](const Extents* extents) {
    return Dim3((*extents)[0], (*extents)[1], (*extents)[2]);
  };
  try {
    function.launch({.grid = shape(grid),
                     .block = shape(block),
                     .shared_mem = static_cast<std::int64_t>(shared_mem),
                     .stream = stream != nullptr ? stream : call.current_stream(device),
                     .cooperative = cooperative != 0},
                    arguments);
  } catch (const LaunchError& error) {
    if (!call.unseen_launch_failure) call.unseen_launch_failure = error.what();
    const auto* from_driver = dynamic_cast<const DriverError*>(&error);
    return noted(call, from_driver != nullptr ? from_driver->result : invalid_configuration);
  }
  return cuda::success;
}

void* begin_launch(Invocation& call, const void* address, Extents grid, Extents block,
                   unsigned shared_mem) {
  const Kernel* kernel = call.program().kernel_at(address);
  std::byte* const top = call.top();
  std::byte* memory =
      call.push(sizeof(PendingLaunch) + (kernel != nullptr ? kernel->buffer_size : 32768),
                alignof(PendingLaunch));
  return new (memory) PendingLaunch{address, grid, block, shared_mem, top} + 1;
}

Status end_launch(Invocation& call, std::byte* buffer, cuda::Handle stream) {
  const PendingLaunch& pending = reinterpret_cast<const PendingLaunch*>(buffer)[-1];
  const Kernel* kernel = call.program().kernel_at(pending.kernel);
  const std::size_t count = kernel != nullptr ? kernel->parameters.size() : 0;
  ParameterArray<void*> arguments(count);
  for (std::size_t i = 0; i < count; ++i) arguments[i] = buffer + kernel->parameters[i].offset;
  const Status status = launch(call, pending.kernel, &pending.grid, &pending.block,
                               arguments.span().data(), pending.shared_mem, stream, 0);
  call.pop_to(pending.previous_top);
  return status;
}

template <class Use>
Status with_kernel(Invocation& call, const void* address, Use use) {
  const Kernel* kernel = call.program().kernel_at(address);
  if (kernel == nullptr) return noted(call, invalid_device_function);
  const CurrentDevice device(call);
  return use(device, loaded_on(call, *kernel, device.ordinal));
}

Status get_attribute(Invocation& call, int* value, int attribute, const void* kernel) {
  return with_kernel(call, kernel,
                     [&](const CurrentDevice& device, const DeviceFunction& function) {
                       return device.ask("cuFuncGetAttribute", value, attribute, function.handle());
                     });
}

Status set_attribute(Invocation& call, const void* kernel, int attribute, int value) {
  return with_kernel(call, kernel, [&](const CurrentDevice&, const DeviceFunction& function) {
    return noted(call, function.set_attribute(attribute, value));
  });
}

Status occupancy(Invocation& call, int* blocks, const void* kernel, int threads,
                 std::size_t shared_mem) {
  return with_kernel(call, kernel,
                     [&](const CurrentDevice& device, const DeviceFunction& function) {
                       return device.ask("cuOccupancyMaxActiveBlocksPerMultiprocessor", blocks,
                                         function.handle(), threads, shared_mem);
                     });
}

Status best_block(Invocation& call, int* blocks, int* threads, const void* kernel,
                  std::size_t shared_mem, int most_threads) {
  return with_kernel(
      call, kernel, [&](const CurrentDevice& device, const DeviceFunction& function) {
        return device.ask("cuOccupancyMaxPotentialBlockSize", blocks, threads, function.handle(),
                          static_cast<void*>(nullptr), shared_mem, most_threads);
      });
}

Status set_cache_config(Invocation& call, const void* kernel, int preference) {
  return with_kernel(call, kernel,
                     [&](const CurrentDevice& device, const DeviceFunction& function) {
                       return device.ask("cuFuncSetCacheConfig", function.handle(), preference);
                     });
}

/// `end` is how far into the variable the caller will reach.
Status symbol_address(Invocation& call, cuda::Address* address, const void* symbol,
                      std::size_t end) {
  const Variable* variable = call.program().variable_at(symbol);
  if (variable == nullptr || !call.extension.modules[variable->file])
    return noted(call, invalid_symbol);
  if (end > variable->bytes.size()) return noted(call, cuda::invalid_value);
  const int device = call.extension.engine->driver().current_device();
  call.wait([&] {
    *address = call.extension.modules[variable->file]->address(device, variable->symbol);
  });
  return cuda::success;
}

}  // namespace

NativeTable cuda_launch_natives() {
  return {
      {"__cudaCDP2GetParameterBufferV2", native<begin_launch>},
      {"cudaGetParameterBufferV2", native<begin_launch>},
      {"__cudaCDP2LaunchDeviceV2", native<end_launch>},
      {"cudaLaunchDeviceV2", native<end_launch>},
      {"cubinet_launch", native<launch>},
      {"cubinet_get_kernel_attribute", native<get_attribute>},
      {"cubinet_set_kernel_attribute", native<set_attribute>},
      {"cubinet_occupancy", native<occupancy>},
      {"cubinet_best_block", native<best_block>},
      {"cubinet_set_cache_config", native<set_cache_config>},
      {"cubinet_symbol_address", native<symbol_address>},
  };
}

}  // namespace cubinet::detail::glue
