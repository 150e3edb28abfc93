// Host code's `malloc`, which can take back what a call leaves behind when it raises.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

namespace cubinet::detail::host {

class Heap {
 public:
  using Bytes = std::span<const std::byte>;

  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  /// Null if there is no memory. `call` identifies who asked. `alignment` is a power of two.
  void* allocate(std::size_t size, std::uint64_t call, std::size_t alignment = 1);
  void release(void* address);
  /// Keeps a block from being collected, since the embedder has its address.
  static void pin(void* address) { (static_cast<Block*>(address) - 1)->call = 0; }
  static std::size_t size_of(const void* address);

  /// Frees the blocks of `failed_calls` that nothing reaches from `roots` or from other calls'
  /// blocks, whose addresses Python may hold as integers. Any word counts as a pointer. Then shows
  /// `visit` every word that remains. No call may be running.
  void collect(const std::vector<std::uint64_t>& failed_calls, std::vector<Bytes> roots,
               const std::function<void(const void*)>& visit);

 private:
  struct alignas(16) Block {
    Block* previous;
    Block* next;
    std::size_t size;
    std::uint64_t call;
    void* memory;  ///< as it was allocated, before any room for alignment
  };

  std::mutex mutex_;
  Block blocks_{&blocks_, &blocks_, 0, 0, nullptr};
};

}  // namespace cubinet::detail::host
