// The part of support.cpp that is for Windows.
#pragma once

// The linker sorts a section's parts by what follows the `$`. See clang/file_record.cpp.
[[gnu::section(".cubinet$a")]] cubinet_abi::FileRecord __cubinet_before_files{};
[[gnu::section(".cubinet$z")]] cubinet_abi::FileRecord __cubinet_after_files{};

// MinGW's library has these as emulated thread-locals. Host code's are real ones, since an emulated
// one is freed before its destructor runs.
namespace std {
__thread void* __once_callable;
__thread void (*__once_call)();
}  // namespace std

extern "C" void* GetModuleHandleA(const char*);
extern "C" void* GetProcAddress(void*, const char*);

namespace {

/// The linker's `__real_` name for an imported function leads back to its wrapper.
template <auto Like>
auto from_c_library(const char* name) {
  static std::atomic<void*> found;
  if (found == nullptr) found = GetProcAddress(GetModuleHandleA("msvcrt.dll"), name);
  return reinterpret_cast<decltype(Like)>(found.load());
}

/// `free` must take what `aligned_alloc` gave, which no C library of Windows' allows.
class AlignedBlocks {
 public:
  void* allocate(size_t alignment, size_t size) {
    void* block = _aligned_malloc(size, alignment);
    const std::lock_guard lock(mutex_);
    if (block != nullptr) sizes_[block] = size;
    return block;
  }

  /// Forgets the block, and gives its size, if it is one of these.
  std::optional<size_t> take(void* block) {
    const std::lock_guard lock(mutex_);
    const auto found = sizes_.extract(block);
    return found ? std::optional(found.mapped()) : std::nullopt;
  }

 private:
  std::mutex mutex_;
  std::map<void*, size_t> sizes_;
};

/// Null until there is one.
std::atomic<AlignedBlocks*> aligned_blocks;

std::optional<size_t> take_if_aligned(void* block) {
  AlignedBlocks* blocks = aligned_blocks;
  return blocks != nullptr ? blocks->take(block) : std::nullopt;
}

}  // namespace

extern "C" {

__declspec(dllexport) extern const cubinet_abi::Library cubinet_library{
    &__cubinet_before_files + 1, &__cubinet_after_files, raise_named};

void __once_proxy() { std::__once_call(); }

/// MinGW's own would leave every later caller waiting, once `work` has thrown.
int __wrap_pthread_once(pthread_once_t* once, void (*work)()) {
  enum : pthread_once_t { not_done, done, under_way };
  for (pthread_once_t seen = not_done; !__atomic_compare_exchange_n(
           once, &seen, under_way, false, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE);
       seen = not_done) {
    if (seen == done) return 0;
    const pybind11::gil_scoped_release released;
    usleep(1000);
  }
  try {
    work();
  } catch (...) {
    __atomic_store_n(once, not_done, __ATOMIC_RELEASE);
    throw;
  }
  __atomic_store_n(once, done, __ATOMIC_RELEASE);
  return 0;
}

/// MinGW's C library is not Python's, and has its own copy of the environment.
const char* cubinet_environment(const char* name);
char* __wrap_getenv(const char* name) { return const_cast<char*>(cubinet_environment(name)); }

// A source may have its own of the weak ones.
[[gnu::weak]] void* aligned_alloc(size_t alignment, size_t size) {
  static AlignedBlocks* const blocks = aligned_blocks = new AlignedBlocks();
  return blocks->allocate(alignment, size);
}

[[gnu::weak]] int posix_memalign(void** made, size_t alignment, size_t size) {
  if (alignment < sizeof(void*) || (alignment & (alignment - 1)) != 0) return EINVAL;
  *made = aligned_alloc(alignment, size);
  return *made != nullptr ? 0 : ENOMEM;
}

void __wrap_free(void* block) {
  take_if_aligned(block) ? _aligned_free(block) : from_c_library<free>("free")(block);
}

void* __wrap_realloc(void* block, size_t size) {
  const auto old_size = take_if_aligned(block);
  if (!old_size) return from_c_library<realloc>("realloc")(block, size);
  void* moved = malloc(size);
  if (moved != nullptr) memcpy(moved, block, std::min(size, *old_size));
  _aligned_free(block);
  return moved;
}

[[gnu::weak]] int timespec_get(timespec* now, int base) {
  return clock_gettime(CLOCK_REALTIME, now) == 0 ? base : 0;
}

void __assert_fail(const char* text, const char* file, unsigned line, const char*) noexcept {
  _assert(text, file, line);
  abort();
}

/// It does nothing in any OpenMP, and an older torch's lacks it.
void __kmpc_dispatch_deinit(void*, int) {}
}
