// Compiled when cubinet is built, and linked into every extension that has the stand-ins.
#include <cubinet/native/launches.h>

namespace {

using std::exception_ptr;
using std::string_view;

template <class Base>
[[noreturn]] void throw_as(const char* classes, const exception_ptr& original, Base error) {
  struct Named : Base {
    Named(Base plain, const char* its_names) : Base(std::move(plain)), names(its_names) {}
    const char* __classes() const override { return names.what(); }
    std::runtime_error names;
  } named(std::move(error), classes);
  named.__original = original;
  throw named;
}

template <class Error>
void throw_if(bool is_it, const char* classes, const char* message, const exception_ptr& original) {
  if (is_it) throw_as(classes, original, Error(message));
}

[[noreturn]] void raise_named(const char* classes, const char* message,
                              const exception_ptr& original) {
  const string_view names = classes;
  const auto has = [&](string_view name) { return names.find(name) != string_view::npos; };
  const auto is = [&](string_view name) { return names.substr(0, names.find(' ')) == name; };
  if (has("error_already_set"))
    throw_as(classes, original, pybind11::error_already_set(message, classes));
  if (has("std::domain_error")) throw std::domain_error(message);
  throw_if<pybind11::cast_error>(has("cast_error"), classes, message, original);
  throw_if<pybind11::index_error>(has("index_error"), classes, message, original);
  throw_if<c10::IndexError>(is("IndexError"), classes, message, original);
  throw_if<c10::ValueError>(is("ValueError"), classes, message, original);
  throw_if<c10::TypeError>(is("TypeError"), classes, message, original);
  throw_if<c10::NotImplementedError>(is("NotImplementedError"), classes, message, original);
  throw_if<c10::OutOfMemoryError>(is("OutOfMemoryError"), classes, message, original);
  throw_as(classes, original, c10::Error(message));
}

}  // namespace

#ifdef _WIN32
#include <cubinet/native/windows.h>
#else
#include <cubinet/native/posix.h>
#endif

extern "C" {

void cubinet_raise(const char* classes, const char* message) { raise_named(classes, message, {}); }

// An operator or a launch may let go of the GIL, where libtorch would not. So a thread must not
// wait with the GIL for a lock, whose owner may need it back. The linker sends these calls here.
#define WAITS_WITHOUT_THE_GIL(name, Lock, is_free) \
  int __real_##name(Lock*);                        \
  int __wrap_##name(Lock* lock) {                  \
    if (is_free) return 0;                         \
    const pybind11::gil_scoped_release released;   \
    return __real_##name(lock);                    \
  }
WAITS_WITHOUT_THE_GIL(pthread_mutex_lock, pthread_mutex_t, pthread_mutex_trylock(lock) == 0)
WAITS_WITHOUT_THE_GIL(pthread_rwlock_rdlock, pthread_rwlock_t, pthread_rwlock_tryrdlock(lock) == 0)
WAITS_WITHOUT_THE_GIL(pthread_rwlock_wrlock, pthread_rwlock_t, pthread_rwlock_trywrlock(lock) == 0)
WAITS_WITHOUT_THE_GIL(__cxa_guard_acquire, int64_t, false)
}
