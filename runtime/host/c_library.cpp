// The C library and the language support that host code calls.
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <unordered_set>

#include "runtime/base/platform/per_thread.hpp"
#include "runtime/base/text.hpp"
#include "runtime/host/format.hpp"
#include "runtime/host/invocation.hpp"
#include "runtime/host/stream_text.hpp"
#include "runtime/stand_ins/libc/inexact_math.h"

namespace cubinet::detail::host {
namespace {

using Text = const char*;
using Size = std::size_t;

void* allocate(Invocation& call, Size size) { return call.extension.heap.allocate(size, call.id); }
void release(Invocation& call, void* address) { call.extension.heap.release(address); }

void* allocate_zeros(Invocation& call, Size count, Size size) {
  return size != 0 && count > SIZE_MAX / size ? nullptr : allocate(call, count * size);
}

void* allocate_aligned(Invocation& call, Size alignment, Size size) {
  if (alignment > SIZE_MAX / 2) return nullptr;
  return call.extension.heap.allocate(size, call.id, std::bit_ceil(alignment));
}

/// For `new` and the containers, which raise where `malloc` gives null.
void* allocate_objects(Invocation& call, Size count, Size size, Size alignment) {
  if (count == 0) return nullptr;
  if (count > 1 && count > SIZE_MAX / 2 / size)
    throw Thrown("a container cannot be that large",
                 "ValueError std::length_error std::logic_error");
  void* memory = call.extension.heap.allocate(count * size, call.id, alignment);
  if (memory == nullptr) throw Thrown("std::bad_alloc", "MemoryError std::bad_alloc");
  return memory;
}

void* reallocate(Invocation& call, void* old, Size size) {
  if (old != nullptr && size == 0) {
    release(call, old);
    return nullptr;
  }
  void* moved = allocate(call, size);
  if (moved == nullptr || old == nullptr) return moved;
  std::memcpy(moved, old, std::min(size, Heap::size_of(old)));
  release(call, old);
  return moved;
}

/// The block belongs to no call, so it is never collected.
void* thread_memory(Invocation& call, const void* key, Size size) {
  struct Blocks : std::map<const void*, void*> {};
  void*& block = per_thread<Blocks>()[key];
  if (block == nullptr) block = call.extension.heap.allocate(size, 0);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

/// Our headers' `stdout` is 1, and their `stderr` is 2. Any other is from `fopen`.
std::FILE* stream(std::uintptr_t number) {
  return number == 1 ? stdout : number <= 2 ? stderr : reinterpret_cast<std::FILE*>(number);
}

int print_to_file(std::uintptr_t file, const std::string& text) {
  return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stream(file)));
}

int print_to_text(char* buffer, Size capacity, const std::string& text) {
  if (capacity > 0) buffer[text.copy(buffer, capacity - 1)] = '\0';
  return static_cast<int>(text.size());
}

void fail_assertion(Invocation&, Text condition, Text file, unsigned line, Text function, Size) {
  throw vm::Crash(concat(file, ':', line, ": ", function, ": Assertion `", condition, "' failed."));
}

void exit_with(Invocation&, int status) {
  throw Raised(concat("an extension's host code called exit(", status, ')'));
}
void give_up(Invocation&) { throw vm::Crash("an extension's host code called abort()"); }

std::int64_t now(Invocation&, int system_clock) {
  using namespace std::chrono;
  return system_clock != 0 ? nanoseconds(system_clock::now().time_since_epoch()).count()
                           : nanoseconds(steady_clock::now().time_since_epoch()).count();
}

}  // namespace

