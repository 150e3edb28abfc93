#pragma once

#include <cubinet/std/utility.h>

namespace std {

struct nullopt_t {
  struct __Tag {};
  constexpr explicit nullopt_t(__Tag, __Tag) {}
};
inline constexpr nullopt_t nullopt{{}, {}};

#define __CUBINET_MAYBE_MEMBERS                                       \
  constexpr __maybe() noexcept : none() {}                            \
  template <class... Arguments>                                       \
  constexpr __maybe(in_place_t, Arguments&&... arguments)             \
      : held(std::forward<Arguments>(arguments)...), present(true) {} \
  union {                                                             \
    char none;                                                        \
    Type held;                                                        \
  };                                                                  \
  bool present = false;

/// Trivial where `Type` is, so that such an optional can be a kernel's argument.
template <class Type, bool = is_trivially_copyable_v<Type>>
struct __maybe {
  __CUBINET_MAYBE_MEMBERS
};
template <class Type>
struct __maybe<Type, false> {
  __CUBINET_MAYBE_MEMBERS

  __maybe(const __maybe& other) : present(other.present) {
    if (present) ::new ((void*)&none) Type(other.held);
  }
  __maybe(__maybe&& other) noexcept(__is_nothrow_constructible(Type, Type&&))
      : present(other.present) {
    if (present) ::new ((void*)&none) Type(std::move(other.held));
  }
  __maybe& operator=(const __maybe& other) {
    assign(other);
    return *this;
  }
  __maybe& operator=(__maybe&& other) noexcept(__is_nothrow_constructible(Type, Type&&) &&
                                               __is_nothrow_assignable(Type&, Type&&)) {
    assign(std::move(other));
    return *this;
  }
  ~__maybe() {
    if (present) held.~Type();
  }

