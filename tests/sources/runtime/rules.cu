#include <initializer_list>

#include "observe.h"

__constant__ int table[4] = {1, 2, 3, 4};
__device__ int counter;

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
/// It has too many registers for a full block.
__global__ void hungry(volatile float* x) {
  float held[100];
#pragma unroll
  for (int i = 0; i < 100; ++i) held[i] = x[i];
#pragma unroll
  for (int i = 0; i < 100; ++i) x[i] = held[99 - i];
}
__global__ void set(int* to, int value) { *to = value; }
__global__ void copy(int* to, const int* from) { *to = *from; }
__global__ void count(int* to) { *to = ++counter + table[0]; }
__global__ void set_late(int* to, int value) {
  for (const long long start = clock64(); clock64() - start < 300000000;) {
  }
  *to = value;
}
__global__ void mark_processor(int* marks) {
  unsigned processor;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(processor));
  marks[processor] = 1;
  for (const long long start = clock64(); clock64() - start < 100000;) {
  }
}
void not_a_kernel() {}

constexpr auto to_device = cudaMemcpyHostToDevice;
constexpr auto to_host = cudaMemcpyDeviceToHost;
constexpr auto within_device = cudaMemcpyDeviceToDevice;
constexpr auto within_host = cudaMemcpyHostToHost;
constexpr auto inferred = cudaMemcpyDefault;

/// Two zeros in each kind of memory, and a stream of each kind.
struct Kit {
  Kit() {
    cudaMalloc(&device, 8);
    cudaMallocHost(&pinned, 8);
    cudaMallocManaged(&managed, 8);
    cudaStreamCreate(&blocking);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    // The first launch of a kernel loads it, which may wait for the GPU.
    set<<<1, 1>>>(device, 0);
    copy<<<1, 1>>>(device + 1, device);
    set_late<<<1, 1>>>(device, 0);
    reset();
  }
  void reset() {
    cudaDeviceSynchronize();
    cudaMemset(device, 0, 8);
    cudaDeviceSynchronize();
    pinned[0] = pinned[1] = managed[0] = managed[1] = pageable[0] = pageable[1] = 0;
  }
  int result(int index = 0) {
    cudaDeviceSynchronize();
    cudaMemcpy(pageable, device, 8, to_host);
    const int found = pageable[index];
    reset();
    return found;
  }

  int *device, *pinned, *managed, pageable[2];
  cudaStream_t blocking, apart;
};

