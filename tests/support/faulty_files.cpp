// Preloaded, it makes calls on files under CUBINET_CACHE_DIR fail as the variable FAULT says:
// ENOSYS or ENOLCK for locks, ENOSPC for writes, or KILL:n and STOP:n to signal at the nth call.
#include <dlfcn.h>
#include <linux/fcntl.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>

extern "C" int raise(int);
extern "C" long readlink(const char*, char*, std::size_t);

namespace {

std::atomic<int> calls = 0;

bool is_in_cache(int descriptor) {
  std::array<char, 4096> target{};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  if (readlink(link.c_str(), target.data(), target.size() - 1) < 0) return false;
  const char* cache = std::getenv("CUBINET_CACHE_DIR");
  return cache != nullptr && std::string_view(target.data()).starts_with(cache);
}

template <class... Rest>
long intercept(const char* name, bool is_lock, int descriptor, Rest... rest) {
  const char* variable = std::getenv("FAULT");
  if (variable != nullptr && is_in_cache(descriptor)) {
    const std::string fault = variable;
    const std::string number = std::to_string(++calls);
    if (fault == "KILL:" + number) raise(9);
    if (fault == "STOP:" + number) raise(19);
    errno = !is_lock            ? (fault == "ENOSPC" ? ENOSPC : 0)
            : fault == "ENOSYS" ? ENOSYS
            : fault == "ENOLCK" ? ENOLCK
                                : 0;
    if (errno != 0) return -1;
  }
  return reinterpret_cast<long (*)(int, Rest...)>(dlsym(RTLD_NEXT, name))(descriptor, rest...);
}

}  // namespace

extern "C" {
long write(int file, const void* data, std::size_t size) {
  return intercept("write", false, file, data, size);
}
long pwrite64(int file, const void* data, std::size_t size, long offset) {
  return intercept("pwrite64", false, file, data, size, offset);
}
long locking(int file, int how) __asm__("flock");
long locking(int file, int how) { return intercept("flock", true, file, how); }
long fcntl64(int file, int command, void* argument) {
  return intercept("fcntl64", command == F_SETLK, file, command, argument);
}
}
