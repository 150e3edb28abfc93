// Thrust's own algorithms hide their host code from NVRTC, and change with each release. Ours are
// made of one kind of step: a function of an index, called for each index in any order. So the GPU
// and the host run the same code. Thrust's iterators, tuples and function objects are its own.
#pragma once

#include <cubinet/std/vector.h>
#include <thrust/functional.h>
#include <thrust/iterator/iterator_categories.h>
#include <thrust/iterator/iterator_traits.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>

namespace __cubinet::steps {

/// A kernel that calls an algorithm takes its steps by itself.
#ifdef __CUBINET_GLUE
constexpr bool is_host_code = true;
#else
constexpr bool is_host_code = false;
#endif

inline void check(cudaError_t status) {
  if (is_host_code && status != cudaSuccess) {
    cubinet_raise(status == cudaErrorMemoryAllocation ? "MemoryError std::bad_alloc"
                                                      : __CUBINET_RUNTIME_ERROR,
                  cudaGetErrorString(status));
  }
}

inline void copy_bytes(void* to, const void* from, size_t bytes, cudaStream_t stream = nullptr) {
  if constexpr (is_host_code)
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream)),
        check(cudaStreamSynchronize(stream));
  else
    memcpy(to, from, bytes);
}

template <class Step>
__global__ void take_step(int64_t count, Step step) {
  if constexpr (!is_host_code) {
    const int64_t at = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (at < count) step(at);
  }
}

template <bool on_gpu>
struct Policy {
  constexpr Policy on(cudaStream_t chosen) const { return {chosen, waits}; }
  /// Its allocator is not used.
  template <class Allocator>
  constexpr Policy operator()(Allocator&&) const {
    return *this;
  }

  template <class Step>
  void each(int64_t count, Step step) const {
    if constexpr (on_gpu) {
      const auto kernel = take_step<Step>;
      if constexpr (is_host_code) {
        if (count > 0) launch_by_copy(kernel, (count + 255) / 256, 256, 0, stream, count, step);
        return check(cudaGetLastError());
      }
    }
    for (int64_t at = 0; at < count; ++at) step(at);
  }
  void finish() const {
    if constexpr (on_gpu && is_host_code)
      if (waits) check(cudaStreamSynchronize(stream));
  }

  cudaStream_t stream = nullptr;
  bool waits = true;
};

/// Memory that the steps of a policy can use. Nothing in it is constructed.
template <class Item, bool on_gpu>
class Buffer {
  static_assert(std::is_trivially_destructible_v<Item>,
                "cubinet does not support this type in Thrust");

 public:
  Buffer(Policy<on_gpu> policy, int64_t count) : stream_(policy.stream) {
    if constexpr (on_gpu && is_host_code)
      check(cudaMalloc(&items, count * sizeof(Item)));
    else if (items = (Item*)malloc(count * sizeof(Item)); items == nullptr && count > 0)
      raise_anywhere("MemoryError std::bad_alloc", "std::bad_alloc");
  }
  Buffer(Buffer&& other) : items(std::exchange(other.items, nullptr)), stream_(other.stream_) {}
  ~Buffer() {
    if constexpr (on_gpu && is_host_code) {
      if (items != nullptr) cudaFree(items);
    } else {
      free(items);
    }
  }

  Item fetch(int64_t at) const {
    if constexpr (!on_gpu) return items[at];
    alignas(Item) char bytes[sizeof(Item)];
    return copy_bytes(bytes, items + at, sizeof bytes, stream_), reinterpret_cast<Item&>(bytes);
  }

  Item* items = nullptr;

 private:
  cudaStream_t stream_;
};

template <class Item, bool on_gpu, class Read>
Buffer<Item, on_gpu> gathered(Policy<on_gpu> policy, int64_t count, Read read) {
  Buffer<Item, on_gpu> made(policy, count);
  policy.each(count, [=, items = made.items](int64_t at) mutable { items[at] = Item(read(at)); });
  return made;
}