NativeTable c_library_natives() {
  using Call = Invocation&;
  // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): host code asked for these
  return {
      {"malloc", native<allocate>},
      {"calloc", native<allocate_zeros>},
      {"realloc", native<reallocate>},
      {"free", native<release>},
      {"cubinet_thread_memory", native<thread_memory>},
      {"aligned_alloc", native<allocate_aligned>},
      {"cubinet_allocate", native<allocate_objects>},
      // What NVRTC makes of `new` for an over-aligned type.
      {"__cuda_syscall_aligned_malloc", native<[](Call call, Size size, Size alignment) {
         return allocate_objects(call, 1, size, alignment);
       }>},
      {"cubinet_print",
       native<[](Call, std::uintptr_t file, Text pattern, const Printed* arguments, Size count) {
         return print_to_file(file, format(pattern, {arguments, count}));
       }>},
      {"cubinet_print_into", native<[](Call, char* buffer, Size capacity, Text pattern,
                                       const Printed* arguments, Size count) {
         return print_to_text(buffer, capacity, format(pattern, {arguments, count}));
       }>},
      {"vprintf", native<[](Call, Text pattern, const std::byte* packed) {
         return print_to_file(1, format(pattern, packed));
       }>},
      {"fwrite", native<[](Call, const void* items, Size size, Size count, std::uintptr_t file) {
         return count == 0 ? 0 : std::fwrite(items, size, count, stream(file));
       }>},
      {"cubinet_stream_text",
       native<[](Call, const cubinet_abi::StreamFormat* how, cubinet_abi::Streamed kind,
                 std::uint64_t bits, Size* length) {
         const std::string_view text = stream_text(*how, kind, bits, *length);
         *length = text.size();
         return text.data();
       }>},
      {"cubinet_hash", native<[](Call, Text bytes, Size size) {
         return std::hash<std::string_view>()({bytes, size});
       }>},
      {"cubinet_bucket_count",
       native<[](Call, Size least) { return std::unordered_set<char>(least).bucket_count(); }>},
      {"__assertfail", native<fail_assertion>},
      {"exit", native<exit_with>},
      {"abort", native<give_up>},
      {"cubinet_now", native<now>},
      {"cubinet_clock", native<[](Call) { return std::clock(); }>},
      {"fflush", native<[](Call, std::uintptr_t file) {
         return std::fflush(file == 0 ? nullptr : stream(file));
       }>},
      {"getenv", native<[](Call, Text name) { return raw_environment(name); }>},
      {"atoi", native<[](Call, Text text) { return std::atoi(text); }>},
      {"atol", native<[](Call, Text text) { return std::atol(text); }>},
      {"atof", native<[](Call, Text text) { return std::atof(text); }>},
      {"rand", native<[](Call) { return std::rand(); }>},
      {"srand", native<[](Call, unsigned seed) { std::srand(seed); }>},
      {"memmove", native<[](Call, void* to, const void* from, Size size) {
         return size == 0 ? to : std::memmove(to, from, size);
       }>},
      {"cubinet_memset", native<[](Call, void* to, int value, Size size) {
         return size == 0 ? to : std::memset(to, value, size);
       }>},
      {"memcmp", native<[](Call, const void* a, const void* b, Size size) {
         return size == 0 ? 0 : std::memcmp(a, b, size);
       }>},
      {"strlen", native<[](Call, Text text) { return std::strlen(text); }>},
      {"strcmp", native<[](Call, Text a, Text b) { return std::strcmp(a, b); }>},
      {"strncmp", native<[](Call, Text a, Text b, Size size) { return std::strncmp(a, b, size); }>},
      {"strcpy", native<[](Call, char* to, Text from) { return std::strcpy(to, from); }>},
      {"strncpy",
       native<[](Call, char* to, Text from, Size size) { return std::strncpy(to, from, size); }>},
      {"strchr", native<[](Call, Text text, int c) { return std::strchr(text, c); }>},
      {"strrchr", native<[](Call, Text text, int c) { return std::strrchr(text, c); }>},
  };
  // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
}

NativeTable math_natives() {
#define CUBINET_UNARY(name)                                                       \
  {"cubinet_" #name, native<[](Invocation&, double a) { return std::name(a); }>}, \
      {"cubinet_" #name "f", native<[](Invocation&, float a) { return std::name(a); }>},
#define CUBINET_BINARY(name)                                                                   \
  {"cubinet_" #name, native<[](Invocation&, double a, double b) { return std::name(a, b); }>}, \
      {"cubinet_" #name "f",                                                                   \
       native<[](Invocation&, float a, float b) { return std::name(a, b); }>},
  return {CUBINET_INEXACT_UNARY(CUBINET_UNARY) CUBINET_INEXACT_BINARY(CUBINET_BINARY)};
#undef CUBINET_UNARY
#undef CUBINET_BINARY
}

}  // namespace cubinet::detail::host
