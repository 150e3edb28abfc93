// The rarer mutexes and locks, and condition variables. A thread that waits polls.
#pragma once

#include <cubinet/std/atomic.h>
#include <cubinet/std/chrono.h>
#include <cubinet/std/tuple.h>

extern "C" uint64_t cubinet_thread_number();

namespace std {

/// Returns whether `is_ready` came to hold in time.
template <class Clock, class Duration, class Test>
bool __wait_until(const chrono::time_point<Clock, Duration>& end, Test is_ready) {
  for (; !is_ready(); cubinet_yield())
    if (Clock::now() >= end) return false;
  return true;
}
template <class Count, class Period>
auto __after(const chrono::duration<Count, Period>& time) {
  return chrono::steady_clock::now() + chrono::nanoseconds(time);
}

class timed_mutex : public mutex {
 public:
  template <class Time>
  bool try_lock_until(const Time& end) {
    return std::__wait_until(end, [&] { return try_lock(); });
  }
  template <class Duration>
  bool try_lock_for(const Duration& time) {
    return try_lock_until(std::__after(time));
  }
};

class recursive_mutex {
 public:
  constexpr recursive_mutex() {}
  bool try_lock() {
    uint64_t owner = 0;
    if (!owner_.compare_exchange_strong(owner, cubinet_thread_number()) &&
        owner != cubinet_thread_number())
      return false;
    if (depth_++ == 0) __cubinet::undo_on_raise(this);
    return true;
  }
  void lock() {
    while (!try_lock()) cubinet_yield();
  }
  void unlock() {
    if (--depth_ == 0) cubinet_remove_cleanup(this), undo();
  }
  void undo() { depth_ = 0, owner_ = 0; }

 private:
  atomic<uint64_t> owner_{0};
  int depth_ = 0;
};

class shared_mutex {
 public:
  constexpr shared_mutex() {}
  bool try_lock() {
    int nobody = 0;
    return holders_.compare_exchange_strong(nobody, -1) && (__cubinet::undo_on_raise(this), true);
  }
  bool try_lock_shared() {
    for (int seen = 0; !holders_.compare_exchange_strong(seen, seen + 1);)
      if (seen < 0) return false;
    return __cubinet::undo_on_raise(this), true;
  }
  void lock() {
    while (!try_lock()) cubinet_yield();
  }
  void lock_shared() {
    while (!try_lock_shared()) cubinet_yield();
  }
  void unlock() { cubinet_remove_cleanup(this), undo(); }
  void unlock_shared() { unlock(); }
  void undo() { holders_ += holders_ < 0 ? 1 : -1; }

 private:
  atomic<int> holders_{0};  ///< -1 for one that writes
};

template <class Mutex>
class shared_lock {
 public:
  explicit shared_lock(Mutex& guarded) : mutex_(guarded) { lock(); }
  shared_lock(const shared_lock&) = delete;
  ~shared_lock() {
    if (held_) unlock();
  }
  void lock() { mutex_.lock_shared(), held_ = true; }
  void unlock() { mutex_.unlock_shared(), held_ = false; }
  bool owns_lock() const { return held_; }

 private:
  Mutex& mutex_;
  bool held_ = false;
};

/// Holds none of them while it waits.
template <class... Mutexes>
void lock(Mutexes&... all) {
  for (;; cubinet_yield()) {
    size_t held = 0;
    if (((all.try_lock() && ++held) && ...)) return;
    ((held > 0 ? --held, all.unlock() : void()), ...);
  }
}

template <class... Mutexes>
class scoped_lock {
 public:
  explicit scoped_lock(Mutexes&... all) : all_(all...) { std::lock(all...); }
  scoped_lock(const scoped_lock&) = delete;
  ~scoped_lock() {
    std::apply([](auto&... each) { (each.unlock(), ...); }, all_);
  }

 private:
  tuple<Mutexes&...> all_;
};

enum class cv_status { no_timeout, timeout };

/// Each notice wakes all who wait, as a spurious wake-up may.
class condition_variable {
 public:
  constexpr condition_variable() {}
  void notify_all() noexcept { ++notices_; }
  void notify_one() noexcept { ++notices_; }

  template <class Lock>
  void wait(Lock& held) {
    const uint64_t seen = notices_;
    for (held.unlock(); notices_ == seen;) cubinet_yield();
    held.lock();
  }
  template <class Lock, class Test>
  void wait(Lock& held, Test is_ready) {
    while (!is_ready()) wait(held);
  }
  template <class Lock, class Time>
  cv_status wait_until(Lock& held, const Time& end) {
    const uint64_t seen = notices_;
    held.unlock();
    const bool is_woken = std::__wait_until(end, [&] { return notices_ != seen; });
    return held.lock(), is_woken ? cv_status::no_timeout : cv_status::timeout;
  }
  template <class Lock, class Time, class Test>
  bool wait_until(Lock& held, const Time& end, Test is_ready) {
    while (!is_ready())
      if (wait_until(held, end) == cv_status::timeout) return is_ready();
    return true;
  }
  template <class Lock, class Duration, class... Test>
  auto wait_for(Lock& held, const Duration& time, Test... is_ready) {
    return wait_until(held, std::__after(time), is_ready...);
  }

 private:
  atomic<uint64_t> notices_{0};
};
using condition_variable_any = condition_variable;

}  // namespace std
