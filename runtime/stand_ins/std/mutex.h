#pragma once

#include <cubinet/std/utility.h>

/// Lets other threads run. Only one runs host code at a time, so a lock needs no atomics.
extern "C" void cubinet_yield();

namespace std {

class mutex {
 public:
  constexpr mutex() = default;
  mutex(const mutex&) = delete;
  void lock() {
    while (locked_) cubinet_yield();
    locked_ = true;
    __cubinet::undo_on_raise(this);
  }
  bool try_lock() { return !locked_ && (lock(), true); }
  void unlock() {
    cubinet_remove_cleanup(this);
    undo();
  }
  void undo() { locked_ = false; }

 private:
  bool locked_ = false;
};

template <class Mutex>
class unique_lock {
 public:
  explicit unique_lock(Mutex& guarded) : mutex_(guarded) { lock(); }
  unique_lock(const unique_lock&) = delete;
  ~unique_lock() {
    if (held_) unlock();
  }
  void lock() {
    if (held_) cubinet_raise("RuntimeError", "Resource deadlock avoided");
    mutex_.lock(), held_ = true;
  }
  void unlock() {
    if (!held_) cubinet_raise("RuntimeError", "Operation not permitted");
    mutex_.unlock(), held_ = false;
  }
  bool owns_lock() const { return held_; }

 private:
  Mutex& mutex_;
  bool held_ = false;
};

template <class Mutex>
struct lock_guard : private unique_lock<Mutex> {
  explicit lock_guard(Mutex& guarded) : unique_lock<Mutex>(guarded) {}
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
