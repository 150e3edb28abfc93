#include "runtime/host/heap.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "runtime/vm/code.hpp"

namespace cubinet::detail::host {

Heap::~Heap() {
  while (blocks_.next != &blocks_) release(blocks_.next + 1);
}

void* Heap::allocate(std::size_t size, std::uint64_t call, std::size_t alignment) {
  if (size > SIZE_MAX / 4 || alignment > SIZE_MAX / 4) return nullptr;
  std::size_t room = size + (alignment > alignof(Block) ? alignment : 0);
  // Zeroed, so that no stale word can keep a tensor alive.
  void* memory = std::calloc(1, sizeof(Block) + room);
  if (memory == nullptr) return nullptr;
  void* start = static_cast<Block*>(memory) + 1;
  Block* block = static_cast<Block*>(std::align(alignment, size, start, room)) - 1;
  const std::lock_guard lock(mutex_);
  *block = {&blocks_, blocks_.next, size, call, memory};
  blocks_.next = blocks_.next->previous = block;
  return block + 1;
}

void Heap::release(void* address) {
  if (address == nullptr) return;
  Block* block = static_cast<Block*>(address) - 1;
  {
    const std::lock_guard lock(mutex_);
    block->previous->next = block->next;
    block->next->previous = block->previous;
  }
  std::free(block->memory);
}

std::size_t Heap::size_of(const void* address) {
  return (static_cast<const Block*>(address) - 1)->size;
}

void Heap::collect(const std::vector<std::uint64_t>& failed_calls, std::vector<Bytes> roots,
                   const std::function<void(const void*)>& visit) {
  std::map<const std::byte*, std::size_t, std::greater<>> unreached;
  for (const Block* block = blocks_.next; block != &blocks_; block = block->next) {
    const auto* start = reinterpret_cast<const std::byte*>(block + 1);
    if (std::find(failed_calls.begin(), failed_calls.end(), block->call) != failed_calls.end()) {
      unreached[start] = block->size;
    } else {
      roots.emplace_back(start, block->size);
    }
  }
  while (!roots.empty()) {
    const Bytes bytes = roots.back();
    roots.pop_back();
    for (std::size_t at = 0; at + sizeof(void*) <= bytes.size(); at += sizeof(void*)) {
      const auto* word = vm::read<const std::byte*>(&bytes[at]);
      visit(word);
      const auto found = unreached.lower_bound(word);
      if (found == unreached.end() || std::greater<>()(word, found->first + found->second))
        continue;
      roots.emplace_back(found->first, found->second);
      unreached.erase(found);
    }
  }
  for (const auto& [start, size] : unreached) release(const_cast<std::byte*>(start));
}

}  // namespace cubinet::detail::host
