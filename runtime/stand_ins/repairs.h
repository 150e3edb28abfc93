// What source/repairs.cpp puts in place of host code that NVRTC refuses. Before each macro it has
// defined the variable's type as `__cubinet_type<id>`.
#pragma once
#include <cubinet/std/mutex.h>

// In the kernel pass, an `extern` variable is defined as zeros.
#pragma nv_diag_suppress 20044

/// Zeros at first, and one block for each key and thread.
extern "C" void* cubinet_thread_memory(const void* key, size_t bytes);

namespace __cubinet {
#ifdef __CUBINET_GLUE
constexpr bool in_glue = true;
#else
constexpr bool in_glue = false;
#endif

/// Never defined, so that the assembler names a repair that a kernel reaches.
template <int id>
void host_only();

template <auto variable>
inline bool initialised = false;

template <class Type>
struct Once {
  /// Returns whether the caller must construct the object, and then call `end`.
  template <int id>
  bool begin() {
    if constexpr (!in_glue) return host_only<id>(), false;
    if (done) return false;
    guard.lock();
    if (done) guard.unlock();
    return !done;
  }
  void end() { done = true, guard.unlock(); }

  std::mutex guard;
  bool done = false;
  alignas(Type) char bytes[sizeof(Type)] = {};
};

/// The size in bytes lies just before the elements.
template <class Element, int id>
class VariableArray {
  static constexpr size_t header = 16;
  static_assert(alignof(Element) <= header, "cubinet does not support an array so aligned");
  using Item = std::remove_cv_t<std::remove_all_extents_t<Element>>;

 public:
  explicit VariableArray(int64_t length) : count_(length * (sizeof(Element) / sizeof(Item))) {
    if constexpr (in_glue) {
      char* memory = length < 0 ? nullptr : (char*)calloc(length + header, sizeof(Element));
      if (memory == nullptr)
        cubinet_raise("MemoryError", "an array's length is negative or too large");
      items_ = (Item*)(memory + header);
      ((size_t*)items_)[-1] = length * sizeof(Element);
      if constexpr (!std::is_trivial_v<Item>) {
        for (size_t at = 0; at < count_; ++at) new (items_ + at) Item;
      }
    } else {
      host_only<id>();
    }
  }
  VariableArray(const VariableArray&) = delete;
  ~VariableArray() {
    if constexpr (!std::is_trivially_destructible_v<Item>) {
      while (count_ > 0) items_[--count_].~Item();
    }
    free((char*)items_ - header);
  }
  void fill(std::initializer_list<Item> values) {
    for (size_t at = 0; at < values.size() && at < count_; ++at) items_[at] = values.begin()[at];
  }
  /// With no bound, so that a `sizeof` that was not rewritten is an error.
  auto& elements() const { return *(Element(*)[])items_; }

 private:
  size_t count_;
  Item* items_ = nullptr;
};

template <class Type>
constexpr size_t size_of(const Type& object) {
  if constexpr (std::is_same_v<Type, std::remove_extent_t<Type>[]>)
    return ((const size_t*)&object)[-1];
  else
    return sizeof(Type);
}

struct TheOnlyKernel {
  template <class... Parameters>
  auto operator()(void (*kernel)(Parameters...)) const {
    return kernel;
  }
};
template <class... Parameters>
struct TheKernelThatTakes {
  auto operator()(void (*kernel)(Parameters...)) const { return kernel; }
};

/// `Name` passes the kernel, which may be a template or overloaded, to one of the two above.
template <class Name>
struct Launcher {
  Launcher configured(dim3 blocks, dim3 threads, size_t bytes = 0,
                      cudaStream_t on = nullptr) const {
    return {name, blocks, threads, bytes, on};
  }
  template <class... Given>
  void operator()(Given&&... arguments) const {
    using Choose = std::conditional_t<std::is_invocable_v<Name, TheOnlyKernel>, TheOnlyKernel,
                                      TheKernelThatTakes<std::decay_t<Given>...>>;
    launch_by_copy(name(Choose{}), grid, block, shared_mem, stream,
                   std::forward<Given>(arguments)...);
  }