// Whether the call returned only after the work before it on stream 0.
#define WAITS(...)                                                     \
  set_late<<<1, 1>>>(k.pinned + 1, 1);                                 \
  show_status(#__VA_ARGS__, __VA_ARGS__);                              \
  printf("  waited: %d\n", *static_cast<volatile int*>(k.pinned + 1)); \
  k.reset()

void waiting() {
  Kit k;
  int* spare;
  cudaGetSymbolAddress((void**)&spare, table);  // loads it, which may wait
  WAITS(cudaMemset(k.device, 0, 4));
  WAITS(cudaMemset(k.pinned, 0, 4));
  WAITS(cudaMemset(k.managed, 0, 4));
  WAITS(cudaMemsetAsync(k.device, 0, 4));
  WAITS(cudaMemsetAsync(k.pinned, 0, 4));
  WAITS(cudaMemcpy(k.device, k.pageable, 4, to_device));
  WAITS(cudaMemcpy(k.device, k.pinned, 4, to_device));
  WAITS(cudaMemcpy(k.pageable, k.device, 4, to_host));
  WAITS(cudaMemcpy(k.pinned, k.device, 4, to_host));
  WAITS(cudaMemcpy(k.pageable, k.pinned, 4, within_host));
  WAITS(cudaMemcpy(k.device, k.device + 1, 4, within_device));
  WAITS(cudaMemcpy(k.device, k.device + 1, 4, inferred));
  WAITS(cudaMemcpy(k.pinned, k.device, 4, inferred));
  WAITS(cudaMemcpy(k.pinned, k.device, 4, within_device));
  WAITS(cudaMemcpy(k.device, k.pinned, 4, within_device));
  WAITS(cudaMemcpy(k.managed, k.device, 4, within_device));
  WAITS(cudaMemcpy(k.managed, k.device, 4, inferred));
  WAITS(cudaMemcpy(k.managed, k.device, 4, to_host));
  WAITS(cudaMemcpy(k.device, k.managed, 4, to_device));
  WAITS(cudaMemcpy(k.device, k.managed, 4, inferred));
  WAITS(cudaMemcpy(k.pageable, k.device, 0, to_host));
  WAITS(cudaMemcpyAsync(k.device, k.pageable, 4, to_device));
  WAITS(cudaMemcpyAsync(k.device, k.pinned, 4, to_device));
  WAITS(cudaMemcpyAsync(k.pageable, k.device, 4, to_host));
  WAITS(cudaMemcpyAsync(k.pinned, k.device, 4, to_host));
  WAITS(cudaMemcpyAsync(k.pageable, k.pinned, 4, within_host));
  WAITS(cudaMemcpyAsync(k.managed, k.device, 4, to_host));
  WAITS(cudaMemcpyToSymbol(table, k.pageable, 4, 12));
  WAITS(cudaMemcpyToSymbol(table, k.device, 4, 12, within_device));
  WAITS(cudaMemcpyFromSymbol(k.pinned, table, 4));
  WAITS(cudaMemcpyFromSymbol(k.device, table, 4, 0, within_device));
  WAITS(cudaMemcpyFromSymbolAsync(k.pinned, table, 4));
  WAITS(cudaStreamQuery(0));
  WAITS(cudaStreamSynchronize(0));
  WAITS(cudaStreamSynchronize(k.apart));
  WAITS(cudaFree(nullptr));
  cudaMalloc(&spare, 4);
  WAITS(cudaFree(spare));
  cudaMallocHost(&spare, 4);
  WAITS(cudaFreeHost(spare));
  cudaMallocAsync(&spare, 4, 0);
  WAITS(cudaFreeAsync(spare, 0));
}

// Whether work on the second stream came after that on the first.
#define ORDER(first, second)                         \
  set_late<<<1, 1, 0, first>>>(k.device, 1);         \
  copy<<<1, 1, 0, second>>>(k.device + 1, k.device); \
  printf(#first " before " #second ": %d\n", k.result(1))

void ordering() {
  Kit k;
  ORDER(0, k.blocking);
  ORDER(k.blocking, 0);
  ORDER(0, k.apart);
  ORDER(k.apart, 0);
  ORDER(cudaStreamLegacy, 0);
  ORDER(0, cudaStreamLegacy);
  ORDER(cudaStreamPerThread, 0);
  ORDER(0, cudaStreamPerThread);

  set_late<<<1, 1, 0, k.blocking>>>(k.device, 7);
  cudaMemcpy(k.pageable, k.device, 4, to_host);
  SHOW(k.pageable[0]);
  k.reset();
  set_late<<<1, 1, 0, k.blocking>>>(k.device, 7);
  cudaMemset(k.device, 1, 4);
  SHOW(k.result());
  set_late<<<1, 1, 0, k.blocking>>>(k.pinned, 7);
  CALL(cudaStreamQuery(0));
  CALL(cudaStreamSynchronize(0));
  SHOW(*static_cast<volatile int*>(k.pinned));
  k.reset();

  cudaEvent_t event;
  cudaEventCreate(&event);
  set_late<<<1, 1, 0, k.blocking>>>(k.pinned, 7);
  cudaEventRecord(event);
  cudaEventSynchronize(event);
  SHOW(*static_cast<volatile int*>(k.pinned));
  k.reset();
  set_late<<<1, 1, 0, k.apart>>>(k.device, 7);
  cudaEventRecord(event, k.apart);
  cudaStreamWaitEvent(0, event);
  copy<<<1, 1, 0, k.blocking>>>(k.device + 1, k.device);
  SHOW(k.result(1));
  CALL(cudaStreamQuery(0));
}

void memory_errors() {
  Kit k;
  int* address = k.device;
  CALL(cudaMalloc(&address, size_t(1) << 50));
  SHOW(address == nullptr);
  CALL(cudaMalloc((void**)nullptr, 4));
  CALL(cudaMallocHost((void**)nullptr, 4));
  CALL(cudaMallocManaged((void**)nullptr, 4));
  address = k.device;
  CALL(cudaMalloc(&address, 0));
  SHOW(address == nullptr);
  CALL(cudaMallocHost(&address, 0));
  CALL(cudaMallocManaged(&address, 0));
  CALL(cudaMallocManaged(&address, 4, 77));
  CALL(cudaMallocAsync(&address, 0, 0));
  CALL(cudaFree(k.pageable));
  CALL(cudaFree(k.device + 1));
  CALL(cudaFree(k.pinned));
  CALL(cudaFreeHost(k.device));
  CALL(cudaFreeHost(nullptr));
  CALL(cudaFreeAsync(nullptr, 0));
  CALL(cudaMemset(k.pageable, 0, 4));
  CALL(cudaMemset(nullptr, 0, 4));
  CALL(cudaMemset(nullptr, 0, 0));
  CALL(cudaMemset(k.device, 0, 1 << 30));
  CALL(cudaMemset(k.device, 0x1234, 4));
  SHOW(k.result());
  CALL(cudaMemcpy(k.device, k.pageable, 4, cudaMemcpyKind(7)));
  CALL(cudaMemcpy(k.device, k.pageable, 0, cudaMemcpyKind(7)));
  CALL(cudaMemcpyAsync(k.device, k.pageable, 4, cudaMemcpyKind(7)));
  CALL(cudaMemcpy(nullptr, k.pageable, 4, to_device));
  CALL(cudaMemcpy(k.pageable, nullptr, 4, to_host));
  CALL(cudaMemcpy(nullptr, k.device, 4, to_host));
  CALL(cudaMemcpy(nullptr, nullptr, 0, to_host));
  int* const places[] = {k.pageable, k.pinned, k.managed, k.device};
  for (int kind = 0; kind < 5; ++kind) {
    for (int to = 0; to < 4; ++to) {
      printf("kind %d, to %d:", kind, to);
      for (int* from : places) {
        printf(" %d", (int)cudaMemcpy(places[to], from + 1, 4, cudaMemcpyKind(kind)));
        printf("/%d", (int)cudaMemcpyAsync(places[to], from + 1, 4, cudaMemcpyKind(kind)));
      }
      printf("\n");
    }
  }
  cudaGetLastError();
  size_t bytes;
  CALL(cudaMemGetInfo(&bytes, nullptr));
}

void symbol_errors() {
  Kit k;
  void* address;
  CALL(cudaMemcpyToSymbol(table, k.pageable, 8, 12));
  CALL(cudaMemcpyToSymbol(table, k.pageable, 8, size_t(-4)));
  CALL(cudaMemcpyToSymbol(table, k.pageable, 0, 100));
  CALL(cudaMemcpyToSymbol(table, k.pageable, 4, 0, to_host));
  CALL(cudaMemcpyToSymbol(table, k.pageable, 4, 0, within_host));
  CALL(cudaMemcpyToSymbolAsync(table, k.pageable, 4, 0, to_host));
  CALL(cudaMemcpyFromSymbol(k.pageable, table, 4, 0, to_device));
  CALL(cudaMemcpyFromSymbol(k.pageable, table, 4, 8, inferred));
  SHOW(k.pageable[0]);
  CALL(cudaMemcpyFromSymbol(k.pageable, table, 8, 12));
  CALL(cudaMemcpyToSymbol("table", k.pageable, 4));
  CALL(cudaMemcpyToSymbol(&counter, k.pageable, 4));
  CALL(cudaMemcpyToSymbol((const void*)&counter, k.pageable, 4));
  CALL(cudaMemcpyToSymbol(table[1], k.pageable, 4));
  CALL(cudaMemcpyToSymbol(k.pageable, k.pageable, 0));
  CALL(cudaGetSymbolAddress(&address, k.pageable));
  CALL(cudaGetSymbolAddress(&address, (const void*)nullptr));
}

void launch_errors() {
  LAUNCH(nothing<<<1, 1025>>>());
  LAUNCH(hungry<<<1, 1024>>>(nullptr));
  LAUNCH(nothing<<<1, 0>>>());
  LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(nothing<<<1, dim3(32, 32, 2)>>>());
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH(nothing<<<-1, 1>>>());
  LAUNCH(bounded<<<1, 65>>>());
  LAUNCH(nothing<<<1, 1, 1 << 20>>>());
  CALL(cudaLaunchKernel((void*)nothing, 1, 2000, nullptr));
  CALL(cudaLaunchKernel((void*)not_a_kernel, 1, 1, nullptr));
  CALL(cudaLaunchKernel((void*)nullptr, 1, 1, nullptr));
  CALL(cudaLaunchKernel((void*)set, 1, 1, nullptr));
  CALL(cudaLaunchCooperativeKernel((void*)nothing, 1000000, 256, nullptr));
  CALL(cudaLaunchCooperativeKernel((void*)nothing, 1, 2000, nullptr));
  cudaFuncAttributes attributes;
  int blocks = -1, threads = -1;
  CALL(cudaFuncGetAttributes(&attributes, not_a_kernel));
  CALL(cudaFuncGetAttributes(nullptr, nothing));
  CALL(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  CALL(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, -1));
  CALL(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  CALL(cudaFuncSetAttribute(nothing, cudaFuncAttribute(0), 1));
  CALL(cudaFuncSetAttribute(not_a_kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 1));
  CALL(cudaFuncSetCacheConfig(nothing, cudaFuncCache(9)));
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 0, 0));
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 2048, 0));
  SHOW(blocks);
  CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 32, 100000));
  SHOW(blocks);
  CALL(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, nothing, 1 << 20));
  SHOW(blocks * 10000 + threads);
}

