#pragma once

#include <cubinet/std/utility.h>

namespace std {

template <class Signature>
class function;

template <class Result, class... Parameters>
class function<Result(Parameters...)> {
  struct Target {
    virtual ~Target() = default;
    virtual Target* clone() const = 0;
    virtual Result call(Parameters... arguments) = 0;
  };
  template <class Callable>
  struct Holder : Target {
    explicit Holder(Callable given) : callable(std::move(given)) {}
    Target* clone() const override { return new Holder(callable); }
    Result call(Parameters... arguments) override {
      return static_cast<Result>(callable(std::forward<Parameters>(arguments)...));
    }
    Callable callable;
  };

 public:
  constexpr function(nullptr_t = nullptr) {}
  template <class Callable, enable_if_t<is_invocable_v<Callable&, Parameters...>, int> = 0>
  function(Callable callable) : target_(new Holder<Callable>(std::move(callable))) {}
  function(const function& other) : target_(other ? other.target_->clone() : nullptr) {}
  function& operator=(function other) { return std::swap(target_, other.target_), *this; }
  ~function() { delete target_; }

  explicit operator bool() const { return target_ != nullptr; }
  Result operator()(Parameters... arguments) const {
    if (!target_) cubinet_raise("RuntimeError", "bad_function_call");
    return target_->call(std::forward<Parameters>(arguments)...);
  }

 private:
  Target* target_ = nullptr;
};

template <class Function, class... Arguments>
constexpr decltype(auto) invoke(Function&& callable, Arguments&&... arguments) {
  return callable(std::forward<Arguments>(arguments)...);
}

}  // namespace std
