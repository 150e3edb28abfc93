// The part of support.cpp that is for Linux.
#pragma once

extern "C" {

void* __dso_handle = &__dso_handle;

extern const cubinet_abi::FileRecord __start_cubinet_files[], __stop_cubinet_files[];

[[gnu::visibility("default")]] extern const cubinet_abi::Library cubinet_library{
    __start_cubinet_files, __stop_cubinet_files, raise_named};

int __real_pthread_once(pthread_once_t*, void (*)());
int __wrap_pthread_once(pthread_once_t* once, void (*work)()) {
  constexpr int is_under_way = 1;
  std::optional<pybind11::gil_scoped_release> released;
  if (__atomic_load_n(once, __ATOMIC_RELAXED) & is_under_way) released.emplace();
  return __real_pthread_once(once, work);
}
}
