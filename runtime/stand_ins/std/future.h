#pragma once

#include <cubinet/catch.h>
#include <cubinet/std/rare_exceptions.h>
#include <cubinet/std/thread.h>

namespace std {

enum class launch { async = 1, deferred = 2 };
constexpr launch operator|(launch left, launch right) { return launch(int(left) | int(right)); }
enum class future_status { ready, timeout, deferred };

template <class Type>
struct __outcome {
  using Kept = conditional_t<
      is_void_v<Type>, bool,
      conditional_t<is_reference_v<Type>, reference_wrapper<remove_reference_t<Type>>, Type>>;

  template <class Work>
  void take_from(Work&& work) {
    if (__cubinet::Try attempt; attempt.begin(cubinet_enter_try(&work))) {
      if constexpr (is_void_v<Type>)
        work(), value.emplace(true);
      else
        value.emplace(work());
    } else if (attempt.match_any()) {
      error = std::current_exception();
    }
    is_ready = true;
  }
  void wait() {
    if (deferred) std::exchange(deferred, nullptr)();
    while (!is_ready) cubinet_yield();
  }
  Kept& get() {
    wait();
    if (error) std::rethrow_exception(error);
    return *value;
  }
  ~__outcome() {
    if (worker.joinable()) worker.join();
  }

  optional<Kept> value;
  exception_ptr error;
  atomic<bool> is_ready{false};
  function<void()> deferred;
  thread worker;
};

template <class Type>
struct shared_future {
  bool valid() const noexcept { return bool(__state); }
  void wait() const { __checked().wait(); }
  template <class Time>
  future_status wait_until(const Time& end) const {
    if (__checked().deferred) return future_status::deferred;
    return std::__wait_until(end, [&] { return __state->is_ready.load(); })
               ? future_status::ready
               : future_status::timeout;
  }
  template <class Duration>
  future_status wait_for(const Duration& time) const {
    return wait_until(std::__after(time));
  }
  add_lvalue_reference_t<const Type> get() const {
    return static_cast<add_lvalue_reference_t<const Type>>(__checked().get());
  }

  __outcome<Type>& __checked() const {
    if (!valid())
      cubinet_raise("RuntimeError std::future_error std::logic_error",
                    "std::future_error: No associated state");
    return *__state;
  }
  shared_ptr<__outcome<Type>> __state;
};

template <class Type>
struct future : shared_future<Type> {
  future() {}
  explicit future(shared_ptr<__outcome<Type>> state) : shared_future<Type>{std::move(state)} {}
  future(future&&) = default;
  future& operator=(future&&) = default;
  shared_future<Type> share() { return {std::move(this->__state)}; }
  Type get() { return static_cast<Type>(std::move(share().__checked().get())); }
};

template <class Type>
class promise {
 public:
  promise() {}
  promise(promise&&) = default;
  promise& operator=(promise&& other) {
    return promise(std::move(other)).state_.swap(state_), *this;
  }
  ~promise() {
    if (state_ && !state_->is_ready)
      set_exception(std::make_exception_ptr(future_error("std::future_error: Broken promise")));
  }
  future<Type> get_future() { return future<Type>(state_); }
  template <class... Value>
  void set_value(Value&&... value) {
    unsatisfied().value.emplace(std::forward<Value>(value)...), state_->is_ready = true;
  }
  void set_exception(exception_ptr error) { unsatisfied().error = error, state_->is_ready = true; }

 private:
  __outcome<Type>& unsatisfied() const {
    if (state_->is_ready)
      cubinet_raise("RuntimeError std::future_error std::logic_error",
                    "std::future_error: Promise already satisfied");
    return *state_;
  }
  template <class>
  friend class packaged_task;

  shared_ptr<__outcome<Type>> state_ = std::make_shared<__outcome<Type>>();
};

template <class Signature>
class packaged_task;
template <class Result, class... Parameters>
class packaged_task<Result(Parameters...)> {
 public:
  packaged_task() {}
  template <class Function, enable_if_t<!is_same_v<Function, packaged_task>, int> = 0>
  explicit packaged_task(Function given)
      : work_(
            [kept = std::make_shared<Function>(std::move(given))](Parameters... values) -> Result {
              return std::invoke(*kept, std::forward<Parameters>(values)...);
            }) {}
  bool valid() const noexcept { return bool(work_); }
  future<Result> get_future() { return promise_.get_future(); }
  void operator()(Parameters... values) {
    promise_.unsatisfied().take_from(
        [&]() -> Result { return work_(std::forward<Parameters>(values)...); });
  }

 private:
  function<Result(Parameters...)> work_;
  promise<Result> promise_;
};

template <class... Parts, class Result = typename invoke_result<decay_t<Parts>...>::type>
future<Result> async(launch policy, Parts&&... parts) {
  const auto state = std::make_shared<__outcome<Result>>();
  const auto work = [outcome = state.get(), kept = std::make_shared<tuple<decay_t<Parts>...>>(
                                                std::forward<Parts>(parts)...)] {
    outcome->take_from([&]() -> Result {
      return std::apply([](auto&... each) -> Result { return std::invoke(std::move(each)...); },
                        *kept);
    });
  };
  policy == launch::deferred ? void(state->deferred = work) : void(state->worker = thread(work));
  return future<Result>(state);
}
template <class... Parts, class Result = typename invoke_result<decay_t<Parts>...>::type>
future<Result> async(Parts&&... parts) {
  return std::async(launch::async, std::forward<Parts>(parts)...);
}

}  // namespace std
