#pragma once

#include <cubinet/std/utility.h>

// The interpreter keeps track of these, to unlock what a raising call still holds.
extern "C" void cubinet_lock(int* state);
extern "C" void cubinet_unlock(int* state);

namespace std {

class mutex {
 public:
  constexpr mutex() = default;
  mutex(const mutex&) = delete;
  void lock() { cubinet_lock(&state_); }
  void unlock() { cubinet_unlock(&state_); }

 private:
  int state_ = 0;
};

template <class Mutex>
class unique_lock {
 public:
  explicit unique_lock(Mutex& guarded) : mutex_(guarded) { lock(); }
  unique_lock(const unique_lock&) = delete;
  ~unique_lock() {
    if (held_) unlock();
  }
  void lock() { mutex_.lock(), held_ = true; }
  void unlock() { mutex_.unlock(), held_ = false; }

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
  if (!flag.__done) function(std::forward<Arguments>(arguments)...);
  flag.__done = true;
}

}  // namespace std
