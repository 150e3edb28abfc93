// A stand-in for libcuda that records what it is asked, one JSON object a line, and refuses what
// the real one would. It has three GPUs: two sm_90 and one sm_80. Device memory is host memory.
// The stream 0x1000 * (n + 1) + k belongs to GPU n's primary context, and is a blocking one if k is
// 0x800 or more. With 0x400 in k, it is its green context's instead. A context is 0x100 * kind + n
// + 1. The primary one is of kind 0, a green one of kind 1, and any other is the user's. A launch
// takes a microsecond for each block and each thread of one. A kernel named `counting` adds 1 to
// the int that its first argument points to, and one named `greedy` has 128 registers.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <mutex>
#include <sstream>
#include <utility>

#include "tests/support/cubin.hpp"

namespace {

constexpr std::array capabilities{90, 90, 80};
constexpr int invalid_value = 1;
constexpr int invalid_context = 201;
constexpr int no_binary = 209;
constexpr int invalid_handle = 400;
constexpr int not_found = 500;
constexpr int default_shared_limit = 48 * 1024;

struct Module {
  Cubin cubin;
  int device;
  int home;
};

struct Function {
  std::string name;
  Cubin::Kernel kernel;
  int device;
  int dynamic_shared_limit;
  int home;
  int virtual_capability;
};

struct Event {
  std::uint64_t stream;
  std::uint64_t time;
};

struct Range {
  std::uint64_t size;
  unsigned type;
  int device;
  bool is_managed = false;
};

struct LaunchAttribute {
  int id;
  alignas(8) std::array<unsigned, 16> value;
};

struct LaunchConfig {
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  unsigned shared_mem;
  std::uint64_t stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

std::mutex mutex;
std::string records;
std::deque<Module> modules;
std::deque<Function> functions;
std::map<std::uint64_t, Range, std::greater<>> ranges;
int next_launch_result = 0;
std::atomic<std::uint64_t> microseconds = 0;
std::atomic<bool> has_started = false;
std::array<std::atomic<bool>, capabilities.size()> has_primary{};
std::atomic<int> destroyed_contexts = 0;
std::uint64_t capturing_stream = 0;
thread_local int current = -1;
thread_local int current_kind = 0;
thread_local int capture_mode = 0;

template <class... Parts>
int record(const char* call, const Parts&... parts) {
  std::ostringstream line;
  ((line << R"({"call": ")" << call << R"(", "device": )" << current) << ... << parts) << "}\n";
  const std::lock_guard lock(mutex);
  records += line.str();
  return 0;
}

template <class Number>
std::string list_of(const Number* values, std::size_t count = 3) {
  std::string text = "[";
  for (std::size_t i = 0; i < count; ++i) text += (i == 0 ? "" : ", ") + std::to_string(values[i]);
  return text + ']';
}

std::string hexadecimal(const void* data, std::size_t size) {
  std::string text = "\"";
  for (const unsigned char byte : std::string_view(static_cast<const char*>(data), size)) {
    text += {"0123456789abcdef"[byte >> 4U], "0123456789abcdef"[byte & 15U]};
  }
  return text + '"';
}

int device_of(std::uint64_t stream) {
  return stream < 0x1000 ? current : static_cast<int>(stream >> 12U) - 1;
}

int kind_of(std::uint64_t stream) {
  return stream < 0x1000 ? current_kind : (stream & 0x400U) != 0 ? 1 : 0;
}

/// A green context has the primary one's code. A new context may get a destroyed one's handle.
int home_of(int kind) { return kind < 2 ? 0 : kind + 0x100 * destroyed_contexts; }

template <class T, class Value>
int give(T* out, Value value) {
  *out = static_cast<T>(value);
  return 0;
}

int allocate(void** address, std::size_t size, unsigned type, bool is_managed) {
  constexpr int out_of_memory = 2;
  if (size > 1U << 30U) return out_of_memory;
  *address = std::calloc(size, 1);
  const std::lock_guard lock(mutex);
  ranges[reinterpret_cast<std::uintptr_t>(*address)] = {size, type, current, is_managed};
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libcuda's
extern "C" {

const char* test_take_records() {
  static std::string taken;
  const std::lock_guard lock(mutex);
  taken = std::exchange(records, {});
  return taken.c_str();
}

/// `type` is 1 for pinned memory, 2 for a device's, and 0 for neither.
void test_register_memory(std::uint64_t address, std::uint64_t size, unsigned type, int device) {
  const std::lock_guard lock(mutex);
  ranges[address] = {size, type, device};
}

void test_forget_memory() { ranges.clear(); }
void test_fail_next_launch(int result) { next_launch_result = result; }
void test_destroy_context() { ++destroyed_contexts; }
void test_capture(std::uint64_t stream) { capturing_stream = stream; }

int cuInit(unsigned) {
  has_started = true;
  return record("init");
}
int cuDriverGetVersion(int* version) { return give(version, 13000); }
int cuGetProcAddress_v2(const char* name, int (**function)(int*), int, std::uint64_t, int*) {
  return std::string_view(name) == "cuDriverGetVersion" ? give(function, cuDriverGetVersion)
                                                        : not_found;
}
/// The map then starts with its tensor's address.
int cuTensorMapEncodeTiled(void** map, int type, unsigned rank, void* address,
                           const std::uint64_t* sizes, const std::uint64_t* strides,
                           const unsigned* box, const unsigned*, int, int swizzle) {
  give(map, address);
  return record("map", R"(, "type": )", type, R"(, "sizes": )", list_of(sizes, rank),
                R"(, "strides": )", list_of(strides, rank - 1), R"(, "box": )", list_of(box, rank),
                R"(, "swizzle": )", swizzle);
}
int cuLaunchHostFunc() { return invalid_value; }
int cuGetErrorName(int, const char** name) { return give(name, "CUDA_ERROR_FROM_TEST"); }
int cuGetErrorString(int, const char** text) { return give(text, "the stand-in refused"); }
int cuDeviceGetCount(int* count) {
  constexpr int not_initialised = 3;
  return has_started ? give(count, capabilities.size()) : not_initialised;
}
int cuDeviceGet(int* device, int ordinal) { return give(device, ordinal); }

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  const int capability = capabilities.at(device);
  const std::map<int, int> values{{1, 1024},
                                  {2, 1024},
                                  {3, 1024},
                                  {4, 64},
                                  {5, 2147483647},
                                  {6, 65535},
                                  {7, 65535},
                                  {10, 32},
                                  {16, 132},
                                  {75, capability / 10},
                                  {76, capability % 10},
                                  {97, capability >= 90 ? 232448 : 166912}};
  return give(value, values.contains(attribute) ? values.at(attribute) : 0);
}

int cuDevicePrimaryCtxRetain(std::intptr_t* context, int device) {
  has_primary.at(device) = true;
  return give(context, device + 1);
}
int cuDevicePrimaryCtxGetState(int device, unsigned*, int* exists) {
  return give(exists, has_primary.at(device).load());
}
int cuCtxGetCurrent(std::intptr_t* context) {
  return give(context, 0x100 * current_kind + current + 1);
}
int cuCtxSetCurrent(std::intptr_t context) {
  give(&current_kind, context / 0x100);
  give(&current, context % 0x100 - 1);
  if (current >= 0 && current_kind < 2) has_primary.at(current) = true;
  return 0;
}
int cuCtxGetId(int context, std::uint64_t* number) {
  return give(number, home_of(context / 0x100));
}
int cuStreamGetGreenCtx(std::uint64_t stream, std::intptr_t* green) {
  return give(green, kind_of(stream) == 1 ? 0x101 + device_of(stream) : 0);
}
int cuCtxGetDevice(int* device) { return current < 0 ? invalid_context : give(device, current); }
/// As the drivers of CUDA 12 do, it refuses a green context's stream.
int cuStreamGetCtx(std::uint64_t stream, std::intptr_t* context) {
  constexpr int not_supported = 801;
  return kind_of(stream) == 1 ? not_supported : give(context, device_of(stream) + 1);
}
int cuCtxFromGreenCtx(std::intptr_t* context, std::intptr_t green) { return give(context, green); }
int cuThreadExchangeStreamCaptureMode(int* mode) {
  return give(mode, std::exchange(capture_mode, *mode));
}

int cuModuleLoadData(Module** module, const char* image) {
  if (current < 0) return invalid_context;
  Cubin cubin(image);
  if (cubin.capability != capabilities.at(current)) return no_binary;
  record("load", R"(, "arch": )", cubin.capability, R"(, "capture_mode": )", capture_mode);
  const std::lock_guard lock(mutex);
  return give(module,
              &modules.emplace_back(Module{std::move(cubin), current, home_of(current_kind)}));
}

int cuModuleUnload(Module*) { return record("unload"); }

int cuModuleGetFunction(Function** function, Module* module, const char* name) {
  if (!module->cubin.kernels.contains(name)) return not_found;
  const Cubin::Kernel& kernel = module->cubin.kernels.at(name);
  const std::lock_guard lock(mutex);
  return give(function, &functions.emplace_back(Function{
                            name, kernel, module->device, default_shared_limit - kernel.shared_mem,
                            module->home, module->cubin.virtual_capability}));
}

// A graph's node is the memory of its parameters.
constexpr std::size_t kernel_node_size = 56;
int cuGraphKernelNodeGetParams(const void* node, void* into) {
  std::memcpy(into, node, kernel_node_size);
  return 0;
}
int cuGraphExecKernelNodeSetParams(void*, void* node, const void* given) {
  return cuGraphKernelNodeGetParams(given, node);
}

int cuModuleGetGlobal_v2(char** address, std::size_t* size, Module* module, const char* name) {
  if (!module->cubin.variables.contains(name)) return not_found;
  *size = module->cubin.variables.at(name).size();
  give(address, module->cubin.variables.at(name).data());
  test_register_memory(reinterpret_cast<std::uintptr_t>(*address), *size, 2, module->device);
  return 0;
}

int cuFuncGetAttribute(int* value, int attribute, Function* function) {
  const int registers = function->name.starts_with("_Z6greedy") ? 128 : 32;
  const std::map<int, int> values{{0, std::min(function->kernel.max_threads, 65536 / registers)},
                                  {1, function->kernel.shared_mem},
                                  {4, registers},
                                  {5, function->virtual_capability},
                                  {8, function->dynamic_shared_limit}};
  return give(value, values.contains(attribute) ? values.at(attribute) : 0);
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Function*, int threads, std::size_t) {
  return give(blocks, 2048 / threads);
}

int cuFuncSetAttribute(Function* function, int attribute, int value) {
  if (attribute != 8) return 0;
  int limit = 0;
  cuDeviceGetAttribute(&limit, 97, function->device);
  return value + function->kernel.shared_mem > limit ? invalid_value
                                                     : give(&function->dynamic_shared_limit, value);
}

int cuPointerGetAttributes(unsigned count, const int* attributes, void** values,
                           std::uint64_t address) {
  const std::lock_guard lock(mutex);
  const auto found = std::find_if(ranges.lower_bound(address), ranges.end(), [&](const auto& each) {
    return address - each.first < each.second.size;
  });
  const bool known = found != ranges.end();
  for (unsigned i = 0; i < count; ++i) {
    if (attributes[i] == 2) give(static_cast<unsigned*>(values[i]), known ? found->second.type : 0);
    if (attributes[i] == 3) give(static_cast<std::uint64_t*>(values[i]), known ? address : 0);
    if (attributes[i] == 8)
      give(static_cast<unsigned*>(values[i]), known && found->second.is_managed);
    if (attributes[i] == 9) give(static_cast<int*>(values[i]), known ? found->second.device : -2);
  }
  return 0;
}

int cuMemcpyAsync(void* to, const void* from, std::size_t size, std::uint64_t stream) {
  if (current < 0) return invalid_context;
  std::memmove(to, from, size);
  return record("copy", R"(, "size": )", size, R"(, "stream": )", stream);
}

int cuMemcpyHtoDAsync_v2(void* to, const void* from, std::size_t size, std::uint64_t stream) {
  return cuMemcpyAsync(to, from, size, stream);
}
int cuMemcpyDtoHAsync_v2(void* to, const void* from, std::size_t size, std::uint64_t stream) {
  return cuMemcpyAsync(to, from, size, stream);
}
int cuMemcpyDtoDAsync_v2(void* to, const void* from, std::size_t size, std::uint64_t stream) {
  return cuMemcpyAsync(to, from, size, stream);
}

int cuMemAlloc_v2(void** address, std::size_t size) { return allocate(address, size, 2, false); }
int cuMemAllocHost_v2(void** address, std::size_t size) {
  return allocate(address, size, 1, false);
}
int cuMemAllocManaged(void** address, std::size_t size, unsigned) {
  return allocate(address, size, 2, true);
}

int cuMemFree_v2(void* address) {
  test_register_memory(reinterpret_cast<std::uintptr_t>(address), 0, 0, 0);
  std::free(address);
  return record("free");
}

int cuMemsetD8Async(void* to, unsigned char value, std::size_t size, std::uint64_t stream) {
  constexpr std::size_t never_read = 64U << 20U;  // it only empties a cache
  if (size < never_read) std::memset(to, value, size);
  return record("fill", R"(, "size": )", size, R"(, "stream": )", stream);
}

int cuDeviceGetName(char* name, int capacity, int) {
  std::strncpy(name, "Stand-in", capacity);
  return 0;
}

int cuDeviceGetUuid_v2(char* uuid, int device) {
  std::memset(uuid, device + 1, 16);
  return 0;
}
int cuDeviceTotalMem_v2(std::size_t* size, int) { return give(size, 1U << 30U); }

int cuStreamSynchronize(std::uint64_t stream) { return record("wait", R"(, "stream": )", stream); }

int cuStreamQuery(std::uint64_t stream) { return record("query", R"(, "stream": )", stream); }
int cuStreamGetFlags(std::uint64_t stream, unsigned* flags) {
  return give(flags, (stream & 0x800U) == 0);
}
int cuStreamIsCapturing(std::uint64_t stream, int* state) {
  return give(state, stream != 0 && stream == capturing_stream);
}

int cuEventCreate(Event** event, unsigned) { return give(event, new Event()); }
int cuEventRecord(Event* event, std::uint64_t stream) {
  return give(event, Event{stream, microseconds});
}
int cuEventDestroy_v2(const Event* event) {
  delete event;
  return 0;
}
int cuEventElapsedTime(float* milliseconds, const Event* start, const Event* end) {
  return give(milliseconds, static_cast<double>(end->time - start->time) / 1000);
}
int cuStreamWaitEvent(std::uint64_t stream, const Event* event, unsigned) {
  return record("join", R"(, "first": )", event->stream, R"(, "second": )", stream);
}

int cuLaunchKernelEx(const LaunchConfig* config, Function* function, void** arguments, void**) {
  if (next_launch_result != 0) return std::exchange(next_launch_result, 0);
  if (current < 0) return invalid_context;
  if (function->home != home_of(kind_of(config->stream))) return invalid_handle;
  if (function->device != current || device_of(config->stream) != current) return invalid_handle;
  if (std::cmp_greater(config->shared_mem, function->dynamic_shared_limit)) return invalid_value;
  microseconds += config->grid[0] + config->block[0];
  if (function->name.starts_with("_Z8counting")) ++**static_cast<int**>(arguments[0]);
  std::string bytes;
  for (const std::size_t size : function->kernel.parameter_sizes) {
    bytes += (bytes.empty() ? "" : ", ") + hexadecimal(*arguments++, size);
  }
  std::string extras;
  for (unsigned i = 0; i < config->attribute_count; ++i) {
    const auto& [id, value] = config->attributes[i];
    if (id == 2) extras += R"(, "cooperative": )" + std::to_string(value[0]);
    if (id == 6) extras += R"(, "overlap": )" + std::to_string(value[0]);
    if (id == 4) extras += R"(, "cluster": )" + list_of(value.data());
  }
  return record("launch", R"(, "kernel": ")", function->name, R"(", "grid": )",
                list_of(config->grid.data()), R"(, "block": )", list_of(config->block.data()),
                R"(, "shared_mem": )", config->shared_mem, R"(, "stream": )", config->stream,
                R"(, "context_kind": )", kind_of(config->stream), R"(, "arguments": [)", bytes, ']',
                extras);
}
}
// NOLINTEND(readability-identifier-naming)