  Name name;
  dim3 grid, block;
  size_t shared_mem;
  cudaStream_t stream;
};
template <class Name>
Launcher<Name> launcher(Name name) {
  return {name};
}
}  // namespace __cubinet

#ifdef __CUBINET_GLUE
#define __CUBINET_HOST_CONSTANT constexpr
#else
#define __CUBINET_HOST_CONSTANT __attribute__((device_builtin)) constexpr
#endif

// A global keeps its name and type, but is only declared. compile/host_pass.cpp defines what a
// `claim` function mentions.
#define __CUBINET_INITIALISER(id, linkage, address, first_time)             \
  __CUBINET_KEPT void* cubinet_claim_##linkage##_##id() { return address; } \
  __CUBINET_KEPT void cubinet_entry_initialise_##id() {                     \
    if (first_time) ::new (address) __cubinet_type##id

#define __CUBINET_GLOBAL(id, linkage, name)     \
  extern __cubinet_type##id name;               \
  __CUBINET_INITIALISER(                        \
      id, linkage, (void*)std::addressof(name), \
      (#linkage[0] != 'w' || !std::exchange(::__cubinet::initialised<&name>, true)))

// Nothing can have declared it before, so it may become a reference.
#define __CUBINET_PRIVATE(id, linkage, name)                                                     \
  alignas(__cubinet_type##id) static char __cubinet_bytes_of_##name[sizeof(__cubinet_type##id)]; \
  static __cubinet_type##id& name =                                                              \
      reinterpret_cast<__cubinet_type##id&>(__cubinet_bytes_of_##name);                          \
  __CUBINET_INITIALISER(id, linkage, (void*)__cubinet_bytes_of_##name, true)

// An explicit instantiation may name a private member.
#define __CUBINET_MEMBER(id, linkage, name)                        \
  static void* __cubinet_address##id();                            \
  template <auto member>                                           \
  struct __cubinet_exposed##id {                                   \
    friend void* __cubinet_address##id() { return (void*)member; } \
  };                                                               \
  template struct __cubinet_exposed##id<&name>;                    \
  __CUBINET_INITIALISER(id, linkage, __cubinet_address##id(), true)

// An inline function's statics are one for all files, so their names hold no id, which is a file's
// own.
#define __CUBINET_RUN_ONCE(id, name)                \
  if (__cubinet_once_##name.template begin<id>()) { \
  ::new ((void*)__cubinet_once_##name.bytes) __cubinet_type##id

#define __CUBINET_STATIC(id, name)                                        \
  static ::__cubinet::Once<__cubinet_type##id> __cubinet_once_##name;     \
  static __cubinet_type##id& name =                                       \
      reinterpret_cast<__cubinet_type##id&>(__cubinet_once_##name.bytes); \
  __CUBINET_RUN_ONCE(id, name)

#define __CUBINET_THREAD_LOCAL(id, name)                                                         \
  static char __cubinet_key_##name;                                                              \
  auto& __cubinet_once_##name = *(::__cubinet::Once<__cubinet_type##id>*)cubinet_thread_memory(  \
      &__cubinet_key_##name, sizeof(::__cubinet::Once<__cubinet_type##id>));                     \
  __cubinet_type##id& name = reinterpret_cast<__cubinet_type##id&>(__cubinet_once_##name.bytes); \
  __CUBINET_RUN_ONCE(id, name)

#define __CUBINET_ARRAY(id, name, ...)                                                   \
  ::__cubinet::VariableArray<__cubinet_type##id, id> __cubinet_array##id((__VA_ARGS__)); \
  auto& name = __cubinet_array##id.elements()

#define __CUBINET_LAUNCH(...) \
  ::__cubinet::launcher(      \
      [&](auto choose) -> decltype(choose(__VA_ARGS__)) { return choose(__VA_ARGS__); })
