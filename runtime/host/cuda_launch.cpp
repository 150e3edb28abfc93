// `<<<>>>`, and the runtime's other calls that take a kernel or a variable.
#include "runtime/base/symbol_names.hpp"
#include "runtime/host/cuda_streams.hpp"

namespace cubinet::detail::host {
namespace {

using Extents = std::array<unsigned, 3>;

const DeviceFunction& loaded_on(Invocation& call, const Kernel& kernel, const Context& context) {
  auto& loaded = call.extension.loaded_kernels[kernel.number];
  const DeviceFunction* function = loaded.find(context.home);
  if (function != nullptr) [[likely]]
    return *function;
  const std::string name = read_symbol(kernel.symbol).value_or(SymbolName{kernel.symbol, {}}).name;
  if (!call.extension.files[kernel.file].is_cuda)
    throw Raised("the kernel " + name + " is defined in a C++ file.\nMove it to a .cu file.");
  call.wait([&] { function = &call.extension.device_side->function(context, kernel, name); });
  loaded.remember(function);
  return *function;
}

Status not_a_kernel(const void* address) {
  return address == nullptr ? invalid_device_function : cuda::invalid_handle;
}

/// A failure raises at the end of the call, unless host code looks at it.
Status launch_with(Invocation& call, const void* address, const Extents* grid, const Extents* block,
                   void** arguments, std::size_t shared_mem, cuda::Handle stream, int cooperative,
                   std::span<cuda::LaunchAttribute> attributes) {
  const auto fail = [&](Status status, const char* message) {
    if (!call.unseen_launch_failure) call.unseen_launch_failure = message;
    return noted(call, status);
  };
  const Kernel* kernel = call.extension.library.kernel_at(address);
  if (kernel == nullptr) {
    return fail(not_a_kernel(address),
                "an extension's host code launched something that is not a kernel");
  }
  const Driver& driver = call.driver();
  const int device = driver.current_device();
  const auto shape = [](const Extents* extents) {
    return Dim3((*extents)[0], (*extents)[1], (*extents)[2]);
  };
  try {
    const StreamUse use(call, device, stream);
    const Context context = driver.context_for(device, use.handle());
    const DeviceFunction& function = loaded_on(call, *kernel, context);
    const Launch launch{.grid = shape(grid),
                        .block = shape(block),
                        .shared_mem = static_cast<std::int64_t>(shared_mem),
                        .stream = use.handle(),
                        .cooperative = cooperative != 0};
    if (call.extension.is_strict) [[unlikely]]
      function.check_strictly(launch);
    function.launch(context, launch, arguments, attributes);
  } catch (const NoCodeError&) {
    throw;
  } catch (const DriverError& error) {
    return fail(error.result, error.what());
  } catch (const ShapeError& error) {
    // From CUDA 13 on, the runtime gives the driver's code.
    return fail(call.extension.cuda_release == 12 ? invalid_configuration : cuda::invalid_value,
                error.what());
  } catch (const LaunchError& error) {
    return fail(cuda::invalid_value, error.what());
  }
  return cuda::success;
}

template <int IsCooperative>
Status launch_kernel(Invocation& call, const void* address, Extents grid, Extents block,
                     void** arguments, std::size_t shared_mem, cuda::Handle stream) {
  return launch_with(call, address, &grid, &block, arguments, shared_mem, stream, IsCooperative,
                     {});
}

/// `cudaLaunchConfig_t`. Its attributes are the driver's.
struct RuntimeConfig {
  Extents grid;
  Extents block;
  std::size_t shared_mem;
  cuda::Handle stream;
  cuda::LaunchAttribute* attributes;
  unsigned attribute_count;
};

Status launch_configured(Invocation& call, const RuntimeConfig* config, const void* address,
                         void** arguments) {
  if (config == nullptr) return noted(call, cuda::invalid_value);
  return launch_with(call, address, &config->grid, &config->block, arguments, config->shared_mem,
                     config->stream, 0, {config->attributes, config->attribute_count});
}

/// clang/imports.cpp passes a launch's status through this only if host code uses it.
Status see_status(Invocation& call, Status status) {
  if (status != cuda::success) call.unseen_launch_failure.reset();
  return status;
}

template <class Use>
Status with_kernel(Invocation& call, const void* address, Use use) {
  const Kernel* kernel = call.extension.library.kernel_at(address);
  if (kernel == nullptr) return noted(call, not_a_kernel(address));
  try {
    const CurrentDevice device(call);
    return use(device, loaded_on(call, *kernel, device.context));
  } catch (const DriverError& error) {
    return noted(call, error.result);
  }
}

/// `cudaFuncAttributes`, as far as every release has it.
struct KernelAttributes {
  std::array<std::size_t, 3> sizes;
  std::array<int, 13> numbers;
};

Status get_attributes(Invocation& call, KernelAttributes* into, const void* kernel) {
  constexpr std::array<int, 16> in_their_order{1, 2, 3,  0,  4,  5,  6,  7,
                                               8, 9, 10, 11, 12, 13, 15, 14};
  constexpr int first_of_clusters = 10;
  if (into == nullptr) return noted(call, cuda::invalid_value);
  return with_kernel(call, kernel,
                     [&](const CurrentDevice& device, const DeviceFunction& function) {
                       for (std::size_t i = 0; i < in_their_order.size(); ++i) {
                         int value = 0;
                         const Status status = device.driver.call(
                             "cuFuncGetAttribute", &value, in_their_order[i], function.handle());
                         if (status != cuda::success && in_their_order[i] < first_of_clusters)
                           return noted(call, status);
                         if (i < into->sizes.size())
                           into->sizes[i] = static_cast<std::size_t>(value);
                         if (i >= into->sizes.size()) into->numbers[i - into->sizes.size()] = value;
                       }
                       return cuda::success;
                     });
}

Status room_for_shared_mem(Invocation& call, std::size_t* bytes, const void* kernel, int blocks,
                           int threads) {
  return with_kernel(call, kernel,
                     [&](const CurrentDevice& device, const DeviceFunction& function) {
                       return device.ask("cuOccupancyAvailableDynamicSMemPerBlock", bytes,
                                         function.handle(), blocks, threads);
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

Status cluster_occupancy(Invocation& call, int* answer, const void* kernel,
                         const RuntimeConfig* given, bool asks_for_size) {
  const cuda::LaunchConfig config{
      given->grid,   given->block,      static_cast<unsigned>(given->shared_mem),
      given->stream, given->attributes, given->attribute_count};
  return with_kernel(
      call, kernel, [&](const CurrentDevice& device, const DeviceFunction& function) {
        return device.ask(
            asks_for_size ? "cuOccupancyMaxPotentialClusterSize" : "cuOccupancyMaxActiveClusters",
            answer, function.handle(), &config);
      });
}

Status set_cache_config(Invocation& call, const void* kernel, int preference) {
  return with_kernel(call, kernel,
                     [&](const CurrentDevice& device, const DeviceFunction& function) {
                       return device.ask("cuFuncSetCacheConfig", function.handle(), preference);
                     });
}

Status symbol_size(Invocation& call, std::size_t* size, const void* symbol) {
  cuda::Address address = 0;
  const Status status = locate_symbol(call, size != nullptr ? &address : nullptr, symbol, 0, 0);
  if (status == cuda::success) *size = call.extension.library.variable_at(symbol)->size;
  return status;
}

template <bool AsksForSize>
Status ask_about_clusters(Invocation& call, int* answer, const void* kernel,
                          const RuntimeConfig* config) {
  return cluster_occupancy(call, answer, kernel, config, AsksForSize);
}

}  // namespace

Status function_of(Invocation& call, cuda::Handle* found, const void* kernel) {
  return with_kernel(call, kernel, [&](const CurrentDevice&, const DeviceFunction& function) {
    *found = function.handle();
    return cuda::success;
  });
}

Status locate_symbol(Invocation& call, cuda::Address* address, const void* symbol,
                     std::size_t offset, std::size_t size) {
  const Variable* variable = call.extension.library.variable_at(symbol);
  if (variable == nullptr || !call.extension.files[variable->file].is_cuda)
    return noted(call, invalid_symbol);
  if (address == nullptr || size > variable->size || offset > variable->size - size)
    return noted(call, cuda::invalid_value);
  try {
    const CurrentDevice device(call);
    keep_default_order(call, device.context.home.device);
    call.wait([&] { *address = call.extension.device_side->address(device.context, *variable); });
  } catch (const DriverError& error) {
    return noted(call, error.result == cuda::not_found ? invalid_symbol : error.result);
  }
  return cuda::success;
}

NativeTable cuda_launch_natives() {
  return {
      {"cudaLaunchKernel", native<launch_kernel<0>>},
      {"cudaLaunchCooperativeKernel", native<launch_kernel<1>>},
      {"cudaLaunchKernelExC", native<launch_configured>},
      {"cudaFuncGetAttributes", native<get_attributes>},
      {"cudaFuncSetAttribute", native<set_attribute>},
      {"cudaFuncSetCacheConfig", native<set_cache_config>},
      // The width of shared memory's banks is fixed on every GPU that NVRTC supports.
      {"cudaFuncSetSharedMemConfig",
       native<[](Invocation&, const void*, int) { return cuda::success; }>},
      {"cudaGetFuncBySymbol", native<function_of>},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", native<occupancy>},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
       native<[](Invocation& call, int* blocks, const void* kernel, int threads,
                 std::size_t shared_mem,
                 unsigned) { return occupancy(call, blocks, kernel, threads, shared_mem); }>},
      {"cudaOccupancyAvailableDynamicSMemPerBlock", native<room_for_shared_mem>},
      {"cudaOccupancyMaxActiveClusters", native<ask_about_clusters<false>>},
      {"cudaOccupancyMaxPotentialClusterSize", native<ask_about_clusters<true>>},
      {"cudaGetSymbolAddress",
       native<[](Invocation& call, cuda::Address* address, const void* symbol) {
         return locate_symbol(call, address, symbol, 0, 0);
       }>},
      {"cudaGetSymbolSize", native<symbol_size>},
      {"cubinet_see_status", native<see_status>},
  };
}

}  // namespace cubinet::detail::host
