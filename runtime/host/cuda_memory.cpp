// The CUDA runtime's allocations, copies and fills.
#include "runtime/host/cuda_streams.hpp"

namespace cubinet::detail::host {
namespace {

using cuda::Address;
using cuda::Handle;
using Size = std::size_t;

/// The runtime takes empty allocations, and the driver does not.
template <class Ask>
Status allocate_with(Invocation& call, Address* address, Size size, Ask ask) {
  if (address == nullptr) return noted(call, cuda::invalid_value);
  *address = 0;
  if (size == 0) return cuda::success;
  const CurrentDevice device(call);
  return ask(device);
}

/// For memory that may outlast the call.
template <class... Flags>
Status allocate_lasting(Invocation& call, const char* symbol, Address* address, Size size,
                        Flags... flags) {
  return allocate_with(call, address, size, [&](const CurrentDevice& device) {
    keep_default_order(call, device.context.home.device);
    return device.ask(symbol, address, size, flags...);
  });
}

Status allocate_on_device(Invocation& call, Address* address, Size size) {
  return allocate_lasting(call, "cuMemAlloc_v2", address, size);
}

Status allocate_pinned(Invocation& call, Address* address, Size size) {
  return allocate_lasting(call, "cuMemAllocHost_v2", address, size);
}

Status allocate_managed(Invocation& call, Address* address, Size size, unsigned flags) {
  return allocate_lasting(call, "cuMemAllocManaged", address, size, flags);
}

Status allocate_in_order(Invocation& call, Address* address, Size size, Handle stream) {
  return allocate_with(call, address, size, [&](const CurrentDevice& device) {
    const StreamUse use(device, stream);
    return device.ask("cuMemAllocAsync", address, size, use.handle());
  });
}

/// Freeing null frees nothing, but is the usual way to start the GPU and make its context current.
Status release_on_device(Invocation& call, Address address) {
  if (address != 0) return CurrentDevice(call).ask("cuMemFree_v2", address);
  const Driver& driver = call.driver();
  driver.api().set_context(driver.context_for(driver.current_device()).handle);
  const Status status = driver.call("cuMemFree_v2", address);
  return noted(call, status == cuda::invalid_value ? cuda::success : status);
}

Status release_pinned(Invocation& call, Address address) {
  return address == 0 ? cuda::success : CurrentDevice(call).ask("cuMemFreeHost", address);
}

Status release_in_order(Invocation& call, Address address, Handle stream) {
  if (address == 0) return cuda::success;
  const CurrentDevice device(call);
  const StreamUse use(device, stream);
  return device.ask("cuMemFreeAsync", address, use.handle());
}

/// `cudaMemcpyKind`.
enum Direction : std::uint8_t { within_host, to_device, to_host, within_device, inferred };

/// For each direction. Those that name the device refuse pageable memory in its place.
constexpr std::array copiers{"cuMemcpyAsync", "cuMemcpyHtoDAsync_v2", "cuMemcpyDtoHAsync_v2",
                             "cuMemcpyDtoDAsync_v2", "cuMemcpyAsync"};

/// A call that is not `Async` finishes before it returns, unless only the device can see that.
bool only_device_sees(const Driver& driver, Address address) {
  unsigned type = 0;
  unsigned is_managed = 0;
  constexpr std::array which{cuda::pointer_attribute::memory_type,
                             cuda::pointer_attribute::is_managed};
  std::array<void*, 2> answers{&type, &is_managed};
  driver.api().pointer_attributes(2, which.data(), answers.data(), address);
  return type == cuda::device_memory && is_managed == 0;
}

Status copy_memory(Invocation& call, Address to, Address from, Size size, unsigned direction,
                   Handle stream, bool is_async) {
  if (size == 0) return cuda::success;
  if (direction > inferred) return noted(call, invalid_direction);
  if (to == 0 || from == 0) return noted(call, cuda::invalid_value);
  const CurrentDevice device(call);
  const StreamUse use(device, stream);
  const Status status = device.ask(copiers.at(direction), to, from, size, use.handle());
  if (status != cuda::success || is_async ||
      (only_device_sees(device.driver, to) && only_device_sees(device.driver, from)) ||
      (direction == within_device && device.driver.is_capturing(use.handle())))
    return status;
  return device.ask("cuStreamSynchronize", use.handle());
}

Status copy_async(Invocation& call, Address to, Address from, Size size, unsigned direction,
                  Handle stream) {
  return copy_memory(call, to, from, size, direction, stream, true);
}

Status copy_now(Invocation& call, Address to, Address from, Size size, unsigned direction) {
  return copy_memory(call, to, from, size, direction, nullptr, false);
}

template <Direction Natural>
Status copy_symbol(Invocation& call, const void* symbol, Address other, Size size, Size offset,
                   unsigned direction, Handle stream, int is_async) {
  if (size == 0) return cuda::success;
  Address address = 0;
  if (const Status status = locate_symbol(call, &address, symbol, offset, size)) return status;
  if (direction != Natural && direction < within_device) return noted(call, invalid_direction);
  return copy_memory(call, Natural == to_device ? address + offset : other,
                     Natural == to_device ? other : address + offset, size, direction, stream,
                     is_async != 0);
}

template <bool IsAsync>
Status copy_to_symbol(Invocation& call, const void* symbol, Address from, Size size, Size offset,
                      unsigned direction, Handle stream) {
  return copy_symbol<to_device>(call, symbol, from, size, offset, direction,
                                IsAsync ? stream : nullptr, IsAsync);
}

template <bool IsAsync>
Status copy_from_symbol(Invocation& call, Address to, const void* symbol, Size size, Size offset,
                        unsigned direction, Handle stream) {
  return copy_symbol<to_host>(call, symbol, to, size, offset, direction, IsAsync ? stream : nullptr,
                              IsAsync);
}

template <auto Copy, class First, class Second>
Status with_no_stream(Invocation& call, First first, Second second, Size size, Size offset,
                      unsigned direction) {
  return Copy(call, first, second, size, offset, direction, nullptr);
}

Status fill_memory(Invocation& call, Address to, unsigned char value, Size size, Handle stream,
                   bool is_async) {
  if (size == 0) return cuda::success;
  const CurrentDevice device(call);
  const StreamUse use(device, stream);
  const Status status = device.ask("cuMemsetD8Async", to, value, size, use.handle());
  if (status != cuda::success || is_async || only_device_sees(device.driver, to) ||
      device.driver.is_capturing(use.handle()))
    return status;
  return device.ask("cuStreamSynchronize", use.handle());
}

Status fill_async(Invocation& call, Address to, unsigned char value, Size size, Handle stream) {
  return fill_memory(call, to, value, size, stream, true);
}

Status fill_now(Invocation& call, Address to, unsigned char value, Size size) {
  return fill_memory(call, to, value, size, nullptr, false);
}

}  // namespace

NativeTable cuda_memory_natives() {
  return {
      {"cudaMalloc", native<allocate_on_device>},
      {"cudaMallocHost", native<allocate_pinned>},
      {"cudaMallocManaged", native<allocate_managed>},
      {"cudaMallocAsync", native<allocate_in_order>},
      {"cudaFree", native<release_on_device>},
      {"cudaFreeHost", native<release_pinned>},
      {"cudaFreeAsync", native<release_in_order>},
      {"cudaMemcpy", native<copy_now>},
      {"cudaMemcpyAsync", native<copy_async>},
      {"cudaMemcpyToSymbol", native<with_no_stream<copy_to_symbol<false>, const void*, Address>>},
      {"cudaMemcpyFromSymbol",
       native<with_no_stream<copy_from_symbol<false>, Address, const void*>>},
      {"cudaMemcpyToSymbolAsync", native<copy_to_symbol<true>>},
      {"cudaMemcpyFromSymbolAsync", native<copy_from_symbol<true>>},
      {"cudaMemset", native<fill_now>},
      {"cudaMemsetAsync", native<fill_async>},
  };
}

}  // namespace cubinet::detail::host
