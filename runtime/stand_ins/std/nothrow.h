// `new (std::nothrow)`, which gives null where there is no memory.
#pragma once

namespace std {
struct nothrow_t {
  explicit nothrow_t() = default;
};
inline constexpr nothrow_t nothrow{};
}  // namespace std

inline void* operator new(size_t size, const std::nothrow_t&) noexcept { return malloc(size); }
inline void* operator new[](size_t size, const std::nothrow_t&) noexcept { return malloc(size); }
inline void operator delete(void* memory, const std::nothrow_t&) noexcept { free(memory); }
inline void operator delete[](void* memory, const std::nothrow_t&) noexcept { free(memory); }
