#pragma once

#include <cubinet/std/utility.h>

namespace std {

struct nullopt_t {
  constexpr explicit nullopt_t(int) {}
};
inline constexpr nullopt_t nullopt{0};

/// Trivial where `Type` is, so that such an optional can be a kernel's argument.
template <class Type, bool = is_trivially_copyable_v<Type>>
struct __maybe {
  constexpr __maybe() : none() {}
  union {
    char none;
    Type held;
  };
  bool present = false;
};

template <class Type>
struct __maybe<Type, false> {
  __maybe() {}
  __maybe(const __maybe& other) : present(other.present) {
    if (present) new ((void*)&held) Type(other.held);
  }
  __maybe(__maybe&& other) : present(other.present) {
    if (present) new ((void*)&held) Type(std::move(other.held));
  }
  __maybe& operator=(__maybe other) {
    this->~__maybe();
    return *new (this) __maybe(std::move(other));
  }
  ~__maybe() {
    if (present) held.~Type();
  }
  union {
    Type held;
  };
  bool present = false;
};

template <class Type>
class optional {
 public:
  using value_type = Type;

  constexpr optional() {}
  constexpr optional(nullopt_t) {}
  template <
      class Given = Type,
      enable_if_t<is_convertible_v<Given, Type> && !is_same_v<decay_t<Given>, optional>, int> = 0>
  optional(Given&& given) {
    emplace(std::forward<Given>(given));
  }
  template <class Other, enable_if_t<is_convertible_v<const Other&, Type> &&
                                         !is_convertible_v<optional<Other>, Type>,
                                     int> = 0>
  optional(const optional<Other>& other) {
    if (other) emplace(*other);
  }

  template <class... Arguments>
  Type& emplace(Arguments&&... arguments) {
    reset();
    new ((void*)&state_.held) Type(std::forward<Arguments>(arguments)...);
    state_.present = true;
    return state_.held;
  }
  void reset() {
    if (std::exchange(state_.present, false)) state_.held.~Type();
  }

  constexpr bool has_value() const { return state_.present; }
  constexpr explicit operator bool() const { return state_.present; }
  Type& operator*() { return state_.held; }
  const Type& operator*() const { return state_.held; }
  Type* operator->() { return &state_.held; }
  const Type* operator->() const { return &state_.held; }
  Type& value() {
    if (!state_.present) cubinet_raise("RuntimeError", "bad optional access");
    return state_.held;
  }
  const Type& value() const { return const_cast<optional*>(this)->value(); }
  template <class Other>
  Type value_or(Other&& other) const {
    return state_.present ? state_.held : static_cast<Type>(std::forward<Other>(other));
  }

  bool operator==(nullopt_t) const { return !has_value(); }
  bool operator==(const optional& other) const {
    return *this && other ? **this == *other : !*this && !other;
  }
  template <class Other>
  bool operator==(const Other& other) const {
    return *this && **this == other;
  }
  template <class Other>
  bool operator!=(const Other& other) const {
    return !(*this == other);
  }

 private:
  __maybe<Type> state_;
};
template <class Type>
optional(Type) -> optional<Type>;

template <class Type>
optional<Type> make_optional(Type value) {
  return std::move(value);
}

}  // namespace std
