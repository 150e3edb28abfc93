#pragma once

#include <cubinet/std/utility.h>

namespace std {

class mutex {
 public:
  constexpr mutex() = default;
  mutex(const mutex&) = delete;
  void lock();
  bool try_lock();
  void unlock();
};

struct defer_lock_t {};
struct try_to_lock_t {};
struct adopt_lock_t {};
__CUBINET_CONSTANT defer_lock_t defer_lock;
__CUBINET_CONSTANT try_to_lock_t try_to_lock;
__CUBINET_CONSTANT adopt_lock_t adopt_lock;

template <class Mutex>
class unique_lock {
 public:
  using mutex_type = Mutex;
  unique_lock() {}
  explicit unique_lock(Mutex& guarded) : mutex_(&guarded) { lock(); }
  unique_lock(Mutex& guarded, defer_lock_t) : mutex_(&guarded) {}
  unique_lock(Mutex& guarded, try_to_lock_t) : mutex_(&guarded) { try_lock(); }
  unique_lock(Mutex& guarded, adopt_lock_t) : mutex_(&guarded), held_(true) {}
  unique_lock(unique_lock&& other) noexcept { swap(other); }
  unique_lock& operator=(unique_lock other) noexcept {
    swap(other);
    return *this;
  }
  ~unique_lock() {
    if (held_) unlock();
  }
  void lock() {
    require(false);
    mutex_->lock();
    held_ = true;
  }
  bool try_lock() {
    require(false);
    return held_ = mutex_->try_lock();
  }
  void unlock() {
    require(true);
    mutex_->unlock();
    held_ = false;
  }
  void swap(unique_lock& other) noexcept {
    std::swap(mutex_, other.mutex_);
    std::swap(held_, other.held_);
  }
  Mutex* release() {
    held_ = false;
    return std::exchange(mutex_, nullptr);
  }
  Mutex* mutex() const { return mutex_; }
  bool owns_lock() const { return held_; }
  explicit operator bool() const { return held_; }

 private:
  void require(bool held) const {
    if (mutex_ == nullptr || held != held_) {
      cubinet_raise("RuntimeError std::system_error std::runtime_error",
                    held_ ? "Resource deadlock avoided" : "Operation not permitted");
    }
  }

  Mutex* mutex_ = nullptr;
  bool held_ = false;
};

template <class Mutex>
struct lock_guard : private unique_lock<Mutex> {
  explicit lock_guard(Mutex& guarded) : unique_lock<Mutex>(guarded) {}
  lock_guard(Mutex& guarded, adopt_lock_t tag) : unique_lock<Mutex>(guarded, tag) {}
};

struct once_flag {
  mutex __guard;
  bool __done = false;
};

template <class Function, class... Arguments>
void call_once(once_flag& flag, Function&& function, Arguments&&... arguments) {
  if (flag.__done) return;
  const lock_guard<mutex> guard(flag.__guard);
  if (!flag.__done)
    std::__invoke(std::forward<Function>(function), std::forward<Arguments>(arguments)...);
  flag.__done = true;
}

}  // namespace std
