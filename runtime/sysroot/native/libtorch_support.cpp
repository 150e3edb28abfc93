// In place of support.cpp, for an extension that has torch's own headers.
#include <cubinet/library_abi.h>
#include <cubinet/native/launches.h>

#include <stdexcept>

extern "C" {

void* __dso_handle = &__dso_handle;

extern const cubinet_abi::FileRecord __start_cubinet_files[], __stop_cubinet_files[];

[[gnu::visibility("default")]] extern const cubinet_abi::Library cubinet_library{
    __start_cubinet_files, __stop_cubinet_files,
    [](const char*, const char* message, const std::exception_ptr&) {
      throw std::runtime_error(message);
    }};
}
