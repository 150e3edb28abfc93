// Each is one of Python's threads. They take turns to run host code.
#pragma once

#include <cubinet/bindings/held.h>
#include <cubinet/std/functional.h>
#include <cubinet/std/locks.h>
#include <cubinet/std/ostream.h>

extern "C" unsigned cubinet_processors();
extern "C" void cubinet_sleep(int64_t nanoseconds);

namespace std {

class thread {
 public:
  struct id {
    friend bool operator==(id left, id right) { return left.__number == right.__number; }
    friend bool operator<(id left, id right) { return left.__number < right.__number; }
    __CUBINET_DERIVED_COMPARISONS(id)
    friend ostream& operator<<(ostream& stream, id given) { return stream << given.__number; }
    uint64_t __number = 0;
  };

  thread() noexcept {}
  template <class Function, class... Arguments,
            enable_if_t<!is_same_v<decay_t<Function>, thread>, int> = 0>
  explicit thread(Function&& function, Arguments&&... arguments) {
    using Work = tuple<decay_t<Function>, decay_t<Arguments>...>;
    auto* work = new Work(std::forward<Function>(function), std::forward<Arguments>(arguments)...);
    const cubinet_abi::Binding binding{__run<Work>, work, "()n"};
    cubinet_add_sharers(1);
    python_ = __cubinet::request<__cubinet::Held>(
        ::__cubinet::calls::python_start_thread(),
        __cubinet::pointing(__cubinet::Kind::function, &binding));
  }
  thread(thread&& other) noexcept { swap(other); }
  thread& operator=(thread&& other) noexcept { return thread(std::move(other)).swap(*this), *this; }
  ~thread() {
    if (joinable()) cubinet_raise("RuntimeError", "a std::thread was neither joined nor detached");
  }

  bool joinable() const noexcept { return python_.record != nullptr; }
  id get_id() const {
    return {joinable() ? __cubinet::request<uint64_t>(__cubinet::calls::thread_id(), python_) : 0};
  }
  /// Raises what the thread's function raised.
  void join() { __cubinet::request(__cubinet::calls::python_join(), __let_go()); }
  void detach() { __let_go(); }
  void swap(thread& other) noexcept { std::swap(python_, other.python_); }
  static unsigned hardware_concurrency() noexcept { return cubinet_processors(); }

 private:
  template <class Work>
  static void __run(void* closure, cubinet_abi::Value*) {
    const __cubinet::Sharing until_the_end(0);
    const unique_ptr<Work> work(static_cast<Work*>(closure));
    std::apply([](auto&... parts) { std::invoke(std::move(parts)...); }, *work);
  }
  __cubinet::Held __let_go() {
    if (!joinable())
      cubinet_raise("RuntimeError std::system_error std::runtime_error", "Invalid argument");
    return std::move(python_);
  }

  __cubinet::Held python_;
};

template <>
struct hash<thread::id> {
  size_t operator()(thread::id given) const { return given.__number; }
};

namespace this_thread {
inline thread::id get_id() { return {__cubinet::request<uint64_t>(__cubinet::calls::thread_id())}; }
inline void yield() { cubinet_yield(); }
template <class Count, class Period>
void sleep_for(const chrono::duration<Count, Period>& time) {
  cubinet_sleep(chrono::nanoseconds(time).count());
}
template <class Clock, class Duration>
void sleep_until(const chrono::time_point<Clock, Duration>& end) {
  sleep_for(end - Clock::now());
}
}  // namespace this_thread

}  // namespace std
