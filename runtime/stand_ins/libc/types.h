#pragma once

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = decltype(static_cast<char*>(nullptr) - static_cast<char*>(nullptr));
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = decltype(sizeof(0));
using intptr_t = int64_t;
using uintptr_t = uint64_t;
using intmax_t = int64_t;
using uintmax_t = uint64_t;
using ssize_t = int64_t;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;

#define offsetof(Type, member) ((size_t)__INTADDR__(&(((Type*)0)->member)))
#define __typeof__(...) ::std::remove_reference_t<decltype(__VA_ARGS__)>

#define PRId32 "d"
#define PRIu32 "u"
#ifdef __LP64__
#define __CUBINET_LENGTH_64 "l"
#else
#define __CUBINET_LENGTH_64 "ll"
#endif
#define PRId64 __CUBINET_LENGTH_64 "d"
#define PRIu64 __CUBINET_LENGTH_64 "u"
#define PRIx64 __CUBINET_LENGTH_64 "x"

namespace std {
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::intmax_t, ::intptr_t, ::ptrdiff_t;
using ::size_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t, ::uintmax_t, ::uintptr_t;
using nullptr_t = decltype(nullptr);
enum class byte : unsigned char {};
}  // namespace std