  template <class Other>
  void assign(Other&& other) {
    if (present && other.present)
      held = std::forward<Other>(other).held;
    else if (present)
      held.~Type();
    else if (other.present)
      ::new ((void*)&none) Type(std::forward<Other>(other).held);
    present = other.present;
  }
};

/// A base that takes away the copies, or the moves too.
template <bool copies, bool moves>
struct __copying {};
template <>
struct __copying<false, true> {
  __copying() = default;
  __copying(__copying&&) = default;
  __copying& operator=(__copying&&) = default;
};
template <>
struct __copying<false, false> {
  __copying() = default;
  __copying(const __copying&) = delete;
};

/// Likewise for the assignments.
template <bool copies, bool moves>
struct __assigning {};
template <>
struct __assigning<false, true> {
  __assigning() = default;
  __assigning(const __assigning&) = default;
  __assigning& operator=(__assigning&&) = default;
};
template <>
struct __assigning<false, false> {
  __assigning() = default;
  __assigning(const __assigning&) = default;
  __assigning& operator=(const __assigning&) = delete;
};

template <class Type>
class optional;

/// How `Given` becomes an optional's value, unless it has a constructor of its own.
template <class Type, class Given, class Bare = remove_cvref_t<Given>>
inline __CUBINET_CONSTANT int __ease_of_value = __ease<Type, Given>;
template <class Type, class Given>
inline __CUBINET_CONSTANT int __ease_of_value<Type, Given, optional<Type>> = 0;
template <class Type, class Given>
inline __CUBINET_CONSTANT int __ease_of_value<Type, Given, in_place_t> = 0;
/// How the content of another optional does, unless `Type` takes that optional whole.
template <class Type, class Other, class Content>
inline __CUBINET_CONSTANT int __ease_of_content =
    __is_constructible(Type, optional<Other>&) || __is_constructible(Type, optional<Other>)
        ? 0
        : __ease<Type, Content>;
template <class Type, class Content>
inline __CUBINET_CONSTANT int __ease_of_content<Type, Type, Content> = 0;

template <class Type>
class optional
    : __copying<__is_constructible(Type, const Type&), __is_constructible(Type, Type&&)>,
      __assigning<__is_constructible(Type, const Type&) && __is_assignable(Type&, const Type&),
                  __is_constructible(Type, Type&&) && __is_assignable(Type&, Type&&)> {
 public:
  using value_type = Type;

  constexpr optional() noexcept {}
  constexpr optional(nullopt_t) noexcept {}
  __CUBINET_CONSTRUCTOR((class Given = Type), (__ease_of_value<Type, Given>),
                        optional(Given&& given) : state_(in_place_t{},
                                                         std::forward<Given>(given)){})
  __CUBINET_CONSTRUCTOR((class Other), (__ease_of_content<Type, Other, const Other&>),
                        optional(const optional<Other>& other) {
                          if (other) emplace(*other);
                        })
  __CUBINET_CONSTRUCTOR((class Other), (__ease_of_content<Type, Other, Other>),
                        optional(optional<Other>&& other) {
                          if (other) emplace(std::move(*other));
                        })
  template <class... Arguments, enable_if_t<is_constructible_v<Type, Arguments...>, int> = 0>
  constexpr explicit optional(in_place_t tag, Arguments&&... arguments)
      : state_(tag, std::forward<Arguments>(arguments)...) {}
  template <class Item, class... Arguments>
  constexpr explicit optional(in_place_t tag, initializer_list<Item> items,
                              Arguments&&... arguments)
      : state_(tag, items, std::forward<Arguments>(arguments)...) {}

  optional& operator=(nullopt_t) noexcept {
    reset();
    return *this;
  }
  /// `= {}` empties an optional of a scalar too.
  template <class Given = Type,
            enable_if_t<__ease_of_value<Type, Given> != 0 &&
                            !(is_scalar_v<Type> && is_same_v<Type, decay_t<Given>>),
                        int> = 0,
            enable_if_t<__is_assignable(Type&, Given), int> = 0>
  optional& operator=(Given&& given) {
    if (state_.present)
      state_.held = std::forward<Given>(given);
    else
      emplace(std::forward<Given>(given));
    return *this;
  }
  template <class Other, enable_if_t<__ease_of_content<Type, Other, const Other&> != 0 &&
                                         __is_assignable(Type&, const Other&),
                                     int> = 0>
  optional& operator=(const optional<Other>& other) {
    return other ? *this = *other : *this = nullopt;
  }
  template <class Other,
            enable_if_t<__ease_of_content<Type, Other, Other> != 0 && __is_assignable(Type&, Other),
                        int> = 0>
  optional& operator=(optional<Other>&& other) {
    return other ? *this = std::move(*other) : *this = nullopt;
  }

  template <class... Arguments>
  Type& emplace(Arguments&&... arguments) {
    reset();
    ::new ((void*)&state_.none) Type(std::forward<Arguments>(arguments)...);
    state_.present = true;
    return state_.held;
  }
  template <class Item, class... Arguments>
  Type& emplace(initializer_list<Item> items, Arguments&&... arguments) {
    return emplace<initializer_list<Item>&>(items, std::forward<Arguments>(arguments)...);
  }
  void reset() noexcept {
    if (!state_.present) return;
    state_.present = false;
    state_.held.~Type();
  }
  void swap(optional& other) {
    if (*this && other)
      std::__swap(**this, *other);
    else if (other) {
      emplace(std::move(*other));
      other.reset();
    } else if (*this)
      other.swap(*this);
  }

  constexpr bool has_value() const noexcept { return state_.present; }
  constexpr explicit operator bool() const noexcept { return state_.present; }
  constexpr Type* operator->() { return std::addressof(state_.held); }
  constexpr const Type* operator->() const { return std::addressof(state_.held); }
#define __CUBINET_OPTIONAL_ACCESS(qualifiers)                                        \
  constexpr Type qualifiers operator*() qualifiers {                                 \
    return static_cast<Type qualifiers>(state_.held);                                \
  }                                                                                  \
  constexpr Type qualifiers value() qualifiers {                                     \
    if (!state_.present)                                                             \
      cubinet_raise("RuntimeError std::bad_optional_access", "bad optional access"); \
    return static_cast<Type qualifiers>(state_.held);                                \
  }
  __CUBINET_OPTIONAL_ACCESS(&)
  __CUBINET_OPTIONAL_ACCESS(const&)
  __CUBINET_OPTIONAL_ACCESS(&&)
  __CUBINET_OPTIONAL_ACCESS(const&&)
  template <class Other>
  constexpr Type value_or(Other&& other) const& {
    return state_.present ? state_.held : static_cast<Type>(std::forward<Other>(other));
  }
  template <class Other>
  constexpr Type value_or(Other&& other) && {
    return state_.present ? std::move(state_.held) : static_cast<Type>(std::forward<Other>(other));
  }

 private:
  __maybe<Type> state_;
};
template <class Type>
optional(Type) -> optional<Type>;

// An empty one is less than any value.
#define __CUBINET_OPTIONAL_COMPARISON(operation)                                              \
  template <class Left, class Right>                                                          \
  constexpr auto operator operation(const optional<Left>& left, const optional<Right>& right) \
      ->decltype(bool(*left operation * right)) {                                             \
    return left && right ? bool(*left operation * right) : bool(left) operation bool(right);  \
  }                                                                                           \
  template <class Left, class Right, class = __unless_optional<Right>>                        \
  constexpr auto operator operation(const optional<Left>& left, const Right& right)           \
      ->decltype(bool(*left operation right)) {                                               \
    return left ? bool(*left operation right) : 0 operation 1;                                \
  }                                                                                           \
  template <class Left, class Right, class = __unless_optional<Left>>                         \
  constexpr auto operator operation(const Left& left, const optional<Right>& right)           \
      ->decltype(bool(left operation * right)) {                                              \
    return right ? bool(left operation * right) : 1 operation 0;                              \
  }                                                                                           \
  template <class Left>                                                                       \
  constexpr bool operator operation(const optional<Left>& left, nullopt_t) noexcept {         \
    return bool(left) operation false;                                                        \
  }                                                                                           \
  template <class Right>                                                                      \
  constexpr bool operator operation(nullopt_t, const optional<Right>& right) noexcept {       \
    return false operation bool(right);                                                       \
  }
template <class Type>
struct __not_optional : type_identity<void> {};
template <class Type>
struct __not_optional<optional<Type>> {};
template <class Type>
using __unless_optional = typename __not_optional<Type>::type;
__CUBINET_OPTIONAL_COMPARISON(==)
__CUBINET_OPTIONAL_COMPARISON(!=)
__CUBINET_OPTIONAL_COMPARISON(<)
__CUBINET_OPTIONAL_COMPARISON(>)
__CUBINET_OPTIONAL_COMPARISON(<=)
__CUBINET_OPTIONAL_COMPARISON(>=)

template <class Type>
void swap(optional<Type>& left, optional<Type>& right) {
  left.swap(right);
}

template <class Type>
constexpr optional<decay_t<Type>> make_optional(Type&& value) {
  return optional<decay_t<Type>>(in_place_t{}, std::forward<Type>(value));
}
template <class Type, class... Arguments>
constexpr optional<Type> make_optional(Arguments&&... arguments) {
  return optional<Type>(in_place_t{}, std::forward<Arguments>(arguments)...);
}

template <class Type>
struct hash<optional<Type>> {
  size_t operator()(const optional<Type>& given) const {
    return given ? hash<remove_const_t<Type>>()(*given) : size_t(-3333);
  }
};

}  // namespace std
