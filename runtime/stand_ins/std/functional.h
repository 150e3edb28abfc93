#pragma once

#include <cubinet/std/shape_traits.h>

namespace std {

template <class Function, class... Arguments>
constexpr auto invoke(Function&& callable, Arguments&&... arguments)
    __CUBINET_RETURNS(std::__invoke(std::forward<Function>(callable),
                                    std::forward<Arguments>(arguments)...));

template <class Type>
class reference_wrapper {
 public:
  using type = Type;
  constexpr reference_wrapper(Type& object) noexcept : object_(std::addressof(object)) {}
  constexpr operator Type&() const noexcept { return *object_; }
  constexpr Type& get() const noexcept { return *object_; }
  template <class... Arguments>
  constexpr invoke_result_t<Type&, Arguments...> operator()(Arguments&&... arguments) const {
    return std::__invoke(*object_, std::forward<Arguments>(arguments)...);
  }

 private:
  Type* object_;
};
template <class Type>
constexpr reference_wrapper<remove_reference_t<typename __unwrapped<Type>::type>> ref(
    Type& object) noexcept {
  return {object};
}
template <class Type>
constexpr reference_wrapper<const remove_reference_t<typename __unwrapped<Type>::type>> cref(
    const Type& object) noexcept {
  return {object};
}

template <class Signature>
class function;

template <class Callable>
inline __CUBINET_CONSTANT bool __may_be_null = is_scalar_v<Callable>;
template <class Signature>
inline __CUBINET_CONSTANT bool __may_be_null<function<Signature>> = true;

template <class Result, class... Parameters>
class function<Result(Parameters...)> {
  struct Target {
    virtual ~Target() = default;
    virtual Target* clone() const = 0;
    virtual Result call(Parameters&&... arguments) = 0;
  };
  template <class Callable>
  struct Holder : Target {
    template <class Given>
    Holder(int, Given&& given) : callable(std::forward<Given>(given)) {}
    Target* clone() const override { return new Holder(0, callable); }
    Result call(Parameters&&... arguments) override {
      return static_cast<Result>(std::__invoke(callable, std::forward<Parameters>(arguments)...));
    }
    Callable callable;
  };

 public:
  using result_type = Result;

  constexpr function() noexcept {}
  constexpr function(nullptr_t) noexcept {}
  /// By value, so that a derived class that inherits it still copies with its own constructor.
  template <class Callable, enable_if_t<!is_same_v<Callable, function>, int> = 0,
            enable_if_t<is_invocable_r_v<Result, Callable&, Parameters...>, int> = 0>
  function(Callable callable) {
    if constexpr (__may_be_null<Callable>)
      if (!callable) return;
    target_ = new Holder<Callable>(0, std::move(callable));
  }
  function(const function& other) : target_(other ? other.target_->clone() : nullptr) {}
  function(function&& other) noexcept { swap(other); }
  function& operator=(const function& other) {
    function(other).swap(*this);
    return *this;
  }
  function& operator=(function&& other) noexcept {
    function(std::move(other)).swap(*this);
    return *this;
  }
  ~function() { delete target_; }

  void swap(function& other) noexcept { std::swap(target_, other.target_); }
  explicit operator bool() const noexcept { return target_ != nullptr; }
  friend bool operator==(const function& given, nullptr_t) noexcept { return !given; }
  friend bool operator==(nullptr_t, const function& given) noexcept { return !given; }
  friend bool operator!=(const function& given, nullptr_t) noexcept { return bool(given); }
  friend bool operator!=(nullptr_t, const function& given) noexcept { return bool(given); }
  Result operator()(Parameters... arguments) const {
    if (!target_) cubinet_raise("RuntimeError std::bad_function_call", "bad_function_call");
    return target_->call(std::forward<Parameters>(arguments)...);
  }

 private:
  Target* target_ = nullptr;
};
template <class Result, class... Parameters>
function(Result (*)(Parameters...)) -> function<Result(Parameters...)>;

}  // namespace std
