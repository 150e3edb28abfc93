#include "runtime/driver/address_tables.hpp"

#include <cstring>
#include <vector>

namespace cubinet::detail {

std::unique_lock<std::mutex> AddressTables::upload(const Driver& driver, const Context& context,
                                                   cuda::Handle stream,
                                                   std::span<const AddressTable> tables) {
  constexpr std::string_view what = "put a list of tensors on the GPU";
  constexpr std::size_t least_size = 4096;
  std::unique_lock lock(mutex_);
  const ContextScope scope(driver, context);
  const RelaxedCapture relaxed(driver);
  std::size_t size = 0;
  for (const AddressTable& table : tables) size += table.addresses.size_bytes();

  Buffer of_graph;
  Buffer* buffer = &of_graph;
  std::vector<cuda::Address> pageable(size / sizeof(cuda::Address));
  cuda::Address* staged = pageable.data();
  if (driver.is_capturing(stream)) {
    driver.check(driver.call("cuMemAllocHost_v2", &staged, size), what);
  } else {
    // Unlike its handle, a stream's number is never given again.
    std::uint64_t number = cuda::address_of(stream);
    driver.call("cuStreamGetId", stream, &number);
    buffer = &of_stream_[{context.home, number}];
  }
  if (buffer->size < size) {
    // A kernel may still be reading the old one, so it stays.
    Buffer larger{0, buffer == &of_graph ? size : std::max(2 * size, least_size)};
    driver.check(driver.call("cuMemAlloc_v2", &larger.address, larger.size), what);
    *buffer = larger;
  }

  std::size_t used = 0;
  for (const auto& [addresses, slot] : tables) {
    const cuda::Address there = buffer->address + used * sizeof(cuda::Address);
    std::memcpy(slot, &there, sizeof there);
    std::ranges::copy(addresses, staged + used);
    used += addresses.size();
  }
  // From pageable memory, the driver has taken its own copy by the time that it returns.
  driver.check(driver.api().copy_async(buffer->address, cuda::address_of(staged), size, stream),
               what);
  return lock;
}

}  // namespace cubinet::detail