/// `combine` must be commutative, as Thrust asks.
template <class Item, bool on_gpu, class Read, class Combine>
Item folded(Policy<on_gpu> policy, int64_t count, Read read, Item start, Combine combine) {
  constexpr int64_t share = 32;
  if (count <= 0) return start;
  int64_t parts = (count + share - 1) / share;
  const auto totals = gathered<Item>(policy, parts, [=](int64_t at) mutable {
    Item total = read(at);
    while ((at += parts) < count) total = combine(total, Item(read(at)));
    return total;
  });
  do {
    count = std::exchange(parts, (parts + share - 1) / share);
    policy.each(parts, [=, items = totals.items](int64_t first) mutable {
      for (int64_t at = first + parts; at < count; at += parts)
        items[first] = combine(items[first], items[at]);
      if (parts == 1) items[0] = combine(start, items[0]);
    });
  } while (parts > 1);
  return totals.fetch(0);
}

/// The running totals. Each level scans blocks of the totals of the level below.
template <class Item, bool on_gpu, class Read, class Combine>
Buffer<Item, on_gpu> scanned(Policy<on_gpu> policy, int64_t count, Read read, Combine combine) {
  constexpr int64_t block = 16;
  auto made = gathered<Item>(policy, count, read);
  Item* const items = made.items;
  int64_t gap = 1;
  for (; gap < count; gap *= block) {
    policy.each((count - 1) / (gap * block) + 1, [=](int64_t group) mutable {
      const int64_t end = std::min(count, (group + 1) * gap * block);
      for (int64_t at = group * gap * block + 2 * gap - 1; at < end; at += gap)
        items[at] = combine(items[at - gap], items[at]);
    });
  }
  while ((gap /= block) > 0) {
    policy.each(count / gap, [=](int64_t place) mutable {
      const int64_t before = place / block * block * gap - 1, at = (place + 1) * gap - 1;
      if (before >= 0 && (place + 1) % block != 0) items[at] = combine(items[before], items[at]);
    });
  }
  return made;
}

/// The first index from `first` on, and before `last`, of which `is_before` is false.
template <class Test>
int64_t bisected(int64_t first, int64_t last, Test is_before) {
  while (first < last) {
    const int64_t middle = first + (last - first) / 2;
    is_before(middle) ? first = middle + 1 : last = middle;
  }
  return first;
}

template <class Key>
struct Placed {
  Key key;
  int64_t origin;
};

/// A stable merge sort. Each key finds its place by a search of the run beside its own.
template <class Key, bool on_gpu, class Read, class Less>
Buffer<Placed<Key>, on_gpu> sorted(Policy<on_gpu> policy, int64_t count, Read read, Less before) {
  auto from = gathered<Placed<Key>>(policy, count,
                                    [=](int64_t at) mutable { return Placed<Key>{read(at), at}; });
  Buffer<Placed<Key>, on_gpu> to(policy, count);
  for (int64_t run = 1; run < count; run *= 2, std::swap(from.items, to.items)) {
    policy.each(count, [=, source = from.items, target = to.items](int64_t at) mutable {
      const int64_t own = at / run * run, other = std::min(own ^ run, count);
      const Key& key = source[at].key;
      const int64_t passed = bisected(other, std::min(other + run, count), [&](int64_t each) {
        return other < own ? !before(key, source[each].key) : bool(before(source[each].key, key));
      });
      target[std::min(own, other) + (at - own) + (passed - other)] = source[at];
    });
  }
  return from;
}

/// Calls `write(place, index)` for each index that is kept, and returns how many were.
template <bool on_gpu, class Test, class Write>
int64_t compacted(Policy<on_gpu> policy, int64_t count, Test keeps, Write write) {
  const auto places = scanned<int64_t>(
      policy, count, [=](int64_t at) mutable { return bool(keeps(at)); }, std::plus<>());
  policy.each(count, [=, ends = places.items](int64_t at) mutable {
    if (ends[at] != (at > 0 ? ends[at - 1] : 0)) write(ends[at] - 1, at);
  });
  return count > 0 ? places.fetch(count - 1) : 0;
}

}  // namespace __cubinet::steps
