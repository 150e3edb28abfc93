// Puts on the GPU the lists of addresses that `T**` parameters are given.
#pragma once

#include <map>
#include <mutex>
#include <span>

#include "runtime/driver/driver.hpp"

namespace cubinet::detail {

/// The addresses for a `T**`, and where the address of their copy on the GPU must go.
struct AddressTable {
  std::span<const cuda::Address> addresses;
  void* slot;
};

/// Each stream has one buffer, which its own order makes safe to use again. A launch that is being
/// captured gets memory that is never freed, since the graph may be replayed at any time.
class AddressTables {
 public:
  /// Fills in each slot, inner tables first. Hold the result until the launch is made.
  [[nodiscard]] std::unique_lock<std::mutex> upload(const Driver& driver, const Context& context,
                                                    cuda::Handle stream,
                                                    std::span<const AddressTable> tables);

 private:
  struct Buffer {
    cuda::Address address = 0;
    std::size_t size = 0;
  };

  std::mutex mutex_;
  std::map<std::pair<Home, std::uint64_t>, Buffer> of_stream_;
};

}  // namespace cubinet::detail
