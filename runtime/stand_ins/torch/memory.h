// torch's allocators. What they give is the memory of a tensor of bytes.
#pragma once

namespace c10 {

class DataPtr {
 public:
  DataPtr() {}
  explicit DataPtr(at::Tensor bytes) : __bytes(std::move(bytes)) {}
  DataPtr(DataPtr&&) = default;
  DataPtr& operator=(DataPtr&&) = default;
  void* get() const { return __bytes.defined() ? __bytes.data_ptr() : nullptr; }
  void* mutable_get() { return get(); }
  explicit operator bool() const { return get() != nullptr; }
  Device device() const { return __bytes.defined() ? __bytes.device() : Device(kCPU); }
  void clear() { __bytes.reset(); }

  at::Tensor __bytes;
};

struct Allocator {
  DataPtr allocate(size_t bytes) const {
    return DataPtr(
        at::empty({int64_t(bytes)}, TensorOptions(__type).dtype(kByte).pinned_memory(__is_pinned)));
  }
  void* raw_allocate(size_t bytes) const {
    DataPtr block = allocate(bytes);
    void* memory = block.get();
    __lent()[memory] = std::move(block);
    return memory;
  }
  void raw_deallocate(void* memory) const { __lent().erase(memory); }

  static std::map<void*, DataPtr>& __lent() {
    static std::map<void*, DataPtr>* all = nullptr;
    return all ? *all : *(all = new std::map<void*, DataPtr>);
  }
  DeviceType __type;
  bool __is_pinned;
};
template <DeviceType type, bool is_pinned = false>
Allocator* __allocator() {
  static Allocator only{type, is_pinned};
  return &only;
}
inline Allocator* GetCPUAllocator() { return __allocator<kCPU>(); }

namespace cuda::CUDACachingAllocator {
using CUDAAllocator = Allocator;
inline Allocator* get() { return __allocator<kCUDA>(); }
inline void* raw_alloc(size_t bytes) { return get()->raw_allocate(bytes); }
inline void* raw_alloc_with_stream(size_t bytes, cudaStream_t stream) {
  const CUDAStreamGuard on(CUDAStream(stream, current_device()));
  return raw_alloc(bytes);
}
inline void raw_delete(void* memory) { get()->raw_deallocate(memory); }
inline void emptyCache() { __cubinet::request(__cubinet::calls::run_torch(), "cuda.empty_cache"); }
inline void recordStream(const DataPtr& block, CUDAStream stream) {
  block.__bytes.record_stream(stream);
}
}  // namespace cuda::CUDACachingAllocator

}  // namespace c10

namespace at::cuda {
inline Allocator* getCUDADeviceAllocator() { return __allocator<kCUDA>(); }
inline Allocator* getPinnedMemoryAllocator() { return __allocator<kCPU, true>(); }
}  // namespace at::cuda

// As templates, these give way to the functions of a project that brings its own.
template <class = void>
void* THCudaMalloc(const void* /*state*/, size_t bytes) {
  return c10::cuda::CUDACachingAllocator::raw_alloc(bytes);
}
template <class = void>
void THCudaFree(const void* /*state*/, void* memory) {
  c10::cuda::CUDACachingAllocator::raw_delete(memory);
}