void other_errors() {
  Kit k;
  int value = -1;
  float time;
  cudaDeviceProp properties;
  cudaStream_t stream;
  cudaEvent_t early, late, untimed;
  CALL(cudaSetDevice(-1));
  CALL(cudaSetDevice(99));
  CALL(cudaGetDevice(nullptr));
  CALL(cudaGetDeviceCount(nullptr));
  CALL(cudaGetDeviceProperties(&properties, 99));
  CALL(cudaGetDeviceProperties(nullptr, 0));
  CALL(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
  CALL(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  CALL(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  CALL(cudaStreamCreateWithFlags(&stream, 77));
  CALL(cudaStreamCreate(nullptr));
  CALL(cudaStreamDestroy(0));
  CALL(cudaStreamDestroy(cudaStreamLegacy));
  CALL(cudaEventCreateWithFlags(&early, 77));
  CALL(cudaEventRecord(nullptr));
  CALL(cudaEventQuery(nullptr));
  CALL(cudaEventDestroy(nullptr));
  CALL(cudaStreamWaitEvent(0, nullptr));
  cudaEventCreate(&early);
  cudaEventCreate(&late);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  CALL(cudaEventQuery(early));
  CALL(cudaEventElapsedTime(&time, early, late));
  CALL(cudaStreamWaitEvent(0, early, 77));
  cudaEventRecord(early);
  cudaEventRecord(untimed);
  set_late<<<1, 1>>>(k.device, 1);
  cudaEventRecord(late);
  CALL(cudaEventQuery(late));
  CALL(cudaEventElapsedTime(&time, early, late));
  CALL(cudaEventSynchronize(late));
  CALL(cudaEventElapsedTime(&time, early, untimed));
  CALL(cudaEventElapsedTime(nullptr, early, late));

  cudaSetDevice(99);
  cudaMemset(k.pageable, 0, 4);
  nothing<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
}

void leave_an_error() { cudaSetDevice(99); }
void take_the_error() { SHOW(cudaGetLastError()); }
void handle_a_failure() {
  SHOW(cudaLaunchCooperativeKernel((void*)nothing, 1000000, 256, nullptr));
}

void fault() {
  Kit k;
  int value;
  void* address;
  cudaFuncAttributes attributes;
  LAUNCH(set<<<1, 1>>>(nullptr, 1));
  CALL(cudaDeviceSynchronize());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetLastError());
  CALL(cudaGetDevice(&value));
  CALL(cudaSetDevice(0));
  CALL(cudaMalloc(&address, 4));
  CALL(cudaFree(nullptr));
  CALL(cudaMemcpy(k.pageable, k.device, 4, to_host));
  CALL(cudaMemset(k.device, 0, 4));
  CALL(cudaMemcpyFromSymbol(&value, counter, 4));
  CALL(cudaStreamQuery(0));
  CALL(cudaFuncGetAttributes(&attributes, bounded));
  LAUNCH(set<<<1, 1>>>(k.device, 1));
  LAUNCH(nothing<<<1, 1>>>());
}

void properties() {
  cudaDeviceProp p;
  CALL(cudaGetDeviceProperties(&p, 0));
  printf("%s\n", p.name);
#define FIELD(name) printf(#name " = %lld in %d\n", (long long)p.name, (int)sizeof p.name);
  FIELD(totalGlobalMem) FIELD(maxThreadsPerBlock) FIELD(sharedMemPerBlock) FIELD(totalConstMem);
  FIELD(warpSize) FIELD(regsPerBlock) FIELD(multiProcessorCount) FIELD(integrated);
  FIELD(memoryBusWidth) FIELD(l2CacheSize) FIELD(maxThreadsPerMultiProcessor) FIELD(major);
  FIELD(minor) FIELD(sharedMemPerMultiprocessor) FIELD(regsPerMultiprocessor);
  FIELD(cooperativeLaunch) FIELD(sharedMemPerBlockOptin) FIELD(maxBlocksPerMultiProcessor);
  for (int axis = 0; axis < 3; ++axis) {
    FIELD(maxThreadsDim[axis]) FIELD(maxGridSize[axis]);
  }
  for (int number = 0; number < 150; ++number) {
    int value = -1;
    const int status = cudaDeviceGetAttribute(&value, cudaDeviceAttr(number), 0);
    printf("attribute %d: %d, %d\n", number, status, value);
  }
  cudaGetLastError();
  for (const void* kernel : {(const void*)bounded, (const void*)count}) {
    cudaFuncAttributes p;
    int blocks, threads;
    CALL(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    CALL(cudaFuncGetAttributes(&p, kernel));
    FIELD(maxThreadsPerBlock) FIELD(sharedSizeBytes) FIELD(constSizeBytes) FIELD(localSizeBytes);
    FIELD(numRegs) FIELD(ptxVersion) FIELD(binaryVersion) FIELD(maxDynamicSharedSizeBytes);
    FIELD(preferredShmemCarveout);
    for (const int shared : {0, 20000}) {
      for (const int most : {0, 100, 500}) {
        cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel, shared, most);
        SHOW(blocks * 10000 + threads);
      }
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 64, shared);
      SHOW(blocks);
    }
  }
}

/// How many processors a launch gets, and whose variables it sees.
void context() {
  int *marks, seen[256], processors = 0;
  cudaMalloc(&marks, sizeof seen);
  cudaMemset(marks, 0, sizeof seen);
  LAUNCH(mark_processor<<<2000, 1024>>>(marks));
  CALL(cudaMemcpy(seen, marks, sizeof seen, to_host));
  for (const int mark : seen) processors += mark;
  SHOW(processors);
  LAUNCH(count<<<1, 1>>>(marks));
  CALL(cudaMemcpyFromSymbol(seen, counter, 4));
  SHOW(seen[0]);
  CALL(cudaFree(marks));
}

// Two calls that stream 0 alone orders.
int* workspace;
void start_work() {
  cudaMalloc(&workspace, 8);
  set<<<1, 1>>>(workspace, 0);
  copy<<<1, 1>>>(workspace + 1, workspace);
  set_late<<<1, 1>>>(workspace, 5);
}
void finish_work() {
  int result;
  copy<<<1, 1>>>(workspace + 1, workspace);
  cudaMemcpy(&result, workspace + 1, 4, to_host);
  SHOW(result);
}

void observe(const char* name) {
  OFFER(waiting);
  OFFER(ordering);
  OFFER(memory_errors);
  OFFER(symbol_errors);
  OFFER(launch_errors);
  OFFER(other_errors);
  OFFER(leave_an_error);
  OFFER(take_the_error);
  OFFER(handle_a_failure);
  OFFER(fault);
  OFFER(properties);
  OFFER(context);
  OFFER(start_work);
  OFFER(finish_work);
  fflush(stdout);
}
